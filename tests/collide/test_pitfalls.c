/* The cases in pitfalls.txt, in both orders, and others that are often got wrong. */
#include "collide/comparisons.h"

#include <stdio.h>
#include <stdlib.h>

enum { PITFALL_COUNT = 50 };

/* `sign` is -1 if the shapes are swapped. */
static bool depth_is(const c2d_shape *a, const c2d_shape *b, const char *answer, double sign,
                     double tolerance) {
    char *rest = NULL;
    char *end = NULL;
    double depth = strtod(answer, &rest);
    double x = sign * strtod(rest, &rest);
    double y = sign * strtod(rest, &end);
    c2d_contact contact;
    return c2d_collide(a, NULL, b, NULL, &contact) && is_unit(contact.normal) &&
           is_within(contact.depth - depth, depth == 0 ? 0 : tolerance) &&
           (end == rest || is_within(hypot(contact.normal.x - x, contact.normal.y - y), 1e-5));
}

static bool hit_is(bool found, const c2d_hit *hit, const char *answer) {
    if (strstr(answer, "miss")) {
        return !found;
    }
    double fraction = strtod(answer, NULL);
    return found && is_within(hit->fraction - fraction, fraction == 0 ? 0 : 1e-6);
}

static bool cast_is(const oracle_case *c, const char *motion, const char *answer) {
    char *rest = NULL;
    float dx = strtof(motion, &rest);
    float dy = strtof(rest, NULL);
    c2d_vec2 start = c->a.description->points[0];
    c2d_hit hit;
    return hit_is(c2d_sweep(c->a.shape, NULL, dx, dy, c->b.shape, NULL, 0, &hit), &hit, answer) &&
           hit_is(c2d_sweep(c->b.shape, NULL, -dx, -dy, c->a.shape, NULL, 0, &hit), &hit, answer) &&
           (c->a.description->kind != C2D_KIND_POINT ||
            hit_is(c2d_raycast(c->b.shape, NULL, start.x, start.y, dx, dy, &hit), &hit, answer));
}

static bool answer_is(oracle_case *c, const char *query, const char *answer) {
    if (strncmp(query, "cast", 4) == 0) {
        return cast_is(c, query + 4, answer);
    }
    if (strncmp(query, "depth", 5) == 0) {
        double tolerance = oracle_length_tolerance(c, 0);
        return depth_is(c->a.shape, c->b.shape, answer, 1, tolerance) &&
               depth_is(c->b.shape, c->a.shape, answer, -1, tolerance) &&
               is_within(oracle_depth(c->a.body, c->b.body) - strtod(answer, NULL), tolerance);
    }
    bool overlap = strtod(answer, NULL) != 0;
    return c2d_overlap(OPERANDS(c)) == overlap && c2d_overlap(SWAPPED_OPERANDS(c)) == overlap &&
           oracle_overlap(c->a.body, c->b.body) == overlap;
}

static void listed_pitfalls_are_avoided(void **state) {
    (void)state;
    FILE *file = fopen(PITFALLS_FILE, "r");
    assert_non_null(file);
    char line[512];
    int passed = 0;
    while (fgets(line, sizeof line, file)) {
        char field[4][256];
        if (sscanf(line, "%255[^#|]|%255[^|]|%255[^|]|%255[^|]", field[0], field[1], field[2],
                   field[3]) != 4) {
            continue;
        }
        oracle_case c = {0};
        assert_true(oracle_operand_init(&c.a, oracle_shape_parse(field[1])));
        assert_true(oracle_operand_init(&c.b, oracle_shape_parse(field[2])));
        if (answer_is(&c, field[0], field[3])) {
            passed++;
        } else {
            print_error("wrong: %s", line);
        }
        oracle_case_free(&c);
    }
    assert_int_equal(fclose(file), 0);
    assert_int_equal(passed, PITFALL_COUNT);
}

static void assert_vec(c2d_vec2 actual, double x, double y) {
    assert_near(actual.x, x, 1e-4);
    assert_near(actual.y, y, 1e-4);
}

static void a_cast_reports_the_face_and_the_point_that_it_meets(void **state) {
    (void)state;
    c2d_shape *tall = c2d_rect_from_corners(100, -64, 110, 0);
    c2d_shape *ball = c2d_circle_new(50, 200, 1);
    c2d_shape *box = c2d_rect_new(0, 0, 100, 100);
    c2d_hit hit;
    assert_true(c2d_raycast(tall, NULL, 99, -37.3501968F, 2.59959984F, 0, &hit));
    assert_vec(hit.normal, -1, 0);
    assert_true(c2d_sweep(ball, NULL, 0, -100, box, NULL, 0, &hit));
    assert_vec(hit.point, 50, 100);
    assert_vec(hit.normal, 0, 1);
    assert_true(c2d_raycast(ball, NULL, 50, 200, 5, 5, &hit));
    assert_vec(hit.point, 50, 200);
    c2d_shape_release(tall);
    c2d_shape_release(ball);
    c2d_shape_release(box);
}

static c2d_shape *floor_of_four_tiles(void) {
    c2d_shape *map = c2d_tilemap_new(4, 1, 16, 16);
    assert_true(c2d_tilemap_write(map, 0, 0, 4, 1, (uint32_t[]){1, 1, 1, 1}));
    return map;
}

static void a_fast_fall_stops_on_a_thin_floor(void **state) {
    (void)state;
    c2d_shape *map = floor_of_four_tiles();
    c2d_shape *box = c2d_rect_from_corners(20, 100, 28, 108);
    for (uint32_t flags = 0; flags <= C2D_SWEEP_PENETRATING; flags++) {
        c2d_hit hit;
        assert_true(c2d_sweep(box, NULL, 0, -200, map, NULL, flags, &hit));
        assert_near(hit.fraction, 0.42, 1e-7);
        assert_near(hit.point.y, 16, 1e-5);
        assert_vec(hit.normal, 0, 1);
        assert_int_equal(hit.part_b, 1);
        assert_true(c2d_sweep(box, NULL, 0, -1e9F, map, NULL, flags, &hit));
        assert_near(hit.fraction, 84e-9, 1e-14);
    }
    c2d_shape_release(map);
    c2d_shape_release(box);
}

static void a_ray_from_inside_tiles_hits_at_once_and_not_at_a_seam(void **state) {
    (void)state;
    c2d_shape *map = floor_of_four_tiles();
    const float lengths[] = {4, 40};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        c2d_hit hit;
        assert_true(c2d_raycast(map, NULL, 20, 8, lengths[i], 0, &hit));
        assert_near(hit.fraction, 0, 0);
        assert_true(hit.started_overlapping);
        assert_vec(hit.point, 20, 8);
        assert_vec(hit.normal, 0, 0);
        assert_int_equal(hit.part_b, 1);
    }
    c2d_shape_release(map);
}

static void edges_within_rounding_of_parallel_meet_only_where_they_face(void **state) {
    (void)state;
    c2d_shape *a = c2d_polygon_new((c2d_vec2[]){{-32, -16}, {-32, 16}, {0, 48}, {64, -16}}, 4);
    c2d_shape *b = c2d_polygon_new(
        (c2d_vec2[]){{-32, -16}, {0, -48}, {32, -48}, {64, -16}, {0, 48}, {-32, 16}}, 6);
    c2d_contact contact;
    assert_true(c2d_collide(a, &(c2d_pose){48, 64, -1, 0}, b, &(c2d_pose){0, 64, -1, -0x1p-148F},
                            &contact));
    assert_int_equal(contact.point_count, 2);
    bool ascending = contact.points[0].x < contact.points[1].x;
    assert_vec(contact.points[!ascending], -4, 92);
    assert_vec(contact.points[ascending], 20, 68);
    c2d_shape_release(a);
    c2d_shape_release(b);
}

static void a_motion_whose_square_underflows_still_starts_overlapping(void **state) {
    (void)state;
    const float tiny = 0x1p-78F;
    c2d_shape *a = c2d_polygon_new((c2d_vec2[]){{-tiny, -tiny}, {tiny, -tiny}, {0, tiny}}, 3);
    c2d_shape *b = c2d_circle_new(0, 0x1p23F, 0x1p23F);
    for (float dx = 0x1p-60F; dx > 0; dx /= 2) {
        assert_true(c2d_sweep(a, NULL, 3 * dx, -dx, b, NULL, 0, NULL));
        assert_true(c2d_sweep(b, NULL, 3 * dx, -dx, a, NULL, 0, NULL));
    }
    c2d_shape_release(a);
    c2d_shape_release(b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_pitfalls_are_avoided),
        cmocka_unit_test(a_cast_reports_the_face_and_the_point_that_it_meets),
        cmocka_unit_test(a_fast_fall_stops_on_a_thin_floor),
        cmocka_unit_test(a_ray_from_inside_tiles_hits_at_once_and_not_at_a_seam),
        cmocka_unit_test(edges_within_rounding_of_parallel_meet_only_where_they_face),
        cmocka_unit_test(a_motion_whose_square_underflows_still_starts_overlapping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
