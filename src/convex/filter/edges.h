/* Eight edges at once: what the filters for capsules and polygons are made of. */
#ifndef C2D_CONVEX_FILTER_EDGES_H
#define C2D_CONVEX_FILTER_EDGES_H

#include "convex/filter/view.h"

enum { C2D_ALL_LANES = 0xFF };

/* Edges with their normals in the axes of some frame, and where that frame's zero lies from each:
 * how far outside its line, and how far along it from its start. */
typedef struct c2d_edges {
    c2d_f8 nx, ny;
    c2d_f8 height, progress;
    c2d_f8 length;
} c2d_edges;

/* A shape's edges as seen from a point of its own frame. */
C2D_INLINE c2d_edges c2d_edges_from(const c2d_lanes *lanes, c2d_vec2 point) {
    c2d_f8 nx = c2d_f8_load(lanes->nx);
    c2d_f8 ny = c2d_f8_load(lanes->ny);
    c2d_f8 x = c2d_f8_sub(c2d_f8_splat(point.x), c2d_f8_load(lanes->x));
    c2d_f8 y = c2d_f8_sub(c2d_f8_splat(point.y), c2d_f8_load(lanes->y));
    return (c2d_edges){nx, ny, c2d_f8_dot(nx, ny, x, y), c2d_f8_cross(nx, ny, x, y),
                       c2d_f8_load(lanes->length)};
}

/* One shape's edges in the other's frame. Turning eight normals lets the other's vertices be used
 * straight from memory. */
C2D_INLINE c2d_edges c2d_edges_facing(const c2d_view *view, uint32_t which, uint32_t block) {
    c2d_edges edges = c2d_edges_from(view->shapes[which]->lanes + block,
                                     c2d_pairs_get(c2d_view_seen(view), which));
    c2d_vec2 rotation = c2d_pairs_get(c2d_view_relative(view), which);
    c2d_f8 c = c2d_f8_splat(rotation.x);
    c2d_f8 s = c2d_f8_splat(rotation.y);
    c2d_f8 nx = c2d_f8_dot(c, s, edges.nx, edges.ny);
    edges.ny = c2d_f8_cross(c, s, edges.nx, edges.ny);
    edges.nx = nx;
    return edges;
}

/* The squared distance from each edge of the frame's zero. */
C2D_INLINE c2d_f8 c2d_edges_squares(c2d_f8 height, c2d_f8 progress, c2d_f8 length) {
    c2d_f8 beyond = c2d_f8_sub(progress, c2d_f8_min(c2d_f8_max(progress, c2d_f8_splat(0)), length));
    return c2d_f8_dot(height, beyond, height, beyond);
}

C2D_INLINE c2d_f8 c2d_edges_project(const c2d_edges *edges, const c2d_lanes *other, uint32_t i) {
    return c2d_f8_dot(edges->nx, edges->ny, c2d_f8_splat(other->x[i]), c2d_f8_splat(other->y[i]));
}

/* The least projection on each normal of four vertices of another shape. */
C2D_INLINE c2d_f8 c2d_edges_project_four(const c2d_edges *edges, const c2d_lanes *other,
                                         uint32_t i) {
    return c2d_f8_min(
        c2d_f8_min(c2d_edges_project(edges, other, i), c2d_edges_project(edges, other, i + 1)),
        c2d_f8_min(c2d_edges_project(edges, other, i + 2), c2d_edges_project(edges, other, i + 3)));
}

/* How far a core of up to eight vertices, in whose frame the edges are, lies outside each edge. */
C2D_INLINE c2d_f8 c2d_edges_separations(const c2d_edges *edges, const c2d_convex *other) {
    c2d_f8 least = c2d_edges_project_four(edges, other->lanes, 0);
    if (other->count > 4) {
        least = c2d_f8_min(least, c2d_edges_project_four(edges, other->lanes, 4));
    }
    return c2d_f8_add(least, edges->height);
}

/* The separating axis test, on the axes of one shape. */
C2D_INLINE c2d_f8 c2d_view_separations(const c2d_view *view, uint32_t which) {
    c2d_edges edges = c2d_edges_facing(view, which, 0);
    return c2d_edges_separations(&edges, view->shapes[1 - which]);
}

/* The lanes that are not repeats. */
C2D_INLINE uint32_t c2d_live_lanes(const c2d_convex *convex) {
    return convex->count == 2 ? 15 : (1U << convex->count) - 1;
}

C2D_INLINE bool c2d_at_most_one(uint32_t lanes) { return (lanes & (lanes - 1)) == 0; }

C2D_INLINE c2d_vec2 c2d_lane_start(const c2d_lanes *lanes, uint32_t i) {
    return (c2d_vec2){lanes->x[i], lanes->y[i]};
}

C2D_INLINE c2d_vec2 c2d_lane_normal(const c2d_lanes *lanes, uint32_t i) {
    return (c2d_vec2){lanes->nx[i], lanes->ny[i]};
}

/* The exact points at the start and the end of a lane's edge. */
C2D_INLINE c2d_vec c2d_lane_exact_start(const c2d_convex *convex, uint32_t i) {
    return c2d_widen(convex->points[convex->count == 2 ? (i + 1) / 2 % 2 : i]);
}

C2D_INLINE c2d_vec c2d_lane_exact_end(const c2d_convex *convex, uint32_t i) {
    uint32_t next = i + 1 == convex->count ? 0 : i + 1;
    return c2d_widen(convex->points[convex->count == 2 ? (i + 2) / 2 % 2 : next]);
}

/* Squared distances against the radius: whether one is surely within it, or all surely beyond. */
C2D_INLINE bool c2d_any_within(const c2d_view *view, c2d_f8 squares) {
    float inner = c2d_maxf(view->radius - view->error, 0);
    return c2d_f8_below(squares, inner * inner) != 0;
}

C2D_INLINE bool c2d_all_beyond(const c2d_view *view, c2d_f8 squares) {
    float outer = view->radius + view->error;
    return c2d_f8_above(squares, outer * outer) == C2D_ALL_LANES;
}

#endif
