/* The outline is read from the rows of bits, down one band of columns after another. A side is
 * exposed where a cell's bit differs from its neighbour's. */
#include "collide/traversal/tile_outline.h"

#include "collide/traversal/tile_cell.h"

/* A read also takes in the column before the band. */
enum { BAND_COLS = C2D_BIT_RUN - 1 };

typedef struct outline_walk {
    const c2d_tilemap *map;
    const c2d_pose *pose;
    c2d_search *search;
    c2d_side_visitor visit_side;
    uint32_t cols[2], rows[2]; /* the first and last that are read; all others count as empty */
    bool sees_all_full;
} outline_walk;

/* The full cells that the filter sees, of `count` in a row. */
C2D_INLINE uint64_t full_cells(const outline_walk *w, uint32_t col, uint32_t row, uint32_t count) {
    const c2d_tilemap *map = w->map;
    uint64_t bits = c2d_bit_rows_read(&map->planes[C2D_PLANE_FULL], col, row) & c2d_low_bits(count);
    for (uint64_t rest = w->sees_all_full ? 0 : bits; rest; rest &= rest - 1) {
        uint32_t i = c2d_lowest_bit64(rest);
        const c2d_tile *tile =
            c2d_tilemap_tile(map, c2d_tilemap_cell(map, row * (uint32_t)map->cols + col + i));
        bits ^= (uint64_t)!c2d_tile_passes(&w->search->scope.tiles, &tile->options) << i;
    }
    return bits;
}

typedef struct grid_corner {
    uint32_t col, row;
} grid_corner;

static void offer_side(const outline_walk *w, grid_corner start, grid_corner end, bool backward) {
    c2d_frame frames[2] = {c2d_frame_of(w->pose), c2d_frame_of(w->pose)};
    frames[backward].origin = c2d_tile_origin(w->map, 0, start.col, start.row);
    frames[!backward].origin = c2d_tile_origin(w->map, 0, end.col, end.row);
    w->visit_side(w->search, (c2d_exact_point){&frames[0], {0, 0}},
                  (c2d_exact_point){&frames[1], {0, 0}});
}

/* Offers each run of set bits as a side along the start of a row. */
static void offer_level_sides(const outline_walk *w, grid_corner at, uint64_t sides,
                              bool backward) {
    for (uint64_t ends = sides ^ sides << 1; ends; ends &= ends - 1) {
        grid_corner start = {at.col + c2d_lowest_bit64(ends), at.row};
        ends &= ends - 1;
        offer_side(w, start, (grid_corner){at.col + c2d_lowest_bit64(ends), at.row}, backward);
    }
}

/* The upright sides of one direction that have begun in a band, and the rows where they did. */
typedef struct open_sides {
    uint64_t bits;
    uint32_t rows[BAND_COLS];
} open_sides;

static void follow_upright_sides(const outline_walk *w, grid_corner at, open_sides *open,
                                 uint64_t sides, bool backward) {
    for (uint64_t ended = open->bits & ~sides; ended; ended &= ended - 1) {
        uint32_t i = c2d_lowest_bit64(ended);
        offer_side(w, (grid_corner){at.col + i, open->rows[i]}, (grid_corner){at.col + i, at.row},
                   backward);
    }
    for (uint64_t begun = sides & ~open->bits; begun; begun &= begun - 1) {
        open->rows[c2d_lowest_bit64(begun)] = at.row;
    }
    open->bits = sides;
}

/* A band has the sides along the starts of its columns, and may begin just past the last cell. */
static void walk_band(const outline_walk *w, uint32_t col) {
    uint32_t left = w->cols[1] + 1 - col;
    uint32_t count = left < BAND_COLS ? left : BAND_COLS;
    uint32_t before = col > w->cols[0];
    open_sides leading = {0};
    open_sides trailing = {0};
    uint64_t above = 0;
    for (uint32_t row = w->rows[0]; row <= w->rows[1] + 1; row++) {
        /* Bit 0 is for the column before the band. */
        uint64_t bits =
            row > w->rows[1] ? 0 : full_cells(w, col - before, row, count + before) << (1 - before);
        if (bits != above) {
            grid_corner at = {col, row};
            uint64_t band = c2d_low_bits(BAND_COLS);
            offer_level_sides(w, at, (bits & ~above) >> 1, false);
            offer_level_sides(w, at, (above & ~bits) >> 1, true);
            follow_upright_sides(w, at, &leading, bits >> 1 & ~bits, true);
            follow_upright_sides(w, at, &trailing, bits & ~(bits >> 1) & band, false);
            above = bits;
        }
    }
}

static bool offer_other_tiles(const outline_walk *w) {
    const c2d_bit_rows *planes = w->map->planes;
    c2d_descent walk = {.search = w->search, .probe = w->search->probe};
    for (uint32_t row = w->rows[0]; row <= w->rows[1]; row++) {
        for (uint32_t col = w->cols[0]; col <= w->cols[1]; col += BAND_COLS) {
            uint32_t left = w->cols[1] + 1 - col;
            uint64_t bits = c2d_bit_rows_read(&planes[C2D_PLANE_CUSTOM], col, row);
            if (w->search->scope.tiles.sensors) {
                bits |= c2d_bit_rows_read(&planes[C2D_PLANE_SENSOR], col, row);
            }
            for (bits &= c2d_low_bits(left < BAND_COLS ? left : BAND_COLS); bits;
                 bits &= bits - 1) {
                if (!c2d_descend_cell(&walk, w->map, w->pose, col + c2d_lowest_bit64(bits), row)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* The cells whose tiles can come within the margin. A pose scales lengths by under 1e-4. */
static bool find_window(outline_walk *w, c2d_vec2 centre) {
    const c2d_tilemap *map = w->map;
    c2d_dvec rotation = {w->pose->c, w->pose->s};
    c2d_dvec offset = c2d_sub(c2d_widen(centre), (c2d_dvec){w->pose->x, w->pose->y});
    c2d_dvec local = c2d_scale((c2d_dvec){c2d_dot(rotation, offset), c2d_cross(rotation, offset)},
                               1 / c2d_dot(rotation, rotation));
    double margin = 1.001 * w->search->scope.margin + 0x1p-40 * c2d_norm1(local);
    local = c2d_sub(local, c2d_cell_start(map, 0, 0));
    c2d_dvec reach = c2d_add(map->overhang_in_use, (c2d_dvec){margin, margin});
    c2d_dvec low = c2d_sub(local, reach);
    c2d_dvec high = c2d_add(local, reach);
    c2d_dvec per_cell = map->inverse_size;
    return c2d_cells_in_span(low.x * per_cell.x, high.x * per_cell.x, map->cols, w->cols) &&
           c2d_cells_in_span(low.y * per_cell.y, high.y * per_cell.y, map->rows, w->rows);
}

bool c2d_visit_tile_outline(const c2d_shape *shape, const c2d_pose *pose, c2d_vec2 centre,
                            c2d_search *search, c2d_side_visitor visit_side) {
    const c2d_tile_filter *filter = &search->scope.tiles;
    outline_walk w = {
        .map = c2d_tilemap_of(shape), .pose = pose, .search = search, .visit_side = visit_side};
    if (!find_window(&w, centre)) {
        return true;
    }
    w.sees_all_full = !filter->by_category || c2d_full_tiles_match(w.map, filter->mask);
    for (uint32_t col = w.cols[0]; col <= w.cols[1] + 1; col += BAND_COLS) {
        walk_band(&w, col);
    }
    return !w.map->has_custom_tiles || offer_other_tiles(&w);
}
