/* The shortest push that parts two shapes, where few edges are involved. */
#ifndef C2D_COLLIDE_COMPOSITE_SHALLOW_PUSH_H
#define C2D_COLLIDE_COMPOSITE_SHALLOW_PUSH_H

#include "collide/general/operands.h"

/* Writes what c2d_collide() does and returns true, or else is unsure and writes nothing. The shapes
 * are known to penetrate, and are neither lines nor tile maps. */
bool c2d_find_shallow_push(const c2d_operands *pair, c2d_contact *out);

#endif
