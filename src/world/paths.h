/* The paths of fast colliders. A plain one is the straight line from its start. A true path also
 * has a trace: the rotation that it started with, and the corners of its moves.
 *
 * A path belongs to the frame in which its collider last moved, and is kept through the next so
 * that contacts can be asked for after the update. */
#ifndef C2D_WORLD_PATHS_H
#define C2D_WORLD_PATHS_H

#include "world/state.h"

/* A collider has one while it has C2D_COLLIDER_TRUE_PATH. */
typedef struct c2d_trace {
    uint32_t slot;
    uint32_t count;
    c2d_vec2 start_rotation;
    c2d_vec2 corners[C2D_MAX_PATH_CORNERS + 1]; /* the last may be where the latest move ended */
} c2d_trace;

/* A path as it is tested. It is followed at a steady speed, and turns at a steady rate. */
typedef struct c2d_collider_path {
    uint32_t
        count; /* at least 2. The last is the present position, and the only one that repeats */
    c2d_vec2 points[C2D_MAX_PATH_CORNERS + 3];
    double times[C2D_MAX_PATH_CORNERS + 3]; /* from 0 to 1 */
    double turn;                            /* in radians, the short way to the present rotation */
} c2d_collider_path;

/* Whether a collider's path in a frame goes anywhere, or turns. */
bool c2d_has_travelled(const c2d_world *world, uint32_t slot, uint32_t frame);

/* A collider's path in a frame. With none, it stands still. */
void c2d_read_path(const c2d_world *world, uint32_t slot, uint32_t frame, c2d_collider_path *out);

/* Makes a fast collider's path in this frame start afresh from a pose. */
void c2d_start_path(c2d_world *world, uint32_t slot, const c2d_pose *from);

/* c2d_needed_box() of a special collider: with its margin, its corners and its turn. */
c2d_box c2d_special_box(const c2d_world *world, uint32_t slot);

#endif
