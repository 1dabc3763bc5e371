/* What the sweep line cuts, from bottom to top. */
#ifndef C2D_SHAPE_POLYGON_SWEEP_STATUS_H
#define C2D_SHAPE_POLYGON_SWEEP_STATUS_H

#include "shape/polygon/order.h"

/* How the rings wind around a region, or how that changes across an edge. */
typedef struct c2d_cover {
    int32_t outline;
    int32_t holes;
    uint32_t hole_sum; /* of the holes' numbers, which names the hole if there is just one */
} c2d_cover;

C2D_INLINE bool c2d_cover_is_solid(c2d_cover cover) { return cover.outline != cover.holes; }

/* All the edges that run along one line where the sweep line cuts it. Taking them as one keeps the
 * work near linear however many are doubled back on each other. */
typedef struct c2d_strand {
    c2d_vec2 from, to;  /* the ends of `edge`, in sweep order */
    uint32_t edge;      /* the one that reaches furthest */
    uint32_t hole_edge; /* the same among those of holes, or none */
    c2d_cover step;     /* the change from below to above */
    c2d_cover cover;    /* of the region above */
    uint32_t rank;      /* its place around the current vertex */

    /* Half-edges of the mesh: the strand as the floor of the region above and as the ceiling of the
     * one below, and the one that leaves the latest vertex of the region above. */
    uint32_t floor, ceiling, latest;

    uint32_t below, above;
    uint32_t parent, children[2];
} c2d_strand;

/* The strand below all others, and above them too: the list is a ring. It is in no tree. */
enum { C2D_GROUND = 0 };

/* A linked list, and a splay tree over it, which makes n changes cost O(n log n) in all. */
typedef struct c2d_status {
    c2d_strand *strands;
    size_t capacity;
    uint32_t count;
    uint32_t root;
    uint32_t unused; /* a list of removed strands, through `above` */
} c2d_status;

/* Starts with the ground alone. The caller frees `strands`. */
bool c2d_status_init(const char *function, c2d_status *status);

/* Adds a strand just above `below`, with only its links set, or reports and gives C2D_NO_INDEX.
 * Strands keep their numbers, but may move in memory. */
uint32_t c2d_status_insert(const char *function, c2d_status *status, uint32_t below);

void c2d_status_remove(c2d_status *status, uint32_t strand);

/* The highest strand that passes strictly below the point. */
uint32_t c2d_status_find(c2d_status *status, c2d_vec2 point);

/* 1 if the point is above the strand, -1 if below, 0 if on it. */
C2D_INLINE int c2d_strand_side(const c2d_strand *strand, c2d_vec2 point) {
    return c2d_same_point(strand->to, point) ? 0 : c2d_orientation(strand->from, strand->to, point);
}

#endif
