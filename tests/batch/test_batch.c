/* Batches against single queries, which share none of their filters. */
#include "shape/samples.h"
#include "support/allocator.h"
#include "support/refusal.h"

enum { POINTS, CIRCLES, RECTS, MOVERS, KINDS };
enum { MOST = 9001, UNTOUCHED = 0x5A5A5A5A };

/* Each kind reads x and y, and the radius or the spans if it has them. */
typedef struct elements {
    float x[MOST], y[MOST], radius[MOST], span_x[MOST], span_y[MOST];
} elements;

static elements e;
static uint32_t hits[MOST + 1];

static size_t run_batch(int kind, const c2d_shape *shape, const c2d_pose *pose, size_t count,
                        size_t capacity) {
    uint32_t *list = capacity ? hits : NULL;
    memset(hits, UNTOUCHED & 0xFF, (count + 1) * sizeof *hits);
    switch (kind) {
    case POINTS:
        return c2d_batch_points(shape, pose, e.x, e.y, count, list, capacity);
    case CIRCLES:
        return c2d_batch_circles(shape, pose, e.x, e.y, e.radius, count, list, capacity);
    case RECTS:
        return c2d_batch_rects(shape, pose, e.x, e.y, e.span_x, e.span_y, count, list, capacity);
    default:
        return c2d_batch_moving_circles(shape, pose, e.x, e.y, e.radius, e.span_x, e.span_y, count,
                                        list, capacity);
    }
}

static bool hits_singly(int kind, const c2d_shape *shape, const c2d_pose *pose, size_t i) {
    c2d_shape *element = kind == RECTS
                             ? c2d_rect_new(e.x[i], e.y[i], e.span_x[i], e.span_y[i])
                             : c2d_circle_new(e.x[i], e.y[i], kind == POINTS ? 0 : e.radius[i]);
    bool hit = kind == MOVERS
                   ? c2d_sweep(element, NULL, e.span_x[i], e.span_y[i], shape, pose, 0, NULL)
                   : c2d_overlap(element, NULL, shape, pose);
    c2d_shape_release(element);
    return hit;
}

/* Returns the number of hits. */
static size_t check_batch(int kind, const c2d_shape *shape, const c2d_pose *pose, size_t count,
                          size_t capacity) {
    size_t found = run_batch(kind, shape, pose, count, capacity);
    size_t expected = 0;
    for (size_t i = 0; i < count; i++) {
        if (hits_singly(kind, shape, pose, i) && expected++ < capacity) {
            assert_int_equal(hits[expected - 1], i);
        }
    }
    assert_string_equal(c2d_last_error_message(), "");
    assert_int_equal(found, expected);
    assert_int_equal(hits[found < capacity ? found : capacity], UNTOUCHED);
    return found;
}

static void scatter(rng *r, size_t count, c2d_vec2 centre, int32_t reach, int32_t size) {
    for (size_t i = 0; i < count; i++) {
        c2d_vec2 at = sample_point(r, centre, reach);
        e.x[i] = at.x;
        e.y[i] = at.y;
        e.radius[i] = fabsf(sample_number(r, size));
        e.span_x[i] = sample_number(r, size);
        e.span_y[i] = sample_number(r, size);
    }
}

static const c2d_vec2 places[] = {{0, 0}, {0, 0}, {3000, 70}, {1e6F, -3e6F}, {-9.9e8F, 9.9e8F}};

static void every_kind_of_shape_agrees_on_a_lattice_of_ties(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    size_t total = 0;
    for (int round = sample_rounds(1600); round > 0; round--) {
        c2d_shape *shape = sample_shape(&r, rng_int(&r, 0, 1) ? 16 : 200);
        c2d_vec2 place = places[rng_int(&r, 0, 4)];
        c2d_pose pose = sample_pose(&r, place, 3);
        size_t count = (size_t)rng_int(&r, 0, round % 9 ? 150 : 2500);
        int32_t reach = rng_int(&r, 2, 20);
        scatter(&r, count, place, reach, rng_int(&r, 0, 3) ? 1 : 6);
        total += check_batch(round % KINDS, shape, &pose, count, count);
        c2d_shape_release(shape);
    }
    assert_true(total > 10000);
}

/* Slides element i along x toward a place, to the last float at which it still misses or
 * the first at which it hits, and then maybe a few floats more. */
static void slide_to_touching(rng *r, int kind, const c2d_shape *shape, const c2d_pose *pose,
                              size_t i, float toward) {
    float ends[2] = {e.x[i], toward};
    bool first = hits_singly(kind, shape, pose, i);
    for (int step = 0; step < 30; step++) {
        e.x[i] = 0.5F * ends[0] + 0.5F * ends[1];
        ends[hits_singly(kind, shape, pose, i) != first] = e.x[i];
    }
    e.x[i] = ends[rng_int(r, 0, 1)];
    e.x[i] += e.x[i] * 0x1p-23F * (float)(rng_int(r, 0, 3) ? 0 : rng_int(r, -40, 40));
}

/* Replaces a shape by its image under a scale that is a power of two, unless it is a tile map. */
static c2d_shape *rescaled(c2d_shape *shape, float *scale) {
    if (c2d_shape_kind(shape) == C2D_KIND_TILEMAP) {
        *scale = 1;
        return shape;
    }
    c2d_shape *scaled = c2d_shape_scaled(shape, *scale, *scale, 0);
    c2d_shape_release(shape);
    return scaled;
}

static void elements_within_an_ulp_of_touching_agree_at_any_scale(void **state) {
    (void)state;
    static const float scales[] = {1, 1, 1, 0x1p18F, 0x1p-40F, 0x1p-62F, 0x1p-100F};
    rng r = rng_seeded(2);
    for (int round = sample_rounds(400); round > 0; round--) {
        float scale = scales[rng_int(&r, 0, 6)];
        c2d_shape *shape = rescaled(sample_shape(&r, 16), &scale);
        c2d_pose pose = sample_pose(&r, places[rng_int(&r, 1, 2)], 3);
        pose.x *= scale;
        pose.y *= scale;
        for (size_t i = 0; i < 16; i++) {
            e.x[i] = pose.x + scale * rng_float(&r, -40, 40);
            e.y[i] = pose.y + scale * rng_float(&r, -4, 4);
            e.radius[i] = scale * rng_float(&r, 0, i % 4 ? 1 : 20);
            e.span_x[i] = scale * rng_float(&r, -1, 1);
            e.span_y[i] = scale * rng_float(&r, -1, i % 3 ? 1 : 30);
            slide_to_touching(&r, round % KINDS, shape, &pose, i, pose.x);
        }
        check_batch(round % KINDS, shape, &pose, 16, 16);
        c2d_shape_release(shape);
    }
}

static c2d_shape *large_shape(rng *r, int sort) {
    enum { POINTS_IN_ALL = 700, CHILDREN = 100 };
    static c2d_vec2 points[POINTS_IN_ALL];
    const size_t rings[] = {400, POINTS_IN_ALL - 400};
    double squash = rng_int(r, 0, 2) ? 1 : 1.0 / 64;
    for (size_t i = 0; i < POINTS_IN_ALL; i++) {
        double angle = 6.283185307179586 * (double)i / (double)rings[i >= rings[0]];
        double radius = (i < rings[0] ? 14 : 4) + (sort == 0 ? 0 : rng_float(r, 0, 2));
        points[i] = (c2d_vec2){(float)(radius * cos(angle)), (float)(squash * radius * sin(angle))};
    }
    if (sort == 0) {
        return c2d_hull_new(points, rings[0], rng_int(r, 0, 1) ? 0 : 1.5F);
    }
    if (sort == 1) {
        return c2d_polygon_with_holes(points, rings, 2);
    }
    if (sort == 2) {
        return c2d_polyline_new(points, rings[0], rng_int(r, 0, 1) ? 0 : 0.75F, true);
    }
    c2d_shape *children[CHILDREN];
    for (size_t i = 0; i < CHILDREN; i++) {
        c2d_vec2 at = sample_point(r, (c2d_vec2){0, 0}, 12);
        children[i] = i % 2 ? c2d_rect_new(at.x, at.y, 3, 2) : c2d_circle_new(at.x, at.y, 1);
    }
    c2d_shape *compound = c2d_compound_new(children, CHILDREN);
    for (size_t i = 0; i < CHILDREN; i++) {
        c2d_shape_release(children[i]);
    }
    return compound;
}

/* So many elements near so many edges get a distance grid. */
static void crowds_around_large_shapes_agree(void **state) {
    (void)state;
    rng r = rng_seeded(7);
    for (int round = sample_rounds(32); round > 0; round--) {
        int kind = round % KINDS;
        c2d_shape *shape = large_shape(&r, round / KINDS % 4);
        c2d_vec2 place = places[rng_int(&r, 0, 3)];
        c2d_pose pose = sample_pose(&r, place, 1);
        scatter(&r, MOST, place, 16, rng_int(&r, 0, 1) ? 1 : 4);
        for (size_t i = 0; i < MOST; i += 3) {
            e.x[i] += rng_float(&r, -1, 1);
            e.y[i] += rng_float(&r, -1, 1);
        }
        for (size_t i = 0; i < MOST; i += 60) {
            slide_to_touching(&r, kind, shape, &pose, i, pose.x);
        }
        check_batch(kind, shape, &pose, MOST, MOST);
        c2d_shape_release(shape);
    }
}

static void long_lists_are_counted_in_full_and_cut_to_the_buffer(void **state) {
    (void)state;
    rng r = rng_seeded(3);
    c2d_shape *circle = c2d_circle_new(0, 0, 10);
    const size_t capacities[] = {0, 3, 2500, MOST};
    for (int kind = 0; kind < KINDS; kind++) {
        scatter(&r, MOST, (c2d_vec2){0, 0}, 6 + 2 * kind, 1);
        for (size_t i = 0; i < COUNT_OF(capacities); i++) {
            assert_true(check_batch(kind, circle, NULL, MOST, capacities[i]) > 4000);
        }
    }
    c2d_shape_release(circle);
}

static void numbers_at_the_edge_of_the_range_are_accepted(void **state) {
    (void)state;
    rng r = rng_seeded(4);
    c2d_shape *rect = c2d_rect_new(9e8F, -1e9F, 1e8F, 1e9F);
    for (size_t i = 0; i < 64; i++) {
        e.x[i] = 1e9F * (float)rng_int(&r, -1, 1);
        e.y[i] = 1e9F * (float)rng_int(&r, -1, 1);
        e.radius[i] = i % 3 ? -0.0F : 1e9F;
        e.span_x[i] = i % 2 ? -e.x[i] : 0;
        e.span_y[i] = -e.y[i];
    }
    for (int kind = 0; kind < KINDS; kind++) {
        assert_in_range(check_batch(kind, rect, NULL, 64, 64), 1, 63);
    }
    c2d_shape_release(rect);
}

static void check_bad_entry(int kind, const c2d_shape *shape, float *array, size_t index,
                            float value, const char *words) {
    float good = array[index];
    array[index] = value;
    assert_refused(run_batch(kind, shape, NULL, MOST, MOST), ARGUMENT, words);
    assert_int_equal(hits[0], UNTOUCHED);
    array[index] = good;
}

static void a_bad_entry_anywhere_is_named_and_nothing_is_written(void **state) {
    (void)state;
    rng r = rng_seeded(5);
    c2d_shape *shapes[] = {c2d_circle_new(0, 0, 50), c2d_circle_new(500, 0, 1),
                           c2d_tilemap_new(4, 4, 1, 1), c2d_compound_new(NULL, 0)};
    scatter(&r, MOST, (c2d_vec2){0, 0}, 20, 1);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const c2d_shape *shape = shapes[i];
        for (int kind = 0; kind < KINDS; kind++) {
            check_bad_entry(kind, shape, e.x, 5, NAN, "x[5] is NaN");
            check_bad_entry(kind, shape, e.y, 8000, -INFINITY, "y[8000] is infinite");
            check_bad_entry(kind, shape, e.x, 1024, 1.0000001e9F, "x[1024] is 1.0");
            check_bad_entry(kind, shape, e.y, 9000, NAN, "y[9000] is NaN");
        }
        check_bad_entry(CIRCLES, shape, e.radius, 7000, -1e-30F,
                        "circles: radius[7000] is negative");
        check_bad_entry(CIRCLES, shape, e.radius, 70, NAN, "radius[70] is NaN");
        check_bad_entry(MOVERS, shape, e.radius, 70, 2e9F, "radius[70] is 2e+09");
        check_bad_entry(MOVERS, shape, e.radius, 70, -1, "radius[70] is negative");
        check_bad_entry(MOVERS, shape, e.span_x, 71, NAN, "dx[71] is NaN");
        check_bad_entry(MOVERS, shape, e.span_y, 8999, 2e9F, "dy[8999] is 2e+09");
        check_bad_entry(RECTS, shape, e.span_y, 3, INFINITY, "h[3] is infinite");
        e.x[9] = 6e8F;
        check_bad_entry(RECTS, shape, e.span_x, 9, 6e8F, "x[9] + w[9] is 1.2e+09");
        check_bad_entry(RECTS, shape, e.span_x, 9, -1.2e9F, "w[9] is -1.2e+09");
        c2d_shape_release(shapes[i]);
    }
}

static void bad_arguments_are_refused_by_name(void **state) {
    (void)state;
    c2d_shape *point = c2d_point_new(0, 0);
    const float zero = 0;
    assert_refused(c2d_batch_points(NULL, NULL, &zero, &zero, 1, hits, 1), ARGUMENT,
                   "c2d_batch_points: shape is NULL");
    assert_refused(c2d_batch_points(point, &(c2d_pose){0, 0, 2, 0}, &zero, &zero, 1, hits, 1),
                   ARGUMENT, "pose is no rotation");
    assert_refused(c2d_batch_circles(point, NULL, &zero, &zero, NULL, 1, hits, 1), ARGUMENT,
                   "radius is NULL");
    assert_refused(c2d_batch_points(point, NULL, &zero, &zero, 1, NULL, 1), ARGUMENT,
                   "hits is NULL");
    assert_refused(c2d_batch_points(point, NULL, &zero, &zero, SIZE_MAX, hits, 1), LIMIT, "count");
    assert_int_equal(c2d_batch_rects(point, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0), 0);
    assert_int_equal(c2d_batch_points(point, NULL, &zero, &zero, 1, NULL, 0), 1);
    assert_int_equal(c2d_last_error(), C2D_OK);
    c2d_shape_release(point);
}

static void a_batch_allocates_nothing(void **state) {
    (void)state;
    rng r = rng_seeded(6);
    heap h = {0};
    heap_install(&h);
    scatter(&r, 100, (c2d_vec2){0, 0}, 10, 1);
    for (int round = 0; round < 100; round++) {
        c2d_shape *shape = sample_shape(&r, 200);
        size_t requests = h.requests;
        run_batch(round % KINDS, shape, NULL, 100, 100);
        assert_int_equal(h.requests, requests);
        c2d_shape_release(shape);
    }
    heap_uninstall();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_shape_agrees_on_a_lattice_of_ties),
        cmocka_unit_test(elements_within_an_ulp_of_touching_agree_at_any_scale),
        cmocka_unit_test(crowds_around_large_shapes_agree),
        cmocka_unit_test(long_lists_are_counted_in_full_and_cut_to_the_buffer),
        cmocka_unit_test(numbers_at_the_edge_of_the_range_are_accepted),
        cmocka_unit_test(a_bad_entry_anywhere_is_named_and_nothing_is_written),
        cmocka_unit_test(bad_arguments_are_refused_by_name),
        cmocka_unit_test(a_batch_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
