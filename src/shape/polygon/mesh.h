/* A polygon's solid part as convex faces, each a counterclockwise cycle of half-edges. A stretch of
 * outline with nothing solid on either side is a face of two. */
#ifndef C2D_SHAPE_POLYGON_MESH_H
#define C2D_SHAPE_POLYGON_MESH_H

#include "shape/composite.h"
#include "shape/polygon/sweep_status.h"

/* Marks a `twin` that is instead the number of the user's edge along which the half-edge runs. */
#define C2D_MESH_BORDER 0x80000000U

/* Vertices are numbered in sweep order, as half-edges are, which keeps both close in memory. */
typedef struct c2d_mesh_vertex {
    c2d_vec2 point;
    uint32_t edge; /* one of the user's that starts there */
} c2d_mesh_vertex;

typedef struct c2d_half_edge {
    uint32_t origin;
    uint32_t next, previous;
    uint32_t twin;
} c2d_half_edge;

typedef struct c2d_mesh {
    const char *function; /* to report against */
    c2d_mesh_vertex *vertices;
    c2d_half_edge *edges;
    size_t capacity;
    uint32_t count;
} c2d_mesh;

C2D_INLINE void c2d_mesh_link(c2d_mesh *mesh, uint32_t edge, uint32_t next) {
    mesh->edges[edge].next = next;
    mesh->edges[next].previous = edge;
}

C2D_INLINE c2d_vec2 c2d_mesh_origin(const c2d_mesh *mesh, uint32_t edge) {
    return mesh->vertices[mesh->edges[edge].origin].point;
}

/* The sweep line's event at one point, which any number of the user's vertices may share. */
typedef struct c2d_sweep_event {
    c2d_vec2 point;
    uint32_t vertex;       /* the mesh's */
    uint32_t below, above; /* the nearest active edges that miss it; those between them meet it */
    /* Between the two calls below: the half-edge that leaves it in the region above `below`, and
     * the one that reaches it in the region below `above`, where those are solid. */
    uint32_t leaving, reaching;
} c2d_sweep_event;

/* Triangulate as the sweep goes: the first is called while the status holds the active edges that
 * reach the event, the second once it holds those that leave it. They fail only for want of memory.
 */
bool c2d_mesh_arrive(c2d_mesh *mesh, c2d_active_edge *active_edges, c2d_sweep_event *event);
bool c2d_mesh_depart(c2d_mesh *mesh, c2d_active_edge *active_edges, const c2d_sweep_event *event);

/* Merges the triangles of a finished mesh into convex pieces. Returns one block, which holds the
 * arrays of `pieces`, or reports and gives NULL. The mesh is used up. Edge i is labelled
 * names[i], or i if `names` is NULL. */
void *c2d_mesh_pieces(c2d_mesh *mesh, const uint32_t *names, c2d_pieces *pieces);

#endif
