/* The constructors of polygons and hulls: named cases, large outlines, bad input and lost memory.
 */
#include "support/refusal.h"

#include "collide/point.h"
#include "support/allocator.h"
#include "support/coastline.h"

#define POLYGON(points) c2d_polygon_new(points, COUNT_OF(points))

static const c2d_pose identity = {0, 0, 1, 0};
static const c2d_vec2 ell[] = {{0, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}};

/* By the public queries, in both orders. */
static c2d_location place_of(const c2d_shape *shape, const c2d_pose *pose, float x, float y) {
    c2d_shape *point = c2d_point_new(x, y);
    bool overlaps = c2d_overlap(point, NULL, shape, pose);
    bool penetrates = c2d_penetrates(point, NULL, shape, pose);
    assert_int_equal(c2d_overlap(shape, pose, point, NULL), overlaps);
    assert_int_equal(c2d_penetrates(shape, pose, point, NULL), penetrates);
    c2d_shape_release(point);
    return (c2d_location)(overlaps + penetrates);
}

static void a_convex_outline_is_cleaned_but_reads_back_as_given(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 0}, {0, 0}, {0, 1}, {0, 2}, {2, 2}, {2, 0}, {1, -0.0F}, {0, 0}};
    c2d_shape *shape = POLYGON(points);
    c2d_vec2 read[8];
    assert_int_equal(shape->convex.tag, C2D_TAG_RECT);
    assert_int_equal(c2d_shape_kind(shape), C2D_KIND_POLYGON);
    assert_int_equal(c2d_shape_points(shape, read, 8), 8);
    assert_memory_equal(read, points, sizeof points);
    c2d_shape_release(shape);
}

static void a_keyhole_is_interior_and_a_spike_is_a_segment(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 0}, {6, 0}, {9, -3}, {6, 0}, {6, 6}, {0, 6}, {0, 3},
                               {2, 3}, {2, 4}, {4, 4},  {4, 2}, {2, 2}, {2, 3}, {0, 3}};
    c2d_shape *shape = POLYGON(points);
    assert_int_equal(place_of(shape, NULL, 1, 3), C2D_INSIDE);
    assert_int_equal(place_of(shape, NULL, 2, 3), C2D_ON_BOUNDARY);
    assert_int_equal(place_of(shape, NULL, 3, 3), C2D_OUTSIDE);
    assert_int_equal(place_of(shape, NULL, 8, -2), C2D_ON_BOUNDARY);
    assert_int_equal(place_of(shape, NULL, 8, nextafterf(-2, 0)), C2D_OUTSIDE);
    assert_near(c2d_shape_area(shape), 32, 0);
    c2d_shape_release(shape);
}

static void hits_name_the_edges_as_the_caller_numbered_them(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 4}, {2, 4}, {2, 2}, {4, 2}, {4, 0}, {4, 0}, {1, 0}, {0, 0}};
    c2d_shape *shape = POLYGON(points);
    c2d_hit hit;
    assert_true(c2d_raycast(shape, NULL, 3, -1, 0, 9, &hit));
    assert_int_equal(hit.part_b, 5);
    assert_true(c2d_raycast(shape, NULL, 0.5F, -1, 0, 9, &hit));
    assert_int_equal(hit.part_b, 6);
    assert_true(c2d_raycast(shape, NULL, 3, 9, 0, -9, &hit));
    assert_int_equal(hit.part_b, 2);
    c2d_shape_release(shape);
}

static void crossings_are_refused_by_their_edges(void **state) {
    (void)state;
    const c2d_vec2 bow_tie[] = {{0, 0}, {2, 2}, {2, 0}, {0, 2}};
    assert_refused(POLYGON(bow_tie), GEOMETRY,
                   "c2d_polygon_new: points: the outline crosses itself at edges 0 and 2");
    const c2d_vec2 at_a_vertex[] = {{0, 0}, {1, 1}, {2, 2}, {2, 0}, {1, 1}, {0, 2}};
    assert_refused(POLYGON(at_a_vertex), GEOMETRY, "edges 1 and 4");
    const c2d_vec2 twice_around[] = {{0, 0}, {2, 0}, {0, 2}, {0, 0}, {2, 0}, {0, 2}};
    assert_refused(POLYGON(twice_around), GEOMETRY, "crosses itself");
    /* The spike, edges 3 and 4, is doubled too, but is not where the outline twists. */
    const c2d_vec2 twisted[] = {{0, 0}, {1, 1}, {3, 1}, {4, 2}, {6, 2},
                                {4, 2}, {4, 0}, {3, 1}, {1, 1}, {0, 2}};
    assert_refused(POLYGON(twisted), GEOMETRY, "edges 1 and 7");
}

static void a_crossing_by_one_ulp_is_refused_and_a_touch_is_not(void **state) {
    (void)state;
    c2d_vec2 points[] = {{-1e9F, -1e9F}, {1e9F, 1e9F}, {0, 1e9F}, {1e-30F, 1e-30F}, {-1e9F, 0}};
    c2d_shape *touching = POLYGON(points);
    assert_non_null(touching);
    c2d_shape_release(touching);
    points[3].y = nextafterf(points[3].y, 0);
    assert_refused(POLYGON(points), GEOMETRY, "edges 0 and");
}

static void bad_holes_are_refused_by_name(void **state) {
    (void)state;
    static const struct {
        c2d_vec2 hole[4];
        const char *words;
    } cases[] = {
        {{{11, 1}, {12, 1}, {12, 2}, {11, 2}}, "hole 2 lies outside the outline"},
        {{{-1, -1}, {11, -1}, {11, 11}, {-1, 11}}, "hole 2 lies outside the outline"},
        {{{8, 1}, {12, 1}, {12, 2}, {8, 2}}, "hole 2 crosses the outline at edges 1 and"},
        {{{4, 4}, {6, 4}, {6, 6}, {4, 6}}, "hole 2 crosses hole 1 at edges"},
        {{{2, 2}, {3, 2}, {3, 3}, {2, 3}}, "hole 2 overlaps another hole"},
        {{{6, 6}, {8, 8}, {8, 6}, {6, 8}}, "hole 2 crosses itself at edges 8 and 10"},
    };
    c2d_vec2 points[12] = {{0, 0}, {10, 0}, {10, 10}, {0, 10}, {1, 1}, {5, 1}, {5, 5}, {1, 5}};
    const size_t sizes[] = {4, 4, 4};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memcpy(points + 8, cases[i].hole, sizeof cases[i].hole);
        assert_refused(c2d_polygon_with_holes(points, sizes, 3), GEOMETRY, cases[i].words);
    }
    /* This outline loops in to leave a void, and the hole covers it. */
    const c2d_vec2 looped[] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0},
                               {1, 2}, {2, 1}, {0, 0}, {4, 2}, {2, 4}};
    assert_refused(c2d_polygon_with_holes(looped, (const size_t[]){7, 3}, 2), GEOMETRY,
                   "hole 1 lies outside");
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    const c2d_vec2 bad[] = {{0, 0}, {1, 0}, {1, NAN}};
    assert_refused(POLYGON(bad), ARGUMENT, "c2d_polygon_new: points[2].y");
    assert_refused(c2d_polygon_new(NULL, 3), ARGUMENT, "points");
    assert_refused(c2d_hull_new(ell, 0, 0), ARGUMENT, "c2d_hull_new: count");
    assert_refused(c2d_hull_new(ell, 6, -1), ARGUMENT, "radius");
    assert_refused(c2d_rounded_polygon_new(ell, 3, INFINITY), ARGUMENT, "radius");
    for (int radius = 0; radius < 2; radius++) {
        assert_refused(c2d_rounded_polygon_new(ell, 6, (float)radius), GEOMETRY, "not convex");
    }
    assert_refused(c2d_polygon_with_holes(ell, NULL, 1), ARGUMENT, "ring_sizes");
    assert_refused(c2d_polygon_with_holes(ell, (const size_t[]){6}, 0), ARGUMENT, "ring_count");
    assert_refused(c2d_polygon_with_holes(ell, (const size_t[]){6, 0}, 2), ARGUMENT,
                   "ring_sizes[1] is 0");
    assert_refused(c2d_polygon_with_holes(ell, (const size_t[]){6, SIZE_MAX - 2}, 2), LIMIT,
                   "ring_sizes[1]");

    c2d_shape *shape = POLYGON(ell);
    c2d_shape *point = c2d_point_new(1, 1);
    assert_false(c2d_overlap(point, NULL, shape, &(c2d_pose){0, 0, 1.001F, 0}));
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_overlap: pb is no rotation");
    assert_false(c2d_penetrates(point, &(c2d_pose){NAN, 0, 1, 0}, shape, NULL));
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_penetrates: pa.x");
    assert_true(c2d_overlap(point, &(c2d_pose){.x = 2}, shape, NULL));
    c2d_shape_release(point);
    c2d_shape_release(shape);
}

static void a_hull_is_the_least_convex_polygon_around_its_points(void **state) {
    (void)state;
    rng random = rng_seeded(4);
    for (int round = 0; round < 3000; round++) {
        c2d_vec2 points[100];
        c2d_vec2 hull[100];
        size_t count = (size_t)rng_int(&random, 1, round % 2 ? 5 : 100);
        int32_t side = rng_int(&random, 0, 9);
        for (size_t i = 0; i < count; i++) {
            points[i].x = (float)rng_int(&random, -side, side);
            points[i].y = (float)rng_int(&random, -2, side);
        }
        c2d_shape *shape = c2d_hull_new(points, count, 0);
        size_t corners = c2d_shape_points(shape, hull, 100);
        for (size_t i = 0; i < count; i++) {
            assert_int_not_equal(place_of(shape, NULL, points[i].x, points[i].y), C2D_OUTSIDE);
        }
        for (size_t i = 0; i < corners; i++) {
            c2d_vec2 a = hull[i], b = hull[(i + 1) % corners], c = hull[(i + 2) % corners];
            assert_true(corners < 3 || (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x));
            assert_true(corners == 1 || a.x != b.x || a.y != b.y);
            bool was_given = false;
            for (size_t j = 0; j < count; j++) {
                was_given |= points[j].x == a.x && points[j].y == a.y;
            }
            assert_true(was_given);
        }
        c2d_shape_release(shape);
    }
}

static double shoelace(const c2d_vec2 *points, size_t count) {
    double twice = 0;
    for (size_t i = 0, j = count - 1; i < count; j = i++) {
        twice += ((double)points[j].x - points[i].x) * ((double)points[j].y + points[i].y);
    }
    return fabs(twice) / 2;
}

/* Wrapped in a compound, the polygon is searched piece by piece, which shares nothing with the
 * grid. The points are its vertices as the pose rounds them, so they are within an ulp of ties. */
static void check_grid_against_pieces(const c2d_vec2 *points, size_t count, rng *random) {
    c2d_shape *shape = c2d_polygon_new(points, count);
    assert_non_null(shape);
    double area = shoelace(points, count);
    assert_near(c2d_shape_area(shape), area, 1e-6 * area + FLT_MIN);
    c2d_shape *wrapped = c2d_compound_new(&shape, 1);
    for (int i = 0; i < 1500; i++) {
        c2d_pose pose = identity;
        if (i % 3 != 0) {
            float x = rng_float(random, -1, 1) * points[0].x;
            c2d_pose_set(&pose, x, x / 3, i % 3 == 1 ? 0 : rng_float(random, -3, 3));
        }
        size_t at = (size_t)(rng_next(random) % count);
        c2d_vec2 a = points[at];
        c2d_vec2 b = points[(i % 5 ? at + 1 : rng_next(random)) % count];
        double share = i % 2 ? 0 : rng_float(random, 0, 1);
        double u = a.x + share * (b.x - a.x), v = a.y + share * (b.y - a.y);
        c2d_shape *point = c2d_point_new((float)(pose.c * u - pose.s * v + pose.x),
                                         (float)(pose.s * u + pose.c * v + pose.y));
        assert_int_equal(c2d_overlap(point, NULL, shape, &pose),
                         c2d_overlap(point, NULL, wrapped, &pose));
        c2d_shape_release(point);
    }
    c2d_shape_release(wrapped);
    c2d_shape_release(shape);
}

static void large_outlines_locate_points_as_their_pieces_do_at_every_scale(void **state) {
    (void)state;
    static c2d_vec2 points[5000];
    static const c2d_vec2 scales[] = {{1, 1}, {0x1p-120F, 0x1p-120F}, {0x1p15F, 0x1p-40F}};
    rng random = rng_seeded(5);
    for (size_t count = 50; count <= COUNT_OF(points); count *= 10) {
        for (size_t i = 0; i < 2 * COUNT_OF(scales); i++) {
            coastline(points, count, i, i % 2 ? 0.6 : 0.95);
            for (size_t j = 0; j < count; j++) {
                points[j] =
                    (c2d_vec2){points[j].x * scales[i / 2].x, points[j].y * scales[i / 2].y};
            }
            check_grid_against_pieces(points, count, &random);
        }
    }
}

static void a_tiny_polygon_is_exact_between_poses_that_cancel(void **state) {
    (void)state;
    c2d_vec2 points[6];
    for (size_t i = 0; i < 6; i++) {
        points[i] = (c2d_vec2){ell[i].x * 0x1p-40F, ell[i].y * 0x1p-40F};
    }
    c2d_shape *shape = POLYGON(points);
    const c2d_vec2 far = {0x1p29F, 0};
    const c2d_pose back = {-0x1p29F, 0, 1, 0};
    static const c2d_location expected[] = {C2D_ON_BOUNDARY, C2D_INSIDE, C2D_ON_BOUNDARY,
                                            C2D_OUTSIDE};
    for (int i = 0; i < 4; i++) {
        c2d_pose pose = {(float)-i * 0x1p-40F, (float)-i * 0x1p-40F, 1, 0};
        assert_int_equal(c2d_polygon_locate(shape, &pose, far, &back), expected[i]);
    }
    assert_int_equal(c2d_polygon_locate(shape, &identity, far, &identity), C2D_OUTSIDE);
    c2d_shape_release(shape);
}

/* Taken edge by edge, each of these would cost a quadratic number of steps or of bytes. */
static void hostile_outlines_stay_within_the_memory_bound(void **state) {
    (void)state;
    enum { COUNT = 20000 };
    static c2d_vec2 points[COUNT];
    for (int kind = 0; kind < 4; kind++) {
        for (int i = 0; i < COUNT; i++) {
            int half = i / 2, step = (i + 1) / 2;
            double angle = 6.28 * i / COUNT;
            c2d_vec2 spoke = {(float)(1000 * cos(angle)), (float)(1000 * sin(angle))};
            c2d_vec2 star = {spoke.x / (i % 2 ? 1.0F : 10.0F), spoke.y / (i % 2 ? 1.0F : 10.0F)};
            c2d_vec2 petals = i % 3 ? spoke : (c2d_vec2){0, 0};
            c2d_vec2 comb = {step % 2 ? 1000.0F : -(float)(i % (COUNT - 1) == 0), (float)half};
            c2d_vec2 doubled = {(float)(i % 2 ? i : 2 * COUNT - i), (float)(i == 0)};
            points[i] = (const c2d_vec2[]){star, petals, comb, doubled}[kind];
        }
        points[COUNT - 1] = kind == 3 ? (c2d_vec2){2 * COUNT, 0} : points[COUNT - 1];
        heap counted = {0};
        heap_install(&counted);
        c2d_shape *shape = POLYGON(points);
        assert_non_null(shape);
        assert_in_range(counted.bytes, 0, 200 * COUNT);
        assert_near(c2d_shape_area(shape), shoelace(points, COUNT), 1e-6 * shoelace(points, COUNT));
        c2d_shape_release(shape);
        heap_uninstall();
    }
}

static c2d_shape *make_sample(int which) {
    c2d_vec2 points[400];
    coastline(points, 300, 9, 0.9);
    /* A hole of inward spikes, which takes more triangles than a plain ring would. */
    for (int i = 0; i < 100; i++) {
        points[300 + i] = (c2d_vec2){i % 2 ? 5.0F : 0.0F, i % 2 ? (float)i / 10 : 0.0F};
    }
    switch (which) {
    case 0:
        return c2d_polygon_new(points, 300);
    case 1:
        return c2d_polygon_with_holes(points, (const size_t[]){300, 100}, 2);
    case 2:
        return c2d_hull_new(points, 300, 1);
    default:
        return c2d_rounded_polygon_new(ell, 3, 1);
    }
}

static void failing_each_allocation_leaks_nothing(void **state) {
    (void)state;
    for (int which = 0; which < 4; which++) {
        for (size_t fail_at = 1;; fail_at++) {
            heap counted = {.fail_at = fail_at};
            heap_install(&counted);
            c2d_shape *shape = make_sample(which);
            bool made = shape != NULL;
            c2d_shape_release(shape);
            heap_uninstall();
            assert_int_equal(counted.blocks, 0);
            if (made) {
                assert_true(fail_at > 1 && counted.requests < fail_at);
                break;
            }
            assert_failed_with(C2D_ERROR_MEMORY, "out of memory");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_convex_outline_is_cleaned_but_reads_back_as_given),
        cmocka_unit_test(a_keyhole_is_interior_and_a_spike_is_a_segment),
        cmocka_unit_test(hits_name_the_edges_as_the_caller_numbered_them),
        cmocka_unit_test(crossings_are_refused_by_their_edges),
        cmocka_unit_test(a_crossing_by_one_ulp_is_refused_and_a_touch_is_not),
        cmocka_unit_test(bad_holes_are_refused_by_name),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(a_hull_is_the_least_convex_polygon_around_its_points),
        cmocka_unit_test(large_outlines_locate_points_as_their_pieces_do_at_every_scale),
        cmocka_unit_test(a_tiny_polygon_is_exact_between_poses_that_cancel),
        cmocka_unit_test(hostile_outlines_stay_within_the_memory_bound),
        cmocka_unit_test(failing_each_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
