/* The quickest tests for callers that may filter a tile map's tiles, as the public ones cannot. */
#ifndef C2D_COLLIDE_FILTERED_H
#define C2D_COLLIDE_FILTERED_H

#include "base/cpu.h"
#include "collide/general/operands.h"

/* These mean what c2d_shapes_overlap() and its like do, for any pair. */
bool c2d_filtered_overlap(const c2d_operands *pair);
bool c2d_filtered_collide(const c2d_operands *pair, c2d_contact *out);
bool c2d_filtered_sweep(const c2d_operands *pair, c2d_vec2 motion, bool penetrating, c2d_hit *out);

typedef enum c2d_tile_answer { C2D_TILES_MISS, C2D_TILES_HIT, C2D_TILES_UNSURE } c2d_tile_answer;

/* Whether an unposed box overlaps a tile map, if that can be told without making it a shape. */
c2d_tile_answer c2d_box_overlaps_tiles(c2d_box box, const c2d_shape *map, const c2d_pose *map_pose,
                                       c2d_tile_filter filter);

/* The filters behind them in each instruction set, for a convex A of up to eight vertices and a
 * tile map as B. */
typedef c2d_tile_answer c2d_tile_overlap_fn(const c2d_operands *pair);
typedef c2d_tile_answer c2d_tile_sweep_fn(const c2d_operands *pair, c2d_vec2 motion,
                                          bool penetrating, c2d_hit *out);
#define C2D_DECLARE_FILTERED_TESTS(set)                                                            \
    c2d_tile_overlap_fn c2d_overlap_filtered_tilemap_##set;                                        \
    c2d_tile_sweep_fn c2d_sweep_filtered_tilemap_##set;
C2D_FOR_EACH_SIMD(C2D_DECLARE_FILTERED_TESTS)

#endif
