/* The sweep line's status: the edges that it cuts, from bottom to top. */
#ifndef C2D_SHAPE_POLYGON_SWEEP_STATUS_H
#define C2D_SHAPE_POLYGON_SWEEP_STATUS_H

#include "shape/polygon/order.h"

/* How the rings wind around a region, or how that changes across an edge. */
typedef struct c2d_winding {
    int32_t outline;
    int32_t holes;
    uint32_t hole_sum; /* of the holes' numbers, which names the hole if there is just one */
} c2d_winding;

C2D_INLINE bool c2d_winding_is_solid(c2d_winding winding) {
    return winding.outline != winding.holes;
}

/* All the edges that run along one line where the sweep line cuts it. Taking them as one keeps the
 * work near linear however many are doubled back on each other. */
typedef struct c2d_active_edge {
    c2d_vec2 from, to;   /* the ends of `edge`, in sweep order */
    uint32_t edge;       /* the one that reaches furthest */
    uint32_t hole_edge;  /* the same among those of holes, or none */
    c2d_winding step;    /* the change from below to above */
    c2d_winding winding; /* of the region above */
    uint32_t rank;       /* its place around the current vertex */

    /* Half-edges of the mesh: the active edge as the floor of the region above and as the ceiling
     * of the one below, and the one that leaves the latest vertex of the region above. */
    uint32_t floor, ceiling, latest;

    uint32_t below, above;
    uint32_t parent, children[2];
} c2d_active_edge;

/* The active edge below all others, and above them too: the list is a ring. It is in no tree. */
enum { C2D_SENTINEL = 0 };

/* A linked list, and a splay tree over it, which makes n changes cost O(n log n) in all. */
typedef struct c2d_sweep_status {
    c2d_active_edge *active_edges;
    size_t capacity;
    uint32_t count;
    uint32_t root;
    uint32_t unused; /* a list of removed active edges, through `above` */
} c2d_sweep_status;

/* Starts with the sentinel alone. The caller frees `active_edges`. */
bool c2d_sweep_status_init(const char *function, c2d_sweep_status *status);

/* Adds an active edge just above `below`, with only its links set, or reports and gives
 * C2D_NO_INDEX. Active edges keep their numbers, but may move in memory. */
uint32_t c2d_sweep_status_insert(const char *function, c2d_sweep_status *status, uint32_t below);

void c2d_sweep_status_remove(c2d_sweep_status *status, uint32_t active);

/* The highest active edge that passes strictly below the point. */
uint32_t c2d_sweep_status_find(c2d_sweep_status *status, c2d_vec2 point);

/* 1 if the point is above the active edge, -1 if below, 0 if on it. */
C2D_INLINE int c2d_active_edge_side(const c2d_active_edge *active, c2d_vec2 point) {
    return c2d_same_point(active->to, point) ? 0 : c2d_orientation(active->from, active->to, point);
}

#endif
