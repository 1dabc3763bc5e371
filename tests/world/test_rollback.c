/* Copying and restoring worlds. */
#include "crowd.h"
#include "support/allocator.h"

static void pending_events_and_future_ids_come_back(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    give_ball(world, 0, 0, 1, 0);
    c2d_id doomed = give_ball(world, 1, 0, 1, 0);
    c2d_id bullet = give_ball(world, 0, -50, 0.1F, C2D_COLLIDER_FAST);
    assert_update(world, 1, 1, 0);
    assert_true(c2d_world_remove(world, doomed));
    assert_true(c2d_world_set_pose(world, bullet, AT(0, 50)));
    c2d_world *saved = c2d_world_copy(world);

    c2d_id ids[2][2];
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_results(world, 1, 1, 0);
        ids[attempt][0] = give_ball(world, 90, 0, 1, 0);
        assert_update(world, 1, 1, 1);
        ids[attempt][1] = give_ball(world, 99, 0, 1, 0);
        assert_true(c2d_world_restore(world, saved));
        assert_false(c2d_world_has(world, ids[attempt][0]));
    }
    assert_memory_equal(ids[0], ids[1], sizeof ids[0]);
    assert_true(c2d_world_restore(world, world));
    c2d_world_free(world);
    assert_update(saved, 1, 1, 1);
    c2d_world_free(saved);
}

static void a_map_handed_over_is_restored_in_place_and_a_shared_one_is_not(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *handed = c2d_tilemap_new(4, 4, 1, 1);
    c2d_shape *shared = c2d_tilemap_new(4, 4, 1, 1);
    assert_true(c2d_tilemap_set(handed, 0, 0, 7));
    c2d_id id = c2d_world_add_tilemap(world, handed, NULL, NULL);
    c2d_id twin = c2d_world_add_tilemap(world, handed, AT(10, 0), NULL);
    c2d_id other = c2d_world_add(world, shared, AT(20, 0), NULL);
    c2d_world *saved = c2d_world_copy(world);
    assert_ptr_equal(c2d_world_get_shape(saved, other), shared);
    assert_ptr_not_equal(c2d_world_get_tilemap(saved, id), handed);
    assert_ptr_equal(c2d_world_get_tilemap(saved, id), c2d_world_get_tilemap(saved, twin));
    assert_refused(c2d_world_get_tilemap(world, other), ARGUMENT, "c2d_world_add_tilemap");

    assert_true(c2d_tilemap_set(handed, 0, 0, 0) && c2d_tilemap_set(shared, 0, 0, 5));
    assert_int_equal(c2d_world_query_point(world, 0.5F, 0.5F, NULL, NULL, 0), 0);
    assert_int_equal(c2d_world_query_point(saved, 0.5F, 0.5F, NULL, NULL, 0), 1);
    assert_true(c2d_world_remove(world, id) && c2d_world_set_shape(world, twin, shared));
    assert_true(c2d_world_restore(world, saved));
    assert_ptr_equal(c2d_world_get_tilemap(world, id), handed);
    assert_int_equal(c2d_tilemap_get(handed, 0, 0), 7);
    assert_int_equal(c2d_tilemap_get(shared, 0, 0), 5);

    /* Saving again brings new definitions along. */
    c2d_shape *dot = c2d_point_new(0, 0);
    assert_true(c2d_tilemap_define(handed, 7, dot, NULL));
    assert_true(c2d_world_restore(saved, world));
    assert_int_equal(c2d_world_query_point(saved, 0.5F, 0.5F, NULL, NULL, 0), 0);
    c2d_shape_release(dot);
    c2d_shape_release(handed);
    c2d_shape_release(shared);
    c2d_world_free(world);
    c2d_world_free(saved);
}

static void saving_and_restoring_every_frame_soon_stops_allocating(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_new(world, 1500, 1);
    c2d_shape *map = c2d_tilemap_new(16, 16, 4, 4);
    assert_true(c2d_world_add_tilemap(world, map, NULL, NULL));
    c2d_world *saved = c2d_world_copy(world);
    c2d_world *replay = c2d_world_copy(world);
    size_t requests = 0;
    for (int32_t frame = 0; frame < 60; frame++) {
        requests = frame == 5 ? h.requests : requests;
        assert_true(c2d_tilemap_set(map, frame % 16, 0, (uint32_t)frame % 2));
        assert_true(c2d_world_restore(saved, world));
        crowd_step(&c);
        crowd_play(&c, world);
        assert_true(c2d_world_restore(replay, saved));
        crowd_play(&c, replay);
        assert_same_results(world, replay);
    }
    assert_int_equal(h.requests, requests);
    crowd_free(&c);
    c2d_shape_release(map);
    c2d_world_free(world);
    c2d_world_free(saved);
    c2d_world_free(replay);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pending_events_and_future_ids_come_back),
        cmocka_unit_test(a_map_handed_over_is_restored_in_place_and_a_shared_one_is_not),
        cmocka_unit_test(saving_and_restoring_every_frame_soon_stops_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
