/* Many full cells of a tile map as one convex part. */
#ifndef C2D_COLLIDE_PENETRATION_TILE_BLOCK_H
#define C2D_COLLIDE_PENETRATION_TILE_BLOCK_H

#include "collide/traversal/parts.h"

/* If a part of a shape is a full cell with full neighbours that pass the filter, makes it a
 * rectangle of such cells, whose points are in `corners`, and returns true. */
bool c2d_grow_tile_block(const c2d_shape *shape, c2d_tile_filter filter, c2d_part *part,
                         c2d_vec2 corners[4]);

/* Whether a cell of a map is full, and has the same tile on all four sides. What has area cannot
 * come to it from outside without entering a cell of that tile that is not so. */
bool c2d_is_inner_cell(const c2d_shape *grid, uint32_t index);

#endif
