/* The point nearest to zero that a growing set of obstacles leaves free. */
#ifndef C2D_COLLIDE_PENETRATION_NEAREST_FREE_H
#define C2D_COLLIDE_PENETRATION_NEAREST_FREE_H

#include "collide/penetration/cspace.h"

enum { C2D_OBSTACLE_SET_CAPACITY = 256 };

/* A translation on some obstacle's outline. */
typedef struct c2d_translation {
    c2d_dvec point;
    c2d_dvec direction; /* unit, from zero; accurate even if the point is very near */
    double distance;    /* infinite if there is no such place */
    double tolerance;
} c2d_translation;

typedef struct c2d_held_obstacle {
    c2d_cspace_obstacle obstacle;
    /* The nearest point of its outline that seemed free when it was last sought. */
    c2d_translation nearest;
    uint32_t serial;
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
    uint32_t count, added;
    uint32_t most_added; /* which may be more than are held at once */
    double cleared;      /* no nearer point is free */
    c2d_dvec last_seam;
    c2d_held_obstacle entries[C2D_OBSTACLE_SET_CAPACITY];
} c2d_obstacle_set;

/* Empties it, and sets all but the callback. */
C2D_INLINE void c2d_obstacle_set_clear(c2d_obstacle_set *set) {
    set->count = set->added = 0;
    set->most_added = C2D_OBSTACLE_SET_CAPACITY;
    set->cleared = 0;
    set->last_seam = (c2d_dvec){INFINITY, INFINITY};
}

/* Returns false if the obstacle is there already, or if there is no room. An obstacle whose outline
 * is wholly covered gives up its room, so a later answer may fall inside it. */
bool c2d_obstacle_set_add(c2d_obstacle_set *set, const c2d_cspace_obstacle *obstacle);

/* The set must not be empty. */
c2d_translation c2d_nearest_free(c2d_obstacle_set *set);

#endif
