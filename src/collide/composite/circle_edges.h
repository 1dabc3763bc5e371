/* A circle against a concave polygon or a polyline, from the edges nearest its centre. */
#ifndef C2D_COLLIDE_COMPOSITE_CIRCLE_EDGES_H
#define C2D_COLLIDE_COMPOSITE_CIRCLE_EDGES_H

#include "collide/composite/relate.h"
#include "collide/composite/sorted_pair.h"

enum { C2D_MOST_CIRCLE_RUNS = 16, C2D_MOST_CIRCLE_EDGES = 32 };

/* An edge or a side of a piece, measured from the centre. */
typedef struct c2d_seen_edge {
    c2d_dvec from, along;
    double share;  /* of the way along, where it is nearest to the centre */
    double square; /* of the distance there */
} c2d_seen_edge;

typedef struct c2d_circle_edge {
    c2d_seen_edge seen;
    const c2d_edge_run *run;
    uint32_t lane;
} c2d_circle_edge;

/* All is in the outline's frame, where lengths are those of the world over `stretch`. */
typedef struct c2d_circle_view {
    const c2d_shape *circle, *outline;
    const c2d_pose *circle_pose, *pose;
    bool swapped; /* the circle is B */
    c2d_dvec centre;
    double stretch;
    double radius;     /* the circle's plus the outline's */
    double reach;      /* every edge this near to the centre is listed */
    double resolution; /* as in near_edges.h */
    bool is_outside;   /* the centre surely is, and is not on an edge */
    uint32_t count;
    c2d_circle_edge edges[C2D_MOST_CIRCLE_EDGES];
} c2d_circle_view;

C2D_INLINE bool c2d_is_outline(const c2d_shape *shape) {
    return shape->convex.tag == C2D_TAG_CONCAVE || shape->convex.tag == C2D_TAG_POLYLINE;
}

/* One shape is a circle and the other an outline. The pair must outlive the view. The edges are
 * listed only if `wants_edges`, and the finding is a penetration. */
typedef c2d_finding c2d_circle_view_fn(c2d_circle_view *view, const c2d_operands *pair,
                                       bool wants_edges);

#define C2D_DECLARE_CIRCLE_VIEW(set) c2d_circle_view_fn c2d_view_from_circle_##set;
#define C2D_CIRCLE_VIEW_FOR(set) c2d_view_from_circle_##set,
C2D_FOR_EACH_SIMD(C2D_DECLARE_CIRCLE_VIEW)

C2D_INLINE c2d_finding c2d_view_from_circle(c2d_circle_view *view, const c2d_operands *pair,
                                            bool wants_edges) {
    static c2d_circle_view_fn *const by_level[] = {C2D_FOR_EACH_SIMD(C2D_CIRCLE_VIEW_FOR)};
    return by_level[pair->a->convex.simd](view, pair, wants_edges);
}

/* The shortest push, if one edge or vertex alone resists it. Otherwise it writes nothing. */
bool c2d_circle_push(const c2d_circle_view *view, c2d_contact *out);

/* The contact of the circle with the nearest point of an edge, which is `distance` away, with
 * `part` as the outline's part. */
void c2d_circle_contact(const c2d_circle_view *view, const c2d_seen_edge *edge, double distance,
                        uint32_t part, c2d_contact *out);

C2D_INLINE c2d_dvec c2d_seen_point(const c2d_seen_edge *edge) {
    return c2d_add_scaled(edge->from, edge->along, edge->share);
}

/* The edge from `from` along a vector that is not zero, as seen from the origin. */
C2D_INLINE c2d_seen_edge c2d_see_edge(c2d_dvec from, c2d_dvec along) {
    double behind = c2d_dot(from, along);
    double square = c2d_dot(along, along);
    /* A clamp between constants would become two branches that no one can predict. */
    double share = c2d_min(0.5 * (fabs(behind) - behind), square) / square;
    c2d_dvec point = c2d_add_scaled(from, along, share);
    return (c2d_seen_edge){from, along, share, c2d_dot(point, point)};
}

C2D_INLINE c2d_seen_edge c2d_see_stored_edge(const c2d_circle_view *view, c2d_vec2 from,
                                             c2d_vec2 to) {
    return c2d_see_edge(c2d_sub(c2d_widen(from), view->centre),
                        c2d_sub(c2d_widen(to), c2d_widen(from)));
}

/* The square of the distance to an edge from another point than the centre. */
C2D_INLINE double c2d_seen_square_from(const c2d_seen_edge *edge, c2d_dvec point) {
    return c2d_see_edge(c2d_sub(edge->from, point), edge->along).square;
}

/* The unit vector from the centre to an edge's nearest point. Within the edge it is the edge's own
 * normal, which is exact for one along an axis. */
C2D_INLINE c2d_dvec c2d_seen_direction(const c2d_seen_edge *edge) {
    c2d_dvec across =
        c2d_cross(edge->from, edge->along) > 0 ? c2d_right(edge->along) : c2d_left(edge->along);
    return c2d_unit(edge->share > 0 && edge->share < 1 ? across : c2d_seen_point(edge));
}

#endif
