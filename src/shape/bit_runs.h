/* The runs of set bits in a grid, for work that follows a map's outline and not its area. */
#ifndef C2D_SHAPE_BIT_RUNS_H
#define C2D_SHAPE_BIT_RUNS_H

#include "shape/tile_storage.h"

/* Columns of a row from `first` up to `end`, which is not included. */
typedef struct c2d_row_run {
    int32_t row, first, end;
} c2d_row_run;

/* The first column from `col` on whose bit is `wanted`, or the row's end. */
static inline int32_t c2d_find_bit(const c2d_bit_rows *plane, int32_t col, int32_t row,
                                   bool wanted) {
    int32_t cols = (int32_t)plane->cols;
    for (; col < cols; col += C2D_BIT_RUN) {
        uint64_t bits = c2d_bit_rows_read(plane, (uint32_t)col, (uint32_t)row);
        bits = (wanted ? bits : ~bits) & c2d_low_bits(C2D_BIT_RUN);
        if (bits) {
            col += (int32_t)c2d_lowest_bit64(bits);
            break;
        }
    }
    return col < cols ? col : cols;
}

/* Goes on to the next run of full cells, row by row from a zeroed one. False if there is none. */
C2D_INLINE bool c2d_next_full_run(const c2d_tilemap *map, c2d_row_run *run) {
    const c2d_bit_rows *plane = &map->planes[C2D_PLANE_FULL];
    for (; run->row < map->rows; run->row++, run->end = 0) {
        run->first = c2d_find_bit(plane, run->end, run->row, true);
        if (run->first < map->cols) {
            run->end = c2d_find_bit(plane, run->first, run->row, false);
            return true;
        }
    }
    return false;
}

#endif
