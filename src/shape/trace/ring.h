/* The rings that bound a map's full cells. */
#ifndef C2D_SHAPE_TRACE_RING_H
#define C2D_SHAPE_TRACE_RING_H

#include "shape/tile_storage.h"

/* A point of the grid at which a ring turns. A ring has the full cells on its left. */
typedef struct c2d_ring_corner {
    int32_t col, row;
    bool is_kept;
} c2d_ring_corner;

/* Outside the map is empty. */
C2D_INLINE bool c2d_cell_is_full(const c2d_tilemap *map, int32_t col, int32_t row) {
    return (uint32_t)col < (uint32_t)map->cols && (uint32_t)row < (uint32_t)map->rows &&
           c2d_bit_rows_read(&map->planes[C2D_PLANE_FULL], (uint32_t)col, (uint32_t)row) & 1;
}

/* Marks the corners to keep, of `count` that are followed by the first again. Whatever is kept of
 * this ring and the map's others, none crosses another or changes sides. */
void c2d_simplify_ring(const c2d_tilemap *map, c2d_ring_corner *corners, size_t count,
                       double tolerance);

#endif
