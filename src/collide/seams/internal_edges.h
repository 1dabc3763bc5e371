/* Keeps seams out of the normals of penetrating sweeps. */
#ifndef C2D_COLLIDE_SEAMS_INTERNAL_EDGES_H
#define C2D_COLLIDE_SEAMS_INTERNAL_EDGES_H

#include "collide/general/operands.h"

/* A path can enter a part through a corner whose sides are both seams, hidden by parts that the
 * path only grazes. If the first impact has such a normal, this gives it an exposed face's,
 * or in a cusp the reversed motion. */
void c2d_correct_internal_edge(const c2d_operands *pair, c2d_vec2 motion, c2d_earliest_hit *first);

#endif
