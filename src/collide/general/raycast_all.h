/* Every place where a ray enters a shape. */
#ifndef C2D_COLLIDE_GENERAL_RAYCAST_ALL_H
#define C2D_COLLIDE_GENERAL_RAYCAST_ALL_H

#include "collide/general/operands.h"

/* Hears of one entry. Returns false to stop. */
typedef bool (*c2d_entry_visitor)(void *context, const c2d_hit *hit);

/* Visits what c2d_raycast_all() lists, in order. Returns false if the visitor stopped it. */
bool c2d_visit_entries(const c2d_shape *target, const c2d_pose *pose, c2d_tile_filter tiles,
                       c2d_vec2 origin, c2d_vec2 motion, c2d_entry_visitor visit, void *context);

#endif
