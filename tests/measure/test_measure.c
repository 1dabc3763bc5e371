/* Bounds against exact sums; area and centroid against formulas and against thin slices. */
#include "support/test.h"

#include "support/allocator.h"

#define PI 3.14159265358979323846

static c2d_shape *union_of(c2d_shape **children, size_t count) {
    c2d_shape *compound = c2d_compound_new(children, count);
    for (size_t i = 0; i < count; i++) {
        c2d_shape_release(children[i]);
    }
    return compound;
}

static c2d_shape *both(c2d_shape *a, c2d_shape *b) { return union_of((c2d_shape *[]){a, b}, 2); }

/* Releases the shape. */
static void check_mass(c2d_shape *shape, double area, double x, double y) {
    c2d_vec2 centre;
    assert_near(c2d_shape_area(shape), area, 2e-7 * area);
    assert_true(c2d_shape_centroid(shape, NULL, &centre));
    assert_near(centre.x, x, 2e-7 * (1 + fabs(x)));
    assert_near(centre.y, y, 2e-7 * (1 + fabs(y)));
    c2d_shape_release(shape);
}

static void single_shapes_have_their_known_measures(void **state) {
    (void)state;
    const c2d_vec2 ring[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {1, 1}, {1, 2}, {2, 2}, {2, 1}};
    check_mass(c2d_circle_new(3, -2, 2), 4 * PI, 3, -2);
    check_mass(c2d_circle_new(1e9F, -1e9F, 0x1p-10F), PI * 0x1p-20, 1e9, -1e9);
    check_mass(c2d_capsule_new(1, 1, 4, 5, 2), 20 + 4 * PI, 2.5, 3);
    check_mass(c2d_rect_new(1, 2, -3, 4), 12, -0.5, 4);
    check_mass(c2d_polygon_new(ring, 3), 8, 8.0 / 3, 4.0 / 3);
    check_mass(c2d_rounded_polygon_new(ring, 4, 1), 32 + PI, 2, 2);
    check_mass(c2d_polygon_with_holes(ring, (const size_t[]){4, 4}, 2), 15, 30.5 / 15, 30.5 / 15);
    check_mass(c2d_polyline_new(ring, 4, 1, true), 28 + PI, 2, 2);
}

static void shapes_without_area_are_centred_on_their_length_or_points(void **state) {
    (void)state;
    const c2d_vec2 bent[] = {{0, 0}, {6, 0}, {6, 2}, {6, 0}};
    check_mass(c2d_point_new(1, 2), 0, 1, 2);
    check_mass(c2d_segment_new(0, 0, 2, 6), 0, 1, 3);
    check_mass(c2d_polyline_new(bent, 3, 0, false), 0, 3.75, 0.25);
    check_mass(c2d_polygon_new(bent, 4), 0, 3.75, 0.25);
    check_mass(both(c2d_point_new(0, 0), c2d_point_new(4, 2)), 0, 2, 1);
    check_mass(both(c2d_point_new(9, 9), c2d_segment_new(0, 0, 2, 0)), 0, 1, 0);
    check_mass(both(c2d_segment_new(9, 9, 0, 0), c2d_rect_new(0, 0, 1, 1)), 1, 0.5, 0.5);
}

static void overlap_is_counted_once(void **state) {
    (void)state;
    c2d_shape *disc = c2d_circle_new(0, 0, 1);
    check_mass(both(c2d_shape_retain(disc), c2d_shape_retain(disc)), PI, 0, 0);
    check_mass(both(c2d_shape_retain(disc), c2d_circle_new(0, 0, 1)), PI, 0, 0);
    check_mass(both(c2d_shape_retain(disc), c2d_rect_new(-1, -1, 2, 2)), 4, 0, 0);
    check_mass(both(c2d_shape_retain(disc), c2d_circle_new(1, 0, 2)), 4 * PI, 1, 0);
    check_mass(both(disc, c2d_circle_new(1, 0, 1)), 4 * PI / 3 + sqrt(3) / 2, 0.5, 0);
    check_mass(both(c2d_rect_from_corners(9, 0, 33, 10), c2d_rect_from_corners(11, 0, 27, 10)), 240,
               21, 5);
    /* Copies too deep in a compound for their ids to differ. */
    c2d_shape *copies = both(c2d_rect_new(0, 0, 2, 2), c2d_rect_new(0, 0, 2, 2));
    copies = both(both(copies, c2d_rect_new(1, 0, 2, 2)), c2d_rect_new(2, 0, 2, 2));
    check_mass(copies, 8, 2, 1);
    /* The same for arcs: a half disc, whose moment is 2/3, on a rect of area 4. */
    copies = both(c2d_circle_new(0, 0, 1), c2d_circle_new(0, 0, 1));
    copies = both(both(copies, c2d_rect_new(-1, -1, 2, 1)), c2d_rect_new(-1, -2, 2, 1));
    check_mass(copies, 4 + PI / 2, 0, (2.0 / 3 - 4) / (4 + PI / 2));
    /* Edges that part by no more than doubles round by. */
    for (int exponent = -55; exponent < -30; exponent++) {
        const c2d_vec2 wedge[] = {{0, 0}, {7, ldexpf(1, exponent)}, {0, 2}};
        c2d_shape *trio[] = {c2d_polygon_new(wedge, 3), c2d_rect_new(0, 0, 8, 2),
                             c2d_rect_new(1, 0, 2, 1)};
        check_mass(union_of(trio, 3), 16, 4, 1);
    }
    check_mass(both(c2d_rect_new(0, 0, 3, 1), c2d_rect_new(1, 0, 3, 1)), 4, 2, 0.5);
    check_mass(both(c2d_capsule_new(0, 0, 6, 8, 1), c2d_capsule_new(3, 4, 9, 12, 1)), 30 + PI, 4.5,
               6);
    check_mass(both(c2d_circle_new(1e8F, 0, 8), c2d_circle_new(1e8F + 8, 0, 8)),
               64 * (4 * PI / 3 + sqrt(3) / 2), 1e8 + 4, 0);
}

static void a_tile_map_is_measured_by_its_blocking_tiles(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(5, 4, 2, 2);
    c2d_shape *wide = c2d_rect_new(0, 0, 3, 1);
    c2d_tile_options sensor;
    c2d_tile_options_init(&sensor, sizeof sensor);
    sensor.flags = C2D_TILE_SENSOR;
    c2d_tilemap_define(map, 2, wide, NULL);
    c2d_tilemap_define(map, 3, NULL, &sensor);
    c2d_tilemap_write(map, 1, 1, 4, 1,
                      (const uint32_t[]){1, 2U | (uint32_t)C2D_FLIP_HORIZONTAL, 0, 3});
    c2d_box box;
    assert_true(c2d_shape_bounds(map, &(c2d_pose){1, 0, 0, 1}, &box));
    assert_memory_equal(&box, (&(c2d_box){{-3, 2}, {-1, 6}}), sizeof box);
    check_mass(map, 6, 22.0 / 6, 17.0 / 6);
    c2d_shape_release(wide);
}

/* A rounded polygon, kept as its hull's points. */
typedef struct blob {
    c2d_vec2 points[4];
    size_t count;
    double radius;
} blob;

/* Where the line at height y runs within the blob: the ends are on its circles or its sides. */
static void slice_blob(const blob *b, double y, double span[2]) {
    span[0] = INFINITY;
    span[1] = -INFINITY;
    for (size_t i = 0; i < b->count; i++) {
        c2d_vec2 p = b->points[i], q = b->points[(i + 1) % b->count];
        double square = b->radius * b->radius - (y - p.y) * (y - p.y);
        if (square > 0) {
            span[0] = fmin(span[0], p.x - sqrt(square));
            span[1] = fmax(span[1], p.x + sqrt(square));
        }
        double dx = (double)q.x - p.x, dy = (double)q.y - p.y;
        if (dy != 0) {
            double push = b->radius / sqrt(dx * dx + dy * dy);
            double t = (y - (p.y - dx * push)) / dy;
            if (t >= 0 && t <= 1) {
                span[0] = fmin(span[0], p.x + dy * push + t * dx);
                span[1] = fmax(span[1], p.x + dy * push + t * dx);
            }
        }
    }
}

/* The area and both moments of the blobs' union, which lies between the heights -2 and 6. */
static void integrate(const blob *blobs, size_t count, double sums[3]) {
    enum { SLICES = 4096 };
    const double height = 8.0 / SLICES;
    for (int slice = 0; slice < SLICES; slice++) {
        double y = -2 + (slice + 0.5) * height;
        double spans[8][2];
        for (size_t i = 0; i < count; i++) {
            slice_blob(&blobs[i], y, spans[i]);
        }
        for (double done = -INFINITY;;) {
            size_t next = count;
            for (size_t i = 0; i < count; i++) {
                next = spans[i][1] > done && (next == count || spans[i][0] < spans[next][0]) ? i
                                                                                             : next;
            }
            if (next == count) {
                break;
            }
            double from = fmax(done, spans[next][0]);
            done = spans[next][1];
            sums[0] += (done - from) * height;
            sums[1] += (done - from) * height * (done + from) / 2;
            sums[2] += (done - from) * height * y;
        }
    }
}

/* Rounding turns each tie into a miss or a crossing by an ulp, which must change next to nothing.
 */
static void check_turned(const c2d_shape *shape, float angle) {
    c2d_affine map = {cosf(angle), sinf(angle), -sinf(angle), cosf(angle), 0, 0};
    c2d_shape *turned = c2d_shape_transformed(shape, &map, 0);
    assert_near(c2d_shape_area(turned), c2d_shape_area(shape), 1e-4);
    c2d_shape_release(turned);
}

/* On a lattice, with few radii, shared sides, shared arcs and tangents are the rule. */
static void unions_full_of_ties_agree_with_slices(void **state) {
    (void)state;
    rng random = rng_seeded(6);
    for (int round = getenv("COLLIDE2D_LONG") ? 40000 : 400; round > 0; round--) {
        blob blobs[8];
        c2d_shape *children[8];
        size_t count = (size_t)rng_int(&random, 1, 8);
        for (size_t i = 0; i < count; i++) {
            blob *b = &blobs[i];
            b->count = (size_t)rng_int(&random, 1, 4);
            b->radius = rng_int(&random, i == 0, 2) * (round % 2 ? 1 : 0.5);
            for (size_t j = 0; j < b->count; j++) {
                b->points[j].x =
                    round % 5 ? (float)rng_int(&random, 0, 4) : rng_float(&random, 0, 4);
                b->points[j].y = (float)rng_int(&random, 0, round % 3 ? 4 : 1);
            }
            children[i] = c2d_hull_new(b->points, b->count, (float)b->radius);
            b->count = c2d_shape_points(children[i], b->points, 4);
        }
        double sums[3] = {0};
        integrate(blobs, count, sums);
        c2d_shape *shape = union_of(children, count);
        c2d_vec2 centre;
        assert_near(c2d_shape_area(shape), sums[0], 4e-4);
        assert_true(c2d_shape_centroid(shape, &(c2d_pose){10, 20, 0, 1}, &centre));
        assert_near(centre.x, 10 - sums[2] / sums[0], 1e-4);
        assert_near(centre.y, 20 + sums[1] / sums[0], 1e-4);
        check_turned(shape, rng_float(&random, 0, 7));
        check_turned(shape, powf(10, rng_float(&random, -15, -2)));
        c2d_shape_release(shape);
    }
}

static void a_long_thick_line_of_many_links_is_one_capsule(void **state) {
    (void)state;
    static c2d_vec2 points[2001];
    for (int i = 0; i <= 2000; i++) {
        points[i] = (c2d_vec2){3.0F * (float)i, 4.0F * (float)i};
    }
    check_mass(c2d_polyline_new(points, 2001, 7, false), 14e4 + 49 * PI, 3000, 4000);
}

/* Knuth's two-sum turns the terms into parts that do not overlap, of which the last tells. */
static int sign_of_sum(double *terms, size_t count) {
    for (size_t i = 1; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            double sum = terms[i] + terms[j];
            double share = sum - terms[i];
            terms[j] = (terms[i] - (sum - share)) + (terms[j] - share);
            terms[i] = sum;
        }
    }
    while (count > 1 && terms[count - 1] == 0) {
        count--;
    }
    return (terms[count - 1] > 0) - (terms[count - 1] < 0);
}

/* The sign of (the greatest of a u + b v over the points) + t + radius - limit. */
static int compare_reach(const c2d_vec2 *points, size_t count, double a, double b, double t,
                         double radius, double limit) {
    int greatest = -1;
    for (size_t i = 0; i < count; i++) {
        double terms[] = {a * points[i].x, b * points[i].y, t, radius, -limit};
        int sign = sign_of_sum(terms, COUNT_OF(terms));
        greatest = sign > greatest ? sign : greatest;
    }
    return greatest;
}

static float awkward_number(rng *random) {
    static const float scales[] = {0, 1, 1, 1, 0x1p-147F, 0x1p-60F, 0x1p-24F, 0x1p26F};
    float scale = scales[rng_int(random, 0, 7)];
    return scale *
           (rng_int(random, 0, 1) ? (float)rng_int(random, -4, 4) : rng_float(random, -4, 4));
}

static void bounds_are_the_least_floats_that_hold_the_shape(void **state) {
    (void)state;
    rng random = rng_seeded(7);
    for (int round = 0; round < 20000; round++) {
        c2d_vec2 points[5];
        size_t count = (size_t)rng_int(&random, 1, 5);
        for (size_t i = 0; i < count; i++) {
            points[i].x = awkward_number(&random);
            points[i].y = awkward_number(&random);
        }
        float radius = fabsf(awkward_number(&random));
        float angle =
            (const float[]){0, (float)(PI / 2), 1e-20F, (float)round}[rng_int(&random, 0, 3)];
        c2d_pose p;
        c2d_pose_set(&p, 0, 0, angle);
        p.x = awkward_number(&random);
        p.y = awkward_number(&random);
        c2d_shape *shape = round % 2 ? c2d_hull_new(points, count, radius)
                                     : c2d_polyline_new(points, count, radius, false);
        c2d_box box;
        assert_true(c2d_shape_bounds(shape, &p, &box));
        const float sides[4][4] = {{p.c, -p.s, p.x, box.max.x},
                                   {p.s, p.c, p.y, box.max.y},
                                   {-p.c, p.s, -p.x, -box.min.x},
                                   {-p.s, -p.c, -p.y, -box.min.y}};
        for (int i = 0; i < 4; i++) {
            const float *s = sides[i];
            float less = nextafterf(s[3], -INFINITY);
            assert_true(compare_reach(points, count, s[0], s[1], s[2], radius, s[3]) <= 0);
            assert_true(compare_reach(points, count, s[0], s[1], s[2], radius, less) > 0);
        }
        c2d_shape_release(shape);
    }
}

static void lines_and_empty_shapes_have_their_own_answers(void **state) {
    (void)state;
    c2d_shape *line = c2d_line_new(0, 2, 5, 2);
    c2d_shape *empty = c2d_compound_new(NULL, 0);
    c2d_box box;
    c2d_vec2 centre;
    assert_true(c2d_shape_bounds(line, &(c2d_pose){1, 1, 0, 1}, &box));
    assert_memory_equal(&box, (&(c2d_box){{-1, -INFINITY}, {-1, INFINITY}}), sizeof box);
    assert_true(c2d_shape_bounds(line, &(c2d_pose){0, 0, 1, 1e-30F}, &box));
    assert_true(box.min.y == -INFINITY && box.max.x == INFINITY);
    assert_true(c2d_shape_bounds(empty, NULL, &box) && box.min.x > box.max.x);
    assert_near(c2d_shape_area(line), 0, 0);
    assert_near(c2d_shape_area(empty), 0, 0);
    assert_false(c2d_shape_centroid(line, NULL, &centre));
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_shape_centroid: shape is a line");
    assert_false(c2d_shape_centroid(empty, NULL, &centre));
    assert_failed_with(C2D_ERROR_ARGUMENT, "shape is empty");
    assert_true(c2d_shape_area(NULL) < 0);
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_shape_area: shape");
    assert_false(c2d_shape_bounds(line, &(c2d_pose){0, 0, 2, 0}, &box));
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_shape_bounds: pose");
    assert_false(c2d_shape_bounds(line, NULL, NULL));
    assert_failed_with(C2D_ERROR_ARGUMENT, "out");
    c2d_shape_release(line);
    c2d_shape_release(empty);
}

static void measuring_allocates_nothing(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 0}, {4, 4}, {4, 0}, {0, 4}};
    c2d_shape *shape = c2d_polyline_new(points, 4, 1, true);
    heap counted = {0};
    heap_install(&counted);
    float area = c2d_shape_area(shape);
    heap_uninstall();
    assert_true(area > 0);
    assert_int_equal(counted.requests, 0);
    c2d_shape_release(shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_shapes_have_their_known_measures),
        cmocka_unit_test(shapes_without_area_are_centred_on_their_length_or_points),
        cmocka_unit_test(overlap_is_counted_once),
        cmocka_unit_test(a_tile_map_is_measured_by_its_blocking_tiles),
        cmocka_unit_test(unions_full_of_ties_agree_with_slices),
        cmocka_unit_test(a_long_thick_line_of_many_links_is_one_capsule),
        cmocka_unit_test(bounds_are_the_least_floats_that_hold_the_shape),
        cmocka_unit_test(lines_and_empty_shapes_have_their_own_answers),
        cmocka_unit_test(measuring_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
