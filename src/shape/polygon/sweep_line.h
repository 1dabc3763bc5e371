/* The plane sweep that checks a polygon's rings and triangulates what they enclose.
 *
 * Rings are refused if two edges cross between their ends, if two passages through one point leave
 * it in four directions that alternate, or if a region is wound twice or against the others. The
 * last catches crossings that happen along a shared stretch. Under a fill rule only the first is a
 * fault, and it is left to the caller, who can mend it. */
#ifndef C2D_SHAPE_POLYGON_SWEEP_LINE_H
#define C2D_SHAPE_POLYGON_SWEEP_LINE_H

#include "shape/polygon/mesh.h"

/* A vertex and the edge that leaves it, which share a number. */
typedef struct c2d_ring_vertex {
    uint32_t next, previous; /* skipping repeats; a repeat or a lone point is its own next */
    uint32_t ring;
    uint32_t active;    /* that holds the edge, while the sweep line cuts it */
    uint32_t rank;      /* the edge's place around the event where it starts */
    uint32_t companion; /* an edge that runs along it for a stretch, or none */
    int32_t winding;    /* of the region to its left, where it starts */
} c2d_ring_vertex;

typedef enum c2d_fault {
    C2D_FAULT_NONE,
    C2D_FAULT_WINDING,
    C2D_FAULT_HOLE_OUTSIDE,
    C2D_FAULT_HOLE_IN_HOLE
} c2d_fault;

typedef struct c2d_ring_sweep {
    const char *function;
    const c2d_vec2 *points;
    uint32_t point_count;
    c2d_ring_vertex *vertices;
    int32_t
        *orientations; /* of each ring: 1 if counterclockwise, -1 if clockwise, 0 if without area */
    bool with_holes; /* all rings at once; otherwise one, taken as an outline of unknown orientation
                      */
    c2d_ring_fill fill;
    bool *crosses;  /* under a fill rule, set in place of a report */
    c2d_mesh *mesh; /* NULL to check only */
    c2d_sweep_status status;

    c2d_sweep_event event;
    const uint32_t *group; /* the vertices at the event */
    uint32_t group_size;
    uint32_t through;   /* the active edge that goes on past the event, or none */
    uint32_t *outgoing; /* the edges that leave the event, that active edge's among them */
    uint32_t outgoing_count;
    uint32_t *passages; /* room for one item more than the group has */

    /* A wrong winding is reported only if no plainer crossing turns up. */
    c2d_fault fault;
    uint32_t culprit; /* an edge for a winding, otherwise a hole */
} c2d_ring_sweep;

/* Triangulates the rings into `mesh`, which is zeroed but for its function, or reports why not.
 * Either way the caller frees its two arrays. Under a fill rule, edges that cross make it fail
 * without a report, and set `crosses`. */
bool c2d_sweep_rings(const c2d_input_points *given, c2d_mesh *mesh, bool *crosses);

/* The rest is shared by sweep_line.c and validity.c. */

/* The edge's end that the sweep reaches last. */
C2D_INLINE c2d_vec2 c2d_sweep_far_end(const c2d_ring_sweep *sweep, uint32_t edge) {
    c2d_vec2 from = sweep->points[edge];
    c2d_vec2 to = sweep->points[sweep->vertices[edge].next];
    return c2d_precedes(from, to) ? to : from;
}

/* What an edge adds to the winding numbers from below it to above it. */
C2D_INLINE c2d_winding c2d_sweep_step(const c2d_ring_sweep *sweep, uint32_t edge) {
    const c2d_ring_vertex *vertex = &sweep->vertices[edge];
    int32_t step = c2d_precedes(sweep->points[edge], sweep->points[vertex->next]) ? 1 : -1;
    if (!sweep->with_holes) {
        return (c2d_winding){step, 0, 0};
    }
    step *= sweep->orientations[vertex->ring];
    return vertex->ring == 0 ? (c2d_winding){step, 0, 0}
                             : (c2d_winding){0, step, (uint32_t)step * vertex->ring};
}

/* Each of these reports a crossing and is false, or is true. */
bool c2d_fail_crossing(const c2d_ring_sweep *sweep, uint32_t edge, uint32_t other);
bool c2d_check_neighbours(const c2d_ring_sweep *sweep, uint32_t lower_active);
bool c2d_check_passages(const c2d_ring_sweep *sweep);

/* These note the first fault: in the region above an active edge that leaves the event, or of a
 * hole that is one point where no edge passes. */
void c2d_check_winding(c2d_ring_sweep *sweep, uint32_t active);
void c2d_check_lone_point(c2d_ring_sweep *sweep);

/* Reports the fault that was noted, and is false. */
bool c2d_fail_fault(const c2d_ring_sweep *sweep);

#endif
