/* Characters on hills of pixels. y points up. */
#include "bitmap/pictures.h"
#include "oracle/shape.h"

enum { WIDTH = 200, HEIGHT = 70 };

/* Their steepest slope is 42 degrees. */
static c2d_shape *pixel_hills(double phase, bool mirrored) {
    static uint8_t alpha[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            alpha[y][x] = y < 30 + 20 * sin(0.045 * x + phase);
        }
    }
    c2d_shape *hills = c2d_bitmap_new(WIDTH, HEIGHT, alpha[0], 1, WIDTH, 1);
    return mirrored ? replace_by_image(hills, (c2d_affine){-1, 0, 0, 1, 0, 0}) : hills;
}

/* Returns how far it got before it stuck or left the ground, as a share of the way. */
static double walk_over(const c2d_shape *hills, const c2d_shape *body, float speed) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_world_add(world, hills, NULL, NULL);
    c2d_id id = c2d_world_add(world, body, &(c2d_pose){.x = speed > 0 ? 20 : -20, .y = 99}, NULL);
    c2d_move_options options;
    c2d_move_result result;
    c2d_move_options_init(&options, sizeof options);
    c2d_move_result_init(&result, sizeof result);
    options.up = (c2d_vec2){0, 1};
    assert_true(c2d_world_move(world, id, 0, -99, &options, &result));
    do {
        assert_true(c2d_world_move(world, id, speed, -0.3F, &options, &result));
        c2d_pose pose = {.x = result.position.x, .y = result.position.y};
        assert_false(c2d_penetrates(body, &pose, hills, NULL));
    } while ((result.state & C2D_ON_FLOOR) && result.motion.x / speed > 0.02 &&
             fabsf(result.position.x) < WIDTH - 20);
    c2d_world_free(world);
    return fabsf(result.position.x) / (WIDTH - 20);
}

static void any_shape_walks_over_pixel_hills(void **state) {
    (void)state;
    static const char *const bodies[] = {"rect -5 0 5 18",
                                         "circle 0 7 7",
                                         "circle 0 16 16",
                                         "capsule 0 4 0 14 4",
                                         "polygon 0 0 6 9 0 18 -6 9",
                                         "polygon 0 0 9 5 0 16 -9 5",
                                         "polygon -3 0 3 0 6 3 6 16 -6 16 -6 3",
                                         "polygon -6 0 6 0 0 16",
                                         "polygon -4 2 4 2 4 14 -4 14 2",
                                         "polygon -6 0 -3 0 0 6 3 0 6 0 0 18",
                                         "circle -5 3 3 + circle 5 3 3 + rect -6 4 6 14"};
    static const float speeds[] = {0.4F, -1, 2.7F, -9};
    rng random = rng_seeded(1);
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(bodies) * COUNT_OF(speeds); i++) {
        float speed = speeds[i % COUNT_OF(speeds)];
        oracle_shape *text = oracle_shape_parse(bodies[i / COUNT_OF(speeds)]);
        c2d_shape *body = oracle_shape_build(text);
        c2d_shape *hills = pixel_hills(rng_float(&random, 0, 6.3), speed < 0);
        double share = walk_over(hills, body, speed);
        if (share < 1) {
            print_error("%s at speed %g got %.3f of the way\n", bodies[i / COUNT_OF(speeds)],
                        (double)speed, share);
            failures++;
        }
        c2d_shape_release(hills);
        c2d_shape_release(body);
        oracle_shape_free(text);
    }
    assert_int_equal(failures, 0);
}

/* The way out is slanted, so its flank enters pixels that touch none of those that it starts in. */
static void a_mover_that_is_sunk_in_a_hill_is_freed(void **state) {
    (void)state;
    static const char *const bodies[] = {"rect -10 0 10 32", "polygon -8 0 10 2 2 26 2",
                                         "polygon -12 0 -4 0 0 12 4 0 12 0 0 36"};
    c2d_shape *grounds[2] = {pixel_hills(0, false)};
    grounds[1] = tilemap_twin(grounds[0]);
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    for (size_t i = 0; i < 2 * COUNT_OF(bodies); i++) {
        oracle_shape *text = oracle_shape_parse(bodies[i / 2]);
        c2d_shape *body = oracle_shape_build(text);
        c2d_world *world = c2d_world_new(NULL);
        c2d_world_add(world, grounds[i % 2], NULL, NULL);
        c2d_id id = c2d_world_add(world, body, NULL, NULL);
        for (int x = 20; x < WIDTH - 20; x += 3) {
            c2d_pose pose = {.x = (float)x + 0.3F, .y = 99};
            c2d_hit hit;
            assert_true(c2d_sweep(body, &pose, 0, -99, grounds[0], NULL, 0, &hit));
            pose.y -= 99 * hit.fraction + 6;
            assert_true(c2d_world_set_pose(world, id, &pose) &&
                        c2d_world_move(world, id, 0, 0, NULL, &result));
            assert_int_equal(result.state & (C2D_STARTED_OVERLAPPING | C2D_CRUSHED),
                             C2D_STARTED_OVERLAPPING);
            assert_true(c2d_world_fits(world, id, NULL, NULL, NULL));
        }
        c2d_world_free(world);
        c2d_shape_release(body);
        oracle_shape_free(text);
    }
    c2d_shape_release(grounds[0]);
    c2d_shape_release(grounds[1]);
}

/* Its flank enters bumps that no straight run of pixels joins to those that it starts in. */
static void a_mover_that_is_half_buried_in_rough_ground_is_freed(void **state) {
    (void)state;
    static uint8_t alpha[120][400];
    for (int x = 0; x < 400; x++) {
        for (int y = 0; y < 120; y++) {
            alpha[y][x] = y < 70 + 20 * sin(x / 30.0) + x * x * 7 % 5;
        }
    }
    c2d_shape *ground = c2d_bitmap_new(400, 120, alpha[0], 1, 400, 1);
    c2d_shape *body = c2d_rect_new(-20, -30, 40, 60);
    c2d_world *world = c2d_world_new(NULL);
    c2d_world_add(world, ground, NULL, NULL);
    c2d_id id = c2d_world_add(world, body, NULL, NULL);
    for (int x = 60; x < 340; x += 7) {
        c2d_pose pose = {(float)x + 0.3F, (float)(78 + 20 * sin(x / 30.0)), 1, 0};
        assert_true(c2d_world_set_pose(world, id, &pose) &&
                    c2d_world_move(world, id, 0, 0, NULL, NULL));
        assert_true(c2d_world_fits(world, id, NULL, NULL, NULL));
    }
    c2d_world_free(world);
    c2d_shape_release(body);
    c2d_shape_release(ground);
}

static void a_world_sees_a_crater_at_once(void **state) {
    (void)state;
    c2d_shape *hills = pixel_hills(0, false);
    c2d_shape *ball = c2d_circle_new(35, 30, 3);
    c2d_world *world = c2d_world_new(NULL);
    c2d_world_add_tilemap(world, hills, NULL, NULL);
    c2d_world_add(world, ball, NULL, NULL);
    for (uint32_t i = 0; i < 4; i++) {
        size_t pairs;
        c2d_world_hit hit;
        paint_with(hills, c2d_circle_new(35, 30, 10), i % 2);
        assert_int_equal(c2d_world_raycast(world, 35, 22, 1, 0, NULL, &hit), i % 2);
        assert_true(c2d_world_update(world));
        c2d_world_pairs(world, &pairs);
        assert_int_equal(pairs, i % 2);
    }
    c2d_world_free(world);
    c2d_shape_release(ball);
    c2d_shape_release(hills);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_shape_walks_over_pixel_hills),
        cmocka_unit_test(a_mover_that_is_sunk_in_a_hill_is_freed),
        cmocka_unit_test(a_mover_that_is_half_buried_in_rough_ground_is_freed),
        cmocka_unit_test(a_world_sees_a_crater_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
