/* The walk through a tile map. It looks at a *window* of four by four units at a time, starting at
 * the lowest level of the pyramid where one window covers the search. So a small search reads the
 * cells' own bits at once, and a long one passes over empty space in large steps. */
#include "collide/traversal/tile_pyramid.h"

#include "collide/traversal/descent.h"

#include <string.h>

/* Cells or units from `first` to `last`, both included. */
typedef struct interval {
    uint32_t first, last;
} interval;

typedef struct tile_walk {
    c2d_descent *walk;
    const c2d_tilemap *map;
    const c2d_occupancy *levels; /* the pyramid that is being searched, */
    c2d_dvec overhang;           /* and how far its tiles reach beyond their cells */
    c2d_pose pose;
    c2d_dvec start; /* of the first cell */
    c2d_query_volume volume;
    c2d_volume4 volume4;
} tile_walk;

/* Where a tile's shape lies in the map. */
static c2d_dbox tile_region(const c2d_tile *tile, uint32_t cell, c2d_dvec origin) {
    c2d_dvec a = c2d_add(origin, c2d_widen(c2d_tile_flip_direction(cell, tile->extent.min)));
    c2d_dvec b = c2d_add(origin, c2d_widen(c2d_tile_flip_direction(cell, tile->extent.max)));
    return (c2d_dbox){{c2d_min(a.x, b.x), c2d_min(a.y, b.y)},
                      {c2d_max(a.x, b.x), c2d_max(a.y, b.y)}};
}

static bool open_shaped_tile(tile_walk *state, const c2d_tile *tile, uint32_t col, uint32_t row) {
    c2d_descent *walk = state->walk;
    uint32_t cell = walk->search->tile;
    bool diagonal = cell & C2D_FLIP_DIAGONAL;
    bool horizontal = cell & (uint32_t)C2D_FLIP_HORIZONTAL;
    bool vertical = cell & C2D_FLIP_VERTICAL;
    c2d_dvec origin = c2d_tile_origin(state->map, cell, col, row);
    c2d_dbox region = tile_region(tile, cell, origin);
    double rank;
    if (c2d_box_is_empty(tile->extent) || !c2d_volume_test_box(&state->volume, &region, &rank)) {
        return true;
    }
    walk->part.frame = c2d_frame_of_cell(&state->pose, origin, diagonal, horizontal, vertical);
    walk->part.mirrored = diagonal ^ horizontal ^ vertical;
    bool going = c2d_descend_bounded(walk, tile->shape, 1);
    walk->part.frame = c2d_frame_of(&state->pose);
    walk->part.mirrored = false;
    walk->part.ids[1] = C2D_NO_PART;
    return going;
}

/* Between cells, the walk's part has the map's frame, moved to the start of the first. */
C2D_INLINE bool open_cell(tile_walk *state, uint32_t col, uint32_t row) {
    const c2d_tilemap *map = state->map;
    c2d_search *search = state->walk->search;
    c2d_part *part = &state->walk->part;
    uint32_t index = row * (uint32_t)map->cols + col;
    const c2d_tile *tile = c2d_tilemap_tile(map, c2d_tilemap_cell(map, index));
    if (!c2d_tile_passes(&search->scope.tiles, &tile->options)) {
        return true;
    }
    search->tile = c2d_tilemap_cell(map, index);
    search->tile_options = &tile->options;
    part->ids[0] = index;
    if (tile->shape) {
        return open_shaped_tile(state, tile, col, row);
    }
    part->frame.origin = c2d_cell_start(map, (int32_t)col, (int32_t)row);
    part->points = map->full_cell;
    part->count = 4;
    part->radius = 0;
    part->magnitude = map->cell_magnitude;
    part->labels = NULL;
    bool going = search->visit(search, part);
    part->frame.origin = state->start;
    return going;
}

C2D_INLINE c2d_dbox unit_region(const tile_walk *state, uint32_t level, uint32_t col,
                                uint32_t row) {
    c2d_dvec size = c2d_scale(state->map->tile_size, 1U << 2 * level);
    c2d_dvec start = {col * size.x, row * size.y};
    return (c2d_dbox){c2d_sub(start, state->overhang),
                      c2d_add(c2d_add(start, size), state->overhang)};
}

/* The shifts along an axis to four columns, or rows, of units. */
C2D_INLINE c2d_spans shifts_to_units(const c2d_volume4 *volume4, int axis, uint32_t first,
                                     double size, double overhang) {
    c2d_f4 low = c2d_f4_add(c2d_f4_splat((float)(first * size - overhang)),
                            c2d_f4_mul(c2d_f4_set(0, 1, 2, 3), c2d_f4_splat((float)size)));
    return c2d_volume4_shifts(volume4, axis, low,
                              c2d_f4_add(low, c2d_f4_splat((float)(size + 2 * overhang))));
}

C2D_INLINE void spread_lanes(c2d_f4 lanes, c2d_f4 each[4]) {
    c2d_f4 low = c2d_f4_low_halves(lanes, lanes);
    c2d_f4 high = c2d_f4_high_halves(lanes, lanes);
    each[0] = c2d_f4_evens(low);
    each[1] = c2d_f4_odds(low);
    each[2] = c2d_f4_evens(high);
    each[3] = c2d_f4_odds(high);
}

/* Ranks a window's units, and returns those that are wanted. A unit's rank follows from one number
 * for its column and one for its row. */
C2D_INLINE uint32_t rank_units(const tile_walk *state, uint32_t level, uint32_t col, uint32_t row,
                               float ranks[16]) {
    const c2d_query_volume *volume = &state->volume;
    const c2d_volume4 *volume4 = &state->volume4;
    c2d_dvec size = c2d_scale(state->map->tile_size, 1U << 2 * level);
    c2d_spans x = shifts_to_units(volume4, 0, col, size.x, state->overhang.x);
    c2d_spans y = shifts_to_units(volume4, 1, row, size.y, state->overhang.y);
    uint32_t wanted = 0;
    c2d_f4 least[4];
    c2d_f4 most[4];
    if (volume->moving) {
        c2d_f4 reach = c2d_f4_splat((float)c2d_volume_reach(volume));
        x = c2d_spans_shared(c2d_spans_within(x, reach, volume4->inverse_motion[0]),
                             c2d_spans_wanted(volume));
        y = c2d_spans_within(y, reach, volume4->inverse_motion[1]);
        spread_lanes(y.least, least);
        spread_lanes(y.most, most);
        for (size_t j = 0; j < 4; j++) {
            c2d_spans both = c2d_spans_shared((c2d_spans){least[j], most[j]}, x);
            wanted |= c2d_spans_rank(both, ranks + 4 * j) << 4 * j;
        }
        return wanted;
    }
    spread_lanes(c2d_spans_gap(y), least);
    for (size_t j = 0; j < 4; j++) {
        c2d_f4 gaps = c2d_gaps_length(c2d_spans_gap(x), least[j]);
        wanted |= c2d_spans_rank(c2d_spans_beyond(volume, gaps), ranks + 4 * j) << 4 * j;
    }
    return wanted;
}

/* A large unit is square, and may reach far past the side of a long, low map. */
C2D_INLINE c2d_dbox clipped_to_map(const tile_walk *state, c2d_dbox box) {
    const c2d_tilemap *map = state->map;
    box.high.x = c2d_min(box.high.x, map->cols * map->tile_size.x + state->overhang.x);
    box.high.y = c2d_min(box.high.y, map->rows * map->tile_size.y + state->overhang.y);
    return box;
}

C2D_NOINLINE static uint32_t confirm_units(tile_walk *state, uint32_t level, uint32_t col,
                                           uint32_t row, uint32_t mask, float ranks[16]) {
    for (uint32_t rest = mask; rest; rest &= rest - 1) {
        uint32_t bit = c2d_lowest_bit(rest);
        c2d_dbox box =
            clipped_to_map(state, unit_region(state, level, col + bit % 4, row + bit / 4));
        if (!c2d_descent_confirms(state->walk, &state->volume, &box, level == 0, &ranks[bit])) {
            mask ^= 1U << bit;
        }
    }
    return mask;
}

/* The first of the marked units with the least rank. Ranks are not negative, so their bits are in
 * their order, and integers are compared without a branch. */
C2D_INLINE uint32_t least_ranked(const float ranks[16], uint32_t mask) {
    uint64_t least = UINT64_MAX;
    do {
        uint32_t bit = c2d_lowest_bit(mask);
        uint32_t rank;
        memcpy(&rank, &ranks[bit], sizeof rank);
        uint64_t key = (uint64_t)rank << 4 | bit;
        least = key < least ? key : least;
    } while (mask &= mask - 1);
    return (uint32_t)least % 16;
}

/* Opens the units that `mask` marks in the window that starts at unit (col, row) of a level. */
static bool open_window(tile_walk *state, uint32_t level, uint32_t col, uint32_t row,
                        uint32_t mask) {
    float ranks[16];
    mask &= rank_units(state, level, col, row, ranks);
    if (state->volume4.is_rough || state->walk->cull) {
        mask = confirm_units(state, level, col, row, mask, ranks);
    }
    bool going = true;
    while (going && mask) {
        uint32_t bit = least_ranked(ranks, mask);
        if (ranks[bit] > c2d_volume_max_rank(&state->volume)) {
            break;
        }
        mask ^= 1U << bit;
        uint32_t i = col + bit % 4;
        uint32_t j = row + bit / 4;
        if (level > 0) {
            going = open_window(state, level - 1, 4 * i, 4 * j,
                                c2d_occupancy_word(state->map, &state->levels[level - 1], i, j));
        } else {
            c2d_dbox box = unit_region(state, 0, i, j);
            double rank;
            going = !c2d_volume_test_box(&state->volume, &box, &rank) || open_cell(state, i, j);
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

/* The occupancy of up to four by four units, which may straddle four words. */
C2D_INLINE uint32_t read_window(const c2d_tilemap *map, const c2d_occupancy *level, interval cols,
                                interval rows) {
    uint32_t within = ((2U << (cols.last - cols.first)) - 1) * 0x1111U &
                      ((16U << 4 * (rows.last - rows.first)) - 1);
    if (!level->words) {
        return c2d_pixel_window(map, cols.first, rows.first) & within;
    }
    uint32_t upper = columns_of(level->words + (size_t)(rows.first / 4) * level->stride, cols);
    uint32_t lower = columns_of(level->words + (size_t)(rows.last / 4) * level->stride, cols);
    return (upper | lower << 16) >> rows.first % 4 * 4 & within;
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

typedef struct pyramid_window {
    uint32_t level, col, row;
    uint32_t mask; /* of the occupied units that meet the region */
} pyramid_window;

/* The lowest window that covers the cells whose tiles can reach into a region. */
C2D_INLINE pyramid_window window_over(const c2d_tilemap *map, int pyramid, c2d_dbox region,
                                      c2d_dvec overhang) {
    c2d_dvec low = c2d_sub(region.low, overhang);
    c2d_dvec high = c2d_add(region.high, overhang);
    c2d_dvec per_cell = map->inverse_size;
    interval cols;
    interval rows;
    if (!cells_under(low.x * per_cell.x, high.x * per_cell.x, map->cols, &cols) ||
        !cells_under(low.y * per_cell.y, high.y * per_cell.y, map->rows, &rows)) {
        return (pyramid_window){0};
    }
    uint32_t level = 0;
    for (; cols.last - cols.first > 3 || rows.last - rows.first > 3; level++) {
        cols = (interval){cols.first / 4, cols.last / 4};
        rows = (interval){rows.first / 4, rows.last / 4};
    }
    return (pyramid_window){level, cols.first, rows.first,
                            read_window(map, &map->pyramids[pyramid][level], cols, rows)};
}

bool c2d_tiles_may_overhang(const c2d_tilemap *map, c2d_dbox region) {
    return window_over(map, C2D_OVERHANGING, region, map->overhang_in_use).mask != 0;
}

static bool search_pyramid(tile_walk *state, int pyramid, c2d_dvec overhang) {
    pyramid_window window =
        window_over(state->map, pyramid, c2d_volume_bounds(&state->volume), overhang);
    if (window.mask == 0) {
        return true;
    }
    state->levels = state->map->pyramids[pyramid];
    state->overhang = overhang;
    c2d_volume4_init(&state->volume4, &state->volume);
    return open_window(state, window.level, window.col, window.row, window.mask);
}

bool c2d_descend_tilemap(c2d_descent *walk, const c2d_shape *shape) {
    const c2d_tilemap *map = c2d_tilemap_of(shape);
    tile_walk state;
    state.walk = walk;
    state.map = map;
    state.pose = walk->part.frame.pose;
    state.start = walk->part.frame.origin = c2d_cell_start(map, 0, 0);
    c2d_volume_init(&state.volume, &walk->search->scope, walk->probe, &walk->part.frame,
                    c2d_min(map->tile_size.x, map->tile_size.y),
                    map->cols * map->tile_size.x + map->rows * map->tile_size.y +
                        c2d_norm1(map->overhang_in_use));
    return search_pyramid(&state, C2D_CONTAINED, (c2d_dvec){0, 0}) &&
           (!map->has_overhang || search_pyramid(&state, C2D_OVERHANGING, map->overhang_in_use));
}
