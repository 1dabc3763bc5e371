/* The shortest push of a convex shape out of an unrotated tile map, by branch and bound.
 *
 * To be free of a tile is to be beyond one side of its obstacle. The search takes the nearest point
 * that is beyond the sides chosen so far, finds the tile that it is deepest in, and tries each of
 * that tile's sides in turn. More sides only lengthen the push, so the best so far prunes the rest.
 * A shallow contact takes two or three steps, and one that takes many is handed on. */
#include "collide/kernels.h"
#include "collide/tiles/obstacle.h"
#include "collide/tiles/results.h"

enum { MOST_CHOSEN_SIDES = 6, MOST_PUSH_STEPS = 24, MOST_TOUCHED_CELLS = 6 };

typedef struct grid_cell {
    int32_t col, row;
} grid_cell;

/* What the probe meets at one translation. */
typedef struct cells_met {
    double depth; /* in the deepest cell, or minus infinity */
    grid_cell deepest;
    uint32_t touched_count; /* of more, the first few are kept, and the last */
    grid_cell touched[MOST_TOUCHED_CELLS];
} cells_met;

typedef struct tile_push {
    c2d_tile_probe probe;
    double tolerance; /* within which the probe only touches a tile */
    int32_t steps;    /* MOST_PUSH_STEPS or more once the search is unsure */
    /* The translations t that are beyond a side have dot(normal, t) >= offset. */
    c2d_half_plane chosen[MOST_CHOSEN_SIDES];
    double unexplored; /* no free place that the search passed over is nearer than this */
    double best_length;
    c2d_dvec best;
    cells_met at_best;
} tile_push;

/* How deep the moved probe is in a tile, and the way out. */
C2D_INLINE double depth_in_tile(const c2d_tile_obstacle *obstacle, c2d_dvec shift,
                                c2d_dvec *normal) {
    uint32_t side;
    double depth = -c2d_tile_widest_gap(obstacle, shift, &side);
    *normal = c2d_side_normal(obstacle, side);
    if (obstacle->radius == 0 || depth > obstacle->radius - obstacle->probe->margin) {
        return depth;
    }
    c2d_core_offset offset = c2d_tile_core_offset(obstacle, shift);
    if (offset.inset >= 0) {
        return depth;
    }
    double distance = c2d_length(offset.vector);
    *normal = c2d_scale(offset.vector, 1 / distance);
    return obstacle->radius - distance;
}

/* Any cell but a full one that a box meets. */
static C2D_NOINLINE double depth_in_cell(tile_push *push, grid_cell cell, c2d_dvec shift) {
    c2d_tile_obstacle obstacle;
    c2d_dvec normal;
    c2d_tile_answer seen = c2d_tile_obstacle_init(&obstacle, &push->probe, cell.col, cell.row);
    if (seen == C2D_TILES_UNSURE ||
        (seen == C2D_TILES_HIT && obstacle.radius > 0 && !c2d_tile_radius_is_resolved(&obstacle))) {
        push->steps = MOST_PUSH_STEPS;
    }
    return seen == C2D_TILES_HIT ? depth_in_tile(&obstacle, shift, &normal) : -INFINITY;
}

C2D_INLINE void meet_cell(cells_met *met, grid_cell cell, double depth, double tolerance) {
    met->deepest = depth > met->depth ? cell : met->deepest;
    met->depth = c2d_max(met->depth, depth);
    if (depth >= -tolerance) {
        met->touched_count += met->touched_count < MOST_TOUCHED_CELLS;
        met->touched[met->touched_count - 1] = cell;
    }
}

/* Returns false if the search has become unsure. */
static bool meet_cells(tile_push *push, c2d_dvec shift, cells_met *met) {
    const c2d_tile_probe *probe = &push->probe;
    c2d_d4 bounds = c2d_d4_add(c2d_grid_bounds(&probe->shape), c2d_extents_of_point(shift));
    c2d_cell_block block = c2d_cells_under(probe->map, bounds, -push->tolerance);
    met->depth = -INFINITY;
    met->deepest = (grid_cell){0, 0};
    met->touched_count = 0;
    if (C2D_UNLIKELY(c2d_probe_is_overhung(probe, bounds) || !c2d_block_is_readable(block))) {
        bool is_outside = c2d_block_is_empty(block) && !probe->map->has_overhang;
        push->steps = is_outside ? push->steps : MOST_PUSH_STEPS;
        return is_outside;
    }
    bool is_box = probe->shape.radius == 0 && probe->shape.count == 0;
    c2d_d4 opposite = c2d_d4_sub(c2d_d4_splat(0), c2d_d4_swap_halves(bounds));
    for (c2d_block_scan scan = c2d_block_scan_start(probe, block); c2d_block_scan_next(&scan);) {
        grid_cell cell = {scan.col, scan.row};
        c2d_d4 gaps = c2d_d4_sub(opposite, c2d_extents_of_cell(probe->map, cell.col, cell.row));
        double depth = is_box && c2d_probe_sees_full_cell(probe, cell.col, cell.row)
                           ? -c2d_d4_greatest(gaps)
                           : depth_in_cell(push, cell, shift);
        meet_cell(met, cell, depth, push->tolerance);
    }
    return ++push->steps < MOST_PUSH_STEPS;
}

/* The nearest translation beyond the chosen sides, given that it is on the last: Seidel's step. */
static bool nearest_beyond_sides(const tile_push *push, uint32_t last, c2d_dvec *out) {
    c2d_dvec foot = c2d_scale(push->chosen[last].normal, push->chosen[last].offset);
    c2d_dvec tangent = c2d_left(push->chosen[last].normal);
    double least = -INFINITY;
    double most = INFINITY;
    for (uint32_t i = 0; i < last; i++) {
        const c2d_half_plane *side = &push->chosen[i];
        double lacking = side->offset - push->probe.margin - c2d_dot(side->normal, foot);
        double rate = c2d_dot(side->normal, tangent);
        if (rate > 0) {
            least = c2d_max(least, lacking / rate);
        } else if (rate < 0) {
            most = c2d_min(most, lacking / rate);
        } else if (lacking > 0) {
            return false;
        }
    }
    *out = c2d_add_scaled(foot, tangent, c2d_clamp(0, least, most));
    return least <= most;
}

static bool is_full_cell(const c2d_tile_probe *probe, int32_t col, int32_t row) {
    const c2d_tilemap *map = probe->map;
    return probe->sees_full_cells && col >= 0 && row >= 0 && col < map->cols && row < map->rows &&
           c2d_bit_rows_read(&map->planes[C2D_PLANE_FULL], (uint32_t)col, (uint32_t)row) & 1;
}

/* With a radius, the sides shut off a little free space beside each arc. This is a lower bound on
 * its distance. A full neighbour that is at least a radius across covers the corners beside it. */
static double distance_to_arcs(const c2d_tile_obstacle *obstacle, grid_cell cell) {
    const c2d_tile_probe *probe = obstacle->probe;
    double radius = obstacle->radius;
    if (!c2d_cores_are_boxes(obstacle)) {
        return 0;
    }
    bool can_hide = is_full_cell(probe, cell.col, cell.row) &&
                    radius <= c2d_min(probe->map->tile_size.x, probe->map->tile_size.y);
    double least = INFINITY;
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t right = corner & 1;
        int32_t up = corner >> 1;
        c2d_dvec centre = {-obstacle->gaps[2 * right] - radius,
                           -obstacle->gaps[1 + 2 * up] - radius};
        double distance =
            c2d_max(c2d_length((c2d_dvec){c2d_max(centre.x, 0), c2d_max(centre.y, 0)}),
                    radius - c2d_length(centre));
        if (distance < least &&
            !(can_hide && (is_full_cell(probe, cell.col + 2 * right - 1, cell.row) ||
                           is_full_cell(probe, cell.col, cell.row + 2 * up - 1)))) {
            least = distance;
        }
    }
    return least;
}

static void leave_cell(tile_push *push, uint32_t chosen, grid_cell cell);

static void try_side(tile_push *push, uint32_t chosen, c2d_half_plane side) {
    c2d_dvec shift;
    push->chosen[chosen] = side;
    if (!nearest_beyond_sides(push, chosen, &shift)) {
        return;
    }
    double length = c2d_length(shift);
    cells_met met;
    if (length >= push->best_length) {
        return;
    }
    /* The margin covers the roundings of a push of up to twice the probe's scale. */
    if (chosen + 1 == MOST_CHOSEN_SIDES || length > 0x1p45 * push->probe.margin) {
        push->unexplored = c2d_min(push->unexplored, length);
        return;
    }
    if (!meet_cells(push, shift, &met)) {
        return;
    }
    if (met.depth <= push->tolerance) {
        push->best_length = length;
        push->best = shift;
        push->at_best = met;
    } else {
        leave_cell(push, chosen + 1, met.deepest);
    }
}

/* Tries the sides of a cell's obstacle, nearest first. */
static void leave_cell(tile_push *push, uint32_t chosen, grid_cell cell) {
    c2d_tile_obstacle obstacle;
    c2d_tile_obstacle_init(&obstacle, &push->probe, cell.col, cell.row);
    if (obstacle.radius > 0) {
        push->unexplored = c2d_min(push->unexplored, distance_to_arcs(&obstacle, cell));
    }
    while (push->steps < MOST_PUSH_STEPS) {
        uint32_t side;
        double gap = c2d_tile_widest_gap(&obstacle, (c2d_dvec){0, 0}, &side);
        if (-gap >= push->best_length) {
            return;
        }
        obstacle.gaps[side] = -INFINITY;
        try_side(push, chosen, (c2d_half_plane){c2d_side_normal(&obstacle, side), -gap});
    }
}

/* No push is shorter than the deepest tile's own, so that one stands if it ends free. */
static bool find_tile_push(tile_push *push, grid_cell deepest) {
    c2d_tile_obstacle obstacle;
    c2d_dvec normal;
    c2d_tile_obstacle_init(&obstacle, &push->probe, deepest.col, deepest.row);
    push->best_length = depth_in_tile(&obstacle, (c2d_dvec){0, 0}, &normal);
    push->best = c2d_scale(normal, push->best_length);
    if (!meet_cells(push, push->best, &push->at_best)) {
        return false;
    }
    if (push->at_best.depth <= push->tolerance) {
        return true;
    }
    push->best_length = push->unexplored = INFINITY;
    leave_cell(push, 0, deepest);
    return push->steps < MOST_PUSH_STEPS && push->best_length < INFINITY &&
           push->best_length <= push->unexplored;
}

/* Whether the probe exactly touches the tiles that it is within the tolerance of, and no more. If
 * so, it writes the normal of a face that they share, which cannot be a seam. */
static bool rests_flush(const tile_push *push, const cells_met *met, c2d_dvec *normal) {
    bool has_face = false;
    for (uint32_t i = 0; i < met->touched_count; i++) {
        c2d_tile_obstacle obstacle;
        c2d_tile_obstacle_init(&obstacle, &push->probe, met->touched[i].col, met->touched[i].row);
        c2d_core_offset offset = c2d_tile_core_offset(&obstacle, (c2d_dvec){0, 0});
        uint32_t side;
        double gap = c2d_tile_widest_gap(&obstacle, (c2d_dvec){0, 0}, &side);
        if (obstacle.axis_error != 0 || side >= C2D_AXIS_SIDES || gap < push->probe.tie) {
            return false;
        }
        if (gap < 0 && offset.inset > push->tolerance &&
            (c2d_cores_are_boxes(&obstacle) ||
             c2d_tile_obstacle_test(&obstacle) == C2D_TILES_HIT)) {
            has_face = true;
            *normal = c2d_side_normal(&obstacle, side);
        }
    }
    return has_face && met->touched_count < MOST_TOUCHED_CELLS;
}

/* The outermost points, across the push, at which tiles resist it, and the tile that does so most.
 */
typedef struct tile_manifold {
    c2d_dvec ends[2];
    double across[2];
    double resistance;
    uint32_t cell;
} tile_manifold;

C2D_INLINE void widen_manifold(tile_manifold *manifold, c2d_dvec point, c2d_dvec direction) {
    double across = c2d_cross(direction, point);
    for (int end = 0; end < 2; end++, across = -across) {
        c2d_dvec points[2] = {manifold->ends[end], point};
        manifold->ends[end] = points[across < manifold->across[end]];
        manifold->across[end] = c2d_min(manifold->across[end], across);
    }
}

static tile_manifold manifold_of_push(const tile_push *push, c2d_dvec direction) {
    tile_manifold manifold = {.across = {INFINITY, INFINITY}};
    for (uint32_t i = 0; i < push->at_best.touched_count; i++) {
        grid_cell cell = push->at_best.touched[i];
        c2d_tile_obstacle obstacle;
        c2d_dvec normal;
        c2d_tile_obstacle_init(&obstacle, &push->probe, cell.col, cell.row);
        depth_in_tile(&obstacle, push->best, &normal);
        double resistance = c2d_dot(normal, direction);
        if (resistance < 0x1p-20) {
            continue;
        }
        c2d_tile_touch touch = c2d_tile_obstacle_touch(&obstacle, normal, push->best);
        widen_manifold(&manifold, touch.ends[0], direction);
        widen_manifold(&manifold, touch.ends[1], direction);
        /* A face is a better name than a corner that happens to touch. */
        resistance += c2d_norm1(c2d_sub(touch.ends[0], touch.ends[1])) > push->tolerance;
        if (resistance > manifold.resistance) {
            manifold.resistance = resistance;
            manifold.cell = (uint32_t)(cell.row * push->probe.map->cols + cell.col);
        }
    }
    return manifold;
}

static bool write_pushed_contact(const tile_push *push, c2d_dvec direction,
                                 const c2d_pose *map_pose, c2d_contact *out) {
    tile_manifold manifold = manifold_of_push(push, direction);
    if (manifold.resistance == 0) {
        return false;
    }
    if (-manifold.across[1] - manifold.across[0] < 0x1p10 * push->tolerance) {
        manifold.ends[1] = manifold.ends[0];
    }
    c2d_write_tile_contact(out, c2d_neg(direction), push->best_length, manifold.ends, map_pose,
                           manifold.cell);
    return true;
}

/* Seams run along the axes, and a shape this thick each way fits none of them. */
static bool fits_no_seam(const tile_push *push, const c2d_shape *shape) {
    c2d_d4 bounds = c2d_grid_bounds(&push->probe.shape);
    c2d_d4 sizes = c2d_d4_add(bounds, c2d_d4_swap_halves(bounds));
    return c2d_is_convex_with_area(shape) &&
           c2d_d4_greatest(c2d_d4_sub(c2d_d4_splat(0x1p10 * push->tolerance), sizes)) < 0;
}

static c2d_tile_answer push_out_of_tiles(const c2d_shape *shape, const c2d_pose *pose,
                                         const c2d_shape *map, const c2d_pose *map_pose,
                                         c2d_contact *out) {
    tile_push push;
    cells_met *met = &push.at_best;
    if (!c2d_probe_shape(&push.probe, shape, pose, 0, map, map_pose, (c2d_tile_filter){0}, false)) {
        return C2D_TILES_UNSURE;
    }
    push.tolerance = 8 * push.probe.margin;
    push.steps = 0;
    push.best = (c2d_dvec){0, 0};
    push.best_length = 0;
    if (!meet_cells(&push, push.best, met)) {
        return C2D_TILES_UNSURE;
    }
    if (met->touched_count == 0) {
        return C2D_TILES_MISS;
    }
    c2d_dvec direction;
    bool is_sure = fits_no_seam(&push, shape) &&
                   (met->depth > push.tolerance ? find_tile_push(&push, met->deepest)
                                                : rests_flush(&push, met, &direction));
    if (is_sure && push.best_length > 0) {
        direction = c2d_unit(push.best);
    }
    return is_sure && write_pushed_contact(&push, direction, map_pose, out) ? C2D_TILES_HIT
                                                                            : C2D_TILES_UNSURE;
}

bool c2d_collide_convex_tilemap(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    bool swap = a->convex.tag == C2D_TAG_TILEMAP;
    c2d_tile_answer answer =
        push_out_of_tiles(swap ? b : a, swap ? pb : pa, swap ? a : b, swap ? pa : pb, out);
    if (swap && answer == C2D_TILES_HIT) {
        out->normal = c2d_narrow(c2d_neg(c2d_widen(out->normal)));
        out->part_a = out->part_b;
        out->part_b = C2D_NO_PART;
    }
    return C2D_LIKELY(answer != C2D_TILES_UNSURE) ? answer == C2D_TILES_HIT
                                                  : c2d_collide_general(a, pa, b, pb, out);
}
