/* Boxes in the frame of an unrotated tile map, and the cells under them.
 *
 * A box is held as its *extents*: how far it reaches along -x, -y, +x and +y. Growing it, moving it
 * and finding its gaps to another box are then the same sum in all four lanes. */
#ifndef C2D_COLLIDE_TILES_CELLS_H
#define C2D_COLLIDE_TILES_CELLS_H

#include "base/simd/doubles.h"
#include "shape/tile_storage.h"

/* Added to an exact gap, this makes a gap of zero count as open, and its negative makes it count as
 * shut. Any other gap is at least 2^-149, and absorbs it. */
#define C2D_TIE_BREAK 0x1p-220

C2D_INLINE c2d_d4 c2d_negate_low_sides(c2d_d4 sides) {
    return c2d_d4_mul(sides, c2d_d4_set(-1, -1, 1, 1));
}

C2D_INLINE c2d_d4 c2d_extents_of_point(c2d_dvec point) {
    return c2d_negate_low_sides(c2d_d4_load_twice(&point));
}

C2D_INLINE c2d_d4 c2d_extents_of_cell(const c2d_tilemap *map, int32_t col, int32_t row) {
    c2d_d4 lines = c2d_d4_add(c2d_extents_of_point((c2d_dvec){col, row}), c2d_d4_set(0, 0, 1, 1));
    return c2d_d4_mul(lines, c2d_d4_load_twice(&map->tile_size));
}

/* Columns or rows from `first` to `last`, within the map. There are none if `first` is greater. */
typedef struct c2d_cell_run {
    int32_t first, last;
} c2d_cell_run;

typedef struct c2d_cell_block {
    c2d_cell_run cols, rows;
} c2d_cell_block;

/* The cells whose gaps to a box are all negative once `tie` is added to them. Each side is compared
 * with the grid line nearest to it, which a double holds exactly. */
C2D_INLINE c2d_cell_block c2d_cells_under(const c2d_tilemap *map, c2d_d4 extents, double tie) {
    c2d_d4 lines = c2d_d4_round(c2d_d4_mul(extents, c2d_d4_load_twice(&map->inverse_size)));
    c2d_d4 past = c2d_d4_sub(extents, c2d_d4_mul(lines, c2d_d4_load_twice(&map->tile_size)));
    c2d_d4 outermost = c2d_d4_sub(lines, c2d_d4_one_if_at_most(past, c2d_d4_splat(tie)));
    c2d_d4 limits = c2d_d4_load(map->outermost_cells);
    int32_t cells[4];
    c2d_d4_truncate(cells, c2d_d4_max(c2d_d4_min(outermost, limits), c2d_d4_splat(-0x1p29)));
    return (c2d_cell_block){{-1 - cells[0], cells[2]}, {-1 - cells[1], cells[3]}};
}

C2D_INLINE bool c2d_block_is_empty(c2d_cell_block block) {
    return (block.cols.first > block.cols.last) | (block.rows.first > block.rows.last);
}

/* Whether a block has cells, and one read holds each of its rows. Taller blocks are better left to
 * the occupancy pyramid. */
C2D_INLINE bool c2d_block_is_readable(c2d_cell_block block) {
    return (uint32_t)(block.cols.last - block.cols.first) < C2D_BIT_RUN &&
           (uint32_t)(block.rows.last - block.rows.first) < 2 * C2D_BIT_RUN;
}

C2D_INLINE uint64_t c2d_run_mask(c2d_cell_run cols) {
    return c2d_low_bits((uint32_t)(cols.last - cols.first + 1));
}

/* The columns of a readable block in which a plane has any cell. */
C2D_INLINE uint64_t c2d_block_columns(const c2d_tilemap *map, c2d_tile_plane plane,
                                      c2d_cell_block block) {
    return c2d_bit_rows_union(&map->planes[plane], (uint32_t)block.cols.first,
                              (uint32_t)block.rows.first, (uint32_t)block.rows.last) &
           c2d_run_mask(block.cols);
}

#endif
