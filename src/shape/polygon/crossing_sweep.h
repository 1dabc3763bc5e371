/* A Bentley-Ottmann sweep over segments whose ends are on a grid of whole numbers. */
#ifndef C2D_SHAPE_POLYGON_CROSSING_SWEEP_H
#define C2D_SHAPE_POLYGON_CROSSING_SWEEP_H

#include "shape/polygon/order.h"

/* Coordinates are whole numbers below 2^24 in magnitude, and from.x < to.x. */
typedef struct c2d_grid_segment {
    c2d_vec2 from, to;
    uint32_t id;
} c2d_grid_segment;

/* A stretch of the line at a whole x, from `low` up to `high`, which are whole and at most 2^24. */
typedef struct c2d_column_probe {
    float x, low, high;
} c2d_column_probe;

/* Embed it first in a larger struct to give the callbacks their state. They return false to stop,
 * having reported why. */
typedef struct c2d_crossing_sweep {
    const char *function;
    c2d_grid_segment *segments; /* they are reordered */
    uint32_t segment_count;
    const c2d_column_probe *probes;
    uint32_t probe_count;
    /* Called for each pair of segments that cross, and for some that only meet at an end, with the
     * grid point nearest to where they do. May be NULL. */
    bool (*crossed)(struct c2d_crossing_sweep *sweep, c2d_vec2 point);
    /* Called once for each segment that meets a probe. */
    bool (*probed)(struct c2d_crossing_sweep *sweep, const c2d_column_probe *probe,
                   const c2d_grid_segment *segment);
} c2d_crossing_sweep;

/* Takes O(m log m), where m counts the segments, the probes and the calls made. False if a callback
 * stopped it or memory ran out. */
bool c2d_sweep_crossings(c2d_crossing_sweep *sweep);

/* The whole number nearest to a segment's y at a whole x. Halves round up, as for a crossing. */
float c2d_grid_segment_row(const c2d_grid_segment *segment, float x);

#endif
