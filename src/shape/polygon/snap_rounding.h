/* Rings that cross, made into rings that only touch, with points that floats can hold. */
#ifndef C2D_SHAPE_POLYGON_SNAP_ROUNDING_H
#define C2D_SHAPE_POLYGON_SNAP_ROUNDING_H

#include "shape/shape.h"

/* Two of its edges share at most an end, or else both ends. A ring that shrank to a point is left
 * out, so there may be none. */
typedef struct c2d_snapped_rings {
    c2d_input_points rings;
    uint32_t *sources; /* for each edge, the given one that it is a stretch of */
    void *block;       /* holds all the arrays */
} c2d_snapped_rings;

/* `given` has its ring sizes. The caller frees the block. On failure it reports, and there is none.
 */
bool c2d_snap_rings(const char *function, const c2d_input_points *given, c2d_snapped_rings *out);

#endif
