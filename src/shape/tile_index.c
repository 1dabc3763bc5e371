#include "shape/tile_index.h"

#include "base/memory.h"
#include "spatial/box.h"

/* Cells are indexed in short runs, and share an id filter in longer ones. */
enum { CELLS_PER_RUN = 8, CELLS_PER_ID_FILTER = 256 };

static bool is_bitmap(const c2d_tilemap *map) { return map->shape.convex.kind == C2D_KIND_BITMAP; }

/* Lays a pyramid out from `words`, unless that is NULL, and returns how many it takes. */
static size_t lay_out_pyramid(c2d_tilemap *map, int pyramid, uint16_t *words) {
    uint32_t cols = (uint32_t)map->cols;
    uint32_t rows = (uint32_t)map->rows;
    size_t count = 0;
    map->level_count = 0;
    do {
        cols = (cols + 3) / 4;
        rows = (rows + 3) / 4;
        bool is_stored = map->level_count > 0 || !is_bitmap(map);
        map->pyramids[pyramid][map->level_count++] =
            (c2d_occupancy){words && is_stored ? words + count : NULL, cols};
        count += is_stored ? (size_t)cols * rows : 0;
    } while (cols > 1 || rows > 1);
    return count;
}

static size_t plane_size(const c2d_tilemap *map) {
    return c2d_bit_rows_size((uint32_t)map->cols, (uint32_t)map->rows);
}

bool c2d_tile_index_allocate(const char *function, c2d_tilemap *map) {
    size_t cells = (size_t)map->cols * (size_t)map->rows;
    size_t blocks = cells / C2D_STAMPED_BLOCK + 1;
    size_t chunks = cells / C2D_STAMPED_CHUNK + 1;
    size_t filters = is_bitmap(map) ? 0 : cells / CELLS_PER_ID_FILTER + 1;
    size_t cell_pairs = is_bitmap(map) ? 0 : (cells + 1) / 2;
    size_t words = lay_out_pyramid(map, C2D_CONTAINED, NULL);
    size_t length = blocks + chunks + filters + cell_pairs + (2 * words + plane_size(map)) / 8 + 1;
    map->block_stamps = c2d_allocate_zeroed(function, length, sizeof *map->block_stamps);
    if (!map->block_stamps) {
        return false;
    }
    map->chunk_stamps = map->block_stamps + blocks;
    map->id_filters = map->chunk_stamps + chunks;
    map->cells = is_bitmap(map) ? NULL : (uint32_t *)(map->id_filters + filters);
    uint16_t *pyramid = (uint16_t *)(map->id_filters + filters + cell_pairs);
    lay_out_pyramid(map, C2D_CONTAINED, pyramid);
    map->planes[C2D_PLANE_FULL] = (c2d_bit_rows){(uint8_t *)(pyramid + words), (uint32_t)map->cols};
    map->categories_of_all = map->categories_of_any = c2d_default_tile.options.category;
    return true;
}

/* What a cell is */

static c2d_tile_plane plane_of(const c2d_tilemap *map, const c2d_tile *tile, uint32_t cell) {
    const c2d_tile_options *options = &tile->options;
    if (options->flags & C2D_TILE_SENSOR) {
        return C2D_PLANE_SENSOR;
    }
    bool is_plain = !(options->flags & C2D_TILE_MOVABLE) && options->category != 0 &&
                    options->one_way.x == 0 && options->one_way.y == 0 &&
                    options->conveyor.x == 0 && options->conveyor.y == 0;
    return is_plain && c2d_tile_fills_cell(map, tile, cell) ? C2D_PLANE_FULL : C2D_PLANE_CUSTOM;
}

/* The other two flips map the cell onto itself. */
static bool overhangs_cell(const c2d_tilemap *map, const c2d_tile *tile, uint32_t cell) {
    c2d_vec2 size = c2d_tile_flip_direction(cell & C2D_FLIP_DIAGONAL, tile->extent.max);
    return tile->extent.min.x < 0 || tile->extent.min.y < 0 || size.x > map->tile_size.x ||
           size.y > map->tile_size.y;
}

static bool can_be_custom(const c2d_tilemap *map, const c2d_tile *tile) {
    return tile->id != 0 && (plane_of(map, tile, 0) != C2D_PLANE_FULL ||
                             plane_of(map, tile, C2D_FLIP_DIAGONAL) != C2D_PLANE_FULL);
}

bool c2d_tile_index_reserve(const char *function, c2d_tilemap *map, const c2d_tile *tile) {
    if (map->planes[C2D_PLANE_CUSTOM].bytes || !can_be_custom(map, tile)) {
        return true;
    }
    size_t words = lay_out_pyramid(map, C2D_OVERHANGING, NULL);
    uint16_t *block = c2d_allocate_zeroed(function, words + plane_size(map), sizeof *block);
    if (!block) {
        return false;
    }
    lay_out_pyramid(map, C2D_OVERHANGING, block);
    uint8_t *planes = (uint8_t *)(block + words);
    map->planes[C2D_PLANE_CUSTOM] = (c2d_bit_rows){planes, (uint32_t)map->cols};
    map->planes[C2D_PLANE_SENSOR] = (c2d_bit_rows){planes + plane_size(map), (uint32_t)map->cols};
    return true;
}

/* The summary of the definitions */

/* Under the diagonal flip either of the tile's axes may lie along either of the map's. */
static void widen_overhang(const c2d_tilemap *map, const c2d_tile *tile, c2d_dvec *overhang) {
    double before = c2d_max(0, -c2d_minf(tile->extent.min.x, tile->extent.min.y));
    double end = c2d_maxf(tile->extent.max.x, tile->extent.max.y);
    overhang->x = c2d_max(overhang->x, c2d_max(before, end - map->tile_size.x));
    overhang->y = c2d_max(overhang->y, c2d_max(before, end - map->tile_size.y));
}

static void add_to_summary(c2d_tilemap *map, const c2d_tile *tile) {
    map->has_custom_tiles |= can_be_custom(map, tile);
    widen_overhang(map, tile, &map->overhang);
    if (tile->overhanging_cells > 0) {
        map->has_overhang = true;
        widen_overhang(map, tile, &map->overhang_in_use);
    }
    if (plane_of(map, tile, 0) == C2D_PLANE_FULL ||
        plane_of(map, tile, C2D_FLIP_DIAGONAL) == C2D_PLANE_FULL) {
        map->categories_of_all &= tile->options.category;
        map->categories_of_any |= tile->options.category;
    }
}

/* The summary follows from the present state alone, so no search depends on the map's history. */
static void summarise_definitions(c2d_tilemap *map) {
    map->has_custom_tiles = map->has_overhang = false;
    map->overhang = map->overhang_in_use = (c2d_dvec){0, 0};
    map->categories_of_all = map->categories_of_any = c2d_default_tile.options.category;
    for (uint32_t i = 0; i < map->tile_slots; i++) {
        if (map->tiles[i].id != 0) {
            add_to_summary(map, &map->tiles[i]);
        }
    }
}

/* The bits */

/* Sets the bits under a mask in word (col, row) of a level, and flips that of each unit above which
 * thereby fills or empties. */
C2D_INLINE void set_occupancy_bits(const c2d_tilemap *map, int pyramid, uint32_t first_level,
                                   uint32_t col, uint32_t row, uint32_t mask, uint32_t bits) {
    const c2d_occupancy *level = map->pyramids[pyramid];
    for (uint32_t i = first_level; i < map->level_count; i++, col /= 4, row /= 4) {
        uint16_t *word = &level[i].words[(size_t)row * level[i].stride + col];
        bool was_empty = *word == 0;
        *word = (uint16_t)((*word & ~mask) | bits);
        if (was_empty == (*word == 0)) {
            return;
        }
        mask = 1U << (row % 4 * 4 + col % 4);
        bits = was_empty ? mask : 0;
    }
}

/* Sets the bits of four cells in a row. */
static void set_occupancy(const c2d_tilemap *map, int pyramid, uint32_t col, uint32_t row,
                          uint32_t four) {
    set_occupancy_bits(map, pyramid, 0, col / 4, row / 4, 15U << row % 4 * 4, four << row % 4 * 4);
}

static uint64_t id_filter_bit(uint32_t cell) { return (uint64_t)1 << cell % 64; }

/* Derives every bit of the cells in the run that holds a column. Without `classify`, all of them
 * are and were full or empty. */
static void index_run(c2d_tilemap *map, uint32_t col, uint32_t row, bool classify) {
    col -= col % CELLS_PER_RUN;
    uint32_t left = (uint32_t)map->cols - col;
    uint32_t count = left < CELLS_PER_RUN ? left : CELLS_PER_RUN;
    size_t first = (size_t)row * (size_t)map->cols + col;
    const uint32_t *cells = map->cells + first;
    uint32_t filled = 0;
    uint64_t ids = 0;
    for (uint32_t i = 0; i < count; i++) {
        filled |= (uint32_t)(cells[i] != 0) << i;
        ids |= id_filter_bit(cells[i]);
    }
    map->id_filters[first / CELLS_PER_ID_FILTER] |= ids;
    map->id_filters[(first + count - 1) / CELLS_PER_ID_FILTER] |= ids;

    uint32_t planes[C2D_PLANE_COUNT] = {classify ? 0 : filled};
    uint32_t overhanging = 0;
    for (uint32_t rest = classify ? filled : 0; rest; rest &= rest - 1) {
        uint32_t i = c2d_lowest_bit(rest);
        const c2d_tile *tile = c2d_tilemap_tile(map, cells[i]);
        planes[plane_of(map, tile, cells[i])] |= 1U << i;
        overhanging |= (uint32_t)overhangs_cell(map, tile, cells[i]) << i;
    }
    for (int plane = 0; plane < (classify ? C2D_PLANE_COUNT : 1); plane++) {
        c2d_bit_rows_write(&map->planes[plane], col, row, count, planes[plane]);
    }
    for (uint32_t i = 0; i < count; i += 4) {
        set_occupancy(map, C2D_CONTAINED, col + i, row, (filled & ~overhanging) >> i & 15);
        if (classify) {
            set_occupancy(map, C2D_OVERHANGING, col + i, row, overhanging >> i & 15);
        }
    }
}

/* Counts a cell in or out, and tells whether it was its tile's first or last to overhang. */
static bool count_overhang(c2d_tilemap *map, uint32_t cell, bool added) {
    if (cell == 0 || !overhangs_cell(map, c2d_tilemap_tile(map, cell), cell)) {
        return false;
    }
    uint32_t slot = c2d_tile_slot(map->tiles, map->tile_slots, cell & C2D_TILE_ID_MASK);
    uint32_t *count = &map->tiles[slot].overhanging_cells;
    return added ? (*count)++ == 0 : --*count == 0;
}

/* A map takes a number of its own at its first change, and whenever its count runs out. */
static uint64_t next_stamp(c2d_tilemap *map) {
    static volatile int32_t numbers;
    if (map->last_stamp == 0 || (uint32_t)map->last_stamp == UINT32_MAX) {
        map->last_stamp = (uint64_t)(uint32_t)c2d_atomic_add(&numbers, 1) << 32;
    }
    return ++map->last_stamp;
}

/* Stamps the blocks and chunks of the cells from `first` to `last`. */
C2D_INLINE void stamp_cells(const c2d_tilemap *map, size_t first, size_t last, uint64_t stamp) {
    map->block_stamps[last / C2D_STAMPED_BLOCK] = stamp;
    map->chunk_stamps[last / C2D_STAMPED_CHUNK] = stamp;
    do {
        map->block_stamps[first / C2D_STAMPED_BLOCK] = stamp;
        map->chunk_stamps[first / C2D_STAMPED_CHUNK] = stamp;
        first += C2D_STAMPED_BLOCK;
    } while (first < last);
}

/* Bitmaps */

/* A word of level 1 covers a square of this many pixels a side, and a read holds three of them. */
enum { WORD_PIXELS = 16, STRIP_PIXELS = 3 * WORD_PIXELS };

/* The three words of level 1 from a pixel on, in the three low quarters of the result. */
C2D_INLINE uint64_t occupancy_of_strip(const c2d_tilemap *map, uint32_t col, uint32_t row) {
    uint32_t cols_left = (uint32_t)map->cols - col;
    uint64_t within = c2d_low_bits(cols_left < STRIP_PIXELS ? cols_left : STRIP_PIXELS);
    uint32_t bottom = (uint32_t)map->rows - 1;
    uint64_t words = 0;
    for (uint32_t j = 0; j < WORD_PIXELS && row + j <= bottom; j += 4) {
        uint32_t last = row + j + 3 < bottom ? row + j + 3 : bottom;
        uint64_t bits = c2d_bit_rows_union(&map->planes[C2D_PLANE_FULL], col, row + j, last);
        bits &= within;
        /* Each four bits become one, and those of a quarter are gathered at its start. */
        bits |= bits >> 1;
        bits = (bits | bits >> 2) & 0x111111111111U;
        bits |= bits >> 3;
        words |= ((bits | bits >> 6) & 0x000F000F000FU) << j;
    }
    return words;
}

void c2d_tile_index_pixels(c2d_tilemap *map, uint32_t col, uint32_t row, uint32_t cols,
                           uint32_t rows) {
    uint64_t stamp = next_stamp(map);
    size_t stride = (size_t)map->cols;
    for (size_t j = 0, first = row * stride + col; j < rows; j++, first += stride) {
        stamp_cells(map, first, first + cols - 1, stamp);
    }
    for (uint32_t y = row - row % WORD_PIXELS; y < row + rows; y += WORD_PIXELS) {
        for (uint32_t x = col - col % WORD_PIXELS; x < col + cols; x += STRIP_PIXELS) {
            uint64_t words = occupancy_of_strip(map, x, y);
            for (uint32_t i = 0; i < STRIP_PIXELS && x + i < col + cols; i += WORD_PIXELS) {
                set_occupancy_bits(map, C2D_CONTAINED, 1, (x + i) / WORD_PIXELS, y / WORD_PIXELS,
                                   0xFFFF, words >> i & 0xFFFF);
            }
        }
    }
}

void c2d_tile_index_copy_bitmap(c2d_tilemap *to, const c2d_tilemap *from) {
    const uint8_t *end = from->planes[C2D_PLANE_FULL].bytes + plane_size(from);
    memcpy(to->block_stamps, from->block_stamps,
           (size_t)(end - (const uint8_t *)from->block_stamps));
}

static void store_pixels(c2d_tilemap *map, uint32_t col, uint32_t row, uint32_t count,
                         const uint32_t *tiles) {
    for (uint32_t i = 0; i < count; i++) {
        c2d_bit_rows_write(&map->planes[C2D_PLANE_FULL], col + i, row, 1,
                           (tiles[i] & C2D_TILE_ID_MASK) != 0);
    }
    c2d_tile_index_pixels(map, col, row, count, 1);
}

/* Changes */

void c2d_tile_index_store(c2d_tilemap *map, uint32_t col, uint32_t row, uint32_t count,
                          const uint32_t *tiles) {
    if (is_bitmap(map)) {
        store_pixels(map, col, row, count, tiles);
        return;
    }
    size_t first = (size_t)row * (size_t)map->cols + col;
    uint32_t *cells = map->cells + first;
    bool can_overhang = map->overhang.x > 0 || map->overhang.y > 0;
    bool overhang_changed = false;
    for (uint32_t start = 0, end; start < count; start = end) {
        end = start + CELLS_PER_RUN - (col + start) % CELLS_PER_RUN;
        end = end < count ? end : count;
        uint32_t changed = 0;
        for (uint32_t i = start; i < end; i++) {
            uint32_t stored = tiles[i] & (0U - ((tiles[i] & C2D_TILE_ID_MASK) != 0));
            if (C2D_UNLIKELY(can_overhang) && stored != cells[i]) {
                overhang_changed |= count_overhang(map, stored, true);
                overhang_changed |= count_overhang(map, cells[i], false);
            }
            changed |= cells[i] ^ stored;
            cells[i] = stored;
        }
        if (changed) {
            index_run(map, col + start, row, map->has_custom_tiles);
            stamp_cells(map, first + start, first + end - 1, next_stamp(map));
        }
    }
    if (overhang_changed) {
        summarise_definitions(map);
    }
}

/* Indexes again the cells that hold a tile, and counts those that it overhangs. */
static void reindex_tile(c2d_tilemap *map, c2d_tile *tile) {
    uint32_t cols = (uint32_t)map->cols;
    uint32_t total = cols * (uint32_t)map->rows;
    for (uint32_t start = 0; start < total; start += CELLS_PER_ID_FILTER) {
        if (!(map->id_filters[start / CELLS_PER_ID_FILTER] & id_filter_bit(tile->id))) {
            continue;
        }
        uint32_t end = total - start < CELLS_PER_ID_FILTER ? total : start + CELLS_PER_ID_FILTER;
        for (uint32_t i = start; i < end; i++) {
            if ((map->cells[i] & C2D_TILE_ID_MASK) == tile->id) {
                tile->overhanging_cells += overhangs_cell(map, tile, map->cells[i]);
                index_run(map, i % cols, i / cols, true);
            }
        }
    }
}

void c2d_tile_index_redefine(c2d_tilemap *map, c2d_tile *tile, const c2d_tile *old) {
    tile->overhanging_cells = 0;
    if (can_be_custom(map, tile) || can_be_custom(map, old)) {
        reindex_tile(map, tile);
    }
    if (old->id != 0) {
        summarise_definitions(map);
    } else {
        add_to_summary(map, tile);
    }
}
