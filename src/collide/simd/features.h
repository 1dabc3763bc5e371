/* Vertices of one polygon against the edges of the other: support vertices, whether one is inside,
 * and which is closest. The overlap test and the distance share them. */
#ifndef C2D_COLLIDE_SIMD_FEATURES_H
#define C2D_COLLIDE_SIMD_FEATURES_H

#include "collide/simd/edges.h"

C2D_INLINE c2d_filter_result c2d_filter_separations(const c2d_pair_frame *pair, c2d_f8 greatest) {
    bool hit = c2d_f8_below(greatest, -pair->error) == C2D_ALL_LANES;
    return c2d_hit_or_miss(hit, c2d_f8_above(greatest, pair->error) != 0);
}

/* The vertex of a shape that is furthest in a direction of its own frame, and how far that is. */
C2D_INLINE c2d_argmax c2d_support_vertex(const c2d_pair_frame *pair, uint32_t which,
                                         c2d_vec2 direction) {
    c2d_per_edge along;
    c2d_project_own(pair, which, direction, false, &along);
    return c2d_per_edge_argmax(&along);
}

/* The vertex of a shape that leads toward the other's centre. */
C2D_INLINE c2d_argmax c2d_support_toward_other(const c2d_pair_frame *pair, uint32_t which) {
    return c2d_support_vertex(pair, which, c2d_xy_get(c2d_other_centre(pair), which));
}

/* Whether a vertex of one shape is surely inside the other's core. */
C2D_INLINE bool c2d_vertex_is_inside(const c2d_pair_frame *pair, uint32_t which, uint32_t vertex) {
    uint32_t other = 1 - which;
    c2d_f4 arm = c2d_xy_rotate(c2d_xy_repeat(c2d_relative_rotation(pair), other),
                               c2d_xy_splat(c2d_lane_start(pair, which, vertex)));
    c2d_vec2 point = c2d_xy_get(c2d_f4_add(c2d_xy_repeat(c2d_other_centre(pair), other), arm), 0);
    c2d_f8 outside = c2d_f8_splat(-FLT_MAX);
    for (uint32_t block = 0; block < c2d_edge_block_count(pair, other); block++) {
        outside = c2d_f8_max(outside, c2d_edges_from(pair->shapes[other], block, point).separation);
    }
    return c2d_f8_below(outside, -pair->error) == C2D_ALL_LANES;
}

/* A square carries the number of its vertex in its last bits, so that a minimum finds both. */
C2D_INLINE uint32_t c2d_vertex_index_mask(const c2d_pair_frame *pair) {
    return pair->wide ? C2D_MAX_LANES - 1 : 7;
}

/* Minus the squared distance of vertex i of the other shape from each edge, tagged. */
C2D_INLINE c2d_f8 c2d_indexed_closeness(const c2d_pair_frame *pair, const c2d_edges *edges,
                                        uint32_t other, uint32_t i) {
    c2d_vec2 vertex = c2d_lane_start(pair, other, i);
    c2d_f8 x = c2d_f8_splat(vertex.x);
    c2d_f8 y = c2d_f8_splat(vertex.y);
    c2d_f8 squares = c2d_edges_squared_distances(
        c2d_f8_add(c2d_f8_dot(edges->nx, edges->ny, x, y), edges->separation),
        c2d_f8_add(c2d_f8_cross(edges->nx, edges->ny, x, y), edges->tangential), edges->length);
    return c2d_f8_or(
        c2d_f8_and_not(squares, c2d_f8_splat(c2d_float_of_bits(c2d_vertex_index_mask(pair)))),
        c2d_f8_splat(c2d_float_of_bits(0x80000000U | i)));
}

C2D_INLINE c2d_f8 c2d_closest_of_four(const c2d_pair_frame *pair, const c2d_edges *edges,
                                      uint32_t other, uint32_t i) {
    return c2d_f8_max(c2d_f8_max(c2d_indexed_closeness(pair, edges, other, i),
                                 c2d_indexed_closeness(pair, edges, other, i + 1)),
                      c2d_f8_max(c2d_indexed_closeness(pair, edges, other, i + 2),
                                 c2d_indexed_closeness(pair, edges, other, i + 3)));
}

/* For each edge of one shape, the nearest vertex of the other. */
C2D_INLINE void c2d_closest_to_edges(const c2d_pair_frame *pair, uint32_t which,
                                     c2d_per_edge *closeness) {
    uint32_t count = c2d_edge_block_count(pair, which);
    uint32_t quads = c2d_vertex_quads(pair, 1 - which);
    closeness->count = count;
    uint32_t block = 0;
    do {
        c2d_edges edges = c2d_edges_in_other_axes(pair, which, block);
        c2d_f8 best = c2d_closest_of_four(pair, &edges, 1 - which, 0);
        for (uint32_t quad = 1; quad < quads; quad++) {
            best = c2d_f8_max(best, c2d_closest_of_four(pair, &edges, 1 - which, 4 * quad));
        }
        closeness->blocks[block] = best;
    } while (++block < count);
}

/* The same for the edges of both. */
C2D_INLINE void c2d_closest_vertices(const c2d_pair_frame *pair, c2d_per_edge closeness[2]) {
    c2d_closest_to_edges(pair, 0, &closeness[0]);
    c2d_closest_to_edges(pair, 1, &closeness[1]);
}

#endif
