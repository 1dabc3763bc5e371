/* The walk through a tile map. It looks at a *window* of four by four units at a time, starting at
 * the lowest level of the pyramid where one window covers the search. So a small search reads the
 * cells' own bits at once, and a long one passes over empty space in large steps. */
#include "shape/tilemap.h"
#include "shape/walk.h"
#include "spatial/box.h"

/* Cells or units from `first` to `last`, both included. */
typedef struct interval {
    uint32_t first, last;
} interval;

typedef struct tile_walk {
    c2d_walk *walk;
    const c2d_tilemap *map;
    c2d_pose pose;
    c2d_view view;
    interval cols, rows; /* the cells that can matter */
} tile_walk;

static bool passes(const c2d_tile_filter *filter, const c2d_tile_options *options) {
    return (filter->sensors || !(options->flags & C2D_TILE_SENSOR)) &&
           (!filter->by_category || options->category & filter->mask);
}

/* Where a tile's shape lies in the map. */
static c2d_region tile_region(const c2d_tile *tile, uint32_t cell, c2d_vec origin) {
    c2d_vec a = c2d_add(origin, c2d_widen(c2d_tile_flip_direction(cell, tile->extent.min)));
    c2d_vec b = c2d_add(origin, c2d_widen(c2d_tile_flip_direction(cell, tile->extent.max)));
    return (c2d_region){{c2d_min(a.x, b.x), c2d_min(a.y, b.y)},
                        {c2d_max(a.x, b.x), c2d_max(a.y, b.y)}};
}

static bool open_shaped_tile(tile_walk *state, const c2d_tile *tile, uint32_t col, uint32_t row) {
    c2d_walk *walk = state->walk;
    uint32_t cell = walk->search->tile;
    bool diagonal = cell & C2D_FLIP_DIAGONAL;
    bool horizontal = cell & (uint32_t)C2D_FLIP_HORIZONTAL;
    bool vertical = cell & C2D_FLIP_VERTICAL;
    c2d_vec size = state->map->tile_size;
    c2d_vec origin = {(col + horizontal) * size.x, (row + vertical) * size.y};
    c2d_region region = tile_region(tile, cell, origin);
    double rank;
    if (c2d_box_is_empty(tile->extent) || !c2d_view_gauge(&state->view, &region, &rank)) {
        return true;
    }
    walk->part.frame = c2d_frame_of_cell(&state->pose, origin, diagonal, horizontal, vertical);
    walk->part.mirrored = diagonal ^ horizontal ^ vertical;
    bool going = c2d_walk_bounded(walk, tile->shape, 1);
    walk->part.frame = c2d_frame_of(&state->pose);
    walk->part.mirrored = false;
    walk->part.names[1] = C2D_NO_PART;
    return going;
}

/* Between cells, the walk's part has the map's own frame. */
C2D_INLINE bool open_cell(tile_walk *state, uint32_t col, uint32_t row) {
    const c2d_tilemap *map = state->map;
    c2d_search *search = state->walk->search;
    c2d_part *part = &state->walk->part;
    uint32_t index = row * (uint32_t)map->cols + col;
    const c2d_tile *tile = c2d_tilemap_tile(map, map->cells[index]);
    if (!passes(&search->scope.tiles, &tile->options)) {
        return true;
    }
    search->tile = map->cells[index];
    search->tile_options = &tile->options;
    part->names[0] = index;
    if (tile->shape) {
        return open_shaped_tile(state, tile, col, row);
    }
    part->frame.origin = (c2d_vec){col * map->tile_size.x, row * map->tile_size.y};
    part->points = map->full_cell;
    part->count = 4;
    part->radius = 0;
    part->magnitude = map->cell_magnitude;
    part->labels = NULL;
    bool going = search->visit(search, part);
    part->frame.origin = (c2d_vec){0, 0};
    return going;
}

/* The bits of a window, whose first unit is `start`, that lie within some cells of one axis. */
C2D_INLINE uint32_t bits_within(interval cells, uint32_t level, uint32_t start, uint32_t width) {
    uint32_t first = cells.first >> 2 * level;
    uint32_t before = first > start ? first - start : 0;
    uint32_t count = (cells.last >> 2 * level) - start + 1;
    return (1U << width * (count < 4 ? count : 4)) - (1U << width * before);
}

C2D_INLINE uint32_t window_mask(const tile_walk *state, uint32_t level, uint32_t col,
                                uint32_t row) {
    return bits_within(state->cols, level, col, 1) * 0x1111U &
           bits_within(state->rows, level, row, 4);
}

/* Opens the units that `mask` marks in the window that starts at unit (col, row) of a level. */
static bool open_window(tile_walk *state, uint32_t level, uint32_t col, uint32_t row,
                        uint32_t mask) {
    const c2d_tilemap *map = state->map;
    c2d_walk *walk = state->walk;
    c2d_vec size = c2d_scale(map->tile_size, 1U << 2 * level);
    c2d_pending stack[16];
    uint32_t top = 0;
    for (; mask; mask &= mask - 1) {
        uint32_t bit = c2d_lowest_bit(mask);
        uint32_t i = col + bit % 4;
        uint32_t j = row + bit / 4;
        c2d_region box = {c2d_sub((c2d_vec){i * size.x, j * size.y}, map->overhang),
                          c2d_add((c2d_vec){(i + 1) * size.x, (j + 1) * size.y}, map->overhang)};
        double rank;
        if (c2d_view_gauge(&state->view, &box, &rank) &&
            (!walk->screen || level == 0 || walk->screen(walk, &box, &rank))) {
            c2d_pending_push(stack, 0, &top, (c2d_pending){rank, bit});
        }
    }
    bool going = true;
    while (going && top > 0 && stack[top - 1].rank <= c2d_view_bound(&state->view)) {
        uint32_t bit = stack[--top].place;
        uint32_t i = col + bit % 4;
        uint32_t j = row + bit / 4;
        if (level == 0) {
            going = open_cell(state, i, j);
        } else {
            const c2d_occupancy *below = &map->levels[level - 1];
            uint32_t word = below->words[j * below->stride + i];
            going = open_window(state, level - 1, 4 * i, 4 * j,
                                word & window_mask(state, level - 1, 4 * i, 4 * j));
        }
    }
    return going;
}

/* The four columns that start at `cols.first`, from the words of one row. */
C2D_INLINE uint32_t columns_of(const uint16_t *words, interval cols) {
    uint32_t shift = cols.first % 4;
    uint32_t kept = (0xFU >> shift) * 0x1111U;
    uint32_t left = words[cols.first / 4];
    uint32_t right = words[cols.last / 4];
    return (left >> shift & kept) | (right << (4 - shift) & (kept ^ 0xFFFFU));
}

/* The occupancy of a window that may straddle four words. Bits past the intervals are arbitrary. */
C2D_INLINE uint32_t read_window(const c2d_occupancy *level, interval cols, interval rows) {
    uint32_t upper = columns_of(level->words + (size_t)(rows.first / 4) * level->stride, cols);
    uint32_t lower = columns_of(level->words + (size_t)(rows.last / 4) * level->stride, cols);
    return (upper | lower << 16) >> rows.first % 4 * 4;
}

/* The cells, of `count` along an axis, that meet the span from `low` to `high`, given in cells. The
 * slack is far more than the rounding of a number below 2^24. False if there are none. */
C2D_INLINE bool cells_under(double low, double high, int32_t count, interval *out) {
    double first = c2d_max(low - 0x1p-24, 0);
    double last = c2d_min(high + 0x1p-24, count - 0.5);
    if (first >= count || last < 0) {
        return false;
    }
    *out = (interval){(uint32_t)(int32_t)first, (uint32_t)(int32_t)last};
    return true;
}

bool c2d_walk_tilemap(c2d_walk *walk, const c2d_shape *shape) {
    const c2d_tilemap *map = c2d_tilemap_of(shape);
    tile_walk state;
    state.walk = walk;
    state.map = map;
    state.pose = walk->part.frame.pose;
    c2d_view_init(&state.view, &walk->search->scope, walk->probe, &walk->part.frame,
                  c2d_min(map->tile_size.x, map->tile_size.y),
                  map->cols * map->tile_size.x + map->rows * map->tile_size.y +
                      c2d_norm1(map->overhang));

    c2d_region region = c2d_view_region(&state.view);
    c2d_vec low = c2d_sub(region.low, map->overhang);
    c2d_vec high = c2d_add(region.high, map->overhang);
    c2d_vec per_cell = map->inverse_size;
    if (!cells_under(low.x * per_cell.x, high.x * per_cell.x, map->cols, &state.cols) ||
        !cells_under(low.y * per_cell.y, high.y * per_cell.y, map->rows, &state.rows)) {
        return true;
    }
    uint32_t level = 0;
    interval cols = state.cols;
    interval rows = state.rows;
    for (; cols.last - cols.first > 3 || rows.last - rows.first > 3; level++) {
        cols = (interval){cols.first / 4, cols.last / 4};
        rows = (interval){rows.first / 4, rows.last / 4};
    }
    uint32_t mask = read_window(&map->levels[level], cols, rows) &
                    window_mask(&state, level, cols.first, rows.first);
    return mask == 0 || open_window(&state, level, cols.first, rows.first, mask);
}
