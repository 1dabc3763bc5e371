/* Tighter bounds than boxes, for outlines whose parts are long, thin and slanted. */
#ifndef C2D_SHAPE_ORIENTED_SLABS_H
#define C2D_SHAPE_ORIENTED_SLABS_H

#include "shape/composite.h"

/* What lies below child i of a node has low[i] <= (nx[i], ny[i]) . p <= high[i]. The normal has
 * unit length, and the bounds hold, to within the rounding of a float. */
typedef struct c2d_oriented_slabs {
    float nx[4], ny[4], low[4], high[4];
} c2d_oriented_slabs;

/* Gives an indexed polygon or polyline slabs, and maybe a better index, if the boxes of its items
 * overlap enough to need them. On failure the shape is fit only to be released. */
bool c2d_composite_fit_slabs(const char *function, c2d_composite *composite,
                             const c2d_static_bvh_item *items, uint32_t count);

#endif
