/* Movers from 2^-100 to 2^29 in size, among shapes, places and motions of unrelated sizes. Floats
 * may then be too coarse to move well, but a move must still end, and end clear. */
#include "support/test.h"

#include <stdlib.h>

enum { SHAPES = 6, MOVES = 12 };

static float any_length(rng *r, int32_t usual) {
    int32_t exponent = rng_int(r, 0, 3) ? usual + rng_int(r, -2, 2) : rng_int(r, -140, 29);
    return ldexpf(rng_float(r, 0.5, 1), exponent < 29 ? exponent : 29);
}

static float any_coordinate(rng *r, int32_t usual) {
    float length = any_length(r, usual);
    return length * (float)rng_int(r, -1, 1) / 2;
}

static c2d_shape *any_shape(rng *r, int32_t usual, bool with_area) {
    float w = any_length(r, usual);
    float h = any_length(r, usual);
    switch (rng_int(r, 0, with_area ? 3 : 6)) {
    case 0:
        return c2d_rect_new(0, 0, w, h);
    case 1:
        return c2d_circle_new(h, 0, w);
    case 2:
        return c2d_capsule_new(0, 0, 0, h, w);
    case 3:
        return c2d_polygon_new((c2d_vec2[]){{0, 0}, {w, 0}, {w, h}}, 3);
    case 4:
        return c2d_segment_new(-w, -h, w, h);
    case 5:
        return c2d_line_new(0, 0, w, h);
    default: {
        c2d_shape *map = c2d_tilemap_new(3, 3, w / 4, h / 4);
        c2d_tilemap_write(map, 0, 0, 3, 3, (uint32_t[]){1, 1, 1, 1, 0, 0, 1, 0, 1});
        return map;
    }
    }
}

static void assert_clear(const c2d_world *world, const c2d_id *ids) {
    c2d_pose mover;
    c2d_world_get_pose(world, ids[0], &mover);
    for (int i = 1; i < SHAPES; i++) {
        c2d_pose other;
        c2d_world_get_pose(world, ids[i], &other);
        assert_false(c2d_penetrates(c2d_world_get_shape(world, ids[0]), &mover,
                                    c2d_world_get_shape(world, ids[i]), &other));
    }
}

static void populate(rng *r, int32_t usual, c2d_world *world, c2d_id *ids) {
    float x = any_coordinate(r, usual);
    for (int i = 0; i < SHAPES; i++) {
        c2d_shape *shape = any_shape(r, usual, i < 2);
        float dx = any_coordinate(r, usual + 2);
        float y = any_coordinate(r, usual + 2);
        c2d_pose pose;
        c2d_pose_set(&pose, x + dx, y, rng_int(r, 0, 2) ? 0 : rng_float(r, 0, 6));
        uint32_t flags = i == 1 ? C2D_COLLIDER_PUSHABLE : 0;
        ids[i] = c2d_world_add(
            world, shape, &pose,
            &(c2d_collider_options){sizeof(c2d_collider_options), flags, .category = 1, .mask = 1});
        c2d_shape_release(shape);
    }
}

/* Returns how many of the moves met something. */
static uint32_t play(rng *r) {
    int32_t usual = rng_int(r, -100, 29);
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ids[SHAPES];
    populate(r, usual, world, ids);
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up.x = rng_int(r, 0, 3) ? 0 : any_coordinate(r, 0);
    options.up.y = any_coordinate(r, 0);
    options.step_height = rng_int(r, 0, 3) ? C2D_MOVE_AUTO : any_length(r, usual);
    options.snap_distance = rng_int(r, 0, 3) ? C2D_MOVE_AUTO : any_length(r, usual);
    options.max_push_out = rng_int(r, 0, 1) ? C2D_MOVE_AUTO : C2D_MAX_COORDINATE;
    uint32_t met = 0;
    for (int i = 0; i < MOVES; i++) {
        c2d_move_result result = {.size = sizeof result};
        float dx = any_coordinate(r, usual + 2);
        options.velocity = (c2d_vec2){dx, any_coordinate(r, usual + 2)};
        if (!c2d_world_move(world, ids[0], dx, options.velocity.y, &options, &result)) {
            assert_failed_with(C2D_ERROR_ARGUMENT, "out of the coordinate range");
        } else if (result.state & C2D_CRUSHED) {
            break;
        } else {
            assert_clear(world, ids);
            assert_true(isfinite(result.velocity.x) && isfinite(result.velocity.y));
            met += result.contact_count > 0;
        }
    }
    assert_string_equal(c2d_last_error_message(), "");
    c2d_world_free(world);
    return met;
}

static void a_move_ends_clear_whatever_the_magnitudes(void **state) {
    (void)state;
    rng r = rng_seeded(7);
    uint32_t worlds = getenv("COLLIDE2D_LONG") ? 50000 : 1000;
    uint32_t met = 0;
    for (uint32_t i = 0; i < worlds; i++) {
        met += play(&r);
    }
    assert_true(met > worlds);
}

/* In this world a normal's x is 1e-46, and lifting the mover off it along x overflows a float. */
static void a_lift_to_infinity_is_refused(void **state) {
    (void)state;
    assert_true(play(&(rng){0x4E667D1E433477D7U}) > 0);
}

/* A ball is pressed into a slanted hollow of 172 degrees, far enough from the origin that rounding
 * blurs where its two faces meet by many floats. */
static void a_mover_comes_to_rest_in_a_shallow_hollow(void **state) {
    (void)state;
    rng r = rng_seeded(2);
    c2d_shape *ball = c2d_circle_new(0, 0, 8);
    c2d_shape *hollow =
        c2d_polygon_new((c2d_vec2[]){{-100, 7}, {0, 0}, {100, 7}, {100, -20}, {-100, -20}}, 5);
    for (int round = 0; round < 100; round++) {
        c2d_pose pose;
        float x = rng_float(&r, 4200, 5000);
        c2d_pose_set(&pose, x, -x, rng_float(&r, 0.6, 1));
        c2d_world *world = c2d_world_new(NULL);
        c2d_world_add(world, hollow, &pose, NULL);
        c2d_pose start = {x - 12 * pose.s + pose.c / 4, -x + 12 * pose.c + pose.s / 4, 1, 0};
        c2d_id id = c2d_world_add(world, ball, &start, NULL);
        c2d_vec2 path[C2D_MAX_PATH];
        c2d_move_result result = {
            .size = sizeof result, .path = path, .path_capacity = C2D_MAX_PATH};
        for (int move = 0; move < 16; move++) {
            assert_true(c2d_world_move(world, id, 14 * pose.s, -14 * pose.c, NULL, &result));
            assert_in_range(result.path_count, 1, 8);
        }
        assert_true(result.motion.x == 0 && result.motion.y == 0);
        c2d_world_free(world);
    }
    c2d_shape_release(ball);
    c2d_shape_release(hollow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_ends_clear_whatever_the_magnitudes),
        cmocka_unit_test(a_lift_to_infinity_is_refused),
        cmocka_unit_test(a_mover_comes_to_rest_in_a_shallow_hollow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
