/* The few cells of a tile map that are near a mover, read straight from the map's rows of bits. */
#ifndef C2D_MOVER_NEAR_CELLS_H
#define C2D_MOVER_NEAR_CELLS_H

#include "collide/traversal/parts.h"

/* As c2d_visit_parts(), for a search with no motion or margin whose probe is `box`. The cells of an
 * unrotated map come row by row. */
bool c2d_visit_parts_in_box(const c2d_shape *shape, const c2d_pose *pose, const c2d_box *box,
                            c2d_search *search);

#endif
