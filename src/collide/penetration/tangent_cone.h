/* Tangent cones: the shape of an obstacle near a point of its outline, to first order. The union of
 * those at one point tells an outer surface from an internal edge. Angles are within rounding. */
#ifndef C2D_COLLIDE_PENETRATION_TANGENT_CONE_H
#define C2D_COLLIDE_PENETRATION_TANGENT_CONE_H

#include "base/vec.h"
#include "collide/penetration/tolerances.h"

/* The directions behind both of two lines through the point. End 0 is the ray along which the
 * outline arrives, and end 1 the one along which it leaves. */
typedef struct c2d_cone {
    c2d_dvec normals[2]; /* of the outline before and after the point; equal but at a corner */
    double radius;
    bool curved[2];
    bool thin;     /* the obstacle has no inside, or none wider than its tolerance */
    bool ended[2]; /* a thin one does not go on that way */
} c2d_cone;

/* The cone's normal that is nearest to a unit direction. */
c2d_dvec c2d_cone_nearest_normal(const c2d_cone *cone, c2d_dvec direction);

C2D_INLINE bool c2d_cone_is_flat(const c2d_cone *cone) {
    return cone->normals[0].x == cone->normals[1].x && cone->normals[0].y == cone->normals[1].y;
}

enum { C2D_MAX_CONES = 32 };

/* The distinct cones at one point. Start it with c2d_cone_union_clear(). */
typedef struct c2d_cone_union {
    uint32_t count;
    bool overflowed; /* some did not fit */
    c2d_cone cones[C2D_MAX_CONES];
} c2d_cone_union;

C2D_INLINE void c2d_cone_union_clear(c2d_cone_union *around) {
    around->count = 0;
    around->overflowed = false;
}

/* Returns whether the cone is a new one. */
bool c2d_cone_union_add(c2d_cone_union *around, const c2d_cone *cone);

/* Whether the cones may cover every direction. */
bool c2d_cone_union_is_full(const c2d_cone_union *around);

/* An outward normal of the cones' union, so never a seam's. There must be a cone. */
c2d_dvec c2d_cone_union_normal(const c2d_cone_union *around);

/* Whether a unit vector is an outward normal of the cones' union. */
bool c2d_cone_union_has_normal(const c2d_cone_union *around, c2d_dvec normal);

/* Whether two outlines both pass through the point along one line or one circle, and share no
 * other branch there. */
bool c2d_cone_unions_run_together(const c2d_cone_union *a, const c2d_cone_union *b);

#endif
