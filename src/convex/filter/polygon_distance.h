/* Overlap and distance of shapes of two to eight vertices: by separating axes if the cores meet,
 * and by every vertex against every edge if they do not. */
#ifndef C2D_CONVEX_FILTER_POLYGON_DISTANCE_H
#define C2D_CONVEX_FILTER_POLYGON_DISTANCE_H

#include "convex/filter/edges.h"
#include "convex/filter/result.h"

C2D_INLINE c2d_verdict c2d_cores_overlap(const c2d_view *view) {
    c2d_f8 gaps = c2d_f8_max(c2d_view_separations(view, 0), c2d_view_separations(view, 1));
    bool hit = c2d_f8_below(gaps, -view->error) == C2D_ALL_LANES;
    return (c2d_verdict){hit | (c2d_f8_above(gaps, view->error) != 0), hit};
}

/* The squared distance of vertex i from each edge, with i in place of its last three bits. */
C2D_INLINE c2d_f8 c2d_tagged_squares(const c2d_edges *edges, const c2d_lanes *other, uint32_t i) {
    static const float tags[8] = {0,         0x1p-149F, 0x2p-149F, 0x3p-149F,
                                  0x4p-149F, 0x5p-149F, 0x6p-149F, 0x7p-149F};
    c2d_f8 x = c2d_f8_splat(other->x[i]);
    c2d_f8 y = c2d_f8_splat(other->y[i]);
    c2d_f8 squares = c2d_edges_squares(
        c2d_f8_add(c2d_f8_dot(edges->nx, edges->ny, x, y), edges->height),
        c2d_f8_add(c2d_f8_cross(edges->nx, edges->ny, x, y), edges->progress), edges->length);
    return c2d_f8_or(c2d_f8_and_not(squares, c2d_f8_splat(tags[7])), c2d_f8_splat(tags[i]));
}

C2D_INLINE c2d_f8 c2d_nearest_of_four(const c2d_edges *edges, const c2d_lanes *other, uint32_t i) {
    return c2d_f8_min(
        c2d_f8_min(c2d_tagged_squares(edges, other, i), c2d_tagged_squares(edges, other, i + 1)),
        c2d_f8_min(c2d_tagged_squares(edges, other, i + 2),
                   c2d_tagged_squares(edges, other, i + 3)));
}

/* For each edge of one shape, the nearest vertex of the other. */
C2D_INLINE c2d_f8 c2d_nearest_vertices(const c2d_view *view, uint32_t which) {
    const c2d_convex *other = view->shapes[1 - which];
    c2d_edges edges = c2d_edges_facing(view, which, 0);
    c2d_f8 least = c2d_nearest_of_four(&edges, other->lanes, 0);
    return other->count > 4 ? c2d_f8_min(least, c2d_nearest_of_four(&edges, other->lanes, 4))
                            : least;
}

C2D_INLINE c2d_verdict c2d_polygons_overlap(const c2d_view *view) {
    c2d_verdict cores = c2d_cores_overlap(view);
    if (view->radius == 0) {
        return cores;
    }
    c2d_f8 squares = c2d_f8_min(c2d_nearest_vertices(view, 0), c2d_nearest_vertices(view, 1));
    bool hit = cores.hit | c2d_any_within(view, squares);
    return (c2d_verdict){hit | (cores.sure & c2d_all_beyond(view, squares)), hit};
}

/* The vertices of one shape that are surely inside the other's core. */
C2D_INLINE uint32_t c2d_buried_vertices(const c2d_view *view, uint32_t which) {
    const c2d_lanes *own = view->shapes[which]->lanes;
    c2d_edges edges = c2d_edges_facing(view, 1 - which, 0);
    float nx[8];
    float ny[8];
    float height[8];
    c2d_f8_store(nx, edges.nx);
    c2d_f8_store(ny, edges.ny);
    c2d_f8_store(height, edges.height);
    c2d_f8 outside = c2d_f8_splat(-FLT_MAX);
    for (uint32_t i = 0; i < 8; i++) {
        c2d_f8 along = c2d_f8_dot(c2d_f8_splat(nx[i]), c2d_f8_splat(ny[i]), c2d_f8_load(own->x),
                                  c2d_f8_load(own->y));
        outside = c2d_f8_max(outside, c2d_f8_add(along, c2d_f8_splat(height[i])));
    }
    return c2d_f8_below(outside, -view->error);
}

/* A vertex of one core that is in the other is a shared point. Cores that only cross have none. */
C2D_INLINE bool c2d_write_shared_vertex(const c2d_view *view, c2d_nearest *out) {
    uint32_t buried = c2d_buried_vertices(view, 0) | c2d_buried_vertices(view, 1) << 8;
    if (buried == 0) {
        return false;
    }
    uint32_t which = c2d_lowest_bit(buried) / 8;
    c2d_vec2 vertex = c2d_lane_start(view->shapes[which]->lanes, c2d_lowest_bit(buried) % 8);
    c2d_vec2 point =
        c2d_view_point(view, which, c2d_turnf(c2d_pairs_get(view->rotation, which), vertex));
    c2d_write_nearest(out, point, point);
    return true;
}

/* The nearest points, from the edge in `lane` of one shape and a vertex of the other. Where the
 * radii overlap, both are the same point. */
C2D_INLINE void c2d_write_nearest_pair(const c2d_view *view, uint32_t which, uint32_t lane,
                                       uint32_t vertex, float distance, c2d_nearest *out) {
    const c2d_lanes *lanes = view->shapes[which]->lanes;
    const c2d_convex *other = view->shapes[1 - which];
    c2d_vec2 arm =
        c2d_turnf(c2d_pairs_get(view->rotation, 1 - which), c2d_lane_start(other->lanes, vertex));
    c2d_vec2 rotation = c2d_pairs_get(view->rotation, which);
    c2d_vec2 start = c2d_turnf(rotation, c2d_lane_start(lanes, lane));
    c2d_vec2 normal = c2d_turnf(rotation, c2d_lane_normal(lanes, lane));
    c2d_vec2 between = c2d_pairs_get(view->between, which);
    c2d_vec2 back = {start.x - between.x - arm.x, start.y - between.y - arm.y};
    float progress = c2d_clampf(c2d_crossf(back, normal), 0, lanes->length[lane]);
    back = (c2d_vec2){back.x - progress * normal.y, back.y + progress * normal.x};

    float to_edge = c2d_maxf(1 - view->shapes[which]->radius / distance, 0);
    float to_vertex = c2d_minf(other->radius / distance, to_edge);
    c2d_vec2 points[2];
    points[which] = c2d_view_point(view, 1 - which,
                                   (c2d_vec2){arm.x + to_edge * back.x, arm.y + to_edge * back.y});
    points[1 - which] = c2d_view_point(
        view, 1 - which, (c2d_vec2){arm.x + to_vertex * back.x, arm.y + to_vertex * back.y});
    c2d_write_nearest(out, points[0], points[1]);
}

C2D_INLINE c2d_verdict c2d_polygons_distance(const c2d_view *view, float *distance,
                                             c2d_nearest *out) {
    c2d_verdict verdict = c2d_cores_overlap(view);
    *distance = 0;
    if (C2D_UNLIKELY(!(verdict.sure & view->valid & c2d_view_is_precise(view)))) {
        return (c2d_verdict){false, false};
    }
    if (verdict.hit) {
        return (c2d_verdict){!out || c2d_write_shared_vertex(view, out), true};
    }
    c2d_f8 from_a = c2d_nearest_vertices(view, 0);
    c2d_f8 from_b = c2d_nearest_vertices(view, 1);
    float square = c2d_f8_least(c2d_f8_min(from_a, from_b));
    float between_cores = sqrtf(square);
    verdict = c2d_verdict_of(view, between_cores - view->radius);
    *distance = c2d_maxf(between_cores - view->radius, 0);
    if (out && verdict.sure) {
        c2d_f8 least = c2d_f8_splat(square);
        uint32_t edge = c2d_lowest_bit(c2d_f8_bits(c2d_f8_equal(from_a, least)) |
                                       c2d_f8_bits(c2d_f8_equal(from_b, least)) << 8);
        uint32_t tag;
        memcpy(&tag, &square, sizeof tag);
        c2d_write_nearest_pair(view, edge / 8, edge % 8, tag % 8, between_cores, out);
    }
    return verdict;
}

#endif
