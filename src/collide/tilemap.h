/* The tile map's tests for callers that have a tile filter. Each means what its namesake in
 * operands.h does, with a tile map as B. */
#ifndef C2D_COLLIDE_TILEMAP_H
#define C2D_COLLIDE_TILEMAP_H

#include "collide/general/operands.h"

bool c2d_tiles_overlap(const c2d_operands *pair);
bool c2d_tiles_sweep(const c2d_operands *pair, c2d_vec2 motion, bool penetrating, c2d_hit *out);

#endif
