/* The quickest tests for callers that may filter a tile map's tiles, as the public ones cannot. */
#ifndef C2D_COLLIDE_FILTERED_H
#define C2D_COLLIDE_FILTERED_H

#include "base/cpu.h"
#include "collide/general/operands.h"

typedef bool c2d_filtered_overlap_fn(const c2d_operands *pair);
typedef bool c2d_filtered_sweep_fn(const c2d_operands *pair, c2d_vec2 motion, bool penetrating,
                                   c2d_hit *out);

/* These mean what c2d_shapes_overlap() and c2d_shapes_sweep() do, for any pair. */
c2d_filtered_overlap_fn c2d_filtered_overlap;
c2d_filtered_sweep_fn c2d_filtered_sweep;

/* The same for each instruction set, for a convex A of up to eight vertices and a tile map as B. */
#define C2D_DECLARE_FILTERED_TESTS(set)                                                            \
    c2d_filtered_overlap_fn c2d_overlap_filtered_tilemap_##set;                                    \
    c2d_filtered_sweep_fn c2d_sweep_filtered_tilemap_##set;
C2D_FOR_EACH_SIMD(C2D_DECLARE_FILTERED_TESTS)

#endif
