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

/* The direction of an extent. */
C2D_INLINE c2d_dvec c2d_axis_normal(uint32_t side) {
    static const c2d_dvec normals[4] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};
    return normals[side];
}

C2D_INLINE c2d_d4 c2d_negate_low_sides(c2d_d4 sides) {
    return c2d_d4_mul(sides, c2d_d4_set(-1, -1, 1, 1));
}

C2D_INLINE c2d_d4 c2d_extents_of_point(c2d_dvec point) {
    return c2d_negate_low_sides(c2d_d4_twice(point.x, point.y));
}

C2D_INLINE c2d_d4 c2d_extents_of_cell(const c2d_tilemap *map, int32_t col, int32_t row) {
    c2d_d4 lines = c2d_d4_add(c2d_extents_of_point((c2d_dvec){col, row}), c2d_d4_set(0, 0, 1, 1));
    return c2d_d4_mul(lines, c2d_d4_load_twice(&map->tile_size));
}

C2D_INLINE c2d_d4 c2d_extents_of_position(const c2d_pose *pose) {
    c2d_f4 position = c2d_f4_load_pair(pose);
    return c2d_negate_low_sides(c2d_d4_widen(c2d_f4_low_halves(position, position)));
}

C2D_INLINE c2d_d4 c2d_extents_of_box(const c2d_box *box) {
    return c2d_negate_low_sides(c2d_d4_widen(c2d_f4_load(box)));
}

/* Moves each side of a box to the nearest place within another box. */
C2D_INLINE c2d_d4 c2d_clamp_extents(c2d_d4 box, c2d_d4 within) {
    return c2d_d4_max(c2d_d4_min(box, within),
                      c2d_d4_sub(c2d_d4_splat(0), c2d_d4_swap_halves(within)));
}

/* Adds, and clears the bits of `exact` for the lanes that rounded: see c2d_sum_is_exact(). */
C2D_INLINE c2d_d4 c2d_add_exactly(c2d_d4 a, c2d_d4 b, uint32_t *exact) {
    c2d_d4 sum = c2d_d4_add(a, b);
    *exact &= c2d_d4_equal_bits(c2d_d4_sub(sum, a), b) & c2d_d4_equal_bits(c2d_d4_sub(sum, b), a);
    return sum;
}

/* Where a box stands in a map. The rotations are not read. */
C2D_INLINE c2d_d4 c2d_place_box(const c2d_box *box, const c2d_pose *pose, const c2d_pose *map_pose,
                                uint32_t *exact) {
    c2d_d4 to_map = c2d_d4_swap_halves(c2d_extents_of_position(map_pose));
    c2d_d4 place = c2d_add_exactly(c2d_extents_of_position(pose), to_map, exact);
    return c2d_add_exactly(c2d_extents_of_box(box), place, exact);
}

enum { C2D_MAP_IS_UPRIGHT = 0xCF, C2D_BOTH_ARE_UPRIGHT = 0xFF };

/* A bit for each coordinate of two poses that is in range, and then for each of the cosines and
 * sines that means no rotation. */
C2D_INLINE uint32_t c2d_upright_bits(const c2d_pose *pose, const c2d_pose *map_pose) {
    c2d_f4 positions = c2d_f4_low_halves(c2d_f4_load(pose), c2d_f4_load(map_pose));
    c2d_f4 rotations = c2d_f4_high_halves(c2d_f4_load(pose), c2d_f4_load(map_pose));
    c2d_f4 in_range = c2d_f4_at_most(c2d_f4_abs(positions), c2d_f4_splat(C2D_MAX_COORDINATE));
    c2d_f4 upright = c2d_f4_or(c2d_f4_equal(rotations, c2d_f4_set(1, 0, 1, 0)),
                               c2d_f4_equal(rotations, c2d_f4_splat(0)));
    return c2d_f4_bits(in_range) | c2d_f4_bits(upright) << 4;
}

C2D_INLINE bool c2d_map_is_upright(uint32_t upright_bits) {
    return (upright_bits & C2D_MAP_IS_UPRIGHT) == C2D_MAP_IS_UPRIGHT;
}

/* Columns or rows from `first` to `last`, within the map. There are none if `first` is greater. */
typedef struct c2d_cell_run {
    int32_t first, last;
} c2d_cell_run;

typedef struct c2d_cell_block {
    c2d_cell_run cols, rows;
} c2d_cell_block;

/* How many whole cells each extent passes, where it passes a grid line only by more than `tie`: the
 * box's last column and row, and before those, -1 less its first. Each side is compared with the
 * line nearest to it, which a double holds exactly. */
C2D_INLINE c2d_d4 c2d_outermost_cells(const c2d_tilemap *map, c2d_d4 extents, double tie) {
    c2d_d4 lines = c2d_d4_round(c2d_d4_mul(extents, c2d_d4_load_twice(&map->inverse_size)));
    c2d_d4 past = c2d_d4_sub(extents, c2d_d4_mul(lines, c2d_d4_load_twice(&map->tile_size)));
    return c2d_d4_sub(lines, c2d_d4_one_if_at_most(past, c2d_d4_splat(tie)));
}

/* The cells of the map whose gaps to a box are all negative once `tie` is added to them. */
C2D_INLINE c2d_cell_block c2d_cells_under(const c2d_tilemap *map, c2d_d4 extents, double tie) {
    c2d_d4 outermost = c2d_outermost_cells(map, extents, tie);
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
