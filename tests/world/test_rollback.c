/* Copying and restoring worlds. */
#include "crowd.h"
#include "shape/tile_storage.h"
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

enum { COLS = 301, ROWS = 230, RING = 4 };

static void edit_at_random(rng *r, c2d_shape *map, uint32_t *cells) {
    uint32_t block[40 * 3];
    int32_t cols = rng_int(r, 1, 40);
    int32_t rows = rng_int(r, 1, 3);
    int32_t col = rng_int(r, 0, COLS - cols);
    int32_t row = rng_int(r, 0, 1) ? rng_int(r, 0, ROWS - rows) : ROWS - 14;
    for (int32_t i = 0; i < cols * rows; i++) {
        block[i] = cells[(row + i / cols) * COLS + col + i % cols] = (uint32_t)rng_int(r, 0, 2);
    }
    assert_true(c2d_tilemap_write(map, col, row, cols, rows, block));
}

/* Any of a ring of worlds is edited, or restored from any other. The edits crowd around the row
 * where the map's second chunk of stamps begins. */
static void cells_come_back_whichever_copies_were_edited(void **state) {
    (void)state;
    static uint32_t cells[RING][COLS * ROWS];
    static uint32_t read[COLS * ROWS];
    c2d_world *worlds[RING] = {c2d_world_new(NULL)};
    c2d_shape *map = c2d_tilemap_new(COLS, ROWS, 1, 1);
    c2d_id id = c2d_world_add_tilemap(worlds[0], map, NULL, NULL);
    for (size_t i = 1; i < RING; i++) {
        worlds[i] = c2d_world_copy(worlds[0]);
    }
    rng r = rng_seeded(1);
    for (int round = 0; round < 400; round++) {
        int32_t to = rng_int(&r, 0, RING - 1);
        int32_t from = rng_int(&r, 0, RING - 1);
        edit_at_random(&r, c2d_world_get_tilemap(worlds[from], id), cells[from]);
        assert_true(c2d_world_restore(worlds[to], worlds[from]));
        memmove(cells[to], cells[from], sizeof read);
        assert_true(c2d_tilemap_read(c2d_world_get_shape(worlds[to], id), 0, 0, COLS, ROWS, read));
        assert_true(memcmp(read, cells[to], sizeof read) == 0);
    }
    for (size_t i = 0; i < RING; i++) {
        c2d_world_free(worlds[i]);
    }
    c2d_shape_release(map);
}

/* A cell that is changed behind the map's back shows which were read. */
static void saving_again_reads_only_the_cells_near_a_change(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *map = c2d_tilemap_new(COLS, ROWS, 1, 1);
    c2d_shape *dot = c2d_point_new(0, 0);
    c2d_id id = c2d_world_add_tilemap(world, map, NULL, NULL);
    c2d_world *saved = c2d_world_copy(world);
    const c2d_shape *clone = c2d_world_get_shape(saved, id);
    c2d_tilemap_of(map)->cells[290] = 9;
    assert_true(c2d_tilemap_set(map, 5, 0, 1) && c2d_tilemap_define(map, 1, dot, NULL));
    assert_true(c2d_world_restore(saved, world));
    assert_ptr_equal(c2d_world_get_shape(saved, id), clone);
    assert_int_equal(c2d_tilemap_get(clone, 290, 0), 0);
    assert_int_equal(c2d_world_query_point(saved, 5, 0, NULL, NULL, 0), 1);
    assert_int_equal(c2d_world_query_point(saved, 5.5F, 0.5F, NULL, NULL, 0), 0);
    c2d_shape_release(dot);
    c2d_shape_release(map);
    c2d_world_free(saved);
    c2d_world_free(world);
}

static void each_of_many_maps_keeps_its_clone_when_others_go(void **state) {
    (void)state;
    enum { MAPS = 200 };
    c2d_id ids[MAPS];
    const c2d_shape *clones[MAPS];
    c2d_world *world = c2d_world_new(NULL);
    for (uint32_t i = 0; i < MAPS; i++) {
        c2d_shape *map = c2d_tilemap_new(2, 2, 1, 1);
        assert_true(c2d_tilemap_set(map, 0, 0, i + 1));
        ids[i] = c2d_world_add_tilemap(world, map, NULL, NULL);
        c2d_shape_release(map);
    }
    c2d_world *saved = c2d_world_copy(world);
    for (size_t i = 0; i < MAPS; i++) {
        clones[i] = c2d_world_get_shape(saved, ids[i]);
        assert_true(i % 3 || c2d_world_remove(world, ids[i]));
    }
    assert_true(c2d_world_restore(saved, world));
    for (uint32_t i = 1; i < MAPS; i += 3) {
        assert_ptr_equal(c2d_world_get_shape(saved, ids[i]), clones[i]);
        assert_int_equal(c2d_tilemap_get(clones[i], 0, 0), i + 1);
    }
    c2d_world_free(saved);
    c2d_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pending_events_and_future_ids_come_back),
        cmocka_unit_test(a_map_handed_over_is_restored_in_place_and_a_shared_one_is_not),
        cmocka_unit_test(saving_and_restoring_every_frame_soon_stops_allocating),
        cmocka_unit_test(cells_come_back_whichever_copies_were_edited),
        cmocka_unit_test(saving_again_reads_only_the_cells_near_a_change),
        cmocka_unit_test(each_of_many_maps_keeps_its_clone_when_others_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
