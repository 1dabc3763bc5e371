/* Ways round the tests of every vertex against every edge, for polygons with many of both. Each
 * makes a guess and checks it, in linear time. */
#ifndef C2D_COLLIDE_SIMD_SHORTCUT_H
#define C2D_COLLIDE_SIMD_SHORTCUT_H

#include "collide/simd/edges.h"

C2D_INLINE bool c2d_has_many_edges(const c2d_view *view) {
    return c2d_blocks(view, 0) * c2d_blocks(view, 1) >= 4;
}

/* The vertex of a shape that is furthest in a direction of its own frame, and how far that is. */
C2D_INLINE c2d_peak c2d_tip_along(const c2d_view *view, uint32_t which, c2d_vec2 direction) {
    c2d_per_edge along = c2d_project_own(view, which, direction, false);
    return c2d_per_edge_peak(&along);
}

/* The vertex of a shape that leads toward the other's centre. */
C2D_INLINE c2d_peak c2d_leading_tip(const c2d_view *view, uint32_t which) {
    return c2d_tip_along(view, which, c2d_pairs_get(c2d_view_seen(view), which));
}

/* Whether the line between the centres is surely a separating axis. */
C2D_INLINE bool c2d_apart_along_centres(const c2d_view *view) {
    float square = c2d_f4_lane(c2d_squared_centre_distance(view), 0);
    return square - c2d_leading_tip(view, 0).value - c2d_leading_tip(view, 1).value >
           (view->radius + view->error) * (sqrtf(square) + C2D_LEAST_LENGTH);
}

/* Whether a vertex of one shape is surely inside the other's core. */
C2D_INLINE bool c2d_is_buried(const c2d_view *view, uint32_t which, uint32_t vertex) {
    uint32_t other = 1 - which;
    c2d_f4 arm = c2d_pairs_turn(c2d_pairs_repeat(c2d_view_relative(view), other),
                                c2d_pairs_of(c2d_lane_start(view, which, vertex)));
    c2d_vec2 point =
        c2d_pairs_get(c2d_f4_add(c2d_pairs_repeat(c2d_view_seen(view), other), arm), 0);
    c2d_f8 outside = c2d_f8_splat(-FLT_MAX);
    for (uint32_t block = 0; block < c2d_blocks(view, other); block++) {
        outside =
            c2d_f8_max(outside, c2d_edges_from(view->shapes[other]->lanes + block, point).height);
    }
    return c2d_f8_below(outside, -view->error) == C2D_ALL_LANES;
}

/* An edge of one core, a vertex of the other, and the distance between them. */
typedef struct c2d_approach {
    c2d_edge_choice edge;
    uint32_t vertex;
    float distance;
} c2d_approach;

/* But for rounding, the nearest approach is to the edge with the widest gap. It is taken if the
 * cores' gap in its direction is as wide, to within the error. */
C2D_INLINE bool c2d_approach_edge(const c2d_view *view, c2d_edge_choice edge, c2d_approach *found) {
    uint32_t other = 1 - edge.which;
    c2d_vec2 normal = c2d_lane_normal(view, edge.which, edge.lane);
    c2d_vec2 start = c2d_lane_start(view, edge.which, edge.lane);
    c2d_vec2 centre = c2d_pairs_get(c2d_view_seen(view), edge.which);
    c2d_vec2 arm = {centre.x - start.x, centre.y - start.y};
    c2d_vec2 turned = c2d_pairs_get(c2d_normal_facing(view, edge), 0);
    c2d_per_edge heights = c2d_project_own(view, other, turned, false);
    c2d_per_edge beyond = c2d_project_own(view, other, (c2d_vec2){-turned.y, turned.x}, false);
    c2d_per_edge nearness;
    nearness.count = heights.count;
    uint32_t block = 0;
    do {
        c2d_f8 *height = &heights.blocks[block];
        c2d_f8 *past = &beyond.blocks[block];
        *height = c2d_f8_add(*height, c2d_f8_splat(c2d_dotf(normal, arm)));
        *past = c2d_edges_beyond(c2d_f8_add(*past, c2d_f8_splat(c2d_crossf(normal, arm))),
                                 c2d_f8_splat(c2d_lane_length(view, edge.which, edge.lane)));
        nearness.blocks[block] =
            c2d_f8_sub(c2d_f8_splat(0), c2d_f8_dot(*height, *past, *height, *past));
    } while (++block < nearness.count);
    c2d_peak nearest = c2d_per_edge_peak(&nearness);
    *found = (c2d_approach){edge, nearest.lane, sqrtf(-nearest.value)};

    c2d_f4 way = c2d_pairs_of((c2d_vec2){c2d_per_edge_get(&heights, found->vertex),
                                         c2d_per_edge_get(&beyond, found->vertex)});
    c2d_f4 ways = c2d_pairs_turn(c2d_f4_set(normal.x, normal.y, -turned.x, -turned.y), way);
    float gap = c2d_dotf(c2d_pairs_get(ways, 0), centre) -
                c2d_tip_along(view, edge.which, c2d_pairs_get(ways, 0)).value -
                c2d_tip_along(view, other, c2d_pairs_get(ways, 1)).value;
    return gap > (found->distance - view->error) * found->distance &&
           fabsf(found->distance - view->radius) > 3 * view->error;
}

#endif
