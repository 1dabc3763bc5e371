/* The point nearest to zero that a growing set of obstacles leaves free. */
#ifndef C2D_COLLIDE_PENETRATION_NEAREST_FREE_H
#define C2D_COLLIDE_PENETRATION_NEAREST_FREE_H

#include "collide/penetration/cspace.h"

enum { C2D_FRONTIER_CAPACITY = 256 };

/* A translation on some obstacle's outline. */
typedef struct c2d_place {
    c2d_dvec point;
    c2d_dvec direction; /* unit, from zero; accurate even if the point is very near */
    double distance;    /* infinite if there is no such place */
    double tolerance;
} c2d_place;

typedef struct c2d_frontier_entry {
    c2d_obstacle obstacle;
    /* The nearest point of its outline that seemed free when it was last sought. */
    c2d_place nearest;
    uint32_t serial;
    /* The latest depth measured, which settles all points nearer to that one than to the outline.
     */
    c2d_dvec sample;
    double sample_depth;
} c2d_frontier_entry;

typedef struct c2d_frontier {
    /* NULL, or whether a point with no room about it is a seam and so is not free. It may add
     * obstacles, and must add those that form the seam. */
    bool (*is_seam)(void *context, c2d_dvec point, double tolerance);
    void *context;
    uint32_t count, added;
    uint32_t most_added; /* which may be more than are held at once */
    double cleared;      /* no nearer point is free */
    c2d_dvec last_seam;
    c2d_frontier_entry entries[C2D_FRONTIER_CAPACITY];
} c2d_frontier;

/* Empties it, and sets all but the callback. */
C2D_INLINE void c2d_frontier_clear(c2d_frontier *frontier) {
    frontier->count = frontier->added = 0;
    frontier->most_added = C2D_FRONTIER_CAPACITY;
    frontier->cleared = 0;
    frontier->last_seam = (c2d_dvec){INFINITY, INFINITY};
}

/* Returns false if the obstacle is there already, or if there is no room. An obstacle whose outline
 * is wholly covered gives up its room, so a later answer may fall inside it. */
bool c2d_frontier_add(c2d_frontier *frontier, const c2d_obstacle *obstacle);

/* The set must not be empty. */
c2d_place c2d_frontier_nearest(c2d_frontier *frontier);

#endif
