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

C2D_INLINE bool has_custom_cell(const c2d_tilemap *map, const c2d_tile_filter *filter,
                                c2d_cell_block block) {
    return map->has_custom_tiles &&
           (c2d_block_columns(map, C2D_PLANE_CUSTOM, block) |
            (filter->sensors ? c2d_block_columns(map, C2D_PLANE_SENSOR, block) : 0)) != 0;
}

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
    mask_result result = {columns != 0, (columns != 0) | has_custom_cell(map, filter, block)};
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
    double slack = 0x1p-44 * (c2d_norm1(place) + c2d_norm1(own)) + 0x1p-140;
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
                                            has_custom_cell(map, filter, block)};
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

bool C2D_KERNEL(c2d_overlap_filtered_tilemap)(const c2d_operands *pair) {
    const c2d_tilemap *map = c2d_tilemap_of(pair->b);
    mask_result masks = !pair->tiles.by_category || c2d_full_tiles_match(map, pair->tiles.mask)
                            ? mask_shape(pair->a, &pair->pa, map, &pair->pb, &pair->tiles, false)
                            : masks_unsure;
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

/* The rows that the probe meets are a run, and the columns that it meets in each lie between two
 * ends that advance by the same step from row to row. All is measured in cells, with slack for
 * rounding. */
C2D_INLINE void cast_along_rows(tile_cast *cast, c2d_cell_block block) {
    const c2d_tilemap *map = cast->probe.map;
    c2d_dvec motion = cast->motion.vector;
    double start[4];
    c2d_d4 bounds =
        c2d_d4_add(c2d_grid_bounds(&cast->probe.shape), c2d_d4_splat(4 * cast->probe.margin));
    c2d_d4_store(start, c2d_d4_mul(bounds, c2d_d4_load_twice(&map->inverse_size)));

    /* Times are in rows: the probe's front reaches the first row, and later its back leaves it. */
    bool forward = motion.y >= 0;
    int32_t way = 2 * forward - 1;
    int32_t row = forward ? block.rows.first : block.rows.last;
    double entry = way * row - !forward - start[1 + 2 * forward];
    double exit = entry + 1 + start[1] + start[3];
    double row_time = cast->motion.inverse.y * map->tile_size.y;
    double step = motion.x * map->inverse_size.x * row_time;
    double low = c2d_min(entry * step, exit * step) - start[0];
    double high = c2d_max(entry * step, exit * step) + start[2];

    int32_t count = block.rows.last - block.rows.first + 1;
    int32_t walked = count < MOST_CAST_STEPS ? count : MOST_CAST_STEPS;
    for (int32_t i = 0; i < walked; i++, row += way, low += step, high += step) {
        c2d_cell_run cols = {(int32_t)c2d_max(low, block.cols.first),
                             (int32_t)c2d_min(high, block.cols.last)};
        if ((uint32_t)(cols.last - cols.first) < C2D_BIT_RUN &&
            (c2d_probe_row(&cast->probe, cols.first, row) & c2d_run_mask(cols)) == 0) {
            continue;
        }
        if ((entry + i) * row_time > cast->limit || !cast_along_run(cast, cols, row)) {
            return;
        }
    }
    cast->steps = (entry + walked) * row_time > cast->limit || walked == count ? cast->steps
                                                                               : MOST_CAST_STEPS;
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
    c2d_cell_block block = c2d_cells_under(cast->probe.map, swept, -cast->probe.margin);
    if (c2d_block_is_empty(block)) {
        return C2D_TILES_MISS;
    }
    cast_along_rows(cast, block);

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
