/* Short ways to fill a world and to read it. */
#ifndef C2D_TESTS_WORLD_FIXTURE_H
#define C2D_TESTS_WORLD_FIXTURE_H

#include "support/refusal.h"

#define AT(at_x, at_y) (&(c2d_pose){.x = (at_x), .y = (at_y)})

static inline c2d_collider_options with_flags(uint32_t flags) {
    c2d_collider_options options;
    assert_true(c2d_collider_options_init(&options, sizeof options));
    options.flags = flags;
    return options;
}

/* The world gets the only reference to the shape. */
static inline c2d_id give(c2d_world *world, c2d_shape *shape, const c2d_pose *pose,
                          uint32_t flags) {
    c2d_collider_options options = with_flags(flags);
    c2d_id id = c2d_world_add(world, shape, pose, &options);
    c2d_shape_release(shape);
    assert_int_not_equal(id, 0);
    return id;
}

static inline c2d_id give_box(c2d_world *world, float x1, float y1, float x2, float y2) {
    return give(world, c2d_rect_from_corners(x1, y1, x2, y2), NULL, C2D_COLLIDER_STATIC);
}

static inline c2d_id give_ball(c2d_world *world, float x, float y, float radius, uint32_t flags) {
    return give(world, c2d_circle_new(0, 0, radius), AT(x, y), flags);
}

#define assert_results(world, pairs, began, ended)                                                 \
    do {                                                                                           \
        size_t counts[3];                                                                          \
        c2d_world_pairs(world, &counts[0]);                                                        \
        c2d_world_began(world, &counts[1]);                                                        \
        c2d_world_ended(world, &counts[2]);                                                        \
        assert_int_equal(counts[0], pairs);                                                        \
        assert_int_equal(counts[1], began);                                                        \
        assert_int_equal(counts[2], ended);                                                        \
    } while (0)

#define assert_update(world, pairs, began, ended)                                                  \
    do {                                                                                           \
        assert_true(c2d_world_update(world));                                                      \
        assert_results(world, pairs, began, ended);                                                \
    } while (0)

static inline void assert_same_list(const void *a, size_t count, const void *b, size_t other_count,
                                    size_t size) {
    assert_int_equal(count, other_count);
    assert_true(count == 0 || memcmp(a, b, count * size) == 0);
}

static inline void assert_same_results(const c2d_world *a, const c2d_world *b) {
    size_t counts[2];
    const void *first = c2d_world_pairs(a, &counts[0]);
    const void *second = c2d_world_pairs(b, &counts[1]);
    assert_same_list(first, counts[0], second, counts[1], sizeof(c2d_pair));
    first = c2d_world_began(a, &counts[0]);
    second = c2d_world_began(b, &counts[1]);
    assert_same_list(first, counts[0], second, counts[1], sizeof(c2d_event));
    first = c2d_world_ended(a, &counts[0]);
    second = c2d_world_ended(b, &counts[1]);
    assert_same_list(first, counts[0], second, counts[1], sizeof(c2d_event));
    first = c2d_world_tile_pairs(a, &counts[0]);
    second = c2d_world_tile_pairs(b, &counts[1]);
    assert_same_list(first, counts[0], second, counts[1], sizeof(c2d_tile_pair));
}

#endif
