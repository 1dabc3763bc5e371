/* Pairs, events, fast colliders, and what a frame costs in memory. */
#include "crowd.h"
#include "support/allocator.h"

static void the_results_structs_are_frozen(void **state) {
    (void)state;
    assert_int_equal(sizeof(c2d_pair), 16);
    assert_int_equal(offsetof(c2d_pair, b), 8);
    assert_int_equal(sizeof(c2d_event), 32);
    assert_int_equal(offsetof(c2d_event, b), 8);
    assert_int_equal(offsetof(c2d_event, user_data_a), 16);
    assert_int_equal(offsetof(c2d_event, user_data_b), 24);
    assert_int_equal(sizeof(c2d_world_hit), 48);
    assert_int_equal(offsetof(c2d_world_hit, hit), 8);
    assert_int_equal(sizeof(c2d_world_nearest), 48);
    assert_int_equal(offsetof(c2d_world_nearest, distance), 8);
    assert_int_equal(offsetof(c2d_world_nearest, nearest), 16);
    assert_int_equal(offsetof(c2d_collider_options, user_data), 32);
    assert_int_equal(offsetof(c2d_collider_options, one_way), 40);
    assert_int_equal(offsetof(c2d_filter, ignore), 32);
}

static void touching_pairs_and_one_ulp_more_does_not(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    assert_update(world, 0, 0, 0);
    give_ball(world, 0, 0, 2, 0);
    c2d_id ball = give_ball(world, 3, 4, 3, 0);
    assert_update(world, 1, 1, 0);
    assert_update(world, 1, 0, 0);
    assert_true(c2d_world_set_pose(world, ball, AT(3, nextafterf(4, 5))));
    assert_update(world, 0, 0, 1);
    assert_update(world, 0, 0, 0);
    c2d_world_free(world);
}

static void removal_ends_pairs_with_the_user_data_and_leaves_the_lists_alone(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    c2d_collider_options options = with_flags(0);
    options.user_data = 11;
    c2d_id a = c2d_world_add(world, ball, NULL, &options);
    options.user_data = 22;
    c2d_id b = c2d_world_add(world, ball, NULL, &options);
    assert_update(world, 1, 1, 0);

    size_t count = 0;
    const c2d_pair *pairs = c2d_world_pairs(world, &count);
    assert_true(c2d_world_remove(world, b));
    for (int i = 0; i < 500; i++) {
        assert_int_not_equal(c2d_world_add(world, ball, AT(9 + 3 * (float)i, 0), NULL), b);
    }
    assert_true(pairs[0].a == a && pairs[0].b == b);
    assert_update(world, 0, 0, 1);
    assert_memory_equal(c2d_world_ended(world, &count), (&(c2d_event){a, b, 11, 22}),
                        sizeof(c2d_event));
    c2d_shape_release(ball);
    c2d_world_free(world);
}

static void an_id_is_never_given_twice_and_churn_without_updates_takes_no_memory(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    c2d_id last = c2d_world_add(world, ball, NULL, NULL);
    size_t requests = h.requests;
    /* More than one slot has generations for. */
    for (int i = 0; i < 600000; i++) {
        c2d_world_remove(world, last);
        c2d_id id = c2d_world_add(world, ball, NULL, NULL);
        if (id <= last) {
            fail();
        }
        last = id;
    }
    assert_int_equal(h.requests, requests);
    c2d_shape_release(ball);
    c2d_world_free(world);
    heap_uninstall();
}

static void a_fast_bullet_skips_no_thin_target_unless_teleported(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    give(world, c2d_segment_new(0, -5, 0, 5), NULL, C2D_COLLIDER_STATIC | C2D_COLLIDER_SENSOR);
    c2d_id slow = give_ball(world, -100, 3, 0.5F, 0);
    c2d_id fast = give_ball(world, -100, -3, 0.5F, C2D_COLLIDER_FAST);
    assert_update(world, 0, 0, 0);
    assert_true(c2d_world_set_pose(world, slow, AT(100, 3)));
    assert_true(c2d_world_set_pose(world, fast, AT(0, 500)));
    assert_true(c2d_world_set_pose(world, fast, AT(100, -3)));
    assert_update(world, 1, 1, 0);
    assert_update(world, 0, 0, 1);
    assert_true(c2d_world_teleport(world, fast, AT(-100, -3)));
    assert_update(world, 0, 0, 0);
    /* However many frames pass, the old path does not come back. */
    assert_true(c2d_world_set_pose(world, fast, AT(100, -3)));
    assert_update(world, 1, 1, 0);
    assert_update(world, 0, 0, 1);
    for (int frame = 0; frame < 600; frame++) {
        assert_update(world, 0, 0, 0);
    }
    c2d_world_free(world);
}

static void two_fast_colliders_meet_only_if_they_are_there_together(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id ids[2];
    ids[0] = give_ball(world, -100, 0, 1, C2D_COLLIDER_FAST);
    ids[1] = give_ball(world, 0, -100, 1, C2D_COLLIDER_FAST);
    assert_true(c2d_world_set_poses(world, ids, (c2d_pose[]){{.x = 100}, {.y = 100}}, 2));
    assert_update(world, 1, 1, 0);
    assert_true(c2d_world_set_poses(world, ids, (c2d_pose[]){{.x = -100}, {.y = -300}}, 2));
    assert_update(world, 0, 0, 1);
    c2d_world_free(world);
}

static void a_tile_map_is_seen_as_it_changes_even_beyond_its_grid(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *map = c2d_tilemap_new(4, 4, 16, 16);
    c2d_id id = c2d_world_add(world, map, NULL, NULL);
    give_ball(world, 8, 8, 1, 0);
    give_ball(world, -90, 8, 1, 0);
    assert_update(world, 0, 0, 0);
    assert_true(c2d_tilemap_set(map, 0, 0, 1));
    assert_update(world, 1, 1, 0);

    c2d_shape *plank = c2d_rect_new(-100, 7, 116, 2);
    assert_true(c2d_tilemap_define(map, 1, plank, NULL));
    c2d_id found = 0;
    assert_int_equal(c2d_world_query_point(world, -99, 8, NULL, &found, 1), 1);
    assert_int_equal(found, id);
    assert_update(world, 2, 1, 0);
    c2d_shape_release(plank);
    c2d_shape_release(map);
    c2d_world_free(world);
}

static void huge_and_infinite_shapes_pair_and_cost_no_more_memory(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = c2d_world_new(NULL);
    c2d_id huge = give_ball(world, 0, 0, 499995, 0);
    c2d_id line = give(world, c2d_line_new(0, 0, 1, 0), NULL, 0);
    c2d_id rim = give(world, c2d_circle_new(499990, 0, 1), NULL, 0);
    c2d_id inner = give(world, c2d_circle_new(50000, 0.5F, 1), NULL, 0);
    assert_update(world, 5, 5, 0);
    size_t count = 0;
    c2d_pair expected[] = {{huge, line}, {huge, rim}, {huge, inner}, {line, rim}, {line, inner}};
    assert_memory_equal(c2d_world_pairs(world, &count), expected, sizeof expected);
    assert_true(c2d_world_set_pose(world, huge, AT(-7, 0)));
    assert_true(c2d_world_set_pose(world, line, AT(0, 1.25F)));
    assert_update(world, 3, 0, 2);
    assert_true(h.peak_bytes < 32768);
    c2d_world_free(world);
    heap_uninstall();
}

/* Their boxes all meet, which is far more pairs than the limit allows. */
static void only_true_pairs_count_toward_the_limit(void **state) {
    (void)state;
    c2d_world_options options;
    assert_true(c2d_world_options_init(&options, sizeof options));
    options.max_pairs = 1;
    c2d_world *world = c2d_world_new(&options);
    for (int i = 0; i < 200; i++) {
        give(world, c2d_segment_new(0, 0, 1000, 1000), AT((float)i, 0), 0);
    }
    assert_update(world, 0, 0, 0);
    give_ball(world, 500, 500, 0.25F, 0);
    assert_update(world, 1, 1, 0);
    assert_update(world, 1, 0, 0);
    c2d_world_free(world);
}

static void a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_new(world, 3000, 1);
    size_t requests = 0;
    for (int frame = 0; frame < 200; frame++) {
        requests = frame == 3 ? h.requests : requests;
        crowd_step(&c);
        crowd_play(&c, world);
    }
    assert_int_equal(h.requests, requests);
    crowd_free(&c);
    c2d_world_free(world);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
}

static void a_collider_takes_at_most_128_bytes(void **state) {
    (void)state;
    for (size_t count = 10000; count < 11000; count += 150) {
        heap h = {0};
        heap_install(&h);
        c2d_world *world = c2d_world_new(NULL);
        crowd c = crowd_new(world, count, 0.001F);
        for (int frame = 0; frame < 12; frame++) {
            crowd_step(&c);
            crowd_play(&c, world);
        }
        assert_in_range(h.peak_bytes, 1, 128 * count);
        crowd_free(&c);
        c2d_world_free(world);
        heap_uninstall();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_results_structs_are_frozen),
        cmocka_unit_test(touching_pairs_and_one_ulp_more_does_not),
        cmocka_unit_test(removal_ends_pairs_with_the_user_data_and_leaves_the_lists_alone),
        cmocka_unit_test(an_id_is_never_given_twice_and_churn_without_updates_takes_no_memory),
        cmocka_unit_test(a_fast_bullet_skips_no_thin_target_unless_teleported),
        cmocka_unit_test(two_fast_colliders_meet_only_if_they_are_there_together),
        cmocka_unit_test(a_tile_map_is_seen_as_it_changes_even_beyond_its_grid),
        cmocka_unit_test(huge_and_infinite_shapes_pair_and_cost_no_more_memory),
        cmocka_unit_test(only_true_pairs_count_toward_the_limit),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(a_collider_takes_at_most_128_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
