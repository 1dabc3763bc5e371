/* The cells along the path of a box, a row at a time, as a scan line fills a polygon.
 *
 * The columns that the path meets in a row lie between two ends, which advance by the same step
 * from one row to the next. So a row takes one read and no branch, where a walk from cell to cell
 * takes a branch for each that cannot be predicted. */
#ifndef C2D_COLLIDE_TILES_ROW_WALK_H
#define C2D_COLLIDE_TILES_ROW_WALK_H

#include "collide/tiles/cells.h"

/* After this many rows, or cells, the occupancy pyramid is the quicker way on. */
enum { C2D_MOST_WALKED = 160 };

/* The most that a time of impact may be off by. */
#define C2D_MOST_TIME_ERROR 0x1p-18

/* `inverse` holds 1 / |x| and 1 / |y|, or a huge number for no motion. */
typedef struct c2d_tile_motion {
    c2d_dvec vector, inverse;
} c2d_tile_motion;

C2D_INLINE c2d_tile_motion c2d_tile_motion_of(c2d_vec2 motion) {
    c2d_dvec way = c2d_widen(motion);
    return (c2d_tile_motion){way, {1 / (fabs(way.x) + 0x1p-400), 1 / (fabs(way.y) + 0x1p-400)}};
}

/* The cells under a box's whole path. The sides that lead are given the margin, and the others the
 * `tie` of c2d_cells_under(). */
C2D_INLINE c2d_cell_block c2d_cells_under_path(const c2d_tilemap *map, c2d_d4 bounds,
                                               c2d_dvec motion, double margin, double tie) {
    c2d_d4 advance = c2d_d4_max(c2d_extents_of_point(motion), c2d_d4_splat(0));
    c2d_d4 leads = c2d_d4_one_if_at_most(c2d_d4_splat(C2D_TIE_BREAK), advance);
    advance = c2d_d4_add(advance, c2d_d4_mul(leads, c2d_d4_splat(margin)));
    return c2d_cells_under(map, c2d_d4_add(bounds, advance), tie);
}

typedef struct c2d_row_walk {
    int32_t row, way;
    int32_t rows_left; /* this one included */
    double entry;      /* how many rows the box has moved when it reaches this one */
    double row_time;   /* the time that it takes to move by a row */
    /* Lanes 0 and 2 hold extents along x, in cells. */
    c2d_d4 ends, step, limits;
} c2d_row_walk;

/* `block` holds the cells under the path. The margin bounds the error of `bounds` 16 times over,
 * and so covers that of the steps too: C2D_MOST_WALKED roundings of at most a row's worth each. */
C2D_INLINE c2d_row_walk c2d_row_walk_start(const c2d_tilemap *map, c2d_d4 bounds,
                                           const c2d_tile_motion *motion, double margin,
                                           c2d_cell_block block) {
    c2d_d4 in_cells = c2d_d4_mul(c2d_d4_add(bounds, c2d_d4_splat(4 * margin)),
                                 c2d_d4_load_twice(&map->inverse_size));
    double start[4];
    c2d_d4_store(start, in_cells);
    int32_t forward = motion->vector.y >= 0;
    c2d_row_walk walk = {.row = forward ? block.rows.first : block.rows.last,
                         .way = 2 * forward - 1,
                         .rows_left = block.rows.last - block.rows.first + 1,
                         .row_time = motion->inverse.y * map->tile_size.y};
    walk.entry = walk.way * walk.row + forward - 1 - start[1 + 2 * forward];
    double exit = walk.entry + 1 + start[1] + start[3];
    double step = motion->vector.x * map->inverse_size.x * walk.row_time;
    walk.step = c2d_extents_of_point((c2d_dvec){step, 0});
    walk.ends = c2d_d4_add(in_cells, c2d_d4_max(c2d_d4_mul(walk.step, c2d_d4_splat(walk.entry)),
                                                c2d_d4_mul(walk.step, c2d_d4_splat(exit))));
    walk.limits = c2d_d4_set(-block.cols.first, 0, block.cols.last, 0);
    return walk;
}

/* The columns that the path meets in the present row. */
C2D_INLINE c2d_cell_run c2d_row_walk_cols(const c2d_row_walk *walk) {
    int32_t cells[4];
    c2d_d4_truncate(cells, c2d_d4_max(c2d_d4_min(walk->ends, walk->limits), c2d_d4_splat(-0x1p29)));
    return (c2d_cell_run){-cells[0], cells[2]};
}

C2D_INLINE void c2d_row_walk_advance(c2d_row_walk *walk) {
    walk->row += walk->way;
    walk->rows_left--;
    walk->entry += 1;
    walk->ends = c2d_d4_add(walk->ends, walk->step);
}

/* The first of a row's cells in the order of the motion. There must be one. */
C2D_INLINE uint32_t c2d_leading_bit(uint64_t cells, bool forward) {
    uint32_t ends[2] = {c2d_highest_bit64(cells), c2d_lowest_bit64(cells)};
    return ends[forward];
}

#endif
