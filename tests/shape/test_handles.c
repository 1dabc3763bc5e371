/* Making, sharing and reading back simple shapes, polylines and compounds. */
#include "support/allocator.h"
#include "support/refusal.h"

static void check_read_back(c2d_shape *shape, int32_t kind, float radius, size_t count,
                            const c2d_vec2 *expected) {
    c2d_vec2 points[8];
    assert_int_equal(c2d_shape_kind(shape), kind);
    assert_near(c2d_shape_radius(shape), radius, 0);
    assert_int_equal(c2d_shape_points(shape, NULL, 0), count);
    assert_int_equal(c2d_shape_points(shape, points, COUNT_OF(points)), count);
    assert_memory_equal(points, expected, count * sizeof *points);
    assert_int_equal(c2d_shape_rings(shape, NULL, 0), 0);
    assert_int_equal(c2d_shape_children(shape, NULL, 0), 0);
    c2d_shape_release(shape);
}

static void shapes_read_back_as_they_were_made(void **state) {
    (void)state;
    const c2d_vec2 p[] = {{1, 2}, {4, 6}, {7, 1}, {1, 2}};
    const c2d_vec2 same[] = {{1, 2}, {1, 2}};
    check_read_back(c2d_point_new(1, 2), C2D_KIND_POINT, 0, 1, p);
    check_read_back(c2d_circle_new(1, 2, 3), C2D_KIND_CIRCLE, 3, 1, p);
    check_read_back(c2d_line_new(1, 2, 4, 6), C2D_KIND_LINE, 0, 2, p);
    check_read_back(c2d_segment_new(1, 2, 4, 6), C2D_KIND_SEGMENT, 0, 2, p);
    check_read_back(c2d_segment_new(1, 2, 1, 2), C2D_KIND_SEGMENT, 0, 2, same);
    check_read_back(c2d_capsule_new(1, 2, 4, 6, 5), C2D_KIND_CAPSULE, 5, 2, p);
    check_read_back(c2d_rect_new(4, 2, -3, 4), C2D_KIND_RECT, 0, 2, p);
    check_read_back(c2d_rect_new(1, 2, 0, 0), C2D_KIND_RECT, 0, 2, same);
    check_read_back(c2d_rect_from_corners(1, 6, 4, 2), C2D_KIND_RECT, 0, 2, p);
    check_read_back(c2d_polyline_new(p, 3, 2, false), C2D_KIND_POLYLINE, 2, 3, p);
    check_read_back(c2d_polyline_new(p, 3, 0, true), C2D_KIND_POLYLINE, 0, 4, p);
    check_read_back(c2d_polyline_new(p, 1, 0, false), C2D_KIND_POLYLINE, 0, 1, p);
    check_read_back(c2d_tilemap_new(1, 1, 1, 1), C2D_KIND_TILEMAP, 0, 0, p);
}

static void a_short_buffer_gets_what_fits_and_the_full_count(void **state) {
    (void)state;
    c2d_shape *children[] = {c2d_segment_new(1, 2, 3, 4), c2d_point_new(0, 0)};
    c2d_shape *compound = c2d_compound_new(children, 2);
    c2d_vec2 points[2] = {{0, 0}, {9, 9}};
    const c2d_shape *lent[2] = {NULL, NULL};
    assert_int_equal(c2d_shape_points(children[0], points, 1), 2);
    assert_true(points[0].y == 2 && points[1].y == 9);
    assert_int_equal(c2d_shape_children(compound, lent, 1), 2);
    assert_true(lent[0] == children[0] && !lent[1]);
    c2d_shape_release(children[0]);
    c2d_shape_release(children[1]);
    c2d_shape_release(compound);
}

static bool covers(c2d_shape *shape, float x, float y) {
    bool hit = c2d_raycast(shape, NULL, x, y, 0, 0, NULL);
    c2d_shape_release(shape);
    assert_int_equal(c2d_last_error(), C2D_OK);
    return hit;
}

static void degenerate_shapes_cover_just_their_points(void **state) {
    (void)state;
    const c2d_vec2 same[] = {{1, 2}, {1, 2}, {1, 2}};
    const c2d_vec2 triangle[] = {{0, 0}, {8, 0}, {0, 8}};
    assert_true(covers(c2d_rect_new(1, 2, 0, 4), 1, 5));
    assert_false(covers(c2d_rect_new(1, 2, 0, 4), 1.000001F, 5));
    assert_true(covers(c2d_rect_new(1e8F, 0, 1, 1), 1e8F, 1));
    assert_true(covers(c2d_capsule_new(1, 2, 1, 2, 5), 4, 6));
    assert_true(covers(c2d_polyline_new(same, 3, 5, true), 4, 6));
    assert_true(covers(c2d_polyline_new(same, 1, 0, false), 1, 2));
    assert_true(covers(c2d_polyline_new(triangle, 3, 0, true), 0, 4));
    assert_false(covers(c2d_polyline_new(triangle, 3, 0, false), 0, 4));
    assert_false(covers(c2d_polyline_new(triangle, 3, 0, true), 2, 2));
    assert_false(covers(c2d_compound_new(NULL, 0), 0, 0));
}

static void a_simple_shape_is_one_block_freed_with_its_last_reference(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_shape *rect = c2d_rect_new(0, 0, 1, 1);
    assert_int_equal(h.requests, 1);
    assert_ptr_equal(c2d_shape_retain(rect), rect);
    c2d_shape_release(rect);
    c2d_shape *compound = c2d_compound_new(&rect, 1);
    c2d_shape_release(rect);
    assert_true(covers(compound, 1, 1));
    assert_int_equal(h.blocks, 0);
    assert_null(c2d_shape_retain(NULL));
    c2d_shape_release(NULL);
    heap_uninstall();
}

static void bad_numbers_are_refused_by_name(void **state) {
    (void)state;
    const c2d_vec2 points[] = {{0, 0}, {1, NAN}};
    assert_refused(c2d_point_new(NAN, 0), ARGUMENT, "c2d_point_new: x is NaN");
    assert_refused(c2d_circle_new(0, INFINITY, 1), ARGUMENT, "c2d_circle_new: y is infinite");
    assert_refused(c2d_circle_new(0, 0, -1), ARGUMENT, "radius is negative");
    assert_refused(c2d_capsule_new(0, 0, 1, 1, NAN), ARGUMENT, "radius is NaN");
    assert_refused(c2d_segment_new(0, 0, 2e9F, 0), ARGUMENT, "x2 is 2e+09, out of the range");
    assert_refused(c2d_line_new(1, 0, 1, -0.0F), ARGUMENT, "same point");
    assert_refused(c2d_rect_new(0, 9e8F, 1, 9e8F), ARGUMENT, "y + h is");
    assert_refused(c2d_rect_from_corners(0, NAN, 1, 1), ARGUMENT, "y1 is NaN");
    assert_refused(c2d_polyline_new(points, 2, 0, false), ARGUMENT, "points[1].y is NaN");
    assert_refused(c2d_polyline_new(points, 0, 0, false), ARGUMENT, "count is 0");
    assert_refused(c2d_polyline_new(points, SIZE_MAX, 0, false), LIMIT, "past the limit");
    assert_refused(c2d_polyline_new(NULL, 2, 0, false), ARGUMENT, "points is NULL");
    assert_refused(c2d_polyline_new(points, 1, -1, false), ARGUMENT, "radius is negative");
    assert_refused(c2d_shape_kind(NULL), ARGUMENT, "c2d_shape_kind: shape is NULL");
    assert_refused(c2d_shape_radius(NULL) >= 0, ARGUMENT, "c2d_shape_radius: shape is NULL");
    assert_refused(c2d_shape_points(NULL, NULL, 0), ARGUMENT, "shape is NULL");
    assert_refused(c2d_shape_rings(NULL, NULL, 0), ARGUMENT, "shape is NULL");
    assert_refused(c2d_shape_children(NULL, NULL, 0), ARGUMENT, "shape is NULL");
}

static void bad_children_are_refused_by_name(void **state) {
    (void)state;
    c2d_shape *children[] = {c2d_point_new(0, 0), c2d_line_new(0, 0, 1, 1),
                             c2d_tilemap_new(1, 1, 1, 1), NULL};
    assert_refused(c2d_compound_new(children, 2), ARGUMENT, "children[1] is a line");
    assert_refused(c2d_compound_new(children + 2, 1), ARGUMENT, "children[0] is a tile map");
    assert_refused(c2d_compound_new(children + 3, 1), ARGUMENT, "children[0] is NULL");
    assert_refused(c2d_compound_new(NULL, 1), ARGUMENT, "children is NULL");
    assert_refused(c2d_compound_new(children, SIZE_MAX), LIMIT, "past the limit");
    assert_refused(c2d_shape_points(children[0], NULL, 1), ARGUMENT, "points is NULL");
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        c2d_shape_release(children[i]);
    }
}

/* Replaces a shape by a compound of copies of it. */
static c2d_shape *multiplied(c2d_shape *shape, size_t copies) {
    c2d_shape *children[256];
    for (size_t i = 0; i < copies; i++) {
        children[i] = shape;
    }
    c2d_shape *compound = c2d_compound_new(children, copies);
    c2d_shape_release(shape);
    return compound;
}

static void compounds_stop_at_their_stated_limits(void **state) {
    (void)state;
    c2d_shape *deep = c2d_point_new(1, 2);
    for (int level = 0; level < C2D_MAX_NESTING; level++) {
        deep = multiplied(deep, 2);
    }
    assert_true(covers(c2d_shape_retain(deep), 1, 2));
    assert_refused(multiplied(deep, 1), LIMIT, "8 levels");

    c2d_shape *wide = multiplied(multiplied(multiplied(c2d_point_new(1, 2), 256), 256), 256);
    assert_true(covers(c2d_shape_retain(wide), 1, 2));
    assert_refused(multiplied(wide, 2), LIMIT, "33554432 parts");
}

static void each_failed_allocation_leaks_nothing(void **state) {
    (void)state;
    const c2d_vec2 chain[] = {{0, 0}, {1, 0}, {2, 1}, {3, 0}, {4, 1}, {5, 0}, {6, 1}};
    for (size_t fail_at = 1;; fail_at++) {
        heap h = {.fail_at = fail_at};
        heap_install(&h);
        c2d_shape *children[] = {c2d_polyline_new(chain, 7, 1, true), c2d_circle_new(0, 0, 1)};
        c2d_shape *compound = children[0] && children[1] ? c2d_compound_new(children, 2) : NULL;
        assert_int_equal(compound != NULL, h.requests < fail_at);
        c2d_shape_release(children[0]);
        c2d_shape_release(children[1]);
        c2d_shape_release(compound);
        heap_uninstall();
        assert_int_equal(h.blocks, 0);
        if (h.requests < fail_at) {
            return;
        }
        assert_failed_with(C2D_ERROR_MEMORY, "_new: out of memory");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_read_back_as_they_were_made),
        cmocka_unit_test(a_short_buffer_gets_what_fits_and_the_full_count),
        cmocka_unit_test(degenerate_shapes_cover_just_their_points),
        cmocka_unit_test(a_simple_shape_is_one_block_freed_with_its_last_reference),
        cmocka_unit_test(bad_numbers_are_refused_by_name),
        cmocka_unit_test(bad_children_are_refused_by_name),
        cmocka_unit_test(compounds_stop_at_their_stated_limits),
        cmocka_unit_test(each_failed_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
