/* A short sweep of an upright box over full cells: the slab test, on four columns at once.
 *
 * The box's sides are exact, so a time has only its own four roundings, and its sign is exact. The
 * cells of a row are met in order, so of each row only the first that the path enters matters. */
#ifndef C2D_COLLIDE_TILES_BOX_SWEEP_H
#define C2D_COLLIDE_TILES_BOX_SWEEP_H

#include "collide/tiles/probe.h"
#include "collide/tiles/results.h"
#include "collide/tiles/row_walk.h"

enum { C2D_SLAB_COLS = 4, C2D_SLAB_ROWS = 8 };

/* A time that is less than this share of another is surely the sooner. */
#define C2D_SURELY_SOONER (1 - 0x1p-48)

typedef struct c2d_box_path {
    c2d_d4 bounds;
    c2d_tile_motion motion;
    double tie;    /* as in a probe */
    double margin; /* far more than the rounding of a place in the map, or of the motion */
} c2d_box_path;

/* The first cell that a box may hit. If there is none, it is entered at infinity. */
typedef struct c2d_slab_hit {
    int32_t col, row;
    double entries[2];   /* when the gap along x, and along y, closes */
    double exit;         /* when either opens again */
    double deadlines[2]; /* for a hit along each axis, the latest time at which it is the first */
} c2d_slab_hit;

/* When the box enters, and leaves, four slabs along an axis from `first` on, which are `step`
 * apart. The axis is mirrored so that the motion along it is positive. */
C2D_INLINE void c2d_slab_times(const c2d_box_path *path, uint32_t axis, double size, int32_t first,
                               int32_t step, double entries[4], double exits[4]) {
    double sides[4];
    c2d_d4_store(sides, path->bounds);
    int32_t forward = (axis ? path->motion.vector.y : path->motion.vector.x) >= 0;
    uint32_t leading = axis + 2 * (uint32_t)forward;
    c2d_d4 inverse = c2d_d4_splat(axis ? path->motion.inverse.y : path->motion.inverse.x);
    c2d_d4 lines = c2d_d4_add(c2d_d4_splat(first + 1 - forward),
                              c2d_d4_mul(c2d_d4_splat(step), c2d_d4_set(0, 1, 2, 3)));
    lines = c2d_d4_mul(lines, c2d_d4_splat((2 * forward - 1) * size));
    c2d_d4 gaps = c2d_d4_sub(lines, c2d_d4_splat(sides[leading]));
    c2d_d4 depths =
        c2d_d4_add(c2d_d4_add(lines, c2d_d4_splat(size)), c2d_d4_splat(sides[leading ^ 2]));
    c2d_d4_store(entries, c2d_d4_mul(c2d_d4_add(gaps, c2d_d4_splat(path->tie)), inverse));
    c2d_d4_store(exits, c2d_d4_mul(c2d_d4_sub(depths, c2d_d4_splat(path->tie)), inverse));
}

/* The block must be that of the path, so that the box leaves no cell of it before the start. */
C2D_INLINE c2d_slab_hit c2d_first_slab_hit(const c2d_tilemap *map, const c2d_box_path *path,
                                           c2d_cell_block block) {
    bool forward = path->motion.vector.x >= 0;
    int32_t way = path->motion.vector.y >= 0 ? 1 : -1;
    int32_t start = way > 0 ? block.rows.first : block.rows.last;
    /* One column more at each end stands for a row with no hit. */
    double entries_x[C2D_SLAB_COLS + 2] = {[0] = INFINITY, [C2D_SLAB_COLS + 1] = INFINITY};
    double exits_x[C2D_SLAB_COLS + 1] = {0};
    double entries_y[C2D_SLAB_ROWS];
    double exits_y[C2D_SLAB_ROWS];
    uint64_t beyond = 1U << (C2D_SLAB_COLS + 1) * forward;
    c2d_slab_times(path, 0, map->tile_size.x, block.cols.first, 1, entries_x + 1, exits_x + 1);
    c2d_slab_times(path, 1, map->tile_size.y, start, way, entries_y, exits_y);
    c2d_slab_times(path, 1, map->tile_size.y, start + 4 * way, way, entries_y + 4, exits_y + 4);
    double first = INFINITY;
    double deadlines[2] = {INFINITY, INFINITY};
    int32_t found = 0; /* eight times the row's number, plus the column's */
    for (int32_t i = 0; i <= block.rows.last - block.rows.first; i++) {
        c2d_d4 entries = c2d_d4_max(c2d_d4_load(entries_x + 1), c2d_d4_splat(entries_y[i]));
        c2d_d4 exits = c2d_d4_min(c2d_d4_load(exits_x + 1), c2d_d4_splat(exits_y[i]));
        entries = c2d_d4_mul(entries, c2d_d4_splat(C2D_SURELY_SOONER));
        uint64_t cells = c2d_bit_rows_read(&map->planes[C2D_PLANE_FULL], (uint32_t)block.cols.first,
                                           (uint32_t)(start + way * i));
        cells &= c2d_run_mask(block.cols) & c2d_d4_equal_bits(entries, c2d_d4_min(entries, exits));
        int32_t col = (int32_t)c2d_leading_bit(cells << 1 | beyond, forward);
        double time = c2d_max(c2d_max(entries_y[i], 0), entries_x[col]);
        deadlines[0] = c2d_min(deadlines[0], c2d_max(entries_x[col], time * C2D_SURELY_SOONER));
        deadlines[1] = c2d_min(deadlines[1], c2d_max(entries_y[i], time * C2D_SURELY_SOONER));
        found = time < first ? 8 * i + col : found;
        first = c2d_min(time, first);
    }
    int32_t col = found & 7;
    int32_t row = found >> 3;
    return (c2d_slab_hit){block.cols.first + col - 1,
                          start + way * row,
                          {entries_x[col], entries_y[row]},
                          c2d_min(exits_x[col], exits_y[row]),
                          {deadlines[0], deadlines[1]}};
}

/* A start that is a hit is left unsure if a way out is asked for. `out` may be NULL. */
C2D_INLINE c2d_tile_answer c2d_confirm_slab_hit(const c2d_tilemap *map, const c2d_pose *map_pose,
                                                const c2d_box_path *path, const c2d_slab_hit *hit,
                                                c2d_hit *out) {
    double time = c2d_max(hit->entries[0], hit->entries[1]);
    if (time * C2D_SURELY_SOONER > 1) {
        return C2D_TILES_MISS;
    }
    uint32_t axis = hit->entries[1] > hit->entries[0];
    const double speeds[2] = {path->motion.vector.x, path->motion.vector.y};
    const double inverses[2] = {path->motion.inverse.x, path->motion.inverse.y};
    bool is_flush = time == path->tie * inverses[axis];
    bool started = time < 0;
    bool hits_side = (hit->entries[1 - axis] < time * C2D_SURELY_SOONER) &
                     (time < c2d_min(hit->exit, 1) * C2D_SURELY_SOONER) &
                     (time <= hit->deadlines[axis]) & (is_flush | (time > 0x1p-60));
    if (C2D_UNLIKELY(started ? path->tie > 0 && out : !hits_side)) {
        return C2D_TILES_UNSURE;
    }
    if (out) {
        c2d_dvec normal =
            started ? (c2d_dvec){0, 0} : c2d_axis_normal(axis + 2U * (speeds[axis] < 0));
        time *= !(started | is_flush);
        /* Clamping from a little way off lands exactly on the face. */
        c2d_dvec shift = c2d_add_scaled(c2d_scale(path->motion.vector, time), normal, path->margin);
        c2d_d4 touch = c2d_clamp_extents(c2d_d4_add(path->bounds, c2d_extents_of_point(shift)),
                                         c2d_extents_of_cell(map, hit->col, hit->row));
        double ends[4];
        c2d_d4_store(ends, c2d_negate_low_sides(touch));
        c2d_dvec low = {ends[0], ends[1]};
        c2d_dvec point = started ? low : c2d_scale(c2d_add(low, (c2d_dvec){ends[2], ends[3]}), 0.5);
        c2d_write_tile_hit(out, fabs(time), point, normal, map_pose,
                           (uint32_t)(hit->row * map->cols + hit->col));
        out->started_overlapping = started;
    }
    return C2D_TILES_HIT;
}

/* The box must have area. */
C2D_INLINE c2d_tile_answer c2d_sweep_box_on_cells(const c2d_box *box, const c2d_pose *pose,
                                                  c2d_vec2 motion, const c2d_tilemap *map,
                                                  const c2d_pose *map_pose,
                                                  const c2d_tile_filter *filter, bool penetrating,
                                                  c2d_hit *out) {
    uint32_t exact = 15;
    c2d_box_path path = {c2d_place_box(box, pose, map_pose, &exact), c2d_tile_motion_of(motion),
                         penetrating ? C2D_TIE_BREAK : -C2D_TIE_BREAK,
                         0x1p-20 * map->cell_magnitude};
    if (C2D_UNLIKELY(exact != 15 || c2d_upright_bits(pose, map_pose) != C2D_BOTH_ARE_UPRIGHT ||
                     !c2d_in_range(motion.x) || !c2d_in_range(motion.y) ||
                     !c2d_scale_suits(map, c2d_norm1(path.motion.vector)) || map->has_overhang ||
                     (filter->by_category && !c2d_full_tiles_match(map, filter->mask)))) {
        return C2D_TILES_UNSURE;
    }
    c2d_cell_block block =
        c2d_cells_under_path(map, path.bounds, path.motion.vector, path.margin, path.tie);
    if (C2D_UNLIKELY((uint32_t)(block.cols.last - block.cols.first) >= C2D_SLAB_COLS ||
                     (uint32_t)(block.rows.last - block.rows.first) >= C2D_SLAB_ROWS ||
                     c2d_block_has_custom_cell(map, filter, block))) {
        return C2D_TILES_UNSURE;
    }
    if (c2d_block_columns(map, C2D_PLANE_FULL, block) == 0) {
        return C2D_TILES_MISS;
    }
    c2d_slab_hit hit = c2d_first_slab_hit(map, &path, block);
    return c2d_confirm_slab_hit(map, map_pose, &path, &hit, out);
}

#endif
