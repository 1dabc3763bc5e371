/* How a surface moves where a mover touches it: with its collider, and as a conveyor. */
#ifndef C2D_MOVER_SURFACE_H
#define C2D_MOVER_SURFACE_H

#include "base/vec.h"
#include "world/access.h"

#include <collide2d/mover.h>
#include <collide2d/tilemap.h>

/* The steady motion from one pose to another, turning the shorter way. */
typedef struct c2d_rigid_motion {
    c2d_dvec shift;
    double radians;
} c2d_rigid_motion;

c2d_rigid_motion c2d_motion_between(const c2d_pose *from, const c2d_pose *to);

/* `tile` is NULL outside a tile map. */
C2D_INLINE bool c2d_conveys(const c2d_collider *collider, const c2d_tile_options *tile) {
    c2d_vec2 own = collider->options.conveyor;
    return own.x != 0 || own.y != 0 || (tile && (tile->conveyor.x != 0 || tile->conveyor.y != 0));
}

/* The speed along left(normal) of the belt on a collider and, unless `tile` is 0, on that tile. */
double c2d_conveyor_speed(const c2d_collider *collider, uint32_t tile, c2d_dvec normal);

/* Where a mover at the contact's position touches the collider. */
c2d_dvec c2d_contact_point(const c2d_collider *mover, const c2d_collider *collider,
                           const c2d_move_contact *contact);

/* The surface at that point, of a collider that makes a motion in each time step. */
c2d_surface c2d_surface_at(const c2d_collider *collider, const c2d_move_contact *contact,
                           c2d_dvec point, const c2d_rigid_motion *motion, double time_step);

#endif
