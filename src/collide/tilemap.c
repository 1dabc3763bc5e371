/* Convex shapes and rays against an unrotated tile map, from its rows of bits.
 *
 * An upright box over full cells is decided by masks alone. Otherwise the masks list the cells that
 * matter, and each is tested by itself: see tiles/obstacle.h. A cast visits them row by row in the
 * order of its motion, as a scan line fills a polygon. */
#include "collide/filtered.h"
#include "collide/kernels.h"
#include "collide/tiles/impact.h"

static const c2d_tile_filter blocking_tiles = {0};

#if C2D_BUILDS(INTERSECT)
/* Overlap */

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

C2D_INLINE bool masks_apply(const c2d_tilemap *map, const c2d_pose *pose, const c2d_pose *map_pose,
                            const c2d_tile_filter *filter) {
    return c2d_poses_suit_tiles(pose, map_pose) && !map->has_overhang &&
           (!filter->by_category || c2d_full_tiles_match(map, filter->mask));
}

C2D_INLINE bool has_custom_cell(const c2d_tilemap *map, const c2d_tile_filter *filter,
                                c2d_cell_block block) {
    return map->has_custom_tiles &&
           (c2d_block_columns(map, C2D_PLANE_CUSTOM, block) |
            (filter->sensors ? c2d_block_columns(map, C2D_PLANE_SENSOR, block) : 0)) != 0;
}

/* Adds, and clears the bits of `exact` for the lanes that rounded: see c2d_sum_is_exact(). */
C2D_INLINE c2d_d4 add_exactly(c2d_d4 a, c2d_d4 b, uint32_t *exact) {
    c2d_d4 sum = c2d_d4_add(a, b);
    *exact &= c2d_d4_equal_bits(c2d_d4_sub(sum, a), b) & c2d_d4_equal_bits(c2d_d4_sub(sum, b), a);
    return sum;
}

/* A box meets every cell under it. With a radius, it surely meets those in a row or a column of its
 * core. The pose's rotation is not read. */
C2D_INLINE mask_result mask_box(const c2d_box *box, float radius, const c2d_pose *pose,
                                const c2d_tilemap *map, const c2d_pose *map_pose,
                                const c2d_tile_filter *filter, bool penetrating) {
    uint32_t exact = 15;
    c2d_d4 to_map = c2d_d4_swap_halves(c2d_extents_of_position(map_pose));
    c2d_d4 place = add_exactly(c2d_extents_of_position(pose), to_map, &exact);
    c2d_d4 core = add_exactly(c2d_extents_of_box(box), place, &exact);
    c2d_d4 bounds = radius > 0 ? add_exactly(core, c2d_d4_splat(radius), &exact) : core;
    c2d_cell_block block =
        c2d_cells_under(map, bounds, penetrating ? C2D_TIE_BREAK : -C2D_TIE_BREAK);
    if (C2D_UNLIKELY(exact != 15 || !c2d_block_is_readable(block))) {
        return masks_unsure;
    }
    uint64_t columns = c2d_block_columns(map, C2D_PLANE_FULL, block);
    mask_result result = {columns != 0, (columns != 0) | has_custom_cell(map, filter, block)};
    if (radius > 0) {
        c2d_cell_block inner = c2d_cells_under(map, core, -C2D_TIE_BREAK);
        if (C2D_UNLIKELY(c2d_block_is_empty(inner))) {
            return masks_unsure;
        }
        columns = columns >> (inner.cols.first - block.cols.first) & c2d_run_mask(inner.cols);
        block.rows = inner.rows;
        result.hits = (columns | c2d_block_columns(map, C2D_PLANE_FULL, block)) != 0;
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
    double slack = 0x1p-44 * (c2d_norm1(place) + c2d_norm1(own)) + 0x1p-140;
    double reach = convex->bounding_radius * (1 + 0x1p-12) + slack;
    c2d_cell_block block = c2d_cells_under(map, c2d_d4_add(centre, c2d_d4_splat(reach)), 0);
    c2d_cell_block inner = c2d_cells_under(map, centre, slack);
    if (C2D_UNLIKELY(!c2d_block_is_readable(block) || c2d_block_is_empty(inner))) {
        return masks_unsure;
    }
    uint64_t at_centre = c2d_bit_rows_read(&map->planes[C2D_PLANE_FULL], (uint32_t)inner.cols.first,
                                           (uint32_t)inner.rows.first);
    return (mask_result){at_centre & 1, (c2d_block_columns(map, C2D_PLANE_FULL, block) != 0) |
                                            has_custom_cell(map, filter, block)};
}

/* A shape without area can penetrate along a seam, where the masks would see no cell under it. */
C2D_INLINE mask_result mask_shape(const c2d_shape *shape, const c2d_pose *pose,
                                  const c2d_tilemap *map, const c2d_pose *map_pose,
                                  const c2d_tile_filter *filter, bool penetrating) {
    const c2d_convex *convex = &shape->convex;
    if (C2D_UNLIKELY(!masks_apply(map, pose, map_pose, filter) ||
                     (penetrating && !c2d_is_convex_with_area(shape)))) {
        return masks_unsure;
    }
    if (C2D_UNLIKELY(!c2d_pose_is_upright(pose) || !c2d_core_is_aabb(convex))) {
        if (!c2d_pose_is_plain(pose)) {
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
bool c2d_intersect_convex_tilemap(C2D_PAIR_PARAMETERS, bool penetrating) {
    bool swap = a->convex.tag == C2D_TAG_TILEMAP;
    mask_result masks = mask_shape(swap ? b : a, swap ? pb : pa, c2d_tilemap_of(swap ? a : b),
                                   swap ? pa : pb, &blocking_tiles, penetrating);
    return C2D_LIKELY(masks.hits == masks.may_hit) ? masks.hits
                                                   : intersect_each_cell(a, pa, b, pb, penetrating);
}

bool C2D_KERNEL(c2d_overlap_filtered_tilemap)(const c2d_operands *pair) {
    mask_result masks =
        mask_shape(pair->a, &pair->pa, c2d_tilemap_of(pair->b), &pair->pb, &pair->tiles, false);
    if (C2D_LIKELY(masks.hits == masks.may_hit)) {
        return masks.hits;
    }
    c2d_tile_answer answer =
        test_each_cell(pair->a, &pair->pa, pair->b, &pair->pb, &pair->tiles, false);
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
    return !impact.started && !cast->stops_at_first;
}

/* The probe's path, measured in cells. */
typedef struct cell_path {
    double start[4]; /* the extents of its bounds, with slack for all rounding */
    c2d_dvec motion;
} cell_path;

/* The columns or rows that the path meets between two distances along an axis. */
C2D_INLINE c2d_cell_run cells_on_path(const cell_path *path, int axis, double from, double to,
                                      int32_t count) {
    int32_t first = (int32_t)(c2d_min(from, to) - path->start[axis]);
    int32_t last = (int32_t)(c2d_max(from, to) + path->start[axis + 2] + 1) - 1;
    return (c2d_cell_run){first > 0 ? first : 0, last < count ? last : count - 1};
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
        uint64_t cells = c2d_probe_row(&cast->probe, read.first, row) & c2d_run_mask(read);
        while (cells != 0) {
            uint32_t ends[2] = {c2d_highest_bit64(cells), c2d_lowest_bit64(cells)};
            cells ^= (uint64_t)1 << ends[forward];
            if (!cast_at_cell(cast, read.first + (int32_t)ends[forward], row) ||
                ++cast->steps >= MOST_CAST_STEPS) {
                return false;
            }
        }
        if (cols.last - cols.first < C2D_BIT_RUN) {
            return true;
        }
        cols = forward ? (c2d_cell_run){read.last + 1, cols.last}
                       : (c2d_cell_run){cols.first, read.first - 1};
        if (++cast->steps >= MOST_CAST_STEPS) {
            return false;
        }
    }
    return true;
}

C2D_INLINE void cast_along_rows(tile_cast *cast) {
    const c2d_tilemap *map = cast->probe.map;
    c2d_dvec motion = cast->motion.vector;
    cell_path path = {.motion = {motion.x * map->inverse_size.x, motion.y * map->inverse_size.y}};
    c2d_d4 bounds =
        c2d_d4_add(c2d_grid_bounds(&cast->probe.shape), c2d_d4_splat(2 * cast->probe.margin));
    c2d_d4_store(path.start, c2d_d4_mul(bounds, c2d_d4_load_twice(&map->inverse_size)));
    c2d_cell_run rows = cells_on_path(&path, 1, 0, path.motion.y, map->rows);

    /* The path is in a row from when its front reaches the row until its back leaves it. */
    bool forward = motion.y >= 0;
    int32_t step = 2 * forward - 1;
    double row_time = step * cast->motion.inverse.y * map->tile_size.y;
    double ends[2] = {-path.start[1] - 1, path.start[3]};
    double front = ends[forward];
    double back = ends[!forward];
    int32_t row = forward ? rows.first : rows.last;
    int32_t count = rows.last - rows.first + 1;
    for (int32_t i = 0; i < count; i++, row += step) {
        double entry = c2d_max((row - front) * row_time, 0);
        double exit = c2d_clamp((row - back) * row_time, 0, cast->limit);
        if (entry > cast->limit || ++cast->steps >= MOST_CAST_STEPS) {
            return;
        }
        c2d_cell_run cols =
            cells_on_path(&path, 0, entry * path.motion.x, exit * path.motion.x, map->cols);
        bool is_clear = (uint32_t)(cols.last - cols.first) < C2D_BIT_RUN &&
                        (c2d_probe_row(&cast->probe, cols.first, row) & c2d_run_mask(cols)) == 0;
        if (!is_clear && !cast_along_run(cast, cols, row)) {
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
        c2d_tile_touch touch = c2d_tile_obstacle_touch(obstacle, first->normal,
                                                       c2d_scale(cast->motion.vector, first->time));
        point = c2d_scale(c2d_add(touch.ends[0], touch.ends[1]), 0.5);
    } else if (cast->probe.tie < 0 && obstacle->radius == 0 && c2d_cores_are_boxes(obstacle)) {
        const double *own = cast->probe.shape.core;
        const double *tile = obstacle->tile.core;
        point = (c2d_dvec){-c2d_min(own[0], tile[0]), -c2d_min(own[1], tile[1])};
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
    c2d_d4 bounds = c2d_grid_bounds(&cast->probe.shape);
    c2d_d4 swept = c2d_d4_add(bounds, c2d_d4_max(c2d_extents_of_point(way), c2d_d4_splat(0)));
    if (!c2d_in_range(motion.x) || !c2d_in_range(motion.y) ||
        c2d_probe_is_overhung(&cast->probe, swept)) {
        return C2D_TILES_UNSURE;
    }
    cast->motion = (c2d_tile_motion){
        way, {1 / c2d_max(fabs(way.x), 0x1p-400), 1 / c2d_max(fabs(way.y), 0x1p-400)}};
    /* A point meets the cells in the order of the walk, unless it runs along between two rows. */
    cast->stops_at_first =
        !out ||
        (way.y != 0 && c2d_d4_greatest(c2d_d4_add(bounds, c2d_d4_swap_halves(bounds))) == 0);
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
            ? sweep_tiles(a, pa, (c2d_vec2){dx, dy}, b, pb, blocking_tiles, flags != 0, out)
            : C2D_TILES_UNSURE;
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_sweep_general(a, pa, dx, dy, b, pb, flags, out);
}

bool C2D_KERNEL(c2d_sweep_filtered_tilemap)(const c2d_operands *pair, c2d_vec2 motion,
                                            bool penetrating, c2d_hit *out) {
    c2d_tile_answer answer =
        sweep_tiles(pair->a, &pair->pa, motion, pair->b, &pair->pb, pair->tiles, penetrating, out);
    return answer != C2D_TILES_UNSURE ? answer == C2D_TILES_HIT
                                      : c2d_shapes_sweep(pair, motion, penetrating, out);
}

bool c2d_raycast_tilemap(C2D_RAY_PARAMETERS) {
    static const c2d_box origin = {{0, 0}, {0, 0}};
    c2d_vec2 motion = {dx, dy};
    tile_cast cast;
    c2d_tile_answer answer =
        c2d_probe_box(&cast.probe, &origin, 0, &(c2d_pose){x, y, 1, 0},
                      c2d_norm1(c2d_widen(motion)), target, pose, blocking_tiles, false)
            ? cast_probe(&cast, motion, pose, out)
            : C2D_TILES_UNSURE;
    return C2D_LIKELY(answer != C2D_TILES_UNSURE)
               ? answer == C2D_TILES_HIT
               : c2d_raycast_general(target, pose, x, y, dx, dy, out);
}
#endif
