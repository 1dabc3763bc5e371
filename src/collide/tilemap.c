/* Overlaps and rays against an unrotated tile map, from its rows of bits.
 *
 * An upright box over full cells is decided by masks alone, and a ray by the first full cell or
 * ramp that it hits. Otherwise the masks list the cells that matter, and each is tested by itself.
 * That test, and the pushes and sweeps that build on it, are in tiles/. */
#include "collide/filtered.h"
#include "collide/kernels.h"
#include "collide/tiles/obstacle.h"
#include "collide/tiles/results.h"
#include "collide/tiles/row_walk.h"
#include "exact/doubles.h"

#if C2D_BUILDS(INTERSECT)
/* Overlap */

static const c2d_tile_filter blocking_tiles = {0};

static C2D_NOINLINE c2d_tile_answer test_each_cell(const c2d_shape *shape, const c2d_pose *pose,
                                                   const c2d_shape *map, const c2d_pose *map_pose,
                                                   const c2d_tile_filter *filter,
                                                   bool penetrating) {
    c2d_tile_probe probe;
    if (!c2d_probe_shape(&probe, shape, pose, 0, map, map_pose, *filter, penetrating)) {
        return C2D_TILES_UNSURE;
    }
    c2d_d4 bounds = c2d_grid_bounds(&probe.shape);
    c2d_cell_block block =
        c2d_cells_under(probe.map, bounds, probe.shape.is_exact ? probe.tie : -probe.margin);
    c2d_tile_answer answer =
        c2d_probe_is_overhung(&probe, bounds) ? C2D_TILES_UNSURE : C2D_TILES_MISS;
    if (!c2d_block_is_readable(block)) {
        return c2d_block_is_empty(block) ? answer : C2D_TILES_UNSURE;
    }
    for (c2d_block_scan scan = c2d_block_scan_start(&probe, block); c2d_block_scan_next(&scan);) {
        c2d_tile_obstacle obstacle;
        c2d_tile_answer found = c2d_tile_obstacle_init(&obstacle, &probe, scan.col, scan.row);
        found = found == C2D_TILES_HIT ? c2d_tile_obstacle_test(&obstacle) : found;
        if (found == C2D_TILES_HIT) {
            return found;
        }
        answer = found == C2D_TILES_UNSURE ? found : answer;
    }
    return answer;
}

/* Two findings from the masks, of which the first implies the second. */
typedef struct mask_result {
    bool hits, may_hit;
} mask_result;

static const mask_result masks_unsure = {false, true};

/* A box meets every cell under it. With a radius, it surely meets those in a row or a column of its
 * core. */
C2D_INLINE mask_result mask_box(const c2d_box *box, float radius, const c2d_pose *pose,
                                const c2d_tilemap *map, const c2d_pose *map_pose,
                                const c2d_tile_filter *filter, bool penetrating) {
    uint32_t exact = 15;
    c2d_d4 core = c2d_place_box(box, pose, map_pose, &exact);
    c2d_d4 bounds = radius > 0 ? c2d_add_exactly(core, c2d_d4_splat(radius), &exact) : core;
    c2d_cell_block block =
        c2d_cells_under(map, bounds, penetrating ? C2D_TIE_BREAK : -C2D_TIE_BREAK);
    if (C2D_UNLIKELY(exact != 15 || !c2d_block_is_readable(block) || map->has_overhang)) {
        return masks_unsure;
    }
    uint64_t columns = c2d_block_columns(map, C2D_PLANE_FULL, block);
    mask_result result = {columns != 0,
                          (columns != 0) | c2d_block_has_custom_cell(map, filter, block)};
    if (radius > 0) {
        c2d_cell_block inner = c2d_cells_under(map, core, -C2D_TIE_BREAK);
        if (C2D_UNLIKELY(c2d_block_is_empty(inner))) {
            return masks_unsure;
        }
        /* Of the core's rows, the first and the last will do. */
        const c2d_bit_rows *full = &map->planes[C2D_PLANE_FULL];
        uint32_t col = (uint32_t)block.cols.first;
        uint64_t beside = c2d_bit_rows_read(full, col, (uint32_t)inner.rows.first) |
                          c2d_bit_rows_read(full, col, (uint32_t)inner.rows.last);
        uint64_t across = c2d_run_mask(inner.cols) << (inner.cols.first - block.cols.first);
        result.hits = (columns & (beside | across)) != 0;
    }
    return result;
}

/* A convex core holds the middle of its AABB, and lies within its bounding circle. The slack is far
 * more than the roundings here, and the circle is grown for a rotation of up to 1 + 1e-4. */
C2D_INLINE mask_result mask_bounding_circle(const c2d_convex *convex, const c2d_pose *pose,
                                            const c2d_tilemap *map, const c2d_pose *map_pose,
                                            const c2d_tile_filter *filter) {
    c2d_dvec own = c2d_convex_centre(convex);
    c2d_dvec place = {(double)pose->x - map_pose->x, (double)pose->y - map_pose->y};
    c2d_dvec turned = c2d_add_scaled(c2d_scale(own, pose->c), c2d_left(own), pose->s);
    c2d_d4 centre = c2d_extents_of_point(c2d_add(place, turned));
    double slack = c2d_margin_for(c2d_norm1(place) + c2d_norm1(own));
    double reach = convex->bounding_radius * (1 + 0x1p-12) + slack;
    c2d_cell_block block = c2d_cells_under(map, c2d_d4_add(centre, c2d_d4_splat(reach)), 0);
    c2d_cell_block inner = c2d_cells_under(map, centre, slack);
    if (C2D_UNLIKELY(!c2d_block_is_readable(block) || c2d_block_is_empty(inner) ||
                     map->has_overhang)) {
        return masks_unsure;
    }
    uint64_t at_centre = c2d_bit_rows_read(&map->planes[C2D_PLANE_FULL], (uint32_t)inner.cols.first,
                                           (uint32_t)inner.rows.first);
    return (mask_result){at_centre & 1, (c2d_block_columns(map, C2D_PLANE_FULL, block) != 0) |
                                            c2d_block_has_custom_cell(map, filter, block)};
}

/* A shape without area can penetrate along a seam, where the masks would see no cell under it. */
C2D_INLINE mask_result mask_shape(const c2d_shape *shape, const c2d_pose *pose,
                                  const c2d_tilemap *map, const c2d_pose *map_pose,
                                  const c2d_tile_filter *filter, bool penetrating) {
    const c2d_convex *convex = &shape->convex;
    uint32_t upright = c2d_upright_bits(pose, map_pose);
    if (C2D_UNLIKELY(penetrating && !c2d_is_convex_with_area(shape))) {
        return masks_unsure;
    }
    if (upright != C2D_BOTH_ARE_UPRIGHT || !c2d_core_is_aabb(convex)) {
        if (!c2d_map_is_upright(upright) || !c2d_pose_is_plain(pose)) {
            return masks_unsure;
        }
        if (!c2d_core_is_zero(convex)) {
            return mask_bounding_circle(convex, pose, map, map_pose, filter);
        }
    }
    return mask_box(&convex->core, convex->radius, pose, map, map_pose, filter, penetrating);
}

static C2D_NOINLINE bool intersect_each_cell(C2D_PAIR_PARAMETERS, bool penetrating) {
    c2d_tile_answer answer = a->convex.tag == C2D_TAG_TILEMAP
                                 ? test_each_cell(b, pb, a, pa, &blocking_tiles, penetrating)
                                 : test_each_cell(a, pa, b, pb, &blocking_tiles, penetrating);
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_intersect_general(a, pa, b, pb, penetrating);
}

/* The answer is as good as random, so only the need to look further takes a branch. */
C2D_NOINLINE bool c2d_intersect_convex_tilemap(C2D_PAIR_PARAMETERS, bool penetrating) {
    bool swap = a->convex.tag == C2D_TAG_TILEMAP;
    mask_result masks = mask_shape(swap ? b : a, swap ? pb : pa, c2d_tilemap_of(swap ? a : b),
                                   swap ? pa : pb, &blocking_tiles, penetrating);
    return C2D_LIKELY(masks.hits == masks.may_hit) ? masks.hits
                                                   : intersect_each_cell(a, pa, b, pb, penetrating);
}

/* The same for the commonest shapes, with all that they do not need left out. */
C2D_INLINE bool intersect_upright(C2D_PAIR_PARAMETERS, bool penetrating, float radius) {
    if (C2D_UNLIKELY(b->convex.tag != C2D_TAG_TILEMAP ||
                     c2d_upright_bits(pa, pb) != C2D_BOTH_ARE_UPRIGHT)) {
        return c2d_intersect_convex_tilemap(a, pa, b, pb, penetrating);
    }
    mask_result masks =
        mask_box(&a->convex.core, radius, pa, c2d_tilemap_of(b), pb, &blocking_tiles, penetrating);
    return C2D_LIKELY(masks.hits == masks.may_hit) ? masks.hits
                                                   : intersect_each_cell(a, pa, b, pb, penetrating);
}

bool c2d_intersect_rect_tilemap(C2D_PAIR_PARAMETERS, bool penetrating) {
    return intersect_upright(a, pa, b, pb, penetrating, 0);
}

bool c2d_intersect_circle_tilemap(C2D_PAIR_PARAMETERS, bool penetrating) {
    return intersect_upright(a, pa, b, pb, penetrating, a->convex.radius);
}

/* The tests here take the first cell to start at the map's position. So it does, once the pose has
 * been moved there, if floats can do that exactly. */
bool c2d_intersect_convex_shifted(C2D_PAIR_PARAMETERS, bool penetrating) {
    bool swap = c2d_shape_is_grid(a);
    const c2d_shape *shape = swap ? b : a;
    const c2d_shape *bitmap = swap ? a : b;
    const c2d_pose *pose = swap ? pb : pa;
    const c2d_pose *given = swap ? pa : pb;
    c2d_dvec start = c2d_cell_start(c2d_tilemap_of(bitmap), 0, 0);
    c2d_pose moved = {(float)(given->x + start.x), (float)(given->y + start.y), 1, 0};
    c2d_tile_answer answer = C2D_TILES_UNSURE;
    if (c2d_map_is_upright(c2d_upright_bits(given, given)) &&
        c2d_sum_is_exact(given->x, start.x, moved.x) &&
        c2d_sum_is_exact(given->y, start.y, moved.y)) {
        mask_result masks =
            mask_shape(shape, pose, c2d_tilemap_of(bitmap), &moved, &blocking_tiles, penetrating);
        if (masks.hits == masks.may_hit) {
            return masks.hits;
        }
        answer = test_each_cell(shape, pose, bitmap, &moved, &blocking_tiles, penetrating);
    }
    return answer != C2D_TILES_UNSURE ? answer == C2D_TILES_HIT
                                      : c2d_intersect_general(a, pa, b, pb, penetrating);
}

c2d_tile_answer C2D_KERNEL(c2d_overlap_filtered_tilemap)(const c2d_operands *pair) {
    const c2d_tilemap *map = c2d_tilemap_of(pair->b);
    mask_result masks = !pair->tiles.by_category || c2d_full_tiles_match(map, pair->tiles.mask)
                            ? mask_shape(pair->a, &pair->pa, map, &pair->pb, &pair->tiles, false)
                            : masks_unsure;
    if (C2D_LIKELY(masks.hits == masks.may_hit)) {
        return masks.hits ? C2D_TILES_HIT : C2D_TILES_MISS;
    }
    return test_each_cell(pair->a, &pair->pa, pair->b, &pair->pb, &pair->tiles, false);
}
#endif

#if C2D_BUILDS(RAYCAST)
/* Rays */

/* A ray in the map's frame. Its margin is that of a probe: see tiles/probe.h. */
typedef struct tile_ray {
    c2d_d4 start;
    c2d_tile_motion motion;
    double margin;
} tile_ray;

/* A ray meets cells in the order of the walk, so the first is hit if the ray surely enters it
 * through one side: after its start, before its end, and clear of the corners. */
C2D_INLINE bool enters_full_cell(const tile_ray *ray, const c2d_tilemap *map, const c2d_pose *pose,
                                 int32_t col, int32_t row, c2d_hit *out) {
    c2d_d4 cell = c2d_extents_of_cell(map, col, row);
    c2d_d4 inverse = c2d_d4_load_twice(&ray->motion.inverse);
    c2d_d4 gaps = c2d_d4_sub(ray->start, cell);
    c2d_d4 closing = c2d_extents_of_point(c2d_neg(ray->motion.vector));
    /* The time at which each gap closes, or a time before the start for those that do not. */
    c2d_d4 closes = c2d_d4_one_if_at_most(c2d_d4_splat(C2D_TIE_BREAK), closing);
    c2d_d4 times = c2d_d4_mul(c2d_d4_mul(gaps, inverse), closes);
    double time = c2d_d4_greatest(times);
    uint32_t side = c2d_lowest_bit(c2d_d4_equal_bits(times, c2d_d4_splat(time)));
    double lanes[4];
    c2d_d4_store(lanes, inverse);
    double error = ray->margin * lanes[side];

    /* The other three gaps must be shut from a little before that time until a little after it. */
    c2d_d4 widest = c2d_d4_max(c2d_d4_sub(gaps, c2d_d4_mul(closing, c2d_d4_splat(time - error))),
                               c2d_d4_sub(gaps, c2d_d4_mul(closing, c2d_d4_splat(time + error))));
    c2d_d4 shut = c2d_d4_one_if_at_most(widest, c2d_d4_splat(-ray->margin));
    if (c2d_d4_equal_bits(shut, c2d_d4_splat(0)) != 1U << side || time <= error ||
        time + error >= 1 || error > C2D_MOST_TIME_ERROR) {
        return false;
    }
    if (out) {
        double sides[4];
        c2d_d4_store(sides, c2d_negate_low_sides(cell));
        c2d_d4_store(lanes, c2d_d4_sub(ray->start, c2d_d4_mul(closing, c2d_d4_splat(time))));
        lanes[2 + side % 2] = sides[side];
        c2d_write_tile_hit(out, time, (c2d_dvec){lanes[2], lanes[3]}, c2d_axis_normal(side), pose,
                           (uint32_t)(row * map->cols + col));
    }
    return true;
}

/* Where a ray crosses a segment, or a convex polygon of up to four vertices. The sides of its line
 * that they lie on tell the edge by which it enters and that by which it leaves, and the heights of
 * its ends over those tell the rest. Each is a cross product, whose error is within the margin
 * times the other vector. */
C2D_INLINE c2d_tile_answer clip_ray_to_quad(const c2d_vec2 *points, uint32_t count, c2d_dvec start,
                                            c2d_dvec way, double margin, c2d_dvec edge[2],
                                            double *time) {
    c2d_dvec corners[5];
    double nearest = INFINITY;
    uint32_t left = 0;
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = c2d_widen(points[i < count ? i : count - 1]);
        double side = c2d_cross(way, c2d_sub(corners[i], start));
        nearest = c2d_min(nearest, fabs(side));
        left |= (uint32_t)(side > 0) << i;
    }
    corners[4] = c2d_widen(points[0]);
    if (C2D_UNLIKELY(nearest <= margin * c2d_norm1(way))) {
        return C2D_TILES_UNSURE;
    }
    uint32_t next_is_left = left >> 1 | (left & 1) << 3;
    if (left == next_is_left) {
        return C2D_TILES_MISS;
    }
    uint32_t entry = c2d_lowest_bit(left & ~next_is_left);
    edge[0] = corners[entry];
    edge[1] = c2d_sub(corners[entry + 1], edge[0]);
    double error = margin * c2d_norm1(edge[1]);
    double before = c2d_cross(c2d_sub(start, edge[0]), edge[1]);
    double fall = c2d_cross(edge[1], way);
    *time = before / fall;
    if (c2d_min(before, fall - before) > error && error < C2D_MOST_TIME_ERROR * fall) {
        return C2D_TILES_HIT;
    }
    const c2d_dvec *ends = &corners[c2d_lowest_bit(next_is_left & ~left)];
    c2d_dvec last = c2d_sub(ends[1], ends[0]);
    return before - fall > error ||
                   c2d_cross(c2d_sub(start, ends[0]), last) > margin * c2d_norm1(last)
               ? C2D_TILES_MISS
               : C2D_TILES_UNSURE;
}

/* Ramps, half blocks and ledges. A sure hit is within an edge, so no later cell is hit sooner. */
static C2D_NOINLINE c2d_tile_answer meet_custom_cell(c2d_dvec from, c2d_dvec motion, double margin,
                                                     const c2d_tilemap *map, const c2d_pose *pose,
                                                     int32_t col, int32_t row, c2d_hit *out) {
    uint32_t index = (uint32_t)(row * map->cols + col);
    uint32_t cell = c2d_tilemap_cell(map, index);
    const c2d_shape *shape = c2d_tilemap_tile(map, cell)->shape;
    uint32_t count = shape ? shape->convex.short_count : 4;
    if (C2D_UNLIKELY(
            count < 2 || count > 4 ||
            (shape && (shape->convex.tag > C2D_TAG_POLYGON || shape->convex.radius > 0)))) {
        return C2D_TILES_UNSURE;
    }
    const c2d_vec2 *points = shape ? c2d_convex_points(&shape->convex) : map->full_cell;
    cell = shape ? cell : 0;
    c2d_dvec x_axis = c2d_widen(c2d_tile_flip_direction(cell, (c2d_vec2){1, 0}));
    c2d_dvec y_axis = c2d_widen(c2d_tile_flip_direction(cell, (c2d_vec2){0, 1}));
    c2d_dvec origin = c2d_tile_origin(map, cell, (uint32_t)col, (uint32_t)row);
    from = c2d_sub(from, origin);
    c2d_dvec start = {c2d_dot(from, x_axis), c2d_dot(from, y_axis)};
    c2d_dvec way = {c2d_dot(motion, x_axis), c2d_dot(motion, y_axis)};
    c2d_dvec edge[2];
    double time;
    c2d_tile_answer answer = clip_ray_to_quad(points, count, start, way, margin, edge, &time);
    if (answer == C2D_TILES_HIT && out) {
        /* Going along the edge keeps the point exactly on one that follows an axis. */
        c2d_dvec along = c2d_unit(edge[1]);
        c2d_dvec point = c2d_add_scaled(
            edge[0], along, c2d_dot(c2d_sub(c2d_add_scaled(start, way, time), edge[0]), along));
        point = c2d_add_scaled(c2d_add_scaled(origin, x_axis, point.x), y_axis, point.y);
        c2d_write_tile_hit(out, time, point,
                           c2d_add_scaled(c2d_scale(x_axis, along.y), y_axis, -along.x), pose,
                           index);
    }
    return answer;
}

C2D_INLINE c2d_tile_answer walk_ray(const tile_ray *ray, const c2d_tilemap *map,
                                    const c2d_pose *pose, c2d_hit *out) {
    c2d_cell_block block =
        c2d_cells_under_path(map, ray->start, ray->motion.vector, ray->margin, -ray->margin);
    if (C2D_UNLIKELY(c2d_block_is_empty(block))) {
        return C2D_TILES_MISS;
    }
    c2d_row_walk walk = c2d_row_walk_start(map, ray->start, &ray->motion, ray->margin, block);
    const c2d_bit_rows *planes = map->planes;
    for (int32_t i = 0; walk.rows_left > 0; i++, c2d_row_walk_advance(&walk)) {
        c2d_cell_run cols = c2d_row_walk_cols(&walk);
        if (C2D_UNLIKELY((uint32_t)(cols.last - cols.first) >= C2D_BIT_RUN ||
                         i == C2D_MOST_WALKED)) {
            return C2D_TILES_UNSURE;
        }
        uint32_t index = (uint32_t)(walk.row * map->cols + cols.first);
        uint64_t full = c2d_bit_rows_run(&planes[C2D_PLANE_FULL], index);
        uint64_t custom =
            map->has_custom_tiles ? c2d_bit_rows_run(&planes[C2D_PLANE_CUSTOM], index) : 0;
        uint64_t cells = (full | custom) & c2d_run_mask(cols);
        while (cells != 0) {
            uint32_t bit = c2d_leading_bit(cells, ray->motion.vector.x >= 0);
            int32_t col = cols.first + (int32_t)bit;
            if (C2D_LIKELY(full >> bit & 1)) {
                return enters_full_cell(ray, map, pose, col, walk.row, out) ? C2D_TILES_HIT
                                                                            : C2D_TILES_UNSURE;
            }
            double start[4];
            c2d_d4_store(start, ray->start);
            c2d_tile_answer answer =
                meet_custom_cell((c2d_dvec){start[2], start[3]}, ray->motion.vector, ray->margin,
                                 map, pose, col, walk.row, out);
            if (answer != C2D_TILES_MISS) {
                return answer;
            }
            cells ^= (uint64_t)1 << bit;
        }
    }
    return C2D_TILES_MISS;
}

/* Ties and tiles of other shapes are left to the cast of a point. */
bool c2d_raycast_tilemap(C2D_RAY_PARAMETERS) {
    const c2d_tilemap *map = c2d_tilemap_of(target);
    c2d_f4 given = c2d_f4_set(x, y, dx, dy);
    c2d_f4 in_range = c2d_f4_at_most(c2d_f4_abs(given), c2d_f4_splat(C2D_MAX_COORDINATE));
    c2d_dvec start = {(double)x - pose->x, (double)y - pose->y};
    tile_ray ray = {c2d_extents_of_point(start), c2d_tile_motion_of((c2d_vec2){dx, dy}), 0};
    double scale = c2d_norm1(start) + c2d_norm1(ray.motion.vector) + map->cell_magnitude;
    ray.margin = c2d_margin_for(scale);
    c2d_tile_answer answer = c2d_f4_all(in_range) &&
                                     c2d_map_is_upright(c2d_upright_bits(pose, pose)) &&
                                     c2d_scale_suits(map, scale) && !map->has_overhang
                                 ? walk_ray(&ray, map, pose, out)
                                 : C2D_TILES_UNSURE;
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_raycast_each_tile(target, pose, x, y, dx, dy, out);
}
#endif
