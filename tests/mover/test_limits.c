/* The work and the stack that a move takes. */
#include "support/stack.h"

static c2d_id add_at(c2d_world *world, const c2d_shape *shape, float x, float y, uint32_t flags) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    return c2d_world_add(world, shape, &(c2d_pose){x, y, 1, 0}, &options);
}

/* A filter is asked about every collider that any search finds, so its calls measure the work. */
static int32_t count_and_slide(void *context, c2d_id mover, c2d_id other, uint32_t tile) {
    (void)mover, (void)other, (void)tile;
    ++*(uint32_t *)context;
    return C2D_RESPONSE_SLIDE;
}

typedef struct work_tally {
    uint32_t most_calls, most_pushed;
} work_tally;

/* Circles of radius 5 on a square grid each head for its middle. */
static work_tally crowd_together(rng r, int32_t side, float spacing, uint32_t flags, int frames) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *ball = c2d_circle_new(0, 0, 5);
    c2d_id ids[900];
    float middle = (float)(side - 1) * spacing / 2;
    for (int32_t i = 0; i < side * side; i++) {
        float x = (float)(i % side) * spacing + rng_float(&r, 0, 1);
        int32_t row = i / side;
        ids[i] = add_at(world, ball, x - middle, (float)row * spacing - middle, flags);
    }
    uint32_t calls = 0;
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.filter = count_and_slide;
    options.filter_context = &calls;
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    work_tally tally = {0, 0};
    for (int32_t i = 0; i < frames * side * side; i++, calls = 0) {
        c2d_pose pose;
        c2d_world_get_pose(world, ids[i % (side * side)], &pose);
        float scale = -1.5F / fmaxf(hypotf(pose.x, pose.y), 0.01F);
        assert_true(c2d_world_move(world, ids[i % (side * side)], scale * pose.x, scale * pose.y,
                                   &options, &result));
        assert_true(spacing < 11 ||
                    c2d_world_fits(world, ids[i % (side * side)], NULL, NULL, NULL));
        tally.most_calls = calls > tally.most_calls ? calls : tally.most_calls;
        tally.most_pushed =
            result.pushed_count > tally.most_pushed ? result.pushed_count : tally.most_pushed;
    }
    c2d_shape_release(ball);
    c2d_world_free(world);
    return tally;
}

static void pushing_into_a_crowd_takes_bounded_work(void **state) {
    (void)state;
    work_tally tally = crowd_together(rng_seeded(1), 10, 12, C2D_COLLIDER_PUSHABLE, 20);
    assert_in_range(tally.most_calls, 100, 1500);
    assert_in_range(tally.most_pushed, C2D_MAX_PUSH_CHAIN, C2D_MAX_PUSHED);
}

/* In this crowd a mover undoes a slide in a hollow after what it pushed has closed up behind it. */
static void a_mover_that_falls_back_stays_clear_of_what_it_pushed(void **state) {
    (void)state;
    work_tally tally =
        crowd_together((rng){0x975835DE1C9756CFU}, 10, 12, C2D_COLLIDER_PUSHABLE, 14);
    assert_true(tally.most_pushed > 0);
}

static void getting_out_of_a_crowd_takes_work_that_its_size_does_not_change(void **state) {
    (void)state;
    assert_in_range(crowd_together(rng_seeded(1), 30, 7, 0, 1).most_calls, 10, 2000);
}

typedef struct deep_scene {
    c2d_world *world;
    c2d_id mover;
    c2d_move_result result;
} deep_scene;

static c2d_shape *nested_deeply(c2d_shape *shape) {
    for (int level = 0; level < C2D_MAX_NESTING; level++) {
        c2d_shape *outer = c2d_compound_new(&shape, 1);
        c2d_shape_release(shape);
        shape = outer;
    }
    assert_non_null(shape);
    return shape;
}

static void push_and_turn(void *context) {
    deep_scene *scene = context;
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up.y = 1;
    options.step_height = 1.5F;
    options.flags = C2D_MOVE_TOUCHED_WALLS | C2D_MOVE_EVERY_PART;
    c2d_world_move(scene->world, scene->mover, 30, -1, &options, &scene->result);
    c2d_world_turn(scene->world, scene->mover, 1, &options, NULL);
}

/* Compounds that are nested to the limit push each other up stairs of such compounds, and over a
 * one-way bump. There are too many steps to cache, and the first mover starts sunk into them. */
static void the_longest_chain_of_the_deepest_shapes_fits_the_stack(void **state) {
    (void)state;
    deep_scene scene = {.world = c2d_world_new(NULL)};
    c2d_move_result_init(&scene.result, sizeof scene.result);
    c2d_shape *map = c2d_tilemap_new(200, 32, 1, 1);
    c2d_shape *brick = nested_deeply(c2d_rect_new(0, 0, 1, 1));
    c2d_tile_options one_way;
    c2d_tile_options_init(&one_way, sizeof one_way);
    one_way.one_way.y = 1;
    c2d_tilemap_define(map, 1, brick, NULL);
    c2d_tilemap_define(map, 2, brick, &one_way);
    for (int32_t col = 0; col < 200; col++) {
        for (int32_t row = 0; row < (col < 76 ? 4 : col < 90 ? 5 : 6); row++) {
            c2d_tilemap_set(map, col, row, row == 4 ? 2 : 1);
        }
    }
    add_at(scene.world, map, 0, -4, 0);
    c2d_shape *wheel = nested_deeply(c2d_circle_new(0, 6, 6));
    scene.mover = add_at(scene.world, wheel, 20, -0.5F, 0);
    for (int link = 1; link <= C2D_MAX_PUSH_CHAIN; link++) {
        add_at(scene.world, wheel, 20 + 12.5F * (float)link, 0, C2D_COLLIDER_PUSHABLE);
    }
    size_t taken = stack_taken_by(push_and_turn, &scene);
    assert_true(scene.result.state & C2D_STARTED_OVERLAPPING);
    assert_int_equal(scene.result.pushed_count, C2D_MAX_PUSH_CHAIN);
    assert_in_range(taken, 0, STACK_LIMIT);
    c2d_shape_release(map);
    c2d_shape_release(brick);
    c2d_shape_release(wheel);
    c2d_world_free(scene.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pushing_into_a_crowd_takes_bounded_work),
        cmocka_unit_test(a_mover_that_falls_back_stays_clear_of_what_it_pushed),
        cmocka_unit_test(getting_out_of_a_crowd_takes_work_that_its_size_does_not_change),
        cmocka_unit_test(the_longest_chain_of_the_deepest_shapes_fits_the_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
