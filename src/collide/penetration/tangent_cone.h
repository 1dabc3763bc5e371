/* The shape of the room about a point where obstacles touch, to first order and within rounding. */
#ifndef C2D_COLLIDE_PENETRATION_TANGENT_CONE_H
#define C2D_COLLIDE_PENETRATION_TANGENT_CONE_H

#include "base/vec.h"

/* What an obstacle looks like from a point of its outline: all behind two lines. */
typedef struct c2d_wedge {
    c2d_dvec normals[2]; /* of the outline before and after the point; equal but at a corner */
    double radius;
    bool curved[2];
    bool thin;     /* the obstacle has no area, and so no inside */
    bool ended[2]; /* a thin one does not go on that way */
} c2d_wedge;

/* The wedge's normal that is nearest to a unit direction. */
c2d_dvec c2d_wedge_nearest_normal(const c2d_wedge *wedge, c2d_dvec direction);

C2D_INLINE bool c2d_wedge_is_flat(const c2d_wedge *wedge) {
    return wedge->normals[0].x == wedge->normals[1].x && wedge->normals[0].y == wedge->normals[1].y;
}

/* Directions closer than this, in radians, count as one. */
#define C2D_SAME_ANGLE 0x1p-20

enum { C2D_MOST_WEDGES = 32 };

/* The distinct wedges at one point. Start it with c2d_surroundings_clear(). */
typedef struct c2d_surroundings {
    uint32_t count;
    bool crowded; /* some did not fit */
    c2d_wedge wedges[C2D_MOST_WEDGES];
} c2d_surroundings;

C2D_INLINE void c2d_surroundings_clear(c2d_surroundings *around) {
    around->count = 0;
    around->crowded = false;
}

/* Returns whether the wedge is a new one. */
bool c2d_surroundings_add(c2d_surroundings *around, const c2d_wedge *wedge);

/* Whether the wedges may leave no room at all about the point. */
bool c2d_surroundings_are_tight(const c2d_surroundings *around);

/* An outward normal of the wedges' union, so never a seam's. There must be a wedge. */
c2d_dvec c2d_surroundings_normal(const c2d_surroundings *around);

/* Whether a unit vector is an outward normal of the wedges' union. */
bool c2d_surroundings_have_normal(const c2d_surroundings *around, c2d_dvec normal);

/* Whether two outlines both pass through the point along one line or one circle. */
bool c2d_surroundings_run_together(const c2d_surroundings *a, const c2d_surroundings *b);

#endif
