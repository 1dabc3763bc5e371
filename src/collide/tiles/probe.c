#include "collide/tiles/probe.h"

/* Where a shape's own axes and zero lie in the map. */
typedef struct grid_placement {
    c2d_dvec x_axis, y_axis, zero;
} grid_placement;

C2D_INLINE c2d_dvec grid_direction(const grid_placement *at, c2d_dvec v) {
    return c2d_add_scaled(c2d_scale(at->x_axis, v.x), at->y_axis, v.y);
}

/* Edges are taken in the shape's own frame, so that a short one far from zero keeps its direction.
 */
C2D_INLINE void place_grid_core(c2d_grid_shape *shape, const c2d_convex *convex,
                                const grid_placement *at) {
    const c2d_vec2 *points = c2d_convex_points(convex);
    double handedness = c2d_cross(at->x_axis, at->y_axis);
    c2d_d4 core = c2d_d4_splat(-INFINITY);
    uint32_t slants = 0;
    c2d_dvec previous = c2d_widen(points[convex->short_count - 1]);
    for (uint32_t i = 0; i < convex->short_count; i++) {
        c2d_dvec own = c2d_widen(points[i]);
        c2d_dvec point = c2d_add(grid_direction(at, own), at->zero);
        c2d_dvec edge = grid_direction(at, c2d_sub(own, previous));
        previous = own;
        shape->points[i] = point;
        core = c2d_d4_max(core, c2d_extents_of_point(point));
        if (edge.x * edge.y != 0) {
            c2d_dvec normal =
                c2d_scale(c2d_right(edge), copysign(1, handedness) / c2d_length(edge));
            shape->slants[slants++] = (c2d_half_plane){normal, c2d_dot(normal, point)};
        }
    }
    c2d_d4_store(shape->core, core);
    shape->count = slants > 0 ? convex->short_count : 0;
    shape->slant_count = slants;
}

bool c2d_probe_turn(c2d_tile_probe *probe, const c2d_convex *convex, const c2d_pose *pose,
                    const c2d_pose *map_pose) {
    bool is_upright = c2d_upright_bits(pose, map_pose) == C2D_BOTH_ARE_UPRIGHT;
    if (convex->tag > C2D_TAG_POLYGON || !(is_upright || c2d_pose_is_plain(pose))) {
        return false;
    }
    if (c2d_core_is_zero(convex)) {
        return true;
    }
    c2d_dvec rotation = {is_upright ? 1 : pose->c, pose->s};
    grid_placement at = {rotation,
                         c2d_left(rotation),
                         {(double)pose->x - map_pose->x, (double)pose->y - map_pose->y}};
    place_grid_core(&probe->shape, convex, &at);
    probe->shape.is_exact &= rotation.x * rotation.y == 0 && c2d_norm1(rotation) == 1;
    return true;
}

c2d_tile_answer c2d_probe_custom_cell(const c2d_tile_probe *probe, int32_t col, int32_t row,
                                      c2d_grid_shape *out) {
    const c2d_tilemap *map = probe->map;
    uint32_t cell = c2d_tilemap_cell(map, (uint32_t)(row * map->cols + col));
    const c2d_tile *tile = c2d_tilemap_tile(map, cell);
    if (!c2d_tile_passes(&probe->filter, &tile->options)) {
        return C2D_TILES_MISS;
    }
    if (!tile->shape) {
        c2d_grid_shape_of_cell(map, col, row, out);
        return C2D_TILES_HIT;
    }
    const c2d_convex *convex = &tile->shape->convex;
    if (convex->tag > C2D_TAG_POLYGON) {
        return C2D_TILES_UNSURE;
    }
    grid_placement at = {c2d_widen(c2d_tile_flip_direction(cell, (c2d_vec2){1, 0})),
                         c2d_widen(c2d_tile_flip_direction(cell, (c2d_vec2){0, 1})),
                         c2d_tile_origin(map, cell, (uint32_t)col, (uint32_t)row)};
    place_grid_core(out, convex, &at);
    out->radius = convex->radius;
    out->is_exact = c2d_f4_all(c2d_f4_and(c2d_sums_exactly(probe, c2d_f4_load(&convex->core)),
                                          c2d_sums_exactly(probe, c2d_f4_splat(convex->radius))));
    return C2D_TILES_HIT;
}
