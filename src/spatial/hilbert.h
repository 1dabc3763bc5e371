/* Sorting boxes along a Hilbert curve, so that neighbours in the list are neighbours in the plane.
 */
#ifndef C2D_SPATIAL_HILBERT_H
#define C2D_SPATIAL_HILBERT_H

#include "spatial/dynamic_bvh.h"
#include "spatial/radix.h"

/* Where the boxes are. The low half of a key is an index into `nodes` or, if that is NULL, into
 * `boxes`. The sort overwrites the high half. */
typedef struct c2d_hilbert_source {
    const c2d_box *boxes;
    const c2d_dynamic_bvh_node *nodes;
    c2d_workers workers;
} c2d_hilbert_source;

/* Sorts a list that is not empty, in place, by the centres of the boxes. Those with a side longer
 * than `oversize_limit` come last, sorted among themselves. Returns how many others there are. */
size_t c2d_hilbert_sort(const c2d_hilbert_source *source, c2d_keys list, float oversize_limit);

#endif
