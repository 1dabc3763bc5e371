/* The point nearest to zero that a growing set of obstacles leaves free. */
#ifndef C2D_COLLIDE_PENETRATION_NEAREST_FREE_H
#define C2D_COLLIDE_PENETRATION_NEAREST_FREE_H

#include "collide/penetration/cspace.h"

/* The set is most of a push's stack. A search that needs more goes on by sectors. */
enum { C2D_OBSTACLE_SET_CAPACITY = 24 };

typedef struct c2d_held_obstacle {
    c2d_cspace_obstacle obstacle;
    /* The nearest point of its outline that seemed free when it was last sought. */
    c2d_translation nearest;
    /* The latest depth measured, which settles all points nearer to that one than to the outline.
     */
    c2d_dvec sample;
    double sample_depth;
} c2d_held_obstacle;

typedef struct c2d_obstacle_set {
    /* NULL, or whether a point with no room about it is a seam and so is not free. It may add
     * obstacles, and must add those that form the seam. */
    bool (*is_seam)(void *context, c2d_dvec point, double tolerance);
    void *context;
    uint32_t count;
    bool overflowed; /* an obstacle did not fit, so nothing beyond `cleared` is known */
    double cleared;  /* no nearer point is free */
    c2d_dvec last_seam;
    const c2d_held_obstacle *rim; /* NULL, or one whose outline is known to have no free point */
    c2d_held_obstacle entries[C2D_OBSTACLE_SET_CAPACITY];
} c2d_obstacle_set;

/* Empties it, and sets all but the callback. */
C2D_INLINE void c2d_obstacle_set_clear(c2d_obstacle_set *set) {
    set->count = 0;
    set->overflowed = false;
    set->cleared = 0;
    set->rim = NULL;
    set->last_seam = (c2d_dvec){INFINITY, INFINITY};
}

/* Returns false if the obstacle is there already, or if there is no room. */
bool c2d_obstacle_set_add(c2d_obstacle_set *set, const c2d_cspace_obstacle *obstacle);

/* Adds one that covers points, but whose own outline is not searched. */
void c2d_obstacle_set_add_cover(c2d_obstacle_set *set, const c2d_cspace_obstacle *obstacle);

/* Writes the nearest free point, or returns false if the set has overflowed. It must not be empty.
 */
bool c2d_nearest_free(c2d_obstacle_set *set, c2d_translation *out);

#endif
