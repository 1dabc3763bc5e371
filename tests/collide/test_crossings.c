/* c2d_crossings(). */
#include "collide/lattice_shape.h"
#include "collide/shorthand.h"

#include "support/refusal.h"

#include <stdlib.h>

enum { MOST_POINTS = LATTICE_MOST_PLACES };

static bool is_in_order(const c2d_vec2 *points, size_t count) {
    for (size_t i = 1; i < count; i++) {
        c2d_vec2 p = points[i - 1];
        if (!(p.x < points[i].x || (p.x == points[i].x && p.y < points[i].y))) {
            return false;
        }
    }
    return true;
}

static size_t count_near(const c2d_vec2 *points, size_t count, oracle_vec place) {
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        near += lattice_gap(widened(points[i]), place) <= 1e-6 * (1 + hypot(place.x, place.y));
    }
    return near;
}

static bool is_crowded(const oracle_vec *places, size_t count) {
    for (size_t i = 0; i < count * count; i++) {
        if (i / count < i % count &&
            lattice_gap(places[i / count], places[i % count]) < 4 * LATTICE_STEP) {
            return true;
        }
    }
    return false;
}

/* Adds to the number of points that were checked. */
static bool agrees_with_brute_force(const lattice_shape *a, const lattice_shape *b,
                                    size_t *checked) {
    static oracle_vec places[LATTICE_MOST_PLACES];
    static c2d_vec2 points[MOST_POINTS];
    size_t place_count = lattice_meetings(a, b, places);
    if (is_crowded(places, place_count)) {
        return true;
    }
    size_t count = c2d_crossings(LATTICE_OPERANDS(a, b), points, MOST_POINTS);
    size_t expected = 0;
    for (size_t i = 0; i < place_count; i++) {
        bool wanted = lattice_is_on_outline(a, places[i]) && lattice_is_on_outline(b, places[i]) &&
                      !lattice_run_together(a, b, places[i]);
        size_t found = count_near(points, count, places[i]);
        if (found != wanted) {
            print_error("(%.9g, %.9g) is listed %zu times\n", places[i].x, places[i].y, found);
            return false;
        }
        expected += wanted;
    }
    *checked += count;
    return count == expected && is_in_order(points, count);
}

static void crossings_match_brute_force_for_every_pair_of_kinds(void **state) {
    (void)state;
    static lattice_shape a;
    static lattice_shape b;
    rng random = rng_seeded(1);
    size_t checked = 0;
    for (int round = 0; round < lattice_rounds(4 * 256); round++) {
        lattice_shape_init(&a, &random, (oracle_kind)(round % ORACLE_KIND_COUNT), 1);
        lattice_shape_init(&b, &random,
                           (oracle_kind)(round / ORACLE_KIND_COUNT % ORACLE_KIND_COUNT), 1);
        for (int placing = 0; placing < 4; placing++) {
            lattice_shape_place(&a, &random, 2);
            lattice_shape_place(&b, &random, 1);
            if (!agrees_with_brute_force(&a, &b, &checked) ||
                (placing == 0 && round % 8 == 0 && !agrees_with_brute_force(&b, &b, &checked))) {
                lattice_shape_print(&a, "a");
                lattice_shape_print(&b, "b");
                fail();
            }
        }
        lattice_shape_free(&a);
        lattice_shape_free(&b);
    }
    assert_true(checked > 4000);
}

static const char *check_crossings(oracle_case *c) {
    static c2d_vec2 points[MOST_POINTS];
    size_t count = c2d_crossings(OPERANDS(c), points, MOST_POINTS);
    oracle_relation relation = oracle_relate(c->a.body, c->b.body);
    if (relation == ORACLE_APART && count > 0) {
        return "shapes that are apart have a crossing";
    }
    if (relation == ORACLE_TOUCHING && count == 0 && both_convex(c) && !both_lines(c)) {
        return "shapes that touch have no crossing";
    }
    for (size_t i = 0; i < count && !both_lines(c); i++) {
        double tolerance = oracle_point_tolerance(c, 0, points[i]);
        oracle_note("point %.9g %.9g", points[i].x, points[i].y);
        if (!is_on(&c->a, widened(points[i]), tolerance) ||
            !is_on(&c->b, widened(points[i]), tolerance)) {
            return "a point is off a shape";
        }
    }
    return is_in_order(points, count) ? NULL : "the points are out of order";
}

static void crossings_lie_on_both_shapes_at_any_pose_and_scale(void **state) {
    (void)state;
    assert_property_holds((oracle_property){
        .name = "crossings", .check = check_crossings, .quick_cases = 1e4, .long_cases = 5e5});
}

static void known_crossings_are_listed(void **state) {
    (void)state;
    static const struct {
        const char *a, *b;
        size_t count;
        c2d_vec2 points[4];
    } cases[] = {
        {"line 0 0 1 1", "line 0 2 1 1.5", 1, {{4.0F / 3, 4.0F / 3}}},
        {"line 0 0 1 1", "line 2 2 5 5", 0, {{0, 0}}},
        {"line 0 0 1 1", "line 0 1 1 2", 0, {{0, 0}}},
        {"circle 1 1 2", "circle 1 1 2", 0, {{0, 0}}},
        {"circle 0 0 5", "circle 8 0 5", 2, {{4, -3}, {4, 3}}},
        {"circle 0 0 5", "circle 2 0 3", 1, {{5, 0}}},
        {"segment -9 3 9 3", "circle 0 0 5", 2, {{-4, 3}, {4, 3}}},
        {"segment 0 0 4 0", "segment 2 0 9 0", 2, {{2, 0}, {4, 0}}},
        {"segment -1e6 -1e-3 1e6 1e-3", "polyline -9 0 0 0 9 0", 1, {{0, 0}}},
        {"rect 0 0 1 1", "rect 0 0 1 1", 4, {{0, 0}, {0, 1}, {1, 0}, {1, 1}}},
        {"rect 1 1 2 2", "rect 0 0 3 3", 0, {{0, 0}}},
        {"line 0 0.5 1 0.5", "rect 0 0 1 1 + rect 1 0 2 1", 2, {{0, 0.5F}, {2, 0.5F}}},
        {"line 0 1 1 1", "rect 0 0 1 1 + rect 1 0 2 1", 2, {{0, 1}, {2, 1}}},
        {"line 1 0 1 1", "rect 0 0 1 1 + rect 1 0 2 1", 2, {{1, 0}, {1, 1}}},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        c2d_shape *a = shape_of(i % 2 ? cases[i / 2].b : cases[i / 2].a);
        c2d_shape *b = shape_of(i % 2 ? cases[i / 2].a : cases[i / 2].b);
        c2d_vec2 points[4];
        size_t count = c2d_crossings(a, NULL, b, NULL, points, COUNT_OF(points));
        assert_int_equal(count, cases[i / 2].count);
        for (size_t k = 0; k < count; k++) {
            assert_near(gap_between(points[k], cases[i / 2].points[k]), 0, 1e-6);
        }
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

static void a_point_is_listed_once_wherever_both_shapes_are_moved(void **state) {
    (void)state;
    c2d_shape *capsule = c2d_capsule_new(-1, 1, 2, -3, 1);
    c2d_shape *segment = c2d_segment_new(-1, -1, 3, -1);
    assert_int_equal(c2d_crossings(capsule, &(c2d_pose){.x = -0.3F, .y = 3.7F}, segment,
                                   &(c2d_pose){.x = -0.3F, .y = 3.7F}, NULL, 0),
                     2);
    for (int i = -200; i <= 200; i++) {
        /* The last two bring a point to just beside an axis. */
        const c2d_pose poses[] = {{0.01F * (float)i, 3.7F, 1, 0},
                                  {0.75F, 0, 1, 1e-12F * (float)i},
                                  {-1.75F, 1, 1, 1e-11F * (float)i}};
        for (size_t k = 0; k < COUNT_OF(poses); k++) {
            assert_int_equal(c2d_crossings(capsule, &poses[k], segment, &poses[k], NULL, 0), 2);
        }
    }
    c2d_shape_release(capsule);
    c2d_shape_release(segment);
}

/* The box is only some twenty tolerances across, and is no segment for all that. */
static void a_speck_that_touches_a_segment_has_a_crossing(void **state) {
    (void)state;
    c2d_shape *box = c2d_rect_from_corners(-0x1p-28F, 0, -0x1.4p-28F, 0x1p-29F);
    c2d_shape *segment = c2d_segment_new(2560, 1024, 2560, 512);
    c2d_pose pa = {-0x1.6c4a8p+10F, 0x1.f6218p+8F, 0x1.d898p-1F, 0x1.89d4p-2F};
    c2d_pose pb = {0x1.d898p+6F, -0x1.93ac8p+10F, -pa.s, pa.c};
    assert_int_equal(c2d_crossings(box, &pa, segment, &pb, NULL, 0), 1);
    c2d_shape_release(box);
    c2d_shape_release(segment);
}

static void a_point_where_shared_edges_branch_is_listed(void **state) {
    (void)state;
    c2d_shape *a = c2d_tilemap_new(2, 2, 1, 1);
    c2d_shape *b = c2d_tilemap_new(2, 2, 1, 1);
    assert_true(c2d_tilemap_write(a, 0, 0, 2, 2, (uint32_t[]){1, 0, 0, 1}));
    assert_true(c2d_tilemap_write(b, 0, 0, 2, 2, (uint32_t[]){0, 1, 1, 0}));
    const c2d_vec2 expected[] = {{0, 1}, {1, 0}, {1, 1}, {1, 2}, {2, 1}};
    c2d_vec2 points[COUNT_OF(expected)];
    assert_int_equal(c2d_crossings(a, NULL, b, NULL, points, COUNT_OF(points)), COUNT_OF(points));
    assert_memory_equal(points, expected, sizeof expected);
    c2d_shape_release(a);
    c2d_shape_release(b);
}

static void thousands_of_crossings_are_counted_once_each(void **state) {
    (void)state;
    enum { TEETH = 9001, ROOM = 5000 };
    static c2d_vec2 points[TEETH];
    static const float heights[] = {0, 1, 0, -1};
    for (int i = 0; i < TEETH; i++) {
        points[i] = (c2d_vec2){(float)i, heights[i % 4]};
    }
    c2d_shape *zigzag = c2d_polyline_new(points, TEETH, 0, false);
    c2d_shape *axis = shape_of("line 0 0 1 0");
    assert_int_equal(c2d_crossings(zigzag, NULL, axis, NULL, points, ROOM), TEETH / 2 + 1);
    for (int i = 0; i <= TEETH / 2; i++) {
        assert_true(points[i].x == (float)(2 * i) && points[i].y == 0);
    }
    points[2].x = -1;
    assert_int_equal(c2d_crossings(zigzag, NULL, axis, NULL, points, 2), TEETH / 2 + 1);
    assert_near(points[2].x, -1, 0);
    assert_int_equal(c2d_crossings(axis, NULL, zigzag, NULL, NULL, 0), TEETH / 2 + 1);

    assert_refused(c2d_crossings(axis, NULL, zigzag, NULL, NULL, 1), ARGUMENT, "points");
    assert_refused(c2d_crossings(axis, NULL, NULL, NULL, NULL, 0), ARGUMENT, "c2d_crossings");
    c2d_shape_release(zigzag);
    c2d_shape_release(axis);
}

static void a_polygon_of_many_edges_crosses_where_its_outline_does(void **state) {
    (void)state;
    enum { EDGES = 40, ROOM = 256 };
    rng random = rng_seeded(9);
    c2d_vec2 rim[EDGES];
    for (int i = 0; i < EDGES; i++) {
        double angle = 2 * acos(-1) * i / EDGES;
        rim[i] = (c2d_vec2){(float)(5 * cos(angle)), (float)(3 * sin(angle))};
    }
    c2d_shape *wheel = c2d_polygon_new(rim, EDGES);
    c2d_shape *hoop = c2d_polyline_new(rim, EDGES, 0, true);
    c2d_shape *map = c2d_tilemap_new(12, 12, 1, 1);
    for (int round = 0; round < 40; round++) {
        for (int32_t i = 0; i < 144; i++) {
            c2d_tilemap_set(map, i % 12, i / 12, (uint32_t)rng_int(&random, 0, 1));
        }
        c2d_pose pose;
        c2d_pose_set(&pose, 6, 6, round % 2 ? rng_float(&random, 0, 6) : 0);
        c2d_vec2 found[3][ROOM];
        size_t count = c2d_crossings(hoop, &pose, map, NULL, found[0], ROOM);
        assert_in_range(count, 1, ROOM);
        assert_int_equal(c2d_crossings(wheel, &pose, map, NULL, found[1], ROOM), count);
        assert_int_equal(c2d_crossings(map, NULL, wheel, &pose, found[2], ROOM), count);
        assert_memory_equal(found[0], found[1], count * sizeof **found);
        assert_memory_equal(found[0], found[2], count * sizeof **found);
    }
    c2d_shape_release(wheel);
    c2d_shape_release(hoop);
    c2d_shape_release(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_crossings_are_listed),
        cmocka_unit_test(a_point_is_listed_once_wherever_both_shapes_are_moved),
        cmocka_unit_test(a_speck_that_touches_a_segment_has_a_crossing),
        cmocka_unit_test(a_point_where_shared_edges_branch_is_listed),
        cmocka_unit_test(thousands_of_crossings_are_counted_once_each),
        cmocka_unit_test(a_polygon_of_many_edges_crosses_where_its_outline_does),
        cmocka_unit_test(crossings_match_brute_force_for_every_pair_of_kinds),
        cmocka_unit_test(crossings_lie_on_both_shapes_at_any_pose_and_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
