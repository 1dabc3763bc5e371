/* Sweeps of a convex shape over an unrotated tile map. Each filled cell on the way gives its own
 * time of impact, and the least stands if no cell that is in doubt can come before it. */
#include "collide/filtered.h"
#include "collide/kernels.h"
#include "collide/tiles/box_sweep.h"
#include "collide/tiles/impact.h"
#include "collide/tiles/results.h"

typedef struct tile_cast {
    const c2d_tile_probe *probe;
    c2d_tile_motion motion;
    bool stops_at_first;
    int32_t steps;
    /* The first sure impact so far, if `found`. No impact after `limit` matters. */
    bool found;
    double limit;
    c2d_tile_impact first;
    uint32_t cell;
    c2d_tile_obstacle obstacles[2]; /* the first impact's, and room for the next */
    uint32_t spare;
    /* For a first impact along x, along y, or neither: the latest time at which it surely is the
     * first. Cells that share a face tie exactly in their times along its axis, and so pass. */
    double deadlines[3];
} tile_cast;

/* Returns false if no later cell can change the outcome. */
C2D_INLINE bool cast_at_cell(tile_cast *cast, int32_t col, int32_t row) {
    c2d_tile_obstacle *obstacle = &cast->obstacles[cast->spare];
    c2d_tile_answer answer = c2d_tile_obstacle_init(obstacle, cast->probe, col, row);
    if (C2D_UNLIKELY(answer != C2D_TILES_HIT)) {
        cast->steps = answer == C2D_TILES_UNSURE ? C2D_MOST_WALKED : cast->steps;
        return true;
    }
    c2d_tile_impact impact;
    answer = c2d_tile_obstacle_cast(obstacle, &cast->motion, cast->limit, &impact);
    if (answer == C2D_TILES_MISS) {
        return true;
    }
    double *deadlines = cast->deadlines;
    deadlines[0] = c2d_min(deadlines[0], c2d_max(impact.axis_times[0], impact.earliest));
    deadlines[1] = c2d_min(deadlines[1], c2d_max(impact.axis_times[1], impact.earliest));
    if (answer == C2D_TILES_UNSURE ||
        (cast->found && !impact.started && impact.time >= cast->first.time)) {
        deadlines[2] = c2d_min(deadlines[2], impact.earliest);
        return true;
    }
    deadlines[2] = cast->found ? c2d_min(deadlines[2], cast->first.earliest) : deadlines[2];
    cast->found = true;
    cast->first = impact;
    cast->limit = c2d_min(impact.latest, cast->limit);
    cast->cell = (uint32_t)(row * cast->probe->map->cols + col);
    cast->spare ^= 1;
    return !impact.started && !cast->stops_at_first;
}

/* Visits the cells of a run in the order of the motion. Past the first hit, few are left that the
 * probe can still reach, so it is not worth shortening the run. */
static C2D_NOINLINE bool cast_along_run(tile_cast *cast, c2d_cell_run cols, int32_t row) {
    bool forward = cast->motion.vector.x >= 0;
    while (cols.first <= cols.last) {
        c2d_cell_run read = cols;
        if (C2D_UNLIKELY(cols.last - cols.first >= C2D_BIT_RUN)) {
            read = forward ? (c2d_cell_run){cols.first, cols.first + C2D_BIT_RUN - 1}
                           : (c2d_cell_run){cols.last - C2D_BIT_RUN + 1, cols.last};
        }
        uint64_t cells = c2d_probe_row(cast->probe, read.first, row) & c2d_run_mask(read);
        while (cells != 0) {
            uint32_t bit = c2d_leading_bit(cells, forward);
            cells ^= (uint64_t)1 << bit;
            if (!cast_at_cell(cast, read.first + (int32_t)bit, row) ||
                ++cast->steps >= C2D_MOST_WALKED) {
                return false;
            }
        }
        if (cols.last - cols.first < C2D_BIT_RUN) {
            return true;
        }
        cols = forward ? (c2d_cell_run){read.last + 1, cols.last}
                       : (c2d_cell_run){cols.first, read.first - 1};
        if (++cast->steps >= C2D_MOST_WALKED) {
            return false;
        }
    }
    return true;
}

C2D_INLINE void cast_along_rows(tile_cast *cast, c2d_cell_block block) {
    const c2d_tile_probe *probe = cast->probe;
    c2d_row_walk walk = c2d_row_walk_start(probe->map, c2d_grid_bounds(&probe->shape),
                                           &cast->motion, probe->margin, block);
    for (; walk.rows_left > 0 && walk.entry * walk.row_time <= cast->limit;
         c2d_row_walk_advance(&walk)) {
        c2d_cell_run cols = c2d_row_walk_cols(&walk);
        bool is_clear = (uint32_t)(cols.last - cols.first) < C2D_BIT_RUN &&
                        (c2d_probe_row(probe, cols.first, walk.row) & c2d_run_mask(cols)) == 0;
        if (++cast->steps >= C2D_MOST_WALKED ||
            (!is_clear && !cast_along_run(cast, cols, walk.row))) {
            return;
        }
    }
}

/* False for a start that is a hit, unless both shapes are boxes and no way out is asked for. */
static bool write_first_impact(const tile_cast *cast, const c2d_pose *map_pose, c2d_hit *out) {
    const c2d_tile_obstacle *obstacle = &cast->obstacles[cast->spare ^ 1];
    const c2d_tile_impact *first = &cast->first;
    c2d_dvec point;
    if (!first->started) {
        c2d_tile_touch touch = c2d_tile_obstacle_touch(obstacle, first->normal,
                                                       c2d_scale(cast->motion.vector, first->time));
        point = c2d_scale(c2d_add(touch.ends[0], touch.ends[1]), 0.5);
    } else if (cast->probe->tie < 0 && obstacle->radius == 0 && c2d_cores_are_boxes(obstacle)) {
        const double *own = cast->probe->shape.core;
        const double *tile = obstacle->tile.core;
        point = (c2d_dvec){-c2d_min(own[0], tile[0]), -c2d_min(own[1], tile[1])};
    } else {
        return false;
    }
    /* A flush start has the time of the tie break, and any other is over 2^-52. */
    c2d_write_tile_hit(out, first->time > 0x1p-60 ? first->time : 0, point,
                       first->started ? (c2d_dvec){0, 0} : first->normal, map_pose, cast->cell);
    out->started_overlapping = first->started;
    return true;
}

/* `out` may be NULL. */
static c2d_tile_answer cast_probe(const c2d_tile_probe *probe, c2d_vec2 motion,
                                  const c2d_pose *map_pose, c2d_hit *out) {
    c2d_dvec way = c2d_widen(motion);
    c2d_d4 bounds = c2d_grid_bounds(&probe->shape);
    c2d_d4 swept = c2d_d4_add(bounds, c2d_d4_max(c2d_extents_of_point(way), c2d_d4_splat(0)));
    if (!c2d_in_range(motion.x) || !c2d_in_range(motion.y) || c2d_probe_is_overhung(probe, swept)) {
        return C2D_TILES_UNSURE;
    }
    tile_cast cast;
    cast.probe = probe;
    cast.motion = c2d_tile_motion_of(motion);
    /* A point meets the cells in the order of the walk, unless it runs along a grid line. */
    cast.stops_at_first =
        !out || (way.x * way.y != 0 &&
                 c2d_d4_greatest(c2d_d4_add(bounds, c2d_d4_swap_halves(bounds))) == 0);
    cast.steps = 0;
    cast.found = false;
    cast.limit = 1;
    cast.spare = 0;
    cast.deadlines[0] = cast.deadlines[1] = cast.deadlines[2] = INFINITY;
    c2d_cell_block block =
        c2d_cells_under_path(probe->map, bounds, way, probe->margin,
                             probe->shape.is_exact ? probe->tie : -probe->margin);
    if (c2d_block_is_empty(block)) {
        return C2D_TILES_MISS;
    }
    cast_along_rows(&cast, block);

    bool is_complete = cast.steps < C2D_MOST_WALKED;
    if (!cast.found) {
        return is_complete && cast.deadlines[2] == INFINITY ? C2D_TILES_MISS : C2D_TILES_UNSURE;
    }
    const c2d_tile_impact *first = &cast.first;
    bool is_first = first->started || (is_complete && first->time <= cast.deadlines[first->axis]);
    return !out || (is_first && write_first_impact(&cast, map_pose, out)) ? C2D_TILES_HIT
                                                                          : C2D_TILES_UNSURE;
}

static C2D_NOINLINE c2d_tile_answer sweep_each_tile(const c2d_shape *shape, const c2d_pose *pose,
                                                    c2d_vec2 motion, const c2d_shape *map,
                                                    const c2d_pose *map_pose,
                                                    const c2d_tile_filter *filter, bool penetrating,
                                                    c2d_hit *out) {
    c2d_tile_probe probe;
    return c2d_probe_shape(&probe, shape, pose, c2d_norm1(c2d_widen(motion)), map, map_pose,
                           *filter, penetrating)
               ? cast_probe(&probe, motion, map_pose, out)
               : C2D_TILES_UNSURE;
}

static C2D_NOINLINE c2d_tile_answer sweep_rect_on_tiles(
    const c2d_shape *shape, const c2d_pose *pose, c2d_vec2 motion, const c2d_shape *map,
    const c2d_pose *map_pose, const c2d_tile_filter *filter, bool penetrating, c2d_hit *out) {
    c2d_tile_answer answer = c2d_sweep_box_on_cells(
        &shape->convex.core, pose, motion, c2d_tilemap_of(map), map_pose, filter, penetrating, out);
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer
               : sweep_each_tile(shape, pose, motion, map, map_pose, filter, penetrating, out);
}

C2D_INLINE c2d_tile_answer sweep_tiles(const c2d_shape *shape, const c2d_pose *pose,
                                       c2d_vec2 motion, const c2d_shape *map,
                                       const c2d_pose *map_pose, const c2d_tile_filter *filter,
                                       bool penetrating, c2d_hit *out) {
    return (shape->convex.tag == C2D_TAG_RECT ? sweep_rect_on_tiles : sweep_each_tile)(
        shape, pose, motion, map, map_pose, filter, penetrating, out);
}

/* A map that moves is left to the general path. */
bool c2d_sweep_convex_tilemap(C2D_SWEEP_PARAMETERS) {
    c2d_tile_answer answer =
        b->convex.tag == C2D_TAG_TILEMAP
            ? sweep_tiles(a, pa, (c2d_vec2){dx, dy}, b, pb, &(c2d_tile_filter){0}, flags != 0, out)
            : C2D_TILES_UNSURE;
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_sweep_general(a, pa, dx, dy, b, pb, flags, out);
}

c2d_tile_answer C2D_KERNEL(c2d_sweep_filtered_tilemap)(const c2d_operands *pair, c2d_vec2 motion,
                                                       bool penetrating, c2d_hit *out) {
    return sweep_tiles(pair->a, &pair->pa, motion, pair->b, &pair->pb, &pair->tiles, penetrating,
                       out);
}

bool c2d_raycast_each_tile(C2D_RAY_PARAMETERS) {
    static const c2d_box origin = {{0, 0}, {0, 0}};
    c2d_vec2 motion = {dx, dy};
    c2d_tile_probe probe;
    c2d_tile_answer answer =
        c2d_probe_box(&probe, &origin, 0, &(c2d_pose){x, y, 1, 0}, c2d_norm1(c2d_widen(motion)),
                      target, pose, (c2d_tile_filter){0}, false)
            ? cast_probe(&probe, motion, pose, out)
            : C2D_TILES_UNSURE;
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_raycast_general(target, pose, x, y, dx, dy, out);
}
