#include "support/test.h"

#include "support/allocator.h"

enum { MAX_STROKES = 20000, RED = 0x7F0000FE };

typedef struct stroke {
    c2d_vec2 a, b;
    uint32_t color;
} stroke;

static struct {
    stroke strokes[MAX_STROKES];
    size_t count, circles;
} sheet;

static void record_segment(void *context, float x1, float y1, float x2, float y2, uint32_t color) {
    assert_ptr_equal(context, &sheet);
    assert_true(sheet.count < MAX_STROKES);
    sheet.strokes[sheet.count++] = (stroke){{x1, y1}, {x2, y2}, color};
}

static void record_circle(void *context, float x, float y, float radius, uint32_t color) {
    record_segment(context, x, y, x + radius, y, color);
    sheet.circles++;
}

static c2d_renderer recorder(void) {
    c2d_renderer renderer;
    assert_true(c2d_renderer_init(&renderer, sizeof renderer));
    renderer.context = &sheet;
    renderer.segment = record_segment;
    sheet.count = sheet.circles = 0;
    return renderer;
}

static double length_in(uint32_t color) {
    double length = 0;
    for (size_t i = 0; i < sheet.count; i++) {
        const stroke *s = &sheet.strokes[i];
        length += s->color == color ? hypotf(s->b.x - s->a.x, s->b.y - s->a.y) : 0;
    }
    return length;
}

/* Releases the shape. */
static double perimeter(c2d_shape *shape, const c2d_pose *pose) {
    c2d_renderer renderer = recorder();
    renderer.tolerance = 1e-4F;
    assert_true(c2d_draw_shape(&renderer, shape, pose, RED));
    c2d_shape_release(shape);
    return length_in(RED);
}

static c2d_shape *both(c2d_shape *a, c2d_shape *b) {
    c2d_shape *compound = c2d_compound_new((c2d_shape *[]){a, b}, 2);
    c2d_shape_release(a);
    c2d_shape_release(b);
    return compound;
}

static void outlines_are_as_long_as_perimeters(void **state) {
    (void)state;
    const double pi = acos(-1);
    const c2d_vec2 ell[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    const c2d_vec2 frame[] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {1, 1}, {2, 1}, {2, 2}, {1, 2}};
    c2d_pose pose;
    assert_true(c2d_pose_set(&pose, 3, -2, 0.7F));
    assert_near(perimeter(c2d_segment_new(0, 0, 3, 4), &pose), 5, 1e-4);
    assert_near(perimeter(c2d_circle_new(1, 1, 2), &pose), 4 * pi, 1e-3);
    assert_near(perimeter(c2d_capsule_new(0, 0, 3, 4, 1), &pose), 10 + 2 * pi, 1e-3);
    assert_near(perimeter(c2d_rect_new(0, 0, 3, 4), &pose), 14, 1e-4);
    assert_near(perimeter(c2d_rounded_polygon_new(frame, 4, 1), &pose), 12 + 2 * pi, 1e-3);
    assert_near(perimeter(c2d_polygon_new(ell, 6), &pose), 8, 1e-4);
    assert_near(perimeter(c2d_polygon_with_holes(frame, (size_t[]){4, 4}, 2), &pose), 16, 1e-4);
    assert_near(perimeter(c2d_polyline_new(ell, 6, 0, false), &pose), 6, 1e-4);
    assert_near(perimeter(c2d_compound_new(NULL, 0), &pose), 0, 0);
}

static void overlapping_children_are_drawn_as_their_union(void **state) {
    (void)state;
    const double pi = acos(-1);
    assert_near(perimeter(both(c2d_rect_new(0, 0, 2, 2), c2d_rect_new(1, 1, 2, 2)), NULL), 12,
                1e-4);
    assert_near(perimeter(both(c2d_rect_new(0, 0, 2, 2), c2d_rect_new(2, 1, 2, 2)), NULL), 14,
                1e-4);
    /* Where two boundaries coincide, one is drawn. */
    assert_near(perimeter(both(c2d_rect_new(0, 0, 3, 1), c2d_rect_new(1, 0, 3, 1)), NULL), 10,
                1e-4);
    assert_near(
        perimeter(both(c2d_capsule_new(0, 0, 6, 8, 1), c2d_capsule_new(3, 4, 9, 12, 1)), NULL),
        30 + 2 * pi, 2e-3);
    assert_near(perimeter(both(c2d_rect_new(0, 0, 4, 4), c2d_circle_new(2, 2, 1)), NULL), 16, 1e-4);
    assert_near(perimeter(both(c2d_circle_new(0, 0, 1), c2d_circle_new(1, 0, 1)), NULL), 8 * pi / 3,
                2e-3);
    assert_near(
        perimeter(both(c2d_capsule_new(-3, 0, 3, 0, 1), c2d_capsule_new(0, -3, 0, 3, 1)), NULL),
        16 + 4 * pi, 2e-3);
}

static void a_tile_map_shows_only_the_faces_that_are_exposed(void **state) {
    (void)state;
    enum { SIDE = 9 };
    rng random = rng_seeded(7);
    for (int trial = 0; trial < 40; trial++) {
        c2d_shape *map = c2d_tilemap_new(SIDE, SIDE, 0.3F, 0.3F);
        bool filled[SIDE + 2][SIDE + 2] = {{false}};
        int faces = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            int tile = trial % 2 ? rng_int(&random, 0, 2) : rng_int(&random, 0, 7) > 0;
            filled[1 + i / SIDE][1 + i % SIDE] = tile != 0;
            assert_true(c2d_tilemap_set(map, i % SIDE, i / SIDE, (uint32_t)tile));
        }
        for (int row = 0; row <= SIDE; row++) {
            for (int col = 0; col <= SIDE; col++) {
                faces += filled[row][col] != filled[row][col + 1];
                faces += filled[row][col] != filled[row + 1][col];
            }
        }
        c2d_pose pose;
        assert_true(c2d_pose_set(&pose, 1, 2, (float)trial));
        assert_near(perimeter(map, &pose), 0.3 * faces, 1e-3);
    }
}

static void slopes_flip_and_sensors_and_platforms_stand_apart(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(5, 1, 4, 3);
    c2d_shape *slope = c2d_polygon_new((c2d_vec2[]){{0, 0}, {4, 0}, {4, 3}}, 3);
    c2d_tile_options water;
    assert_true(c2d_tile_options_init(&water, sizeof water));
    c2d_tile_options platform = water;
    water.flags = C2D_TILE_SENSOR;
    platform.one_way.y = 1;
    assert_true(c2d_tilemap_define(map, 1, slope, NULL) &&
                c2d_tilemap_define(map, 2, NULL, &water) &&
                c2d_tilemap_define(map, 3, NULL, &platform));
    const uint32_t cells[] = {1, 1 | (uint32_t)C2D_FLIP_HORIZONTAL, 2, 3, 4};
    assert_true(c2d_tilemap_write(map, 0, 0, 5, 1, cells));
    assert_near(perimeter(map, NULL), 18 + 14 + 14, 1e-4);
    assert_near(length_in(0x7F00007F), 14, 1e-4);
    c2d_shape_release(slope);
}

static void curves_stay_within_the_tolerance(void **state) {
    (void)state;
    c2d_shape *circle = c2d_circle_new(0, 0, 10);
    const float tolerances[] = {0.5F, 0.01F, 1e-3F};
    for (size_t t = 0; t < COUNT_OF(tolerances); t++) {
        c2d_renderer renderer = recorder();
        renderer.tolerance = tolerances[t];
        assert_true(c2d_draw_shape(&renderer, circle, NULL, RED) && sheet.count >= 8);
        for (size_t i = 0; i < sheet.count; i++) {
            const stroke *s = &sheet.strokes[i];
            assert_near(hypotf(s->a.x, s->a.y), 10, 1e-5);
            assert_near(hypotf(s->a.x + s->b.x, s->a.y + s->b.y) / 2, 10, tolerances[t]);
        }
    }
    c2d_renderer renderer = recorder();
    renderer.tolerance = 1e-30F;
    assert_true(c2d_draw_shape(&renderer, circle, NULL, RED));
    assert_in_range(sheet.count, 1000, 5000);
    c2d_shape_release(circle);
}

static void circles_and_points_go_whole_to_a_renderer_that_takes_them(void **state) {
    (void)state;
    c2d_shape *circle = c2d_circle_new(1, 0, 2);
    c2d_shape *point = c2d_point_new(5, 6);
    c2d_renderer renderer = recorder();
    assert_true(c2d_draw_shape(&renderer, point, NULL, RED));
    renderer.circle = record_circle;
    assert_true(c2d_draw_shape(&renderer, point, NULL, RED));
    assert_true(c2d_draw_shape(&renderer, circle, &(c2d_pose){10, 0, 0, 1}, RED));
    const stroke expected[] = {
        {{5, 6}, {5, 6}, RED}, {{5, 6}, {5, 6}, RED}, {{10, 1}, {12, 1}, RED}};
    assert_true(sheet.count == 3 && sheet.circles == 2);
    assert_memory_equal(sheet.strokes, expected, sizeof expected);
    c2d_shape_release(circle);
    c2d_shape_release(point);
}

static void lines_and_maps_are_clipped_to_the_view_without_allocating(void **state) {
    (void)state;
    c2d_shape *line = c2d_line_new(100, 50, 102, 51);
    c2d_shape *map = c2d_tilemap_new(1000, 1, 1, 1);
    for (int32_t col = 0; col < 1000; col++) {
        assert_true(c2d_tilemap_set(map, col, 0, 1));
    }
    heap counted = {0};
    heap_install(&counted);
    c2d_renderer renderer = recorder();
    renderer.view = (c2d_box){{-4, -4}, {4, 4}};
    assert_true(c2d_draw_shape(&renderer, line, NULL, RED));
    assert_true(c2d_draw_shape(&renderer, line, &(c2d_pose){.y = 7}, RED));
    assert_int_equal(sheet.count, 1);
    assert_memory_equal(sheet.strokes, (&(stroke){{-4, -2}, {4, 2}, RED}), sizeof(stroke));
    assert_true(c2d_draw_shape(&renderer, map, &(c2d_pose){.x = -500.5F}, 1));
    assert_near(length_in(1), 16, 1e-5);
    heap_uninstall();
    assert_int_equal(counted.requests, 0);
    c2d_shape_release(line);
    c2d_shape_release(map);
}

static void an_arrow_has_its_head_at_the_far_end(void **state) {
    (void)state;
    c2d_renderer renderer = recorder();
    assert_true(c2d_draw_arrow(&renderer, 1, 1, 20, 0, RED));
    const stroke expected[] = {
        {{1, 1}, {21, 1}, RED}, {{16, -1}, {21, 1}, RED}, {{21, 1}, {16, 3}, RED}};
    assert_int_equal(sheet.count, 3);
    assert_memory_equal(sheet.strokes, expected, sizeof expected);
}

static void bad_arguments_are_named_and_nothing_is_drawn(void **state) {
    (void)state;
    c2d_shape *shape = c2d_circle_new(0, 0, 1);
    c2d_renderer renderer = recorder();
    assert_false(c2d_draw_shape(NULL, shape, NULL, RED));
    assert_failed_with(C2D_ERROR_ARGUMENT, "c2d_draw_shape: renderer is NULL");
    assert_false(c2d_draw_shape(&renderer, NULL, NULL, RED));
    assert_failed_with(C2D_ERROR_ARGUMENT, "shape is NULL");
    assert_false(c2d_draw_shape(&renderer, shape, &(c2d_pose){.c = 2}, RED));
    assert_failed_with(C2D_ERROR_ARGUMENT, "pose is no rotation");
    assert_false(c2d_draw_arrow(&renderer, 0, 0, NAN, 0, RED));
    assert_failed_with(C2D_ERROR_ARGUMENT, "dx is NaN");
    renderer.segment = NULL;
    assert_false(c2d_draw_shape(&renderer, shape, NULL, RED));
    assert_failed_with(C2D_ERROR_ARGUMENT, "renderer.segment is NULL");
    renderer.view.max.x = renderer.view.min.x;
    assert_false(c2d_draw_shape(&renderer, shape, NULL, RED));
    assert_failed_with(C2D_ERROR_ARGUMENT, "renderer.view has no area");
    renderer.tolerance = -1;
    assert_false(c2d_draw_shape(&renderer, shape, NULL, RED));
    assert_failed_with(C2D_ERROR_ARGUMENT, "renderer.tolerance is negative");
    assert_int_equal(sheet.count, 0);
    c2d_shape_release(shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outlines_are_as_long_as_perimeters),
        cmocka_unit_test(overlapping_children_are_drawn_as_their_union),
        cmocka_unit_test(a_tile_map_shows_only_the_faces_that_are_exposed),
        cmocka_unit_test(slopes_flip_and_sensors_and_platforms_stand_apart),
        cmocka_unit_test(curves_stay_within_the_tolerance),
        cmocka_unit_test(circles_and_points_go_whole_to_a_renderer_that_takes_them),
        cmocka_unit_test(lines_and_maps_are_clipped_to_the_view_without_allocating),
        cmocka_unit_test(an_arrow_has_its_head_at_the_far_end),
        cmocka_unit_test(bad_arguments_are_named_and_nothing_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
