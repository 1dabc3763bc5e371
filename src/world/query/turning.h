/* Where a turning shape can meet colliders. */
#ifndef C2D_WORLD_QUERY_TURNING_H
#define C2D_WORLD_QUERY_TURNING_H

#include "collide/general/turning_sweep.h"

/* A box that holds the shape through its turn, were it not to move, with the sweep's tolerance. */
c2d_box c2d_turned_box(const c2d_shape *shape, const c2d_pose *pose, const c2d_turning *turning);

#endif
