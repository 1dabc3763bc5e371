/* Keeps a tile map's planes and pyramids of bits true to its cells and definitions. */
#ifndef C2D_SHAPE_TILE_INDEX_H
#define C2D_SHAPE_TILE_INDEX_H

#include "base/memory.h"
#include "shape/tile_storage.h"

/* Allocates empty cells and the index of full ones, or reports against `function`. */
bool c2d_tile_index_allocate(const char *function, c2d_tilemap *map);

/* Allocates the rest of the index if a definition is the first to need it. */
bool c2d_tile_index_reserve(const char *function, c2d_tilemap *map, const c2d_tile *tile);

C2D_INLINE void c2d_tile_index_free(c2d_tilemap *map) {
    c2d_free(map->block_stamps);
    c2d_free(map->pyramids[C2D_OVERHANGING][0].words);
}

/* Stores `count` valid tiles in a row. A bitmap keeps only whether each is empty. */
void c2d_tile_index_store(c2d_tilemap *map, uint32_t col, uint32_t row, uint32_t count,
                          const uint32_t *tiles);

/* Whoever writes to a bitmap's plane must follow with this, for a block that holds the changes. */
void c2d_tile_index_pixels(c2d_tilemap *map, uint32_t col, uint32_t row, uint32_t cols,
                           uint32_t rows);

/* Gives a new bitmap all that another of its size has. */
void c2d_tile_index_copy_bitmap(c2d_tilemap *to, const c2d_tilemap *from);

/* Follows a change of the definition `tile` from `old`, which has the id 0 if there was none. */
void c2d_tile_index_redefine(c2d_tilemap *map, c2d_tile *tile, const c2d_tile *old);

#endif
