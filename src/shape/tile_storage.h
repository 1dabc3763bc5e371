/* The storage of a tile map: its cells, which of them are filled, and what its ids mean.
 * A bitmap is a tile map with only its plane of full cells, which all hold tile 1. */
#ifndef C2D_SHAPE_TILE_STORAGE_H
#define C2D_SHAPE_TILE_STORAGE_H

#include "shape/bit_rows.h"
#include "shape/shape.h"

#include <collide2d/tilemap.h>

/* What a tile id means. */
typedef struct c2d_tile {
    uint32_t id;      /* 0 in a free slot of the table */
    c2d_shape *shape; /* NULL for the full cell */
    c2d_box extent;   /* of the shape */
    c2d_tile_options options;
    uint32_t overhanging_cells; /* how many cells hold it and are too small for it */
} c2d_tile;

/* Every filled cell has a bit in just one of three planes. */
typedef enum c2d_tile_plane {
    C2D_PLANE_FULL,   /* fills its cell, blocks from every side and is fixed */
    C2D_PLANE_CUSTOM, /* blocks, but has another shape, is one-way or movable, or has no category */
    C2D_PLANE_SENSOR,
    C2D_PLANE_COUNT
} c2d_tile_plane;

/* Occupancy is a pyramid. A unit of level k is a square of 4^k cells a side, and has one bit that
 * is set if any of them is filled. A word holds four rows of four units, so it is itself a unit of
 * the next level. The last level is one word. Tiles that reach beyond their cells have a
 * pyramid of their own, so that they widen only the searches for themselves. A bitmap has no words
 * at level 0, since they would only repeat its plane. */
enum { C2D_TILEMAP_LEVELS = 12 };
enum { C2D_CONTAINED, C2D_OVERHANGING };

enum { C2D_STAMPED_BLOCK = 256, C2D_STAMPED_CHUNK = 256 * C2D_STAMPED_BLOCK }; /* in cells */

typedef struct c2d_occupancy {
    uint16_t *words;
    uint32_t stride; /* words in a row */
} c2d_occupancy;

typedef struct c2d_tilemap {
    c2d_shape shape;
    int32_t cols, rows;
    c2d_dvec tile_size, inverse_size;
    double outermost_cells[4]; /* -1, -1, cols - 1 and rows - 1: see collide/tiles/cells.h */
    c2d_bit_rows planes[C2D_PLANE_COUNT];
    /* Whether any definition can put a cell in a plane other than C2D_PLANE_FULL. If not, the
     * other planes and the pyramid of overhanging tiles may not exist. */
    bool has_custom_tiles;
    /* Whether any cell's tile reaches beyond it. */
    bool has_overhang;
    /* The bits that every full tile has in its category, and those that any has. A
     * category of no bits makes a tile custom. */
    uint64_t categories_of_all, categories_of_any;

    /* How far a tile can reach beyond its cell, under any flips: any that is defined, and any that
     * some cell holds and is too small for. */
    c2d_dvec overhang, overhang_in_use;
    c2d_vec2 full_cell[4]; /* the core of a tile without a shape */
    float cell_magnitude;
    uint32_t *cells; /* NULL in a bitmap */
    /* Where cell (0, 0) starts, in cells. Only the tag C2D_TAG_SHIFTED_BITMAP allows other than 0.
     */
    int32_t first_col, first_row;

    /* The definitions: open addressing, at most half full, with a power of two of slots or none. */
    c2d_tile *tiles;
    uint32_t tile_slots, tile_count;

    uint32_t level_count;
    c2d_occupancy pyramids[2][C2D_TILEMAP_LEVELS];
    /* For each run of cells, a Bloom filter of the ids that it has held. */
    uint64_t *id_filters;

    /* Each block of cells, and each chunk of blocks, bears the stamp of its last change, or 0. No
     * two changes in a process have the same, and a copy takes the stamps along. So where a map and
     * its clone have equal stamps, they have equal cells. */
    uint64_t *block_stamps, *chunk_stamps;
    uint64_t last_stamp; /* a number that is this map's alone, above a count of changes */
    bool is_clone;
} c2d_tilemap;

/* The shape must be a tile map, here and in the calls below that take a handle. */
C2D_INLINE const c2d_tilemap *c2d_tilemap_of(const c2d_shape *shape) {
    return (const c2d_tilemap *)shape;
}

C2D_INLINE const char *c2d_grid_noun(const c2d_shape *grid) {
    return grid->convex.kind == C2D_KIND_BITMAP ? "bitmap" : "tile map";
}

/* The tile of the cell `row * cols + col`, with its flips. */
C2D_INLINE uint32_t c2d_tilemap_cell(const c2d_tilemap *map, uint32_t index) {
    return map->cells ? map->cells[index]
                      : (uint32_t)map->planes[C2D_PLANE_FULL].bytes[index / 8] >> index % 8 & 1;
}

/* The four by four full cells from (col, row) on, as a word of the pyramid would hold them. */
C2D_INLINE uint32_t c2d_pixel_window(const c2d_tilemap *map, uint32_t col, uint32_t row) {
    uint32_t cols_left = (uint32_t)map->cols - col;
    uint64_t within = c2d_low_bits(cols_left < 4 ? cols_left : 4);
    uint64_t mask = 0;
    for (uint32_t j = 0; j < 4 && row + j < (uint32_t)map->rows; j++) {
        mask |= (c2d_bit_rows_read(&map->planes[C2D_PLANE_FULL], col, row + j) & within) << 4 * j;
    }
    return (uint32_t)mask;
}

C2D_INLINE uint32_t c2d_occupancy_word(const c2d_tilemap *map, const c2d_occupancy *level,
                                       uint32_t col, uint32_t row) {
    return level->words ? level->words[row * level->stride + col]
                        : c2d_pixel_window(map, 4 * col, 4 * row);
}

/* Where a cell starts in the map's frame, exactly. */
C2D_INLINE c2d_dvec c2d_cell_start(const c2d_tilemap *map, int32_t col, int32_t row) {
    return (c2d_dvec){(map->first_col + col) * map->tile_size.x,
                      (map->first_row + row) * map->tile_size.y};
}

/* A new map with the same cells and definitions, or NULL with a report against `function`. */
c2d_shape *c2d_tilemap_clone(const char *function, const c2d_shape *map);

/* Copies the cells, and not the definitions, between maps with the same columns and rows. It
 * reads only the blocks whose stamps differ. */
void c2d_tilemap_copy_cells(c2d_shape *to, const c2d_shape *from);

/* Whether every id that `map` defines is defined by `other` too. If so, it can take the other's
 * definitions: the second call makes room or reports against `function`, and the third copies. */
bool c2d_tilemap_defines_no_more(const c2d_shape *map, const c2d_shape *other);
bool c2d_tilemap_reserve_definitions(const char *function, c2d_shape *to, const c2d_shape *from);
void c2d_tilemap_copy_definitions(c2d_shape *to, const c2d_shape *from);

/* A number that changes whenever a definition makes any map in the process reach further. A map
 * does not know which indexes hold its box, so this is how they learn to look again. */
int32_t c2d_tilemap_growth(void);

/* What an id without a definition means. */
extern const c2d_tile c2d_default_tile;

/* The slot that holds an id, or the free one where it belongs. There must be slots. */
C2D_INLINE uint32_t c2d_tile_slot(const c2d_tile *tiles, uint32_t slots, uint32_t id) {
    uint32_t slot = (uint32_t)(((uint64_t)(id * 0x9E3779B9U) * slots) >> 32);
    while (tiles[slot].id != id && tiles[slot].id != 0) {
        slot = (slot + 1) & (slots - 1);
    }
    return slot;
}

/* What a filled cell means. */
C2D_INLINE const c2d_tile *c2d_tilemap_tile(const c2d_tilemap *map, uint32_t cell) {
    if (map->tile_count == 0) {
        return &c2d_default_tile;
    }
    uint32_t slot = c2d_tile_slot(map->tiles, map->tile_slots, cell & C2D_TILE_ID_MASK);
    return map->tiles[slot].id ? &map->tiles[slot] : &c2d_default_tile;
}

/* A direction in a tile's own frame, such as its one-way side, in the map's frame. */
C2D_INLINE c2d_vec2 c2d_tile_flip_direction(uint32_t cell, c2d_vec2 v) {
    c2d_vec2 swapped = cell & C2D_FLIP_DIAGONAL ? (c2d_vec2){v.y, v.x} : v;
    return (c2d_vec2){cell & (uint32_t)C2D_FLIP_HORIZONTAL ? -swapped.x : swapped.x,
                      cell & C2D_FLIP_VERTICAL ? -swapped.y : swapped.y};
}

/* A shape that is just the cell's rect counts as none, if a diagonal flip leaves it so. */
C2D_INLINE bool c2d_tile_fills_cell(const c2d_tilemap *map, const c2d_tile *tile, uint32_t cell) {
    c2d_vec2 size = c2d_tile_flip_direction(cell & C2D_FLIP_DIAGONAL, tile->extent.max);
    return !tile->shape ||
           (tile->shape->convex.tag == C2D_TAG_RECT && tile->extent.min.x == 0 &&
            tile->extent.min.y == 0 && size.x == map->tile_size.x && size.y == map->tile_size.y);
}

/* Where a tile's shape has its origin in its cell, under the cell's flips. */
C2D_INLINE c2d_dvec c2d_tile_origin(const c2d_tilemap *map, uint32_t cell, uint32_t col,
                                    uint32_t row) {
    return c2d_cell_start(map, (int32_t)col + ((cell & (uint32_t)C2D_FLIP_HORIZONTAL) != 0),
                          (int32_t)row + ((cell & C2D_FLIP_VERTICAL) != 0));
}

/* Whether every tile of C2D_PLANE_FULL surely shares a category bit with a mask. */
C2D_INLINE bool c2d_full_tiles_match(const c2d_tilemap *map, uint64_t mask) {
    return (map->categories_of_all & mask) != 0 || (map->categories_of_any & ~mask) == 0;
}

/* c2d_tilemap_new(), reporting against `function`. */
c2d_shape *c2d_tilemap_make(const char *function, int32_t cols, int32_t rows, float tile_w,
                            float tile_h);

/* The cells of a map: how many, how large, and where the first starts. */
typedef struct c2d_grid_layout {
    int32_t cols, rows;
    c2d_vec2 size;
    int32_t first_col, first_row;
} c2d_grid_layout;

C2D_INLINE c2d_grid_layout c2d_layout_of_grid(const c2d_tilemap *map) {
    return (c2d_grid_layout){map->cols, map->rows, c2d_narrow(map->tile_size), map->first_col,
                             map->first_row};
}

/* An empty bitmap, or NULL with a report against `function`. */
c2d_tilemap *c2d_bitmap_make(const char *function, const c2d_grid_layout *layout);

/* Checks for a tile map or a bitmap. */
bool c2d_check_tilemap(const char *function, const c2d_shape *map);

#endif
