/* Overlap and distance of capsules and polygons: by separating axes if the cores meet, and by every
 * vertex against every edge if they do not. */
#ifndef C2D_COLLIDE_SIMD_POLYGON_DISTANCE_H
#define C2D_COLLIDE_SIMD_POLYGON_DISTANCE_H

#include "collide/simd/result.h"
#include "collide/simd/shortcut.h"

C2D_INLINE c2d_verdict c2d_verdict_of_gaps(const c2d_view *view, c2d_f8 widest) {
    bool hit = c2d_f8_below(widest, -view->error) == C2D_ALL_LANES;
    return c2d_either(hit, c2d_f8_above(widest, view->error) != 0);
}

C2D_INLINE c2d_verdict c2d_cores_overlap(const c2d_view *view) {
    const c2d_per_edge gaps[2] = {c2d_view_gaps(view, 0, true, NULL),
                                  c2d_view_gaps(view, 1, true, NULL)};
    return c2d_verdict_of_gaps(view, c2d_both_max(gaps));
}

/* A square carries the number of its vertex in its last bits, so that a minimum finds both. */
C2D_INLINE uint32_t c2d_tag_mask(const c2d_view *view) {
    return view->wide ? C2D_MAX_LANES - 1 : 7;
}

/* Minus the squared distance of vertex i of the other shape from each edge, tagged. */
C2D_INLINE c2d_f8 c2d_tagged_nearness(const c2d_view *view, const c2d_edges *edges, uint32_t other,
                                      uint32_t i) {
    c2d_vec2 vertex = c2d_lane_start(view, other, i);
    c2d_f8 x = c2d_f8_splat(vertex.x);
    c2d_f8 y = c2d_f8_splat(vertex.y);
    c2d_f8 squares = c2d_edges_squares(
        c2d_f8_add(c2d_f8_dot(edges->nx, edges->ny, x, y), edges->height),
        c2d_f8_add(c2d_f8_cross(edges->nx, edges->ny, x, y), edges->progress), edges->length);
    return c2d_f8_or(c2d_f8_and_not(squares, c2d_f8_splat(c2d_float_of_bits(c2d_tag_mask(view)))),
                     c2d_f8_splat(c2d_float_of_bits(0x80000000U | i)));
}

C2D_INLINE c2d_f8 c2d_nearest_of_four(const c2d_view *view, const c2d_edges *edges, uint32_t other,
                                      uint32_t i) {
    return c2d_f8_max(c2d_f8_max(c2d_tagged_nearness(view, edges, other, i),
                                 c2d_tagged_nearness(view, edges, other, i + 1)),
                      c2d_f8_max(c2d_tagged_nearness(view, edges, other, i + 2),
                                 c2d_tagged_nearness(view, edges, other, i + 3)));
}

/* For each edge of one shape, the nearest vertex of the other. */
C2D_INLINE c2d_per_edge c2d_nearest_vertices(const c2d_view *view, uint32_t which) {
    c2d_per_edge nearness;
    nearness.count = c2d_blocks(view, which);
    uint32_t block = 0;
    do {
        c2d_edges edges = c2d_edges_facing(view, which, block);
        c2d_f8 best = c2d_nearest_of_four(view, &edges, 1 - which, 0);
        for (uint32_t quad = 1; quad < c2d_quads(view, 1 - which); quad++) {
            best = c2d_f8_max(best, c2d_nearest_of_four(view, &edges, 1 - which, 4 * quad));
        }
        nearness.blocks[block] = best;
    } while (++block < nearness.count);
    return nearness;
}

C2D_INLINE c2d_verdict c2d_polygons_overlap(const c2d_view *view) {
    if (c2d_has_many_edges(view)) {
        bool apart = c2d_apart_along_centres(view);
        if (apart || c2d_is_buried(view, 0, c2d_leading_tip(view, 0).lane) ||
            c2d_is_buried(view, 1, c2d_leading_tip(view, 1).lane)) {
            return (c2d_verdict){true, !apart};
        }
    }
    c2d_verdict cores = c2d_cores_overlap(view);
    if (view->radius == 0 || cores.hit) {
        return cores;
    }
    const c2d_per_edge nearness[2] = {c2d_nearest_vertices(view, 0), c2d_nearest_vertices(view, 1)};
    c2d_f8 squares = c2d_f8_abs(c2d_both_max(nearness));
    return c2d_either(c2d_any_within(view, squares), cores.sure & c2d_all_beyond(view, squares));
}

C2D_INLINE void c2d_write_shared_vertex(const c2d_view *view, uint32_t which, uint32_t vertex,
                                        c2d_nearest *out) {
    c2d_f4 arm = c2d_pairs_turn(c2d_pairs_repeat(view->rotation, which),
                                c2d_pairs_of(c2d_lane_start(view, which, vertex)));
    c2d_write_nearest(out, c2d_view_points(view, which, arm));
}

/* Whether a shape's leading vertex is surely inside the other's core. If so, it is written. */
C2D_INLINE bool c2d_write_buried_tip(const c2d_view *view, uint32_t which, c2d_nearest *out) {
    uint32_t vertex = c2d_leading_tip(view, which).lane;
    bool buried = c2d_is_buried(view, which, vertex);
    if (buried && out) {
        c2d_write_shared_vertex(view, which, vertex, out);
    }
    return buried;
}

/* Writes a vertex of one shape that is surely inside the other's core, if there is one. */
C2D_INLINE bool c2d_write_buried_vertex(const c2d_view *view, uint32_t which, c2d_nearest *out) {
    c2d_f4 rotation = c2d_pairs_repeat(c2d_view_relative(view), 1 - which);
    c2d_vec2 centre = c2d_pairs_get(c2d_view_seen(view), 1 - which);
    c2d_f8 c = c2d_f8_splat(c2d_f4_lane(rotation, 0));
    c2d_f8 s = c2d_f8_splat(c2d_f4_lane(rotation, 1));
    for (uint32_t block = 0; block < c2d_blocks(view, which); block++) {
        const c2d_lanes *own = view->shapes[which]->lanes + block;
        c2d_f8 x = c2d_f8_add(c2d_f8_cross(c, s, c2d_f8_load(own->y), c2d_f8_load(own->x)),
                              c2d_f8_splat(centre.x));
        c2d_f8 y = c2d_f8_add(c2d_f8_dot(c, s, c2d_f8_load(own->y), c2d_f8_load(own->x)),
                              c2d_f8_splat(centre.y));
        c2d_f8 outside = c2d_f8_splat(-FLT_MAX);
        for (uint32_t i = 0; i < 4 * c2d_quads(view, 1 - which); i++) {
            c2d_vec2 start = c2d_lane_start(view, 1 - which, i);
            c2d_vec2 normal = c2d_lane_normal(view, 1 - which, i);
            outside = c2d_f8_max(outside, c2d_f8_dot(c2d_f8_splat(normal.x), c2d_f8_splat(normal.y),
                                                     c2d_f8_sub(x, c2d_f8_splat(start.x)),
                                                     c2d_f8_sub(y, c2d_f8_splat(start.y))));
        }
        uint32_t buried = c2d_f8_below(outside, -view->error);
        if (buried != 0) {
            c2d_write_shared_vertex(view, which, 8 * block + c2d_lowest_bit(buried), out);
            return true;
        }
    }
    return false;
}

/* The nearest points, from an edge of one shape and a vertex of the other. Where the radii overlap,
 * both are the same point. */
C2D_INLINE void c2d_write_nearest_pair(const c2d_view *view, c2d_edge_choice edge, uint32_t vertex,
                                       float distance, c2d_nearest *out) {
    uint32_t which = edge.which;
    c2d_f4 arm = c2d_pairs_turn(c2d_pairs_repeat(view->rotation, 1 - which),
                                c2d_pairs_of(c2d_lane_start(view, 1 - which, vertex)));
    c2d_vec2 start = c2d_lane_start(view, which, edge.lane);
    c2d_vec2 normal = c2d_lane_normal(view, which, edge.lane);
    c2d_f4 side = c2d_pairs_turn(c2d_pairs_repeat(view->rotation, which),
                                 c2d_f4_set(start.x, start.y, -normal.y, normal.x));
    c2d_f4 along = c2d_f4_high_halves(side, side);
    c2d_f4 back = c2d_f4_sub(c2d_f4_low_halves(side, side),
                             c2d_f4_add(c2d_pairs_repeat(view->between, which), arm));
    float progress = -c2d_f4_lane(c2d_pairs_sum(c2d_f4_mul(back, along)), 0);
    back = c2d_f4_add(
        back,
        c2d_pairs_scale(along, c2d_clampf(progress, 0, c2d_lane_length(view, which, edge.lane))));

    float ways[2];
    ways[which] = c2d_positive_part(1 - view->shapes[which]->radius / distance);
    ways[1 - which] = c2d_minf(view->shapes[1 - which]->radius / distance, ways[which]);
    c2d_f4 offsets =
        c2d_f4_add(arm, c2d_f4_mul(back, c2d_f4_set(ways[0], ways[0], ways[1], ways[1])));
    c2d_write_nearest(out, c2d_view_points(view, 1 - which, offsets));
}

C2D_INLINE c2d_approach c2d_nearest_approach(const c2d_view *view) {
    const c2d_per_edge nearness[2] = {c2d_nearest_vertices(view, 0), c2d_nearest_vertices(view, 1)};
    float best = c2d_f8_greatest(c2d_both_max(nearness));
    return (c2d_approach){c2d_choose_edge(nearness, best),
                          c2d_bits_of_float(best) & c2d_tag_mask(view), sqrtf(-best)};
}

/* False if unsure. Cores that only cross have no vertex to give as their shared point. */
C2D_INLINE bool c2d_polygons_distance(const c2d_view *view, float *distance, c2d_nearest *out) {
    *distance = 0;
    if (view->wide && c2d_view_is_precise(view) &&
        (c2d_write_buried_tip(view, 0, out) || c2d_write_buried_tip(view, 1, out))) {
        return true;
    }
    const c2d_per_edge gaps[2] = {c2d_view_gaps(view, 0, false, NULL),
                                  c2d_view_gaps(view, 1, false, NULL)};
    c2d_f8 widest = c2d_both_max(gaps);
    c2d_verdict cores = c2d_verdict_of_gaps(view, widest);
    if (C2D_UNLIKELY(!cores.sure || !c2d_view_is_precise(view))) {
        return false;
    }
    if (cores.hit) {
        return !out || c2d_write_buried_vertex(view, 0, out) ||
               c2d_write_buried_vertex(view, 1, out);
    }
    c2d_approach found;
    if (!view->wide ||
        !c2d_approach_edge(view, c2d_choose_edge(gaps, c2d_f8_greatest(widest)), &found)) {
        found = c2d_nearest_approach(view);
    }
    bool sure = c2d_verdict_of(view, found.distance - view->radius).sure;
    *distance = c2d_positive_part(found.distance - view->radius);
    if (out && sure) {
        c2d_write_nearest_pair(view, found.edge, found.vertex, found.distance, out);
    }
    return sure;
}

#endif
