/* The storage of a tile map: its cells, which of them are filled, and what its ids mean. */
#ifndef C2D_SHAPE_TILE_STORAGE_H
#define C2D_SHAPE_TILE_STORAGE_H

#include "shape/shape.h"

#include <collide2d/tilemap.h>

/* What a tile id means. */
typedef struct c2d_tile {
    uint32_t id;      /* 0 in a free slot of the table */
    c2d_shape *shape; /* NULL for the full cell */
    c2d_box extent;   /* of the shape */
    c2d_tile_options options;
} c2d_tile;

/* Occupancy is a pyramid. A unit of level k is a square of 4^k cells a side, and has one bit that
 * is set if any of them is filled. A word holds four rows of four units, so it is itself a unit of
 * the next level. The last level is one word. */
enum { C2D_TILEMAP_LEVELS = 12 };

typedef struct c2d_occupancy {
    uint16_t *words;
    uint32_t stride; /* words in a row */
} c2d_occupancy;

typedef struct c2d_tilemap {
    c2d_shape shape;
    int32_t cols, rows;
    c2d_dvec tile_size, inverse_size;
    c2d_dvec overhang;     /* how far a tile can reach beyond its cell, under any flips */
    c2d_vec2 full_cell[4]; /* the core of a tile without a shape */
    float cell_magnitude;
    uint32_t *cells; /* followed by the occupancy words, `state_size` bytes in all */

    /* The definitions: open addressing, at most half full, with a power of two of slots or none. */
    c2d_tile *tiles;
    uint32_t tile_slots, tile_count;

    uint32_t level_count;
    c2d_occupancy levels[C2D_TILEMAP_LEVELS];
    size_t state_size;
    uint64_t revision;
} c2d_tilemap;

/* The shape must be a tile map, here and in the calls below that take a handle. */
C2D_INLINE const c2d_tilemap *c2d_tilemap_of(const c2d_shape *shape) {
    return (const c2d_tilemap *)shape;
}

/* A number that grows whenever a cell or a definition changes, and on every copy of cells into it.
 */
C2D_INLINE uint64_t c2d_tilemap_revision(const c2d_shape *map) {
    return c2d_tilemap_of(map)->revision;
}

/* A new map with the same cells and definitions, or NULL with a report against `function`. */
c2d_shape *c2d_tilemap_clone(const char *function, const c2d_shape *map);

/* Copies the cells, and not the definitions, between maps with the same columns and rows. */
void c2d_tilemap_copy_cells(c2d_shape *to, const c2d_shape *from);

/* True for a map and its clone until either is given a different definition. */
bool c2d_tilemap_same_definitions(const c2d_shape *a, const c2d_shape *b);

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

/* c2d_tilemap_new(), reporting against `function`. */
c2d_shape *c2d_tilemap_make(const char *function, int32_t cols, int32_t rows, float tile_w,
                            float tile_h);

bool c2d_check_tilemap(const char *function, const c2d_shape *map);

/* Frees what the map owns outside its own block. */
void c2d_tilemap_dispose(c2d_tilemap *map);

#endif
