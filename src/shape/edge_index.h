/* The boundary of a concave polygon or a polyline, in runs of eight edges under a BVH.
 *
 * A boundary is a set of chains. A polygon's are closed, have the solid on their left, and leave
 * out the seams. A polyline is one chain, with two sides. No edge has length zero, so a polyline
 * that is a single point has no runs. */
#ifndef C2D_SHAPE_EDGE_INDEX_H
#define C2D_SHAPE_EDGE_INDEX_H

#include "base/memory.h"
#include "spatial/static_bvh.h"

enum { C2D_RUN_LENGTH = 8 };

/* Edge i goes from point i + 1 to point i + 2. Before the first edge and after the last is one more
 * point of the chain, which turns back on itself at an open end. Any points after that repeat it.
 */
typedef struct c2d_edge_run {
    float x[C2D_RUN_LENGTH + 3], y[C2D_RUN_LENGTH + 3];
    uint32_t items[C2D_RUN_LENGTH]; /* the composite's item that each edge belongs to */
    c2d_box box;
    uint32_t count;
    bool starts_chain;
} c2d_edge_run;

typedef struct c2d_edge_index {
    c2d_edge_run *runs;
    uint32_t run_count;
    c2d_static_bvh tree; /* of the runs' boxes, which leave out a polyline's radius */
} c2d_edge_index;

C2D_INLINE c2d_vec2 c2d_run_point(const c2d_edge_run *run, uint32_t i) {
    return (c2d_vec2){run->x[i], run->y[i]};
}

/* A bit for each edge. */
C2D_INLINE uint32_t c2d_run_lanes(const c2d_edge_run *run) { return (1U << run->count) - 1; }

struct c2d_composite;

/* Indexes a polygon or a polyline. On failure the shape is fit only to be released. */
bool c2d_composite_index_edges(const char *function, struct c2d_composite *composite);

C2D_INLINE void c2d_edge_index_free(c2d_edge_index *index) {
    c2d_free(index->runs);
    c2d_static_bvh_free(&index->tree);
}

#endif
