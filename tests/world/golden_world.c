#include "golden_world.h"

#include "fixture.h"

static c2d_shape *golden_map(c2d_shape *tile_shape) {
    static const uint32_t cells[] = {1, 2, 3 | C2D_FLIP_HORIZONTAL, 4, 0, 5 | C2D_FLIP_DIAGONAL,
                                     0, 0};
    c2d_shape *map = c2d_tilemap_new(4, 2, 4, 2.5F);
    c2d_tile_options options;
    c2d_tile_options_init(&options, sizeof options);
    c2d_tilemap_write(map, 0, 0, 4, 2, cells);
    c2d_tilemap_define(map, 3, tile_shape, &options);
    options.one_way.y = -1;
    options.conveyor.x = 30;
    c2d_tilemap_define(map, 9, NULL, &options);
    c2d_tilemap_define(map, 2, NULL, &options);
    c2d_tile_options_init(&options, sizeof options);
    options.flags = C2D_TILE_MOVABLE;
    c2d_tilemap_define(map, 5, NULL, &options);
    options.flags = C2D_TILE_SENSOR;
    options.category = (uint64_t)1 << 40;
    c2d_tilemap_define(map, 4, NULL, &options);
    return map;
}

enum { GOLDEN_SHAPES = 18 };

static void make_golden_shapes(c2d_shape *s[GOLDEN_SHAPES]) {
    static const c2d_vec2 frame[] = {{0, 0}, {6, 0}, {6, 6}, {0, 6}, {2, 2}, {4, 2}, {3, 4}};
    static const c2d_vec2 hook[] = {{0, 0}, {0, 3}, {1, 3}, {1, 1}, {4, 1}, {4, 0}};
    static const c2d_vec2 padded[] = {{0, 2}, {2, 0}, {1, 0}, {0, 0}, {0, 2}};
    s[0] = c2d_circle_new(0, 0, 2);
    s[1] = c2d_point_new(-0.0F, 0);
    s[2] = c2d_line_new(0, 1, 3, 1.25F);
    s[3] = c2d_segment_new(1, 1, 1, 1);
    s[4] = c2d_capsule_new(-1, 0, 1, 0.5F, 0.75F);
    s[5] = c2d_rect_new(1, 1, -3, -2);
    s[6] = c2d_polygon_with_holes(frame, (const size_t[]){4, 3}, 2);
    s[7] = c2d_polygon_new(hook, COUNT_OF(hook));
    s[8] = c2d_polygon_new(padded, COUNT_OF(padded));
    s[9] = c2d_hull_new(hook, COUNT_OF(hook), 0.5F);
    s[10] = c2d_polyline_new(hook, COUNT_OF(hook), 0.25F, true);
    s[11] = c2d_polyline_new(hook, 1, 0, false);
    s[12] = c2d_compound_new(NULL, 0);
    s[13] = c2d_compound_new((c2d_shape *[]){s[7], s[0], s[12], s[0]}, 4);
    s[14] = c2d_compound_new((c2d_shape *[]){s[13], s[10]}, 2);
    s[15] = golden_map(s[8]);
    s[16] = golden_map(s[13]);
    s[17] = c2d_shape_retain(s[0]);
}

c2d_world *golden_world(void) {
    c2d_world_options limits;
    c2d_world_options_init(&limits, sizeof limits);
    limits.max_pairs = 1000;
    c2d_world *world = c2d_world_new(&limits);
    c2d_shape *shapes[GOLDEN_SHAPES];
    c2d_id ids[GOLDEN_SHAPES];
    make_golden_shapes(shapes);
    for (uint32_t i = 0; i < GOLDEN_SHAPES; i++) {
        c2d_collider_options options = with_flags(i % 3 ? 0 : 1U << i / 3);
        options.category = i % 5 ? 1 : (uint64_t)1 << 63;
        options.group = i % 7 ? 0 : (uint64_t)7 << 32;
        options.user_data = i % 2 ? 0 : UINT64_MAX - i;
        options.one_way.x = i == 5 ? 1 : 0;
        options.conveyor.y = i == 6 ? -2.5F : 0;
        c2d_pose pose = {1.5F * (float)i, 0, i % 4 ? 1 : 0.6F, i % 4 ? 0 : 0.8F};
        ids[i] = i == 16 ? c2d_world_add_tilemap(world, shapes[i], &pose, &options)
                         : c2d_world_add(world, shapes[i], &pose, &options);
        c2d_shape_release(shapes[i]);
    }
    c2d_id doomed[4];
    for (int i = 0; i < 4; i++) {
        doomed[i] = give_ball(world, 5 * (float)i, 1, 1, 0);
    }
    assert_true(c2d_world_update(world));
    c2d_world_remove(world, doomed[2]);
    c2d_world_set_pose(world, ids[17], AT(3, 3));
    assert_true(c2d_world_update(world));

    /* And now what the next update has yet to see. */
    c2d_world_set_pose(world, ids[9], AT(-20, 1));
    c2d_collider_options marked = with_flags(0);
    marked.user_data = 77;
    c2d_world_set_collider(world, doomed[0], &marked);
    c2d_world_remove(world, doomed[0]);
    c2d_world_remove(world, doomed[3]);
    c2d_id brief = give_ball(world, 0, 0, 1, 0);
    give_ball(world, -12, 2, 1, 0);
    c2d_id other = give_ball(world, 0, 0, 1, 0);
    c2d_world_remove(world, other);
    c2d_world_remove(world, brief);
    return world;
}

c2d_world *golden_family_world(void) {
    const uint32_t traced = C2D_COLLIDER_FAST | C2D_COLLIDER_TRUE_PATH;
    c2d_world *world = golden_world();
    c2d_id hero = give_ball(world, 24, -9, 1, traced | C2D_COLLIDER_SEES_TILES);
    c2d_id arm = give(world, c2d_rect_new(0, 0, 2, 1), NULL, 0);
    c2d_id sword = give(world, c2d_segment_new(0, 0, 5, 1), NULL, traced);
    c2d_id bullet = give_ball(world, -40, 0, 0.5F, C2D_COLLIDER_FAST);
    c2d_collider_options wide = with_flags(C2D_COLLIDER_SEES_TILES);
    wide.margin = 12.5F;
    wide.user_data = 5;
    assert_true(c2d_world_set_collider(world, arm, &wide));
    assert_true(c2d_world_attach(world, sword, arm, AT(2, 0), 0));
    assert_true(c2d_world_attach(world, arm, hero, AT(1, 0), C2D_ATTACH_MIRRORED));
    assert_true(c2d_world_attach(world, give_ball(world, 0, 0, 2, 0), hero, NULL, 0));
    assert_true(c2d_world_set_pose(world, bullet, AT(40, 0)) && c2d_world_update(world));

    assert_true(c2d_world_move(world, hero, -3, -4, NULL, NULL));
    assert_true(c2d_world_move(world, hero, -3, 2, NULL, NULL));
    assert_true(c2d_world_attach(world, sword, arm, &(c2d_pose){2, 0, 0, 1}, 0));
    return world;
}

c2d_world *golden_drawn_world(void) {
    static const c2d_vec2 rings[] = {{0, 0}, {9, 0}, {2, 6}, {4.5F, -3},
                                     {7, 6}, {3, 1}, {6, 1}, {4, 2}};
    uint8_t alpha[5 * 11];
    for (size_t i = 0; i < sizeof alpha; i++) {
        alpha[i] = (uint8_t)(i * 37);
    }
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *bitmap = c2d_bitmap_new(11, 5, alpha, 1, 11, 128);
    give(world, c2d_shape_scaled(bitmap, -2, 0.5F, 0), AT(8, 0), 0);
    assert_int_not_equal(c2d_world_add_tilemap(world, bitmap, NULL, NULL), 0);
    c2d_shape_release(bitmap);
    give(world, c2d_polygon_filled(rings, (const size_t[]){5, 3}, 2, C2D_FILL_EVEN_ODD), NULL, 0);
    give(world, c2d_polygon_filled(rings, (const size_t[]){5}, 1, C2D_FILL_NON_ZERO), AT(1, 1), 0);
    assert_true(c2d_world_update(world));
    return world;
}
