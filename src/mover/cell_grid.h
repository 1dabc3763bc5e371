/* The full cells of an unrotated tile map, solid or one-way, as the obstacles of an upright mover.
 *
 * In configuration space the cells' sides are evenly spaced lines, so a cast is a walk from line to
 * line (a DDA) that tests one column or row of bits at each. Both axes are mirrored so that the
 * mover goes toward their positive ends. Cell c is then number -1 - c of a mirrored axis. */
#ifndef C2D_MOVER_CELL_GRID_H
#define C2D_MOVER_CELL_GRID_H

#include "base/simd.h"
#include "mover/segment_cast.h"
#include "mover/surface.h"
#include "shape/tile_storage.h"

/* Cells along an axis, both ends included. It is empty if `first` is past `last`. */
typedef struct c2d_cell_span {
    int32_t first, last;
} c2d_cell_span;

/* The mover's bounds penetrate cell k strictly between entry + k size and exit + k size. All those
 * sums are exact. */
typedef struct c2d_grid_axis {
    double entry, exit;
    double size, inverse_size;
    int32_t mirror; /* all bits if the axis is mirrored, or none */
} c2d_grid_axis;

/* Cells by the map's own numbers. */
typedef struct c2d_grid_block {
    c2d_cell_span cols, rows;
} c2d_grid_block;

/* The most columns, and the most rows, that a move may come near. */
enum { C2D_GRID_WINDOW = C2D_BIT_RUN - 1 };

typedef struct c2d_cell_grid {
    c2d_grid_axis axes[2];
    double radius;  /* of the mover's corners */
    double epsilon; /* at least 256 times c2d_cast_epsilon() of any segment of the move */
    /* The cells near the move, which may reach outside the map, and the full ones of each row. */
    c2d_grid_block window;
    uint64_t rows[C2D_GRID_WINDOW];
    /* If the window has one-way cells, those of each row that block the way along each axis. */
    bool has_one_way;
    uint64_t one_way[2][C2D_GRID_WINDOW];
} c2d_cell_grid;

/* Whether a map's full cells do nothing but block a mover's mask. */
C2D_INLINE bool c2d_is_plain_map(const c2d_collider *collider, uint64_t mask) {
    const c2d_collider_options *options = &collider->options;
    return options->one_way.x == 0 && options->one_way.y == 0 && !c2d_conveys(collider, NULL) &&
           !(options->flags & C2D_COLLIDER_SENSOR) &&
           c2d_full_tiles_match(c2d_tilemap_of(collider->shape), mask);
}

/* At least a mover's size plus its motion. */
C2D_INLINE double c2d_move_reach(const c2d_convex *convex, c2d_dvec motion) {
    return c2d_norm1(motion) + 2 * (double)c2d_convex_magnitude(convex);
}

/* Bounds the coordinates of a move from `start`, on a map at `place`. */
C2D_INLINE double c2d_grid_magnitude(const c2d_tilemap *map, const c2d_pose *place,
                                     const c2d_pose *start, double reach) {
    double of_map = (fabsf(place->x) + fabsf(place->y)) +
                    (c2d_norm1(map->tile_size) + c2d_norm1(map->overhang_in_use));
    return c2d_norm1((c2d_dvec){start->x, start->y}) + (reach + of_map);
}

/* Whether eight floats are each zero, or at least 2^-26 of `magnitude`. Such a float is a multiple
 * of 2^-50 of it, so their sums are exact while they stay below twice it. */
C2D_INLINE bool c2d_are_coarse(c2d_f4 a, c2d_f4 b, double magnitude) {
    c2d_f4 least = c2d_f4_splat((float)(0x1p-26 * magnitude));
    c2d_f4 zero = c2d_f4_splat(0);
    a = c2d_f4_abs(a);
    b = c2d_f4_abs(b);
    return !c2d_f4_bits(c2d_f4_or(c2d_f4_and(c2d_f4_less(zero, a), c2d_f4_less(a, least)),
                                  c2d_f4_and(c2d_f4_less(zero, b), c2d_f4_less(b, least))));
}

/* Whether the lines of the grid are exact, and many ulps apart. */
C2D_INLINE bool c2d_grid_is_exact(const c2d_tilemap *map, const c2d_pose *place,
                                  const c2d_convex *convex, double magnitude) {
    return c2d_are_coarse(c2d_f4_load(&convex->core),
                          c2d_f4_set(place->x, place->y, convex->radius, 0), magnitude) &&
           c2d_min(map->tile_size.x, map->tile_size.y) > 0x1p-18 * magnitude;
}

/* The k whose line, start + k size, is nearest a position. `offset` gets the position less that
 * line, with the exact sign. */
C2D_INLINE int32_t c2d_nearest_grid_line(const c2d_grid_axis *axis, double start, double position,
                                         double *offset) {
    double k = ((position - start) * axis->inverse_size + 0x1.8p52) - 0x1.8p52;
    *offset = position - (start + k * axis->size);
    return (int32_t)k;
}

/* The last cell that the mover's bounds penetrate at a position. */
C2D_INLINE int32_t c2d_leading_cell(const c2d_grid_axis *axis, double position) {
    double offset;
    int32_t k = c2d_nearest_grid_line(axis, axis->entry, position, &offset);
    return k - (offset <= 0);
}

C2D_INLINE int32_t c2d_trailing_cell(const c2d_grid_axis *axis, double position) {
    double offset;
    int32_t k = c2d_nearest_grid_line(axis, axis->exit, position, &offset);
    return k + (offset >= 0);
}

/* The cells that they penetrate anywhere between two positions. With those the other way round, the
 * cells that they penetrate all the way. */
C2D_INLINE c2d_cell_span c2d_cells_swept(const c2d_grid_axis *axis, double from, double to) {
    return (c2d_cell_span){c2d_trailing_cell(axis, from), c2d_leading_cell(axis, to)};
}

C2D_INLINE double c2d_cell_entry(const c2d_grid_axis *axis, int32_t k) {
    return axis->entry + k * axis->size;
}

/* A span by the map's own numbers. */
C2D_INLINE c2d_cell_span c2d_unmirror_span(const c2d_grid_axis *axis, c2d_cell_span span) {
    int32_t swap = (span.first ^ span.last) & axis->mirror;
    return (c2d_cell_span){span.first ^ swap ^ axis->mirror, span.last ^ swap ^ axis->mirror};
}

/* The block that has the cells `along` one axis, and `across` the other. Neither is empty. */
C2D_INLINE c2d_grid_block c2d_block_of(const c2d_cell_grid *grid, int axis, c2d_cell_span along,
                                       c2d_cell_span across) {
    c2d_cell_span spans[2];
    spans[axis] = along;
    spans[1 - axis] = across;
    return (c2d_grid_block){c2d_unmirror_span(&grid->axes[0], spans[0]),
                            c2d_unmirror_span(&grid->axes[1], spans[1])};
}

/* The bits of a row of the window that lie in some of its columns. */
C2D_INLINE uint64_t c2d_window_columns(const c2d_cell_grid *grid, c2d_cell_span cols) {
    int32_t start = grid->window.cols.first;
    return ((uint64_t)2 << (cols.last - start)) - ((uint64_t)1 << (cols.first - start));
}

/* Whether any bit is set in a block of the window. Up to three rows take no branch. */
C2D_INLINE bool c2d_block_has_bits(const c2d_cell_grid *grid, const uint64_t *rows,
                                   c2d_grid_block block) {
    int32_t first = block.rows.first - grid->window.rows.first;
    int32_t last = block.rows.last - grid->window.rows.first;
    uint64_t bits = rows[first] | rows[first + (first < last)] | rows[last];
    for (int32_t row = first + 2; row < last; row++) {
        bits |= rows[row];
    }
    return bits & c2d_window_columns(grid, block.cols);
}

/* Whether cell `line` of an axis blocks the way along that axis anywhere in a span of the other. */
C2D_INLINE bool c2d_line_is_blocked(const c2d_cell_grid *grid, int axis, int32_t line,
                                    c2d_cell_span across) {
    c2d_grid_block block = c2d_block_of(grid, axis, (c2d_cell_span){line, line}, across);
    return c2d_block_has_bits(grid, grid->rows, block) ||
           (C2D_UNLIKELY(grid->has_one_way) &&
            c2d_block_has_bits(grid, grid->one_way[axis], block));
}

/* The cells of a row of the map that block the way along an axis. */
C2D_INLINE uint64_t c2d_blocking_cells(const c2d_cell_grid *grid, int axis, int32_t row) {
    int32_t i = row - grid->window.rows.first;
    return grid->rows[i] | (grid->has_one_way ? grid->one_way[axis][i] : 0);
}

/* Whether any cell in a span of a line is one-way, and blocks the way along either axis. */
C2D_INLINE bool c2d_line_has_one_way(const c2d_cell_grid *grid, int axis, int32_t line,
                                     c2d_cell_span across) {
    c2d_grid_block block = c2d_block_of(grid, axis, (c2d_cell_span){line, line}, across);
    return grid->has_one_way && (c2d_block_has_bits(grid, grid->one_way[0], block) ||
                                 c2d_block_has_bits(grid, grid->one_way[1], block));
}

/* The cells that come within `margin` of the mover between two positions. The margin must be over
 * 2^-30 of a cell, to cover the rounding of cell numbers, which stay below 2^20. */
C2D_INLINE c2d_cell_span c2d_cells_near(const c2d_grid_axis *axis, double from, double to,
                                        double margin) {
    double first = (from - margin - axis->exit) * axis->inverse_size + 0x1p20;
    double last = (to + margin - axis->entry) * axis->inverse_size + 0x1p20;
    return (c2d_cell_span){(int32_t)first + 1 - (1 << 20), (int32_t)last - (1 << 20)};
}

C2D_INLINE c2d_cell_span c2d_span_within(c2d_cell_span span, int32_t count) {
    return (c2d_cell_span){span.first < 0 ? 0 : span.first,
                           span.last < count ? span.last : count - 1};
}

/* Sorts the custom cells of a block by the axis along which they block. A box that goes only
 * forward never meets a cell that faces forward. False unless all are plain full cells in the mask,
 * and are one-way along an axis. */
static inline bool c2d_load_one_way_cells(c2d_cell_grid *grid, const c2d_tilemap *map,
                                          c2d_grid_block block, uint64_t mask) {
    uint32_t start = (uint32_t)block.cols.first;
    uint64_t wanted = c2d_low_bits((uint32_t)block.cols.last - start + 1);
    for (int32_t i = 0; i <= grid->window.rows.last - grid->window.rows.first; i++) {
        int32_t row = grid->window.rows.first + i;
        grid->one_way[0][i] = grid->one_way[1][i] = 0;
        if (row < block.rows.first || row > block.rows.last) {
            continue;
        }
        uint64_t bits = c2d_bit_rows_read(&map->planes[C2D_PLANE_CUSTOM], start, (uint32_t)row);
        for (bits &= wanted; bits; bits &= bits - 1) {
            int32_t col = block.cols.first + (int32_t)c2d_lowest_bit64(bits);
            uint32_t cell = c2d_tilemap_cell(map, (uint32_t)(row * map->cols + col));
            const c2d_tile *tile = c2d_tilemap_tile(map, cell);
            const c2d_tile_options *options = &tile->options;
            if (!c2d_tile_fills_cell(map, tile, cell) || options->flags ||
                !(options->category & mask) || options->conveyor.x != 0 ||
                options->conveyor.y != 0 ||
                (options->one_way.x != 0) == (options->one_way.y != 0)) {
                return false;
            }
            c2d_vec2 side = c2d_tile_flip_direction(cell, options->one_way);
            int axis = side.y != 0;
            uint64_t blocks = (side.x + side.y > 0) == (grid->axes[axis].mirror != 0);
            grid->one_way[axis][i] |= blocks << (col - grid->window.cols.first);
        }
    }
    grid->has_one_way = true;
    return true;
}

/* Copies a map's full cells to the window. False if the window is too large, or if it holds any
 * other kind of tile. Only the one-way cells whose category is in `one_way_mask` are allowed. */
C2D_INLINE bool c2d_load_window(c2d_cell_grid *grid, const c2d_tilemap *map,
                                uint64_t one_way_mask) {
    grid->has_one_way = false;
    c2d_grid_block window = grid->window;
    int32_t height = window.rows.last - window.rows.first + 1;
    if (C2D_UNLIKELY(window.cols.last - window.cols.first >= C2D_GRID_WINDOW ||
                     height > C2D_GRID_WINDOW)) {
        return false;
    }
    c2d_cell_span cols = c2d_span_within(window.cols, map->cols);
    c2d_cell_span rows = c2d_span_within(window.rows, map->rows);
    if (rows.last - rows.first + 1 < height || cols.first > cols.last) {
        memset(grid->rows, 0, (size_t)height * sizeof *grid->rows);
        if (rows.first > rows.last || cols.first > cols.last) {
            return true;
        }
    }
    uint32_t col = (uint32_t)cols.first;
    uint64_t wanted = c2d_low_bits((uint32_t)(cols.last - cols.first + 1));
    /* Four rows at a time, with the last repeated, so that the usual window takes no branch. */
    for (int32_t start = rows.first; start <= rows.last; start += 4) {
        for (int32_t i = 0; i < 4; i++) {
            int32_t row = start + i < rows.last ? start + i : rows.last;
            uint64_t bits = c2d_bit_rows_read(&map->planes[C2D_PLANE_FULL], col, (uint32_t)row);
            grid->rows[row - window.rows.first] = (bits & wanted)
                                                  << (cols.first - window.cols.first);
        }
    }
    if (!map->has_custom_tiles) {
        return true;
    }
    uint32_t first = (uint32_t)rows.first;
    uint32_t last = (uint32_t)rows.last;
    return !(c2d_bit_rows_union(&map->planes[C2D_PLANE_SENSOR], col, first, last) & wanted) &&
           (!(c2d_bit_rows_union(&map->planes[C2D_PLANE_CUSTOM], col, first, last) & wanted) ||
            c2d_load_one_way_cells(grid, map, (c2d_grid_block){cols, rows}, one_way_mask));
}

/* A flat side of the mover against a column or a row. */
typedef struct c2d_cell_face {
    int axis; /* the normal is against it */
    int32_t line;
    c2d_cell_span across; /* the cells of that line that the side lies on; one at least blocks */
} c2d_cell_face;

typedef struct c2d_grid_hit {
    double fraction;
    c2d_cell_face face;
    bool pinched; /* it starts in a corner, and `other` is the second face */
    c2d_cell_face other;
} c2d_grid_hit;

/* Narrows a face that the mover's bounds hit to what a round mover's flat side lies on, at a
 * position across the face. Unsure if that is nothing, or if the side ends close to a seam, where
 * the next cell's corner may be hit as soon. An `exact` position may end right on one. */
C2D_INLINE c2d_clip_answer c2d_keep_flat_side(const c2d_cell_grid *grid, c2d_cell_face *face,
                                              double position, bool exact) {
    if (grid->radius == 0) {
        return C2D_CLIP_HIT;
    }
    const c2d_grid_axis *axis = &grid->axes[1 - face->axis];
    double behind;
    double ahead;
    int32_t first = c2d_nearest_grid_line(axis, axis->exit - grid->radius, position, &behind);
    int32_t last = c2d_nearest_grid_line(axis, axis->entry + grid->radius, position, &ahead);
    face->across = (c2d_cell_span){first + (behind > 0), last - (ahead < 0)};
    double margin = 0x1p-12 * grid->radius + 0x1p12 * grid->epsilon;
    bool sure = (fabs(behind) > margin || (exact && behind == 0)) &&
                (fabs(ahead) > margin || (exact && ahead == 0));
    return sure && c2d_line_is_blocked(grid, face->axis, face->line, face->across)
               ? C2D_CLIP_HIT
               : C2D_CLIP_UNSURE;
}

/* For a mover that starts on a line of each axis and heads across both. */
static inline c2d_clip_answer c2d_leave_grid_corner(const c2d_cell_grid *grid, const double from[2],
                                                    c2d_grid_hit *hit) {
    c2d_cell_span covered[2] = {c2d_cells_swept(&grid->axes[0], from[0], from[0]),
                                c2d_cells_swept(&grid->axes[1], from[1], from[1])};
    int count = 0;
    for (int axis = 0; axis < 2; axis++) {
        c2d_cell_face face = {axis, covered[axis].last + 1, covered[1 - axis]};
        if (c2d_line_is_blocked(grid, axis, face.line, face.across)) {
            if (c2d_keep_flat_side(grid, &face, from[1 - axis], true) != C2D_CLIP_HIT) {
                return C2D_CLIP_UNSURE;
            }
            *(count++ ? &hit->other : &hit->face) = face;
        }
    }
    hit->pinched = count == 2;
    c2d_cell_span diagonal = {covered[1].last + 1, covered[1].last + 1};
    if ((count == 0 && c2d_line_is_blocked(grid, 0, covered[0].last + 1, diagonal)) ||
        c2d_line_has_one_way(grid, 0, covered[0].last + 1, diagonal)) {
        return C2D_CLIP_UNSURE;
    }
    return count > 0 ? C2D_CLIP_HIT : C2D_CLIP_MISS;
}

/* Tests the line of cells that a segment reaches at `hit->fraction`. The position across it has
 * four roundings, which are far within the margin. So is the 2^-16 of a fraction inside which
 * clipping to half-planes is unsure, and the epsilon inside which two hits tie. */
C2D_INLINE c2d_clip_answer c2d_enter_grid_line(const c2d_cell_grid *grid, const double from[2],
                                               const double to[2], c2d_grid_hit *hit) {
    c2d_cell_face *face = &hit->face;
    int b = 1 - face->axis;
    const c2d_grid_axis *axis = &grid->axes[b];
    double gone = hit->fraction * (to[b] - from[b]);
    double position = from[b] + gone;
    double behind;
    double ahead;
    int32_t first = c2d_nearest_grid_line(axis, axis->exit, position, &behind);
    int32_t last = c2d_nearest_grid_line(axis, axis->entry, position, &ahead);
    face->across = (c2d_cell_span){first + (behind >= 0), last - (ahead <= 0)};
    double margin = 0x1p-14 * gone + grid->epsilon;
    if (C2D_UNLIKELY(c2d_min(fabs(behind), fabs(ahead)) <= margin && to[b] != from[b])) {
        if (gone == 0 && ahead == 0 && (behind == 0 || fabs(behind) > margin)) {
            return c2d_leave_grid_corner(grid, from, hit);
        }
        if (gone != 0 || behind != 0 || fabs(ahead) <= margin) {
            c2d_cell_span wider = {first + (behind > margin), last - (ahead < -margin)};
            bool may_hit = c2d_line_is_blocked(grid, face->axis, face->line, wider) ||
                           c2d_line_has_one_way(grid, face->axis, face->line, wider);
            return may_hit ? C2D_CLIP_UNSURE : C2D_CLIP_MISS;
        }
    }
    return c2d_line_is_blocked(grid, face->axis, face->line, face->across)
               ? c2d_keep_flat_side(grid, face, position, gone == 0)
               : C2D_CLIP_MISS;
}

/* c2d_mover_cast() between two float positions, of which the first is clear and is not past the
 * second on either axis. `next` holds the cells after the leading ones at the start. It moves on
 * with each line that the segment passes. */
C2D_INLINE c2d_clip_answer c2d_grid_cast(const c2d_cell_grid *grid, const double from[2],
                                         const double to[2], int32_t next[2], c2d_grid_hit *hit) {
    hit->pinched = false;
    for (;;) {
        double lines[2] = {c2d_cell_entry(&grid->axes[0], next[0]),
                           c2d_cell_entry(&grid->axes[1], next[1])};
        bool crosses_x = to[0] > lines[0];
        bool crosses_y = to[1] > lines[1];
        if (!(crosses_x | crosses_y)) {
            return C2D_CLIP_MISS;
        }
        bool y_is_sooner =
            (lines[1] - from[1]) * (to[0] - from[0]) < (lines[0] - from[0]) * (to[1] - from[1]);
        int a = crosses_y & (y_is_sooner | !crosses_x);
        double before = lines[a] - from[a];
        hit->fraction = before / (before - (lines[a] - to[a]));
        hit->face.axis = a;
        hit->face.line = next[a];
        c2d_clip_answer answer = c2d_enter_grid_line(grid, from, to, hit);
        if (answer != C2D_CLIP_MISS) {
            return answer;
        }
        next[a]++;
    }
}

#endif
