/* Rectangles of a compound's flush children, which let a push cross a wall in few steps. */
#ifndef C2D_COLLIDE_PENETRATION_RECT_BLOCK_H
#define C2D_COLLIDE_PENETRATION_RECT_BLOCK_H

#include "collide/traversal/parts.h"

/* If a part of a compound is an upright rectangle shorter than `reach`, tries to grow it into a
 * larger one that other such parts cover, and returns whether it did. It then borrows `corners`. */
bool c2d_grow_rect_block(const c2d_shape *shape, double reach, c2d_part *part, c2d_vec2 corners[4]);

#endif
