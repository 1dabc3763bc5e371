/* All within the distance of the nearest edge is solid, so no push is shorter than that distance
 * plus the radius. That push is the answer if the circle is free one resolution beyond its end.
 * Rounding is under 2^-11 of the resolution, as in near_edges.h. */
#include "collide/composite/buried_circle.h"

#include "collide/point.h"

typedef struct nearest_edge_search {
    const c2d_edge_index *index;
    c2d_dvec point;
    c2d_circle_edge nearest; /* at first, only the square of the distance to search within */
} nearest_edge_search;

/* A vertex is left to the edge that starts there. */
static void see_run(nearest_edge_search *s, const c2d_edge_run *run) {
    for (uint32_t lane = 0; lane < run->count; lane++) {
        c2d_dvec start = c2d_widen(c2d_run_point(run, lane + 1));
        c2d_seen_edge seen = c2d_see_edge(c2d_sub(start, s->point),
                                          c2d_sub(c2d_widen(c2d_run_point(run, lane + 2)), start));
        if (seen.square < s->nearest.seen.square && seen.share < 1) {
            s->nearest = (c2d_circle_edge){seen, run, lane};
        }
    }
}

static double squared_distance_to_box(c2d_box box, c2d_dvec point) {
    c2d_dvec gap = {c2d_max(c2d_max(box.min.x - point.x, point.x - box.max.x), 0),
                    c2d_max(c2d_max(box.min.y - point.y, point.y - box.max.y), 0)};
    return c2d_dot(gap, gap);
}

/* Opens a node's children, nearest first. */
static void see_node(nearest_edge_search *s, uint32_t index) {
    const c2d_static_bvh_node *node = &s->index->tree.nodes[index];
    double squares[4];
    for (uint32_t i = 0; i < 4; i++) {
        squares[i] = node->children[i]
                         ? squared_distance_to_box(c2d_static_bvh_child_box(node, i), s->point)
                         : INFINITY;
    }
    for (;;) {
        uint32_t next = 0;
        for (uint32_t i = 1; i < 4; i++) {
            next = squares[i] < squares[next] ? i : next;
        }
        if (squares[next] >= s->nearest.seen.square) {
            return;
        }
        squares[next] = INFINITY;
        uint32_t child = node->children[next];
        if (child & C2D_STATIC_BVH_LEAF) {
            see_run(s, &s->index->runs[child & ~C2D_STATIC_BVH_LEAF]);
        } else {
            see_node(s, child);
        }
    }
}

/* Its run is NULL if no edge is within the reach. */
static c2d_circle_edge nearest_edge(const c2d_shape *polygon, c2d_dvec point, double reach) {
    nearest_edge_search s = {
        &c2d_composite_of(polygon)->edges, point, {.seen.square = reach * reach}};
    if (s.index->run_count > 0) {
        see_node(&s, 0);
    }
    return s.nearest;
}

/* The point is in the polygon's frame, and is given to the exact test as a sum of floats. */
static bool is_outside_polygon(const c2d_shape *polygon, c2d_dvec point) {
    c2d_vec2 rough = c2d_narrow(point);
    return c2d_polygon_locate(polygon, &(c2d_pose){0, 0, 1, 0},
                              c2d_narrow(c2d_sub(point, c2d_widen(rough))),
                              &(c2d_pose){rough.x, rough.y, 1, 0}) == C2D_OUTSIDE;
}

/* Leads from an edge's nearest point into the open. At a vertex that is between the two edges, and
 * in a slit it is zero. */
static c2d_dvec way_into_the_open(const c2d_circle_edge *edge) {
    c2d_dvec along = c2d_unit(edge->seen.along);
    if (edge->seen.share > 0) {
        return c2d_right(along);
    }
    c2d_dvec before = c2d_sub(c2d_widen(c2d_run_point(edge->run, edge->lane + 1)),
                              c2d_widen(c2d_run_point(edge->run, edge->lane)));
    c2d_dvec sum = c2d_add(along, c2d_unit(before));
    return c2d_norm1(sum) > 0x1p-20 ? c2d_right(c2d_unit(sum)) : (c2d_dvec){0, 0};
}

C2D_NOINLINE bool c2d_buried_circle_push(const c2d_circle_view *view, c2d_contact *out) {
    const c2d_shape *polygon = view->outline;
    c2d_vec2 stored = view->circle->convex.core.min;
    if (polygon->convex.tag != C2D_TAG_CONCAVE || polygon->convex.radius > 0 ||
        c2d_polygon_locate(polygon, view->pose, stored, view->circle_pose) != C2D_INSIDE) {
        return false;
    }
    c2d_circle_edge edge = nearest_edge(polygon, view->centre, INFINITY);
    const c2d_seen_edge *seen = &edge.seen;
    double distance = sqrt(seen->square);
    double resolution = 0x1p-36 * (c2d_norm1(seen->from) + c2d_norm1(seen->along) + view->radius +
                                   c2d_norm1(view->centre) + c2d_norm1(c2d_widen(stored)));
    /* A normal at a vertex must be right to 1e-5, and the depth likewise, even as a float. */
    if (!edge.run || distance < 0x1p10 * resolution + 0x1p-60 ||
        resolution > 0x1p-20 * (distance + c2d_norm1(seen->along))) {
        return false;
    }
    c2d_dvec open = way_into_the_open(&edge);
    c2d_dvec end = c2d_add_scaled(view->centre, c2d_seen_direction(seen), distance + view->radius);
    c2d_dvec beyond = c2d_add_scaled(end, open, resolution);
    if (c2d_norm1(open) == 0 || !is_outside_polygon(polygon, beyond) ||
        (view->radius > 0 && nearest_edge(polygon, beyond, view->radius + resolution / 2).run)) {
        return false;
    }
    /* The solid lies the other way from the edge than it does for a centre outside. */
    c2d_seen_edge opposite = {c2d_neg(seen->from), c2d_neg(seen->along), seen->share, seen->square};
    c2d_circle_contact(view, &opposite, -distance,
                       c2d_composite_edge_name(c2d_composite_of(polygon),
                                               edge.run->items[edge.lane],
                                               c2d_run_point(edge.run, edge.lane + 1)),
                       out);
    return true;
}
