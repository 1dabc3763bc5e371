/* Convex shapes and rays against an unrotated tile map, from its rows of bits.
 *
 * An upright box over full cells is decided by masks alone. Otherwise the masks list the cells that
 * matter, and each is tested by itself: see tiles/obstacle.h. A cast visits them row by row in the
 * order of its motion, as a scan line fills a polygon. */
#include "collide/tilemap.h"

#include "collide/table.h"
#include "collide/tiles/obstacle.h"

#if C2D_BUILDS(INTERSECT)
/* Overlap */

static C2D_NOINLINE c2d_tile_answer test_each_cell(const c2d_tile_probe *probe,
                                                   c2d_cell_block block) {
    c2d_tile_answer answer = C2D_TILES_MISS;
    for (int32_t row = block.rows.first; row <= block.rows.last; row++) {
        uint64_t cells = c2d_probe_row(probe, block.cols.first, row) & c2d_run_mask(block.cols);
        for (; cells; cells &= cells - 1) {
            int32_t col = block.cols.first + (int32_t)c2d_lowest_bit64(cells);
            c2d_tile_obstacle obstacle;
            c2d_tile_answer found = c2d_tile_obstacle_init(&obstacle, probe, col, row);
            found = found == C2D_TILES_HIT ? c2d_tile_obstacle_test(&obstacle) : found;
            if (found == C2D_TILES_HIT) {
                return found;
            }
            answer = found == C2D_TILES_UNSURE ? found : answer;
        }
    }
    return answer;
}

/* A rounded box reaches every cell of its block that is in a row or a column of its core. */
C2D_INLINE bool rounded_box_meets_full_cell(const c2d_tile_probe *probe, c2d_cell_block block,
                                            uint64_t columns) {
    c2d_cell_block core = c2d_cells_under(probe->map, probe->shape.core, -C2D_TIE_BREAK);
    if (C2D_UNLIKELY(c2d_block_is_empty(core))) {
        return false;
    }
    uint64_t in_columns = columns >> (core.cols.first - block.cols.first) & c2d_run_mask(core.cols);
    block.rows = core.rows;
    return (in_columns | c2d_block_columns(probe->map, C2D_PLANE_FULL, block)) != 0;
}

C2D_INLINE bool has_custom_cell(const c2d_tile_probe *probe, c2d_cell_block block) {
    const c2d_tilemap *map = probe->map;
    return map->has_custom_tiles &&
           (c2d_block_columns(map, C2D_PLANE_CUSTOM, block) != 0 ||
            (probe->filter.sensors && c2d_block_columns(map, C2D_PLANE_SENSOR, block) != 0));
}

C2D_INLINE c2d_tile_answer overlap_cells(const c2d_tile_probe *probe) {
    const c2d_grid_shape *shape = &probe->shape;
    c2d_dbox bounds = c2d_grid_bounds(shape);
    c2d_cell_block block =
        c2d_cells_under(probe->map, bounds, shape->is_exact ? probe->tie : -probe->margin);
    if (C2D_UNLIKELY(!c2d_block_is_small(block) || c2d_probe_is_overhung(probe, bounds))) {
        return C2D_TILES_UNSURE;
    }
    if (C2D_UNLIKELY(c2d_block_is_empty(block))) {
        return C2D_TILES_MISS;
    }
    uint64_t columns = c2d_block_columns(probe->map, C2D_PLANE_FULL, block);
    bool hit = false;
    if (shape->is_exact & (shape->count == 0) & probe->sees_full_cells) {
        hit = shape->radius > 0 ? rounded_box_meets_full_cell(probe, block, columns) : columns != 0;
    }
    /* The answer is as good as random, so only the need to look further takes a branch. */
    if (((columns != 0) | has_custom_cell(probe, block)) > hit) {
        return test_each_cell(probe, block);
    }
    return hit ? C2D_TILES_HIT : C2D_TILES_MISS;
}

C2D_INLINE c2d_tile_answer overlap_tiles(const c2d_shape *shape, const c2d_pose *pose,
                                         const c2d_shape *map, const c2d_pose *map_pose,
                                         c2d_tile_filter filter, bool penetrating) {
    c2d_tile_probe probe;
    return C2D_LIKELY(c2d_probe_shape(&probe, shape, pose, 0, map, map_pose, filter, penetrating))
               ? overlap_cells(&probe)
               : C2D_TILES_UNSURE;
}

bool c2d_intersect_convex_tilemap(C2D_PAIR_PARAMETERS, bool penetrating) {
    bool swap = a->convex.tag == C2D_TAG_TILEMAP;
    c2d_tile_answer answer = overlap_tiles(swap ? b : a, swap ? pb : pa, swap ? a : b,
                                           swap ? pa : pb, (c2d_tile_filter){0}, penetrating);
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_intersect_general(a, pa, b, pb, penetrating);
}

bool c2d_tiles_overlap(const c2d_operands *pair) {
    c2d_tile_answer answer =
        c2d_shape_is_convex(pair->a)
            ? overlap_tiles(pair->a, &pair->pa, pair->b, &pair->pb, pair->tiles, false)
            : C2D_TILES_UNSURE;
    return answer != C2D_TILES_UNSURE ? answer == C2D_TILES_HIT : c2d_shapes_overlap(pair);
}
#endif

#if C2D_BUILDS(SWEEP)
/* Casts: sweeps, and rays, which share their code. */

/* After this many reads and cells, the occupancy pyramid is the quicker way on. */
enum { MOST_CAST_STEPS = 160 };

typedef struct tile_cast {
    c2d_tile_probe probe;
    c2d_tile_motion motion;
    bool any_will_do;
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

/* Returns false if nothing that is found later can change the outcome. */
C2D_INLINE bool cast_at_cell(tile_cast *cast, int32_t col, int32_t row) {
    c2d_tile_obstacle *obstacle = &cast->obstacles[cast->spare];
    c2d_tile_answer answer = c2d_tile_obstacle_init(obstacle, &cast->probe, col, row);
    if (C2D_UNLIKELY(answer != C2D_TILES_HIT)) {
        cast->steps = answer == C2D_TILES_UNSURE ? MOST_CAST_STEPS : cast->steps;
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
    cast->cell = (uint32_t)(row * cast->probe.map->cols + col);
    cast->spare ^= 1;
    return !impact.started && !cast->any_will_do;
}

/* The path of the probe's bounds, in cells, with slack for all rounding. */
typedef struct cell_path {
    c2d_dbox start;
    c2d_dvec motion;
} cell_path;

C2D_INLINE c2d_cell_run cells_on_path(double low, double high, double from, double to,
                                      int32_t count) {
    double first = c2d_max(low + c2d_min(from, to), 0);
    double end = c2d_min(high + c2d_max(from, to) + 1, count);
    return (c2d_cell_run){(int32_t)first, (int32_t)end - 1};
}

/* Visits the cells that the path meets in one row between two times, in the order of the motion. */
C2D_INLINE bool cast_along_row(tile_cast *cast, const cell_path *path, int32_t row, double entry,
                               double exit) {
    bool forward = path->motion.x >= 0;
    c2d_cell_run left = {0, INT32_MAX};
    while (++cast->steps < MOST_CAST_STEPS) {
        c2d_cell_run cols =
            cells_on_path(path->start.low.x, path->start.high.x, entry * path->motion.x,
                          c2d_min(exit, cast->limit) * path->motion.x, cast->probe.map->cols);
        cols.first = cols.first > left.first ? cols.first : left.first;
        cols.last = cols.last < left.last ? cols.last : left.last;
        if (cols.first > cols.last) {
            return true;
        }
        bool is_cut = cols.last - cols.first >= C2D_BIT_RUN;
        if (C2D_UNLIKELY(is_cut)) {
            cols = forward ? (c2d_cell_run){cols.first, cols.first + C2D_BIT_RUN - 1}
                           : (c2d_cell_run){cols.last - C2D_BIT_RUN + 1, cols.last};
        }
        uint64_t cells = c2d_probe_row(&cast->probe, cols.first, row) & c2d_run_mask(cols);
        int32_t col = forward ? cols.last : cols.first;
        if (cells != 0) {
            uint32_t ends[2] = {c2d_highest_bit64(cells), c2d_lowest_bit64(cells)};
            col = cols.first + (int32_t)ends[forward];
            if (!cast_at_cell(cast, col, row)) {
                return false;
            }
        } else if (!is_cut) {
            return true;
        }
        left = (c2d_cell_run){forward ? col + 1 : 0, forward ? INT32_MAX : col - 1};
    }
    return false;
}

C2D_INLINE void cast_along_rows(tile_cast *cast) {
    const c2d_tilemap *map = cast->probe.map;
    c2d_dbox bounds = c2d_dbox_grown(c2d_grid_bounds(&cast->probe.shape), 2 * cast->probe.margin);
    c2d_dvec per_cell = map->inverse_size;
    c2d_dvec motion = cast->motion.vector;
    cell_path path = {{{bounds.low.x * per_cell.x, bounds.low.y * per_cell.y},
                       {bounds.high.x * per_cell.x, bounds.high.y * per_cell.y}},
                      {motion.x * per_cell.x, motion.y * per_cell.y}};
    c2d_cell_run rows =
        cells_on_path(path.start.low.y, path.start.high.y, 0, path.motion.y, map->rows);
    /* The path is in a row from when its front reaches the row until its back leaves it. */
    bool forward = motion.y >= 0;
    int32_t step = 2 * forward - 1;
    double row_time = step * cast->motion.inverse.y * map->tile_size.y;
    double ends[2] = {path.start.low.y - 1, path.start.high.y};
    int32_t row = forward ? rows.first : rows.last;
    for (int32_t left = rows.last - rows.first; left >= 0; left--, row += step) {
        double entry = c2d_max((row - ends[forward]) * row_time, 0);
        double exit = (row - ends[!forward]) * row_time;
        if (entry > cast->limit || !cast_along_row(cast, &path, row, entry, exit)) {
            return;
        }
    }
}

/* False for a start that is a hit, unless both shapes are boxes and no way out is asked for. */
static bool write_tile_hit(const tile_cast *cast, const c2d_pose *map_pose, c2d_hit *out) {
    const c2d_tile_obstacle *obstacle = &cast->obstacles[cast->spare ^ 1];
    const c2d_tile_impact *first = &cast->first;
    c2d_dvec point;
    if (!first->started) {
        c2d_facing_stretch shared = c2d_tile_facing_stretch(
            obstacle, first->normal, c2d_scale(cast->motion.vector, first->time));
        point = c2d_tile_surface_point(obstacle, first->normal, 0.5 * (shared.start + shared.end));
    } else if (cast->probe.tie < 0 && obstacle->radius == 0 && obstacle->count == C2D_AXIS_SIDES) {
        c2d_dbox own = cast->probe.shape.core;
        c2d_dbox tile = obstacle->tile.core;
        point = (c2d_dvec){c2d_max(own.low.x, tile.low.x), c2d_max(own.low.y, tile.low.y)};
    } else {
        return false;
    }
    /* A flush start has the time of the tie break, and any other is over 2^-52. */
    *out = (c2d_hit){.fraction = first->time > 0x1p-60 ? (float)first->time : 0,
                     .point = c2d_narrow(c2d_add(point, (c2d_dvec){map_pose->x, map_pose->y})),
                     .normal = c2d_narrow(first->started ? (c2d_dvec){0, 0} : first->normal),
                     .part_a = C2D_NO_PART,
                     .part_b = cast->cell,
                     .subpart_a = C2D_NO_PART,
                     .subpart_b = C2D_NO_PART,
                     .started_overlapping = first->started};
    return true;
}

/* The cast's probe is set. `out` may be NULL. */
static c2d_tile_answer cast_probe(tile_cast *cast, c2d_vec2 motion, const c2d_pose *map_pose,
                                  c2d_hit *out) {
    c2d_dvec way = c2d_widen(motion);
    c2d_dbox swept = c2d_grid_bounds(&cast->probe.shape);
    swept.low = c2d_add(swept.low, (c2d_dvec){c2d_min(way.x, 0), c2d_min(way.y, 0)});
    swept.high = c2d_add(swept.high, (c2d_dvec){c2d_max(way.x, 0), c2d_max(way.y, 0)});
    if (!c2d_in_range(motion.x) || !c2d_in_range(motion.y) ||
        c2d_probe_is_overhung(&cast->probe, swept)) {
        return C2D_TILES_UNSURE;
    }
    cast->motion = (c2d_tile_motion){
        way, {1 / c2d_max(fabs(way.x), 0x1p-400), 1 / c2d_max(fabs(way.y), 0x1p-400)}};
    cast->any_will_do = !out;
    cast->steps = 0;
    cast->found = false;
    cast->limit = 1;
    cast->spare = 0;
    cast->deadlines[0] = cast->deadlines[1] = cast->deadlines[2] = INFINITY;
    cast_along_rows(cast);

    bool is_complete = cast->steps < MOST_CAST_STEPS;
    if (!cast->found) {
        return is_complete && cast->deadlines[2] == INFINITY ? C2D_TILES_MISS : C2D_TILES_UNSURE;
    }
    const c2d_tile_impact *first = &cast->first;
    bool is_first = first->started || (is_complete && first->time <= cast->deadlines[first->axis]);
    return !out || (is_first && write_tile_hit(cast, map_pose, out)) ? C2D_TILES_HIT
                                                                     : C2D_TILES_UNSURE;
}

static c2d_tile_answer sweep_tiles(const c2d_shape *shape, const c2d_pose *pose, c2d_vec2 motion,
                                   const c2d_shape *map, const c2d_pose *map_pose,
                                   c2d_tile_filter filter, bool penetrating, c2d_hit *out) {
    tile_cast cast;
    return c2d_probe_shape(&cast.probe, shape, pose, c2d_norm1(c2d_widen(motion)), map, map_pose,
                           filter, penetrating)
               ? cast_probe(&cast, motion, map_pose, out)
               : C2D_TILES_UNSURE;
}

/* A map that moves is left to the general path. */
bool c2d_sweep_convex_tilemap(C2D_SWEEP_PARAMETERS) {
    c2d_tile_answer answer =
        b->convex.tag == C2D_TAG_TILEMAP
            ? sweep_tiles(a, pa, (c2d_vec2){dx, dy}, b, pb, (c2d_tile_filter){0}, flags != 0, out)
            : C2D_TILES_UNSURE;
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_sweep_general(a, pa, dx, dy, b, pb, flags, out);
}

bool c2d_tiles_sweep(const c2d_operands *pair, c2d_vec2 motion, bool penetrating, c2d_hit *out) {
    c2d_tile_answer answer = c2d_shape_is_convex(pair->a)
                                 ? sweep_tiles(pair->a, &pair->pa, motion, pair->b, &pair->pb,
                                               pair->tiles, penetrating, out)
                                 : C2D_TILES_UNSURE;
    return answer != C2D_TILES_UNSURE ? answer == C2D_TILES_HIT
                                      : c2d_shapes_sweep(pair, motion, penetrating, out);
}

bool c2d_raycast_tilemap(C2D_RAY_PARAMETERS) {
    static const c2d_box origin = {{0, 0}, {0, 0}};
    c2d_vec2 motion = {dx, dy};
    tile_cast cast;
    c2d_tile_answer answer =
        c2d_probe_box(&cast.probe, &origin, 0, &(c2d_pose){x, y, 1, 0},
                      c2d_norm1(c2d_widen(motion)), target, pose, (c2d_tile_filter){0}, false)
            ? cast_probe(&cast, motion, pose, out)
            : C2D_TILES_UNSURE;
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_raycast_general(target, pose, x, y, dx, dy, out);
}
#endif
