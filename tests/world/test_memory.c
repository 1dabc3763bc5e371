/* What a world gives back after most of its colliders are gone, and the stack that its calls take.
 */
#include "support/stack.h"

#include "crowd.h"
#include "support/allocator.h"

enum { MANY = 6000, FEW = 60 };

static int compare_ids(const void *a, const void *b) {
    return (*(const c2d_id *)a > *(const c2d_id *)b) - (*(const c2d_id *)a < *(const c2d_id *)b);
}

/* Each gets a group of its own, which is one more filter to keep. */
static crowd crowd_in_groups(c2d_world *world) {
    crowd c = crowd_new(world, MANY, 1);
    for (size_t i = 0; i < MANY; i++) {
        c2d_collider_options options = with_flags(i % 7 ? 0 : C2D_COLLIDER_FAST);
        options.group = i + 1;
        assert_true(c2d_world_set_collider(world, c.ids[i], &options));
    }
    crowd_play(&c, world);
    return c;
}

/* The second update takes back the lists that the first lent. */
static void keep_only(const crowd *c, c2d_world *world, size_t first, size_t stride) {
    for (size_t i = 0; i < c->count; i++) {
        bool kept = i >= first && (i - first) % stride == 0 && (i - first) / stride < FEW;
        assert_true(kept || c2d_world_remove(world, c->ids[i]));
    }
    assert_true(c2d_world_update(world) && c2d_world_update(world));
}

static void assert_survivors_work(const crowd *c, c2d_world *world, size_t first, size_t stride) {
    for (size_t i = first; i < first + FEW * stride; i += stride) {
        c2d_collider_options options = {.size = sizeof options};
        assert_true(c2d_world_get_collider(world, c->ids[i], &options));
        assert_int_equal(options.group, i + 1);
        assert_true(c2d_world_teleport(world, c->ids[i], AT(0, 0)));
    }
    size_t count = 0;
    assert_true(c2d_world_update(world) && c2d_world_pairs(world, &count));
    assert_int_equal(count, FEW * (FEW - 1) / 2);
}

static void memory_comes_back_and_no_id_does(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_in_groups(world);
    c2d_world *saved = c2d_world_copy(world);
    size_t full = h.bytes;
    keep_only(&c, world, 0, 1);
    assert_true(c2d_world_restore(saved, world) && c2d_world_restore(saved, world));
    assert_in_range(h.bytes, 1, full / 30);

    c2d_id last = 0;
    for (size_t i = 0; i < MANY; i++) {
        last = give_ball(world, 9 + 3 * (float)i, -9, 1, 0);
        assert_null(bsearch(&last, c.ids, MANY, sizeof last, compare_ids));
        assert_int_equal(give_ball(saved, 9 + 3 * (float)i, -9, 1, 0), last);
    }
    assert_survivors_work(&c, world, 0, 1);
    crowd_free(&c);
    c2d_world_free(saved);
    c2d_world_free(world);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
}

static void survivors_hold_their_slots_only_while_they_live(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *world = c2d_world_new(NULL);
    crowd c = crowd_in_groups(world);
    size_t full = h.bytes;
    keep_only(&c, world, 99, 100);
    assert_in_range(h.bytes, 1, 110 * MANY);
    for (size_t i = 99; i < MANY; i += 100) {
        give_ball(world, (float)i, 0, 1, 0);
        assert_true(c2d_world_remove(world, c.ids[i]));
    }
    for (int frame = 0; frame < 260; frame++) {
        assert_true(c2d_world_update(world));
    }
    assert_in_range(h.bytes, 1, full / 30);
    crowd_free(&c);
    c2d_world_free(world);
    heap_uninstall();
}

static void an_allocator_that_will_not_shrink_loses_nothing(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_world *full = c2d_world_new(NULL);
    crowd c = crowd_in_groups(full);
    for (size_t i = FEW; i < MANY; i++) {
        assert_true(c2d_world_remove(full, c.ids[i]));
    }
    for (size_t request = 1;; request++) {
        c2d_world *world = c2d_world_copy(full);
        h.fail_at = h.requests + request;
        if (!c2d_world_update(world)) {
            assert_failed_with(C2D_ERROR_MEMORY, "out of memory");
            assert_true(c2d_world_update(world));
        }
        assert_int_equal(c2d_last_error(), C2D_OK);
        bool refused = h.requests >= h.fail_at;
        h.fail_at = 0;
        assert_survivors_work(&c, world, 0, 1);
        c2d_world_free(world);
        if (!refused) {
            break;
        }
    }
    crowd_free(&c);
    c2d_world_free(full);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
}

static void run_in_turn(void *context, c2d_task task, void *job, uint32_t count) {
    (void)context;
    for (uint32_t i = 0; i < count; i++) {
        task(job, i);
    }
}

static c2d_shape *nested_as_deep_as_can_be(void) {
    static const c2d_vec2 hook[] = {{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 3}, {0, 3}};
    c2d_shape *shape = c2d_polygon_new(hook, COUNT_OF(hook));
    for (;;) {
        c2d_shape *deeper = c2d_compound_new(&shape, 1);
        if (!deeper) {
            c2d_clear_error();
            return shape;
        }
        c2d_shape_release(shape);
        shape = deeper;
    }
}

/* Clusters within clusters make the tree's sort recurse, and its tasks run on the caller's stack.
 */
static void use_a_whole_world(void *context) {
    (void)context;
    c2d_shape *nested = nested_as_deep_as_can_be();
    c2d_world_options options = {sizeof options, C2D_DEFAULT_MAX_PAIRS, run_in_turn, NULL};
    c2d_world *world = c2d_world_new(&options);
    c2d_shape *dot = c2d_point_new(0, 0);
    c2d_shape *box = c2d_rect_new(0, 0, 2, 2);
    c2d_shape *map = c2d_tilemap_new(300, 300, 4, 4);
    c2d_tilemap_define(map, 1, nested, NULL);
    for (int32_t i = 0; i < 400; i++) {
        c2d_tilemap_set(map, i % 20 * 15, i / 20 * 15, 1 + (uint32_t)i % 2);
    }
    c2d_collider_options fast = {.size = sizeof fast,
                                 .flags = C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH |
                                          C2D_COLLIDER_SEES_TILES,
                                 .category = 1,
                                 .mask = 1};
    c2d_world_add_tilemap(world, map, NULL, NULL);
    c2d_id movers[2] = {c2d_world_add(world, map, AT(-9, 1), &fast),
                        c2d_world_add(world, nested, AT(-9, 1), &fast)};
    for (int i = 0; i < 10000; i++) {
        int row = 1 + i / 97;
        float scale = ldexpf(1, i < 9000 ? -90 : 20 - i % 10 * 11);
        c2d_world_add(world, dot, AT(-scale * (float)(1 + i % 97), -scale * (float)row), NULL);
    }
    c2d_world_set_poses(world, movers, (c2d_pose[]){{1, 1, 0.8F, 0.6F}, {1, 1, 0, 1}}, 2);
    c2d_world_update(world);
    size_t count = 0;
    const c2d_pair *pairs = c2d_world_pairs(world, &count);
    c2d_pair_contact contacts[4];
    c2d_world_contacts(world, pairs, count < 4 ? count : 4, contacts);
    c2d_world_move(world, c2d_world_add(world, box, AT(61, 61), &fast), 90, 1, NULL, NULL);
    c2d_world_attach(world, c2d_world_add(world, nested, NULL, NULL), movers[1], NULL, 0);
    c2d_world_hit hit;
    c2d_world_nearest nearest;
    c2d_world_sweep(world, nested, AT(-20, 60), 900, 0, C2D_SWEEP_PENETRATING, NULL, &hit);
    c2d_world_sweep(world, map, AT(0.5F, 0.5F), 9, 0, C2D_SWEEP_PENETRATING, NULL, &hit);
    c2d_world_sweep_turning_all(world, nested, AT(-20, 60), 90, 0, 2, NULL, &hit, 1);
    c2d_world_raycast(world, -20, 60, 900, 0, NULL, &hit);
    c2d_world_query_shape(world, map, AT(2, 2), NULL, movers, 2);
    c2d_world_query_nearest(world, nested, AT(30, 30), INFINITY, NULL, &nearest);
    c2d_world_visibility(world, 30, 33, 100, 0.001F, NULL, NULL, 0);
    c2d_world_free(c2d_world_copy(world));
    c2d_shape_release(nested);
    c2d_shape_release(dot);
    c2d_shape_release(box);
    c2d_shape_release(map);
    c2d_world_free(world);
}

static void no_call_takes_more_stack_than_promised(void **state) {
    (void)state;
    size_t taken = stack_taken_by(use_a_whole_world, NULL);
    assert_in_range(taken, 0, STACK_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_comes_back_and_no_id_does),
        cmocka_unit_test(survivors_hold_their_slots_only_while_they_live),
        cmocka_unit_test(an_allocator_that_will_not_shrink_loses_nothing),
        cmocka_unit_test(no_call_takes_more_stack_than_promised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
