#include "same_world.h"

enum { ROOM = 2048 };

static void assert_same_shape(const c2d_shape *a, const c2d_shape *b);

static void assert_same_tiles(const c2d_shape *a, const c2d_shape *b) {
    int32_t counts[2][2];
    float sizes[2][2];
    assert_true(c2d_tilemap_size(a, &counts[0][0], &counts[0][1], &sizes[0][0], &sizes[0][1]));
    assert_true(c2d_tilemap_size(b, &counts[1][0], &counts[1][1], &sizes[1][0], &sizes[1][1]));
    assert_memory_equal(counts[0], counts[1], sizeof *counts);
    assert_memory_equal(sizes[0], sizes[1], sizeof *sizes);
    int32_t cols = counts[0][0];
    for (int32_t i = 0; i < cols * counts[0][1]; i++) {
        assert_int_equal(c2d_tilemap_get(a, i % cols, i / cols),
                         c2d_tilemap_get(b, i % cols, i / cols));
    }
    for (uint32_t id = 1; id < 16; id++) {
        const c2d_shape *shapes[2];
        c2d_tile_options options[2] = {{.size = sizeof *options}, {.size = sizeof *options}};
        assert_true(c2d_tilemap_definition(a, id, &shapes[0], &options[0]));
        assert_true(c2d_tilemap_definition(b, id, &shapes[1], &options[1]));
        assert_memory_equal(&options[0], &options[1], sizeof *options);
        if (shapes[0] || shapes[1]) {
            assert_same_shape(shapes[0], shapes[1]);
        }
    }
}

static void assert_same_shape(const c2d_shape *a, const c2d_shape *b) {
    static c2d_vec2 points[2][ROOM];
    size_t rings[2][8];
    const c2d_shape *children[2][8];
    c2d_box bounds[2];
    assert_int_equal(c2d_shape_kind(a), c2d_shape_kind(b));
    assert_true(c2d_shape_radius(a) == c2d_shape_radius(b));
    assert_true(c2d_shape_area(a) == c2d_shape_area(b));
    assert_true(c2d_shape_bounds(a, NULL, &bounds[0]) && c2d_shape_bounds(b, NULL, &bounds[1]));
    assert_memory_equal(&bounds[0], &bounds[1], sizeof *bounds);
    assert_same_list(points[0], c2d_shape_points(a, points[0], ROOM), points[1],
                     c2d_shape_points(b, points[1], ROOM), sizeof(c2d_vec2));
    assert_same_list(rings[0], c2d_shape_rings(a, rings[0], 8), rings[1],
                     c2d_shape_rings(b, rings[1], 8), sizeof(size_t));
    size_t count = c2d_shape_children(a, children[0], 8);
    assert_int_equal(c2d_shape_children(b, children[1], 8), count);
    for (size_t i = 0; i < count; i++) {
        assert_same_shape(children[0][i], children[1][i]);
    }
    if (c2d_shape_kind(a) >= C2D_KIND_TILEMAP) {
        assert_same_tiles(a, b);
    }
}

static bool is_editable(c2d_world *world, c2d_id id) {
    bool editable = c2d_world_get_tilemap(world, id);
    c2d_clear_error();
    return editable;
}

static void assert_same_contacts(const c2d_world *a, const c2d_world *b) {
    size_t count = 0;
    const c2d_pair *pairs = c2d_world_pairs(a, &count);
    for (size_t i = 0; i < count; i++) {
        c2d_pair_contact found[2];
        assert_same_list(&found[0], c2d_world_contacts(a, &pairs[i], 1, &found[0]), &found[1],
                         c2d_world_contacts(b, &pairs[i], 1, &found[1]), sizeof *found);
    }
}

void assert_same_world(c2d_world *a, c2d_world *b) {
    static c2d_id ids[2][ROOM];
    size_t count = c2d_world_colliders(a, ids[0], ROOM);
    assert_same_list(ids[0], count, ids[1], c2d_world_colliders(b, ids[1], ROOM), sizeof(c2d_id));
    assert_same_results(a, b);
    assert_same_contacts(a, b);
    for (size_t i = 0; i < count; i++) {
        c2d_id id = ids[0][i];
        c2d_pose poses[2];
        c2d_collider_options options[2] = {{.size = sizeof *options}, {.size = sizeof *options}};
        assert_true(c2d_world_get_pose(a, id, &poses[0]) && c2d_world_get_pose(b, id, &poses[1]));
        assert_memory_equal(&poses[0], &poses[1], sizeof *poses);
        assert_true(c2d_world_get_collider(a, id, &options[0]));
        assert_true(c2d_world_get_collider(b, id, &options[1]));
        assert_memory_equal(&options[0], &options[1], sizeof *options);
        assert_int_equal(is_editable(a, id), is_editable(b, id));
        /* A shape is compared where it is first used, and must be shared alike after that. */
        size_t first = 0;
        while (c2d_world_get_shape(a, ids[0][first]) != c2d_world_get_shape(a, id)) {
            assert_ptr_not_equal(c2d_world_get_shape(b, ids[0][first]), c2d_world_get_shape(b, id));
            first++;
        }
        assert_ptr_equal(c2d_world_get_shape(b, ids[0][first]), c2d_world_get_shape(b, id));
        if (first == i) {
            assert_same_shape(c2d_world_get_shape(a, id), c2d_world_get_shape(b, id));
        }
    }
}
