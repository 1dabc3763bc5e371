/* Scene queries and drawing, in the cases that random ones do not reach. */
#include "fixture.h"

static void rays_that_end_on_round_numbers_return(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id item = give_box(world, 280, 90, 320, 110);
    c2d_world_hit first;
    assert_true(c2d_world_raycast(world, 101, 101, 199, -1, NULL, &first));
    assert_int_equal(first.id, item);
    assert_near(first.hit.fraction, 0.8994975, 1e-6);
    assert_true(c2d_world_raycast(world, 200, 200, 100, -100, NULL, &first));
    assert_near(first.hit.fraction, 0.9, 1e-6);
    assert_false(c2d_world_raycast(world, 300, 300, 200, -200, NULL, &first));
    assert_false(c2d_world_raycast(world, 600, 600, 400, -500, NULL, &first));
    c2d_world_free(world);
}

static void a_sweep_that_starts_barely_overlapping_hits_at_once(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id wall = give_box(world, -1280, -1920, 1280, -1728);
    c2d_shape *ball = c2d_circle_new(216.02324F, -1632.0032F, 96);
    c2d_world_hit first;
    assert_true(c2d_world_sweep(world, ball, NULL, -10.6066017F, -10.6066017F, 0, NULL, &first));
    assert_true(first.id == wall && first.hit.fraction == 0 && first.hit.started_overlapping);
    c2d_shape_release(ball);
    c2d_world_free(world);
}

static void a_seam_between_two_colliders_is_never_the_hit(void **state) {
    (void)state;
    c2d_shape *crate = c2d_rect_new(-2, 0, 2, 2);
    for (int order = 0; order < 2; order++) {
        c2d_world *world = c2d_world_new(NULL);
        give_box(world, order ? -16 : 16, -16, 0, 0);
        give_box(world, order ? 16 : -16, -16, 0, 0);
        for (int slope = -20; slope <= 20; slope++) {
            c2d_world_hit first;
            float dx = (float)slope;
            assert_true(c2d_world_raycast(world, -dx, 3, 3 * dx, -9, NULL, &first));
            assert_true(first.hit.normal.x == 0 && first.hit.normal.y == 1);
            assert_true(c2d_world_sweep(world, crate, AT(-dx, 3), 3 * dx, -9, 0, NULL, &first));
            assert_true(first.hit.normal.x == 0 && first.hit.normal.y == 1);
        }
        c2d_world_free(world);
    }
    c2d_shape_release(crate);
}

static void a_tie_among_hundreds_goes_to_the_least_id(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id least = give_box(world, 0, 0, 1, 1);
    for (int i = 0; i < 700; i++) {
        give_box(world, 0, -(float)i, 1, 1);
    }
    c2d_world_hit first;
    assert_true(c2d_world_raycast(world, 0.5F, 5, 0, -9, NULL, &first));
    assert_int_equal(first.id, least);
    c2d_world_free(world);
}

/* The static box is searched first, and lowers the limit to 0. */
static void the_nearest_part_of_a_map_does_not_depend_on_the_other_colliders(void **state) {
    (void)state;
    c2d_shape *map = c2d_tilemap_new(8, 8, 2, 2);
    for (int32_t cell = 0; cell < 64; cell++) {
        assert_true(c2d_tilemap_set(map, cell % 8, cell / 8, 1));
    }
    c2d_shape *probe = c2d_circle_new(0, 0, 3);
    c2d_world *world = c2d_world_new(NULL);
    assert_true(c2d_world_add(world, map, NULL, NULL));
    give_box(world, 0, 0, 16, 16);
    for (int cell = 0; cell < 64; cell++) {
        c2d_pose at = {.x = (float)(cell % 8 * 2), .y = (float)(cell - cell % 8) / 4};
        c2d_nearest expected;
        c2d_world_nearest found;
        assert_near(c2d_distance(probe, &at, map, NULL, &expected), 0, 0);
        assert_true(c2d_world_query_nearest(world, probe, &at, INFINITY, NULL, &found));
        assert_memory_equal(&found.nearest, &expected, sizeof expected);
    }
    c2d_shape_release(map);
    c2d_shape_release(probe);
    c2d_world_free(world);
}

/* A row of three tiles: water, glass and stone. */
static void filters_choose_tiles_by_category_and_sensors_on_request(void **state) {
    (void)state;
    enum { STONE = 1, GLASS = 2, WATER = 4 };
    c2d_shape *map = c2d_tilemap_new(3, 1, 10, 10);
    c2d_tile_options water = {.size = sizeof water, .flags = C2D_TILE_SENSOR, .category = WATER};
    c2d_tile_options glass = {.size = sizeof glass, .category = GLASS};
    assert_true(c2d_tilemap_define(map, 1, NULL, &water) &&
                c2d_tilemap_define(map, 2, NULL, &glass));
    assert_true(c2d_tilemap_write(map, 0, 0, 3, 1, (uint32_t[]){1, 2, 3}));
    c2d_world *world = c2d_world_new(NULL);
    give(world, map, NULL, C2D_COLLIDER_STATIC);
    c2d_shape *dot = c2d_point_new(-10, 5);

    const struct {
        uint32_t flags, cell;
        uint64_t tile_mask;
    } cases[] = {{0, 1, UINT64_MAX},
                 {C2D_FILTER_SENSOR_TILES, 0, UINT64_MAX},
                 {0, 2, STONE | WATER},
                 {C2D_FILTER_SENSOR_TILES, 1, GLASS},
                 {C2D_FILTER_SENSORS, 1, UINT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c2d_filter filter = {.size = sizeof filter,
                             .flags = cases[i].flags,
                             .mask = UINT64_MAX,
                             .tile_mask = cases[i].tile_mask};
        float edge = 10 * (float)cases[i].cell;
        c2d_world_hit first;
        c2d_world_nearest nearest;
        c2d_vec2 points[64];
        assert_true(c2d_world_raycast(world, -10, 5, 100, 0, &filter, &first));
        assert_int_equal(first.hit.part_b, cases[i].cell);
        assert_true(c2d_world_sweep(world, dot, NULL, 100, 0, 0, &filter, &first));
        assert_int_equal(first.hit.part_b, cases[i].cell);
        assert_true(c2d_world_query_nearest(world, dot, NULL, INFINITY, &filter, &nearest));
        assert_near(nearest.distance, edge + 10, 0);
        assert_int_equal(c2d_world_query_point(world, edge, 5, &filter, NULL, 0), 1);
        assert_int_equal(c2d_world_query_box(world, -5, 0, edge - 1, 9, &filter, NULL, 0), 0);
        assert_int_equal(c2d_world_query_shape(world, dot, AT(edge + 10, 0), &filter, NULL, 0), 1);
        assert_int_equal(c2d_world_visibility(world, 5, 5, 50, 1, &filter, points, 64) > 0,
                         edge > 0);
    }
    c2d_shape_release(dot);
    c2d_world_free(world);
}

typedef struct canvas {
    c2d_world *world;
    size_t segments, circles;
    float last_x;
    uint32_t colors[3];
} canvas;

static void count_segment(void *context, float x1, float y1, float x2, float y2, uint32_t color) {
    (void)x1, (void)y1, (void)x2, (void)y2, (void)color;
    ((canvas *)context)->segments++;
}

static void count_circle(void *context, float x, float y, float radius, uint32_t color) {
    (void)radius;
    canvas *c = context;
    assert_true(x > c->last_x);
    assert_int_equal(c2d_world_query_point(c->world, x, y + 5, NULL, NULL, 0), 0);
    assert_refused(c2d_world_update(c->world), BUSY, "callbacks");
    c->colors[c->circles++ % 3] = color;
    c->last_x = x;
}

static void drawing_covers_what_is_enabled_and_in_view_in_order(void **state) {
    (void)state;
    canvas c = {.world = c2d_world_new(NULL), .last_x = -1};
    const uint32_t flags[] = {0, C2D_COLLIDER_STATIC, C2D_COLLIDER_SENSOR, C2D_COLLIDER_DISABLED};
    for (int i = 0; i < 4000; i++) {
        give_ball(c.world, 3 * (float)i, 0, 1, flags[i % 4]);
    }
    c2d_id ledge = give(c.world, c2d_segment_new(0, -9, 8, -9), NULL, 0);
    c2d_renderer renderer;
    assert_true(c2d_renderer_init(&renderer, sizeof renderer));
    renderer.context = &c;
    renderer.segment = count_segment;
    renderer.circle = count_circle;
    assert_true(c2d_draw_world(&renderer, c.world));
    assert_true(c.circles == 3000 && c.segments == 1);
    assert_true(c.colors[0] != c.colors[1] && c.colors[1] != c.colors[2] &&
                c.colors[2] != c.colors[0]);

    c2d_collider_options options = with_flags(0);
    options.one_way.y = 1;
    assert_true(c2d_world_set_collider(c.world, ledge, &options));
    c = (canvas){.world = c.world, .last_x = -1};
    renderer.view = (c2d_box){{-20, -20}, {3 * 800 - 1.5F, 20}};
    assert_true(c2d_draw_world(&renderer, c.world));
    assert_true(c.circles == 600 && c.segments > 1);
    assert_refused(c2d_draw_world(&renderer, NULL), ARGUMENT, "world is NULL");
    c2d_world_free(c.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_that_end_on_round_numbers_return),
        cmocka_unit_test(a_sweep_that_starts_barely_overlapping_hits_at_once),
        cmocka_unit_test(a_seam_between_two_colliders_is_never_the_hit),
        cmocka_unit_test(a_tie_among_hundreds_goes_to_the_least_id),
        cmocka_unit_test(the_nearest_part_of_a_map_does_not_depend_on_the_other_colliders),
        cmocka_unit_test(filters_choose_tiles_by_category_and_sensors_on_request),
        cmocka_unit_test(drawing_covers_what_is_enabled_and_in_view_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
