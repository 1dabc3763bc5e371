/* Bad input, limits, and running out of memory. */
#include "crowd.h"
#include "support/allocator.h"

static void stale_ids_are_refused_everywhere(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_id removed = give_ball(world, 0, 0, 1, 0);
    assert_true(c2d_world_remove(world, removed));
    c2d_id live = give_ball(world, 0, 0, 1, 0);
    const c2d_id ids[] = {
        0, removed, live + 1, live + ((c2d_id)1 << 51), live + ((c2d_id)1 << 52), UINT64_MAX};
    c2d_collider_options options = with_flags(0);
    c2d_pose pose = {0};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        c2d_id id = ids[i];
        assert_false(c2d_world_has(world, id));
        assert_int_equal(c2d_last_error(), C2D_OK);
        assert_refused(c2d_world_remove(world, id), STALE_ID, "c2d_world_remove: id");
        assert_refused(c2d_world_get_pose(world, id, &pose), STALE_ID, "id");
        assert_refused(c2d_world_set_pose(world, id, &pose), STALE_ID, "id");
        assert_refused(c2d_world_set_poses(world, &id, &pose, 1), STALE_ID, "ids[0]");
        assert_refused(c2d_world_teleport(world, id, &pose), STALE_ID, "id");
        assert_refused(c2d_world_get_shape(world, id), STALE_ID, "id");
        assert_refused(c2d_world_get_tilemap(world, id), STALE_ID, "id");
        assert_refused(c2d_world_set_shape(world, id, c2d_world_get_shape(world, live)), STALE_ID,
                       "id");
        assert_refused(c2d_world_get_user_data(world, id), STALE_ID, "id");
        assert_refused(c2d_world_get_collider(world, id, &options), STALE_ID, "id");
        assert_refused(c2d_world_set_collider(world, id, &options), STALE_ID, "id");
    }
    c2d_world_free(world);
}

static void a_bulk_call_names_its_bad_entry_and_changes_nothing(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_new(world, 100, 1);
    c2d_pose before = c.poses[0];
    c2d_pose now;
    crowd_step(&c);
    const c2d_pose bad[] = {{NAN, 0, 1, 0},    {0, 2e9F, 1, 0}, {0, 0, 1, 0.011F},
                            {0, 0, 0, 1e-30F}, {0, 0, NAN, 0},  {0, -INFINITY, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        c.poses[73] = bad[i];
        assert_refused(c2d_world_set_poses(world, c.ids, c.poses, c.count), ARGUMENT, "poses[73]");
        assert_refused(c2d_world_set_pose(world, c.ids[0], &bad[i]), ARGUMENT, "pose");
    }
    c.poses[73] = (c2d_pose){-0.0F, 1e9F, -0.0F, 0};
    c.ids[99]++;
    assert_refused(c2d_world_set_poses(world, c.ids, c.poses, c.count), STALE_ID, "ids[99]");
    assert_true(c2d_world_get_pose(world, c.ids[0], &now));
    assert_true(now.x == before.x && now.y == before.y);

    assert_true(c2d_world_set_poses(world, c.ids, c.poses, 99));
    assert_true(c2d_world_get_pose(world, c.ids[73], &now));
    assert_memory_equal(&now, (&(c2d_pose){0, 1e9F, 1, 0}), sizeof now);
    assert_true(c2d_world_set_poses(world, NULL, NULL, 0));
    crowd_free(&c);
    c2d_world_free(world);
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    c2d_collider_options options = with_flags(1U << 12);
    c2d_filter filter = {.size = sizeof filter, .flags = 1U << 12};
    size_t count = 9;
    assert_refused(c2d_world_add(NULL, ball, NULL, NULL), ARGUMENT, "world is NULL");
    assert_refused(c2d_world_add(world, NULL, NULL, NULL), ARGUMENT, "shape is NULL");
    assert_refused(c2d_world_add(world, ball, AT(NAN, 0), NULL), ARGUMENT, "pose.x is NaN");
    assert_refused(c2d_world_add(world, ball, NULL, &options), ARGUMENT, "options.flags");
    options = with_flags(0);
    options.one_way.y = INFINITY;
    assert_refused(c2d_world_add(world, ball, NULL, &options), ARGUMENT, "options.one_way.y");
    assert_refused(c2d_world_add_tilemap(world, ball, NULL, NULL), ARGUMENT, "map");
    assert_int_equal(c2d_world_colliders(world, NULL, 0), 0);
    assert_refused(c2d_world_colliders(world, NULL, 1), ARGUMENT, "ids is NULL");
    assert_refused(c2d_world_update(NULL), ARGUMENT, "world is NULL");
    assert_refused(c2d_world_pairs(world, NULL), ARGUMENT, "count is NULL");
    assert_refused(c2d_world_ended(NULL, &count) || count, ARGUMENT, "world is NULL");
    assert_refused(c2d_world_copy(NULL), ARGUMENT, "world is NULL");
    assert_refused(c2d_world_restore(world, NULL), ARGUMENT, "from is NULL");

    assert_refused(c2d_world_query_point(world, 0, 0, &filter, NULL, 0), ARGUMENT, "filter.flags");
    assert_refused(c2d_world_query_box(world, 0, 0, NAN, 0, NULL, NULL, 0), ARGUMENT, "x2 is NaN");
    assert_refused(c2d_world_query_shape(world, ball, NULL, NULL, NULL, 1), ARGUMENT,
                   "ids is NULL");
    assert_refused(c2d_world_raycast(world, 0, 0, 0, 2e9F, NULL, NULL), ARGUMENT,
                   "c2d_world_raycast: dy");
    assert_refused(c2d_world_raycast_all(world, 0, 0, 0, 0, NULL, NULL, 1), ARGUMENT,
                   "hits is NULL");
    assert_refused(c2d_world_sweep(world, ball, NULL, 0, 0, 2, NULL, NULL), ARGUMENT, "flags");
    assert_refused(c2d_world_query_nearest(world, ball, NULL, -1, NULL, NULL), ARGUMENT,
                   "max_distance");
    assert_refused(c2d_world_visibility(world, 0, 0, 0, 1, NULL, NULL, 0), ARGUMENT, "radius");
    assert_refused(c2d_world_visibility(world, 0, 0, 1, 0, NULL, NULL, 0), ARGUMENT, "tolerance");
    c2d_shape_release(ball);
    c2d_world_free(world);
    c2d_world_free(NULL);
}

static void thousands_on_one_spot_meet_the_limit_in_little_memory(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world_options options;
    assert_true(c2d_world_options_init(&options, sizeof options));
    assert_int_equal(options.max_pairs, C2D_DEFAULT_MAX_PAIRS);
    options.max_pairs = 45;
    c2d_world *world = c2d_world_new(&options);
    c2d_id ids[5000];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        ids[i] = give_ball(world, 0, 0, 1, 0);
        if (i == 9) {
            assert_update(world, 45, 45, 0);
        }
    }
    assert_refused(c2d_world_update(world), LIMIT, "more than 45 pairs");
    assert_results(world, 45, 45, 0);
    assert_true(h.peak_bytes < 2000000);
    for (size_t i = 11; i < COUNT_OF(ids); i++) {
        assert_true(c2d_world_remove(world, ids[i]));
    }
    assert_refused(c2d_world_update(world), LIMIT, "max_pairs");
    options.max_pairs = 55;
    assert_true(c2d_world_set_options(world, &options));
    assert_update(world, 55, 10, 0);
    c2d_world_free(world);
    heap_uninstall();
}

typedef struct meddler {
    c2d_world *world;
    c2d_id id;
    size_t calls;
} meddler;

static void meddle(void *context, c2d_task task, void *job, uint32_t count) {
    meddler *m = context;
    m->calls++;
    assert_refused(c2d_world_remove(m->world, m->id), BUSY, "c2d_world_remove");
    assert_refused(c2d_world_set_pose(m->world, m->id, AT(0, 0)), BUSY, "callbacks");
    assert_refused(c2d_world_set_poses(m->world, &m->id, AT(0, 0), 1), BUSY, "callbacks");
    assert_refused(c2d_world_set_collider(m->world, m->id, NULL), BUSY, "callbacks");
    assert_refused(c2d_world_add(m->world, NULL, NULL, NULL), BUSY, "callbacks");
    assert_refused(c2d_world_restore(m->world, m->world), BUSY, "callbacks");
    assert_refused(c2d_world_update(m->world), BUSY, "callbacks");
    c2d_world_free(m->world);
    assert_failed_with(C2D_ERROR_BUSY, "c2d_world_free");
    for (uint32_t i = 0; i < count; i++) {
        task(job, i);
    }
}

static void changes_from_a_callback_are_refused(void **state) {
    (void)state;
    meddler m = {0};
    c2d_world_options options = {sizeof options, C2D_DEFAULT_MAX_PAIRS, meddle, &m};
    m.world = c2d_world_new(&options);
    crowd c = crowd_new(m.world, 9000, 1);
    m.id = c.ids[0];
    crowd_step(&c);
    crowd_play(&c, m.world);
    assert_true(m.calls > 0);
    assert_true(c2d_world_remove(m.world, m.id));
    crowd_free(&c);
    c2d_world_free(m.world);
}

/* Makes a call, and makes it again if it ran out of memory, which must have changed no result. */
#define RETRYING(world, call)                                                                      \
    do {                                                                                           \
        size_t before[2];                                                                          \
        const c2d_pair *pairs = c2d_world_pairs(world, &before[0]);                                \
        c2d_pair last = before[0] ? pairs[before[0] - 1] : (c2d_pair){0, 0};                       \
        if (!(call)) {                                                                             \
            assert_failed_with(C2D_ERROR_MEMORY, "out of memory");                                 \
            assert_ptr_equal(c2d_world_pairs(world, &before[1]), pairs);                           \
            assert_int_equal(before[0], before[1]);                                                \
            assert_true(!before[0] || pairs[before[0] - 1].b == last.b);                           \
            assert_true(call);                                                                     \
        }                                                                                          \
    } while (0)

static void populate(c2d_world *world, const c2d_shape *ball, c2d_id *ids, uint32_t from,
                     uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        c2d_collider_options options = with_flags(i % 5 ? 0 : C2D_COLLIDER_STATIC);
        options.group = i % 20;
        RETRYING(world, ids[i] = c2d_world_add(world, ball, AT((float)(i % 17), (float)(i % 13)),
                                               &options));
    }
}

static void equip(c2d_world *world, c2d_id owner, c2d_id part) {
    c2d_collider_options options =
        with_flags(C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH | C2D_COLLIDER_SEES_TILES);
    options.margin = 9;
    c2d_shape *blade = NULL;
    RETRYING(world, blade = c2d_rect_new(0, 0, 4, 1));
    RETRYING(world, c2d_world_set_collider(world, part, &options));
    RETRYING(world, c2d_world_set_shape(world, part, blade));
    RETRYING(world, c2d_world_attach(world, part, owner, AT(1, 0), C2D_ATTACH_MIRRORED));
    RETRYING(world, c2d_world_set_shape(world, part, blade));
    c2d_shape_release(blade);
}

/* Uses every call that allocates. */
static c2d_world *live_a_life(c2d_shape *ball, c2d_shape *map) {
    c2d_world *world = c2d_world_new(NULL);
    world = world ? world : c2d_world_new(NULL);
    c2d_clear_error();
    c2d_id ids[200];
    c2d_world *saved = NULL;
    c2d_collider_options fast = with_flags(C2D_COLLIDER_FAST);
    populate(world, ball, ids, 0, 30);
    RETRYING(world, c2d_world_update(world));
    RETRYING(world, saved = c2d_world_copy(world));
    RETRYING(world, c2d_world_set_shape(world, ids[0], map));
    RETRYING(world, c2d_world_add_tilemap(world, map, NULL, NULL));
    RETRYING(world, c2d_world_set_collider(world, ids[1], &fast));
    equip(world, ids[3], ids[6]);
    equip(world, ids[4], ids[7]);
    populate(world, ball, ids, 30, 200);
    assert_true(c2d_world_remove(world, ids[2]) && c2d_world_set_pose(world, ids[1], AT(30, 30)));
    RETRYING(world, c2d_world_update(world));
    RETRYING(world, c2d_world_visibility(world, -3, -3, 40, 0.01F, NULL, NULL, 0));
    RETRYING(saved, c2d_world_restore(saved, world));
    RETRYING(saved, c2d_world_update(saved));
    RETRYING(world, c2d_world_restore(world, saved));
    c2d_world_free(saved);
    assert_true(c2d_world_remove(world, ids[3]));
    RETRYING(world, c2d_world_update(world));
    return world;
}

static void failing_each_allocation_in_turn_loses_nothing(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    c2d_shape *map = c2d_tilemap_new(4, 4, 1, 1);
    assert_true(c2d_tilemap_define(map, 1, ball, NULL) && c2d_tilemap_set(map, 1, 1, 1));
    h.requests = 0;
    c2d_world *expected = live_a_life(ball, map);
    size_t blocks = h.blocks;
    for (size_t request = h.requests; request > 0; request--) {
        h.requests = 0;
        h.fail_at = request;
        c2d_world *world = live_a_life(ball, map);
        assert_same_results(world, expected);
        c2d_world_free(world);
        assert_int_equal(h.blocks, blocks);
    }
    c2d_world_free(expected);
    c2d_shape_release(ball);
    c2d_shape_release(map);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stale_ids_are_refused_everywhere),
        cmocka_unit_test(a_bulk_call_names_its_bad_entry_and_changes_nothing),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(thousands_on_one_spot_meet_the_limit_in_little_memory),
        cmocka_unit_test(changes_from_a_callback_are_refused),
        cmocka_unit_test(failing_each_allocation_in_turn_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
