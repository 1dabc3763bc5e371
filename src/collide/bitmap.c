/* Overlap of two grids of full cells: sprite against sprite, or against terrain or a tile map.
 *
 * Unrotated grids with cells of one size are decided exactly, by laying rows of bits over each
 * other. Otherwise ever smaller squares of one are held against the rows of the other. */
#include "base/pose.h"
#include "collide/kernels.h"
#include "collide/tiles/cells.h"
#include "exact/doubles.h"

C2D_INLINE int32_t least_of(int32_t a, int32_t b) { return a < b ? a : b; }
C2D_INLINE int32_t greatest_of(int32_t a, int32_t b) { return a > b ? a : b; }

/* Rows over rows */

/* So many cells times a float are exact in a double, and sums of a few fit an int32_t. */
#define MOST_CELLS_APART 0x1p28

/* A cell of A meets up to three columns of B, so a read of B has two more than one of A. */
enum { STRIP_COLS = C2D_BIT_RUN - 2 };

/* A strip of columns in each grid. Once B's bits are shifted up by `lead`, bit i of A meets bits i
 * to i + `spread` of B. */
typedef struct strip_pair {
    uint32_t a_index, b_index; /* of the first bits */
    uint64_t a_mask, b_mask;
    uint32_t lead, spread;
} strip_pair;

/* The bits of A's run that meet some of B's. Those outside A's mask mean nothing. */
C2D_INLINE uint64_t shared_bits(const strip_pair *s, uint64_t a, uint64_t b) {
    if (s->spread > 0) {
        b = (b & s->b_mask) << s->lead;
        b |= b >> 1 | b >> s->spread;
    }
    return a & b;
}

/* Where rows are whole bytes, as most sprites' are, one rotation lines up every row of B with A's.
 */
typedef struct byte_strips {
    strip_pair strips; /* with their masks at A's place in its byte */
    const uint8_t *a, *b;
    size_t a_step, b_step;
    uint32_t turn;
} byte_strips;

C2D_INLINE uint64_t shared_in_row(const byte_strips *s, size_t row) {
    uint64_t bits = c2d_load_bits(s->b + row * s->b_step);
    return shared_bits(&s->strips, c2d_load_bits(s->a + row * s->a_step),
                       bits >> s->turn | bits << (64 - s->turn) % 64);
}

/* It takes the middle row, where a hit is likeliest, with the last three. The others then come in
 * fours. */
C2D_INLINE bool byte_rows_meet(const c2d_bit_rows *a, const c2d_bit_rows *b, strip_pair strips,
                               size_t rows) {
    strips.a_mask <<= strips.a_index % 8;
    strips.b_mask <<= strips.a_index % 8;
    byte_strips s = {.strips = strips,
                     .a = a->bytes + strips.a_index / 8,
                     .b = b->bytes + strips.b_index / 8,
                     .a_step = a->cols / 8,
                     .b_step = b->cols / 8,
                     .turn = (strips.b_index % 8 - strips.a_index % 8) % 64};
    uint64_t shared = shared_in_row(&s, rows / 2) | shared_in_row(&s, rows - 1) |
                      shared_in_row(&s, rows > 2 ? rows - 2 : 0) |
                      shared_in_row(&s, rows > 3 ? rows - 3 : 0);
    for (; !((shared & strips.a_mask) | (rows < 4)); rows -= 4) {
        shared = shared_in_row(&s, 0) | shared_in_row(&s, 1) | shared_in_row(&s, 2) |
                 shared_in_row(&s, 3);
        s.a += 4 * s.a_step;
        s.b += 4 * s.b_step;
    }
    return (shared & strips.a_mask) != 0;
}

C2D_INLINE bool strip_rows_meet(const c2d_bit_rows *a, const c2d_bit_rows *b, strip_pair s,
                                int32_t rows) {
    if ((a->cols | b->cols) % 8 == 0) {
        return byte_rows_meet(a, b, s, (size_t)rows);
    }
    for (; rows > 0; rows--, s.a_index += a->cols, s.b_index += b->cols) {
        if (shared_bits(&s, c2d_bit_rows_run(a, s.a_index), c2d_bit_rows_run(b, s.b_index)) &
            s.a_mask) {
            return true;
        }
    }
    return false;
}

/* Whether any cell (col, row) of A is full along with one of B's cells from (col + first, row +
 * down) to `spread` columns further. `is_one_strip` promises that A is no wider than one. */
C2D_INLINE bool shifted_rows_meet(const c2d_tilemap *a, const c2d_tilemap *b, int32_t first,
                                  int32_t spread, int32_t down, bool is_one_strip) {
    int32_t row = greatest_of(0, -down);
    int32_t rows = least_of(a->rows, b->rows - down) - row;
    int32_t end = rows > 0 ? least_of(a->cols, b->cols - first) : 0;
    for (int32_t col = greatest_of(0, -first - spread); col < end; col += STRIP_COLS) {
        int32_t b_col = greatest_of(0, col + first);
        strip_pair strips = {(uint32_t)(row * a->cols + col),
                             (uint32_t)((row + down) * b->cols + b_col),
                             c2d_low_bits((uint32_t)least_of(end - col, STRIP_COLS)),
                             c2d_low_bits((uint32_t)least_of(b->cols - b_col, C2D_BIT_RUN)),
                             (uint32_t)(b_col - col - first),
                             (uint32_t)spread};
        bool meet =
            strip_rows_meet(&a->planes[C2D_PLANE_FULL], &b->planes[C2D_PLANE_FULL], strips, rows);
        if (is_one_strip || meet) {
            return meet;
        }
    }
    return false;
}

/* `under` is the block of B's cells, in or out of B, that A's first cell meets. */
C2D_INLINE bool aligned_grids_meet(const c2d_tilemap *a, const c2d_tilemap *b,
                                   c2d_cell_block under) {
    int32_t spread = under.cols.last - under.cols.first;
    for (int32_t down = under.rows.first; down <= under.rows.last; down++) {
        if (spread == 0 ? shifted_rows_meet(a, b, under.cols.first, 0, down, false)
                        : shifted_rows_meet(a, b, under.cols.first, spread, down, false)) {
            return true;
        }
    }
    return false;
}

/* Grids that share their lines and no cell can still cross, where two cells of each meet at one
 * corner. Each of the four ways from a cell of A then leads, somewhere, to a cell of B. */
static C2D_NOINLINE bool grids_cross_at_corner(C2D_PAIR_PARAMETERS, int32_t col, int32_t row) {
    static const int32_t sides[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int i = 0; i < 4; i++) {
        if (!shifted_rows_meet(c2d_tilemap_of(a), c2d_tilemap_of(b), col + sides[i][0], 0,
                               row + sides[i][1], false)) {
            return false;
        }
    }
    return c2d_intersect_general(a, pa, b, pb, true);
}

/* Squares against rows */

/* A's cells as they stand in B's frame, measured from the start of B's first cell.
 *
 * Each number below takes under 16 roundings of terms no greater than the distance between the
 * poses plus the reach of both grids. The margin is 2^-40 of that, which is far more. */
typedef struct grid_overlay {
    const c2d_tilemap *a, *b;
    c2d_dvec start, col_step, row_step;
    c2d_dvec half;  /* of the bounds of one of A's cells */
    c2d_dvec axis;  /* A's x axis, whose length is within 2e-4 of 1 */
    c2d_dvec reach; /* how far apart two cells' centres can be along it, and across it */
    double margin;
    bool unsure;
} grid_overlay;

static double reach_of_grid(const c2d_tilemap *map) {
    return c2d_norm1(c2d_cell_start(map, 0, 0)) +
           c2d_norm1(c2d_cell_start(map, map->cols, map->rows));
}

static grid_overlay overlay_grids(const c2d_tilemap *a, c2d_pose pa, const c2d_tilemap *b,
                                  c2d_pose pb) {
    c2d_dvec turn_b = {pb.c, pb.s};
    c2d_dvec back = c2d_scale(turn_b, 1 / c2d_dot(turn_b, turn_b));
    c2d_dvec turn_a = {pa.c, pa.s};
    c2d_dvec axis = {c2d_dot(back, turn_a), c2d_cross(back, turn_a)};
    c2d_dvec apart = {(double)pa.x - pb.x, (double)pa.y - pb.y};
    c2d_dvec own = c2d_cell_start(a, 0, 0);
    c2d_dvec start = {c2d_dot(back, apart), c2d_cross(back, apart)};
    start = c2d_add_scaled(c2d_add_scaled(start, axis, own.x), c2d_left(axis), own.y);
    c2d_dvec half_a = c2d_scale(a->tile_size, 0.5);
    c2d_dvec half_b = c2d_scale(b->tile_size, 0.5);
    c2d_dvec along = {fabs(axis.x), fabs(axis.y)};
    c2d_dvec across = {along.y, along.x};
    return (grid_overlay){
        .a = a,
        .b = b,
        .start = c2d_sub(start, c2d_cell_start(b, 0, 0)),
        .col_step = c2d_scale(axis, a->tile_size.x),
        .row_step = c2d_scale(c2d_left(axis), a->tile_size.y),
        .half = {c2d_dot(along, half_a), c2d_dot(across, half_a)},
        .axis = axis,
        .reach = c2d_add_scaled((c2d_dvec){c2d_dot(along, half_b), c2d_dot(across, half_b)}, half_a,
                                c2d_dot(axis, axis)),
        .margin = 0x1p-40 * (c2d_norm1(apart) + reach_of_grid(a) + reach_of_grid(b))};
}

/* The centre of the square of `side` cells of A that starts at (col, row). */
C2D_INLINE c2d_dvec centre_of_square(const grid_overlay *o, int32_t col, int32_t row,
                                     int32_t side) {
    return c2d_add_scaled(c2d_add_scaled(o->start, o->col_step, col + 0.5 * side), o->row_step,
                          row + 0.5 * side);
}

C2D_INLINE c2d_cell_block cells_under_square(const grid_overlay *o, c2d_dvec centre, int32_t side) {
    c2d_d4 half = c2d_d4_mul(c2d_d4_load_twice(&o->half), c2d_d4_splat(side));
    return c2d_cells_under(o->b, c2d_d4_add(c2d_extents_of_point(centre), half), -o->margin);
}

/* Whether the cell of A with this centre surely penetrates a full cell of a readable block, by the
 * separating axis test. */
static bool cell_hits_block(grid_overlay *o, c2d_dvec centre, c2d_cell_block block) {
    c2d_dvec size = o->b->tile_size;
    for (int32_t row = block.rows.first; row <= block.rows.last; row++) {
        uint64_t bits = c2d_bit_rows_read(&o->b->planes[C2D_PLANE_FULL], (uint32_t)block.cols.first,
                                          (uint32_t)row);
        for (bits &= c2d_run_mask(block.cols); bits; bits &= bits - 1) {
            int32_t col = block.cols.first + (int32_t)c2d_lowest_bit64(bits);
            c2d_dvec apart = {(col + 0.5) * size.x - centre.x, (row + 0.5) * size.y - centre.y};
            double gap = c2d_max(c2d_max(fabs(apart.x) - o->half.x - 0.5 * size.x,
                                         fabs(apart.y) - o->half.y - 0.5 * size.y),
                                 c2d_max(fabs(c2d_dot(o->axis, apart)) - o->reach.x,
                                         fabs(c2d_cross(o->axis, apart)) - o->reach.y));
            if (gap < -o->margin) {
                return true;
            }
            o->unsure |= gap <= o->margin;
        }
    }
    return false;
}

/* Whether a cell of A is full, and has its centre in a full cell of B. The margin is far less than
 * half a cell, so they then penetrate. */
C2D_INLINE bool centre_hits_grid(const grid_overlay *o, int32_t col, int32_t row) {
    const c2d_tilemap *a = o->a;
    const c2d_tilemap *b = o->b;
    c2d_dvec centre = centre_of_square(o, col, row, 1);
    c2d_dvec at = {centre.x * b->inverse_size.x, centre.y * b->inverse_size.y};
    bool is_inside = (col < a->cols) & (row < a->rows) & (c2d_min(at.x, at.y) >= 0) &
                     (at.x < b->cols) & (at.y < b->rows);
    return is_inside &&
           c2d_bit_rows_read(&a->planes[C2D_PLANE_FULL], (uint32_t)col, (uint32_t)row) &
               c2d_bit_rows_read(&b->planes[C2D_PLANE_FULL], (uint32_t)at.x, (uint32_t)at.y) & 1;
}

/* Whether any unit in word (col, row) of a level of A's pyramid surely penetrates B. */
static bool word_hits_grid(grid_overlay *o, uint32_t level, int32_t col, int32_t row) {
    int32_t side = 1 << 2 * level;
    uint32_t units = c2d_occupancy_word(o->a, &o->a->pyramids[C2D_CONTAINED][level], (uint32_t)col,
                                        (uint32_t)row);
    /* Most hits are deep, and show in the middle of some unit. */
    for (uint32_t rest = level > 0 ? units : 0; rest; rest &= rest - 1) {
        int32_t bit = (int32_t)c2d_lowest_bit(rest);
        if (centre_hits_grid(o, (4 * col + bit % 4) * side + side / 2,
                             (4 * row + bit / 4) * side + side / 2)) {
            return true;
        }
    }
    for (; units; units &= units - 1) {
        int32_t bit = (int32_t)c2d_lowest_bit(units);
        int32_t i = 4 * col + bit % 4;
        int32_t j = 4 * row + bit / 4;
        c2d_dvec centre = centre_of_square(o, i * side, j * side, side);
        c2d_cell_block block = cells_under_square(o, centre, side);
        bool is_readable = c2d_block_is_readable(block);
        if (is_readable ? !c2d_block_columns(o->b, C2D_PLANE_FULL, block)
                        : c2d_block_is_empty(block)) {
            continue;
        }
        o->unsure |= level == 0 && !is_readable;
        if (level > 0 ? word_hits_grid(o, level - 1, i, j)
                      : is_readable && cell_hits_block(o, centre, block)) {
            return true;
        }
    }
    return false;
}

/* The grid to take apart is the one with the smaller cells, or else with the fewer. */
static bool is_finer_grid(const c2d_tilemap *a, const c2d_tilemap *b) {
    return a->cell_magnitude != b->cell_magnitude ? a->cell_magnitude < b->cell_magnitude
                                                  : a->cols * a->rows <= b->cols * b->rows;
}

static c2d_pose with_unit_rotation(const c2d_pose *pose) {
    return (c2d_pose){pose->x, pose->y, pose->c == 0 && pose->s == 0 ? 1 : pose->c, pose->s};
}

static C2D_NOINLINE bool intersect_overlaid(C2D_PAIR_PARAMETERS, bool penetrating) {
    const c2d_tilemap *maps[] = {c2d_tilemap_of(a), c2d_tilemap_of(b)};
    c2d_pose poses[] = {with_unit_rotation(pa), with_unit_rotation(pb)};
    if (!maps[0]->has_custom_tiles && !maps[1]->has_custom_tiles && c2d_pose_is_plain(&poses[0]) &&
        c2d_pose_is_plain(&poses[1])) {
        bool swap = !is_finer_grid(maps[0], maps[1]);
        grid_overlay overlay = overlay_grids(maps[swap], poses[swap], maps[!swap], poses[!swap]);
        /* With cells any smaller, the nearest grid line could be within the margin, or be unknown.
         */
        c2d_dvec size = {c2d_min(maps[0]->tile_size.x, maps[1]->tile_size.x),
                         c2d_min(maps[0]->tile_size.y, maps[1]->tile_size.y)};
        if (overlay.margin < 0x1p-10 * c2d_min(size.x, size.y)) {
            bool hits = word_hits_grid(&overlay, overlay.a->level_count - 1, 0, 0);
            if (hits || !overlay.unsure) {
                return hits;
            }
        }
    }
    return c2d_intersect_general(a, pa, b, pb, penetrating);
}

/* Two grids that are unrotated, with full cells of one size. */
static C2D_NOINLINE bool intersect_aligned(C2D_PAIR_PARAMETERS, bool penetrating) {
    const c2d_tilemap *map_a = c2d_tilemap_of(a);
    const c2d_tilemap *map_b = c2d_tilemap_of(b);
    uint32_t exact = 15;
    c2d_d4 place = c2d_add_exactly(c2d_extents_of_position(pa),
                                   c2d_d4_swap_halves(c2d_extents_of_position(pb)), &exact);
    /* A cell from there on ends one cell later than the point, which the sums below add. */
    c2d_d4 outermost =
        c2d_outermost_cells(map_b, place, penetrating ? C2D_TIE_BREAK : -C2D_TIE_BREAK);
    exact &= c2d_d4_equal_bits(c2d_d4_min(outermost, c2d_d4_splat(MOST_CELLS_APART)), outermost);
    if (C2D_UNLIKELY(exact != 15)) {
        return intersect_overlaid(a, pa, b, pb, penetrating);
    }
    int32_t cells[4];
    c2d_d4_truncate(cells, outermost);
    int32_t col = map_a->first_col - map_b->first_col;
    int32_t row = map_a->first_row - map_b->first_row;
    c2d_cell_block under = {{col - 1 - cells[0], col + cells[2] + 1},
                            {row - 1 - cells[1], row + cells[3] + 1}};
    bool share_lines = under.cols.first == under.cols.last && under.rows.first == under.rows.last;
    return aligned_grids_meet(map_a, map_b, under) ||
           (share_lines && grids_cross_at_corner(a, pa, b, pb, under.cols.first, under.rows.first));
}

/* Whether one position is surely a whole number of cells past another. */
C2D_INLINE bool is_whole_cells_past(float a, float b, double size, double inverse, int32_t *cells) {
    double apart = (double)a - b;
    if (C2D_UNLIKELY(fabs(apart * inverse) > MOST_CELLS_APART)) {
        return false;
    }
    *cells = (int32_t)(apart * inverse);
    return *cells * size == apart && c2d_sum_is_exact(a, -b, apart);
}

/* The usual test, of a narrow sprite at whole pixels, waits for as little as it can. */
bool c2d_intersect_grids(C2D_PAIR_PARAMETERS, bool penetrating) {
    const c2d_tilemap *map_a = c2d_tilemap_of(a);
    const c2d_tilemap *map_b = c2d_tilemap_of(b);
    c2d_dvec size = map_b->tile_size;
    if (c2d_upright_bits(pa, pb) != C2D_BOTH_ARE_UPRIGHT || map_a->tile_size.x != size.x ||
        map_a->tile_size.y != size.y || (map_a->has_custom_tiles | map_b->has_custom_tiles)) {
        return intersect_overlaid(a, pa, b, pb, penetrating);
    }
    int32_t col;
    int32_t row;
    if (penetrating && map_a->cols <= STRIP_COLS &&
        is_whole_cells_past(pa->x, pb->x, size.x, map_b->inverse_size.x, &col) &&
        is_whole_cells_past(pa->y, pb->y, size.y, map_b->inverse_size.y, &row)) {
        col += map_a->first_col - map_b->first_col;
        row += map_a->first_row - map_b->first_row;
        return shifted_rows_meet(map_a, map_b, col, 0, row, true) ||
               (shifted_rows_meet(map_a, map_b, col + 1, 0, row, true) &&
                grids_cross_at_corner(a, pa, b, pb, col, row));
    }
    return intersect_aligned(a, pa, b, pb, penetrating);
}
