/* A quick proof that a mover deep in a crowd has no way out. */
#ifndef C2D_MOVER_BURIED_H
#define C2D_MOVER_BURIED_H

#include "mover/neighbours.h"

/* True only if the mover penetrates something at every position within `reach` of `at`. The mover
 * must be convex. It looks once at each piece within that reach. */
bool c2d_is_surely_buried(c2d_neighbours *neighbours, c2d_vec2 at, double reach);

#endif
