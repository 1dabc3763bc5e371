#include "collide/composite/convolution.h"

/* Whether a vertex can rest on a surface with this outward normal: neither neighbour is below it,
 * and its own solid is not either. A vertex that turns by less than a right angle shows on which
 * side the solid is by the normal of its edge. */
C2D_INLINE bool vertex_faces(const c2d_near_edge *vertex, c2d_dvec normal, double margin) {
    c2d_dvec along = c2d_sub(vertex->to, vertex->from);
    return c2d_min(c2d_dot(along, normal), c2d_dot(vertex->back, normal)) >= -margin &&
           (c2d_dot(vertex->back, along) >= 0 || c2d_dot(vertex->normal, normal) < 0.5);
}

/* How far the vertex before is on the solid side of the edge's line: not negative if convex. */
C2D_INLINE double vertex_bend(const c2d_near_edge *vertex) {
    return -c2d_dot(vertex->back, vertex->normal);
}

/* Whether a convex vertex turns by enough to have an arc. */
C2D_INLINE bool vertex_is_corner(const c2d_near_edge *vertex) {
    double ahead = c2d_cross(vertex->normal, vertex->back);
    return ahead >= 0 || vertex_bend(vertex) > -C2D_TANGENT_ANGLE * ahead;
}

C2D_INLINE c2d_curve curve_of_pair(const c2d_near_edge *a, const c2d_near_edge *b,
                                   c2d_curve_kind kind) {
    return (c2d_curve){.a = a,
                       .b = b,
                       .kind = kind,
                       .centre = c2d_sub(b->from, a->from),
                       .radius = (double)a->radius + b->radius};
}

/* Each of these two writes the next curve, and counts it if it is within reach. */

C2D_INLINE void add_straight_curve(c2d_convolution *convolution, const c2d_near_edge *a,
                                   const c2d_near_edge *b, c2d_curve_kind kind, double reach) {
    c2d_curve *curve = &convolution->curves[convolution->count];
    *curve = curve_of_pair(a, b, kind);
    curve->normal = kind == C2D_ALONG_EDGE_OF_B ? b->normal : c2d_neg(a->normal);
    curve->length = kind == C2D_ALONG_EDGE_OF_B ? b->length : a->length;
    curve->depth = c2d_dot(curve->normal, curve->centre) + curve->radius;
    double beyond = c2d_min(c2d_curve_inset(curve, (c2d_dvec){0, 0}), 0);
    curve->distance = c2d_length((c2d_dvec){curve->depth, beyond});
    convolution->count += curve->distance <= reach;
}

static void add_arc(c2d_convolution *convolution, const c2d_near_edge *a, const c2d_near_edge *b,
                    double reach) {
    c2d_curve *curve = &convolution->curves[convolution->count];
    *curve = curve_of_pair(a, b, C2D_ROUND_VERTICES);
    double between = c2d_length(curve->centre);
    if (between > 0) {
        curve->normal = (c2d_dvec){-curve->centre.x / between, -curve->centre.y / between};
    }
    curve->depth = curve->radius - between;
    curve->distance = fabs(curve->depth);
    convolution->count += curve->distance <= reach;
}

bool c2d_convolve(c2d_convolution *convolution, const c2d_near_edges *near) {
    double margin = 64 * near->resolution;
    double reach = near->reach + margin;
    convolution->margin = margin;
    convolution->count = 0;
    for (uint32_t i = 0; i < near->pair_count; i++) {
        const c2d_near_edge *a = &near->sides[0].edges[near->pairs[i][0]];
        const c2d_near_edge *b = &near->sides[1].edges[near->pairs[i][1]];
        if (convolution->count + 3 > C2D_MOST_CURVES) {
            return false;
        }
        bool a_is_convex = vertex_bend(a) >= -margin;
        bool b_is_convex = vertex_bend(b) >= -margin;
        if (a_is_convex && b->length > 0 && vertex_faces(a, b->normal, margin)) {
            add_straight_curve(convolution, a, b, C2D_ALONG_EDGE_OF_B, reach);
        }
        if (b_is_convex && a->length > 0 && vertex_faces(b, a->normal, margin)) {
            add_straight_curve(convolution, a, b, C2D_ALONG_EDGE_OF_A, reach);
        }
        if ((a->radius > 0 || b->radius > 0) && a_is_convex && b_is_convex && vertex_is_corner(a) &&
            vertex_is_corner(b)) {
            add_arc(convolution, a, b, reach);
        }
    }
    return true;
}

bool c2d_curve_reaches(const c2d_curve *curve, c2d_dvec point, double distance, double margin) {
    if (curve->kind != C2D_ROUND_VERTICES) {
        return c2d_curve_inset(curve, point) >= -c2d_curve_slack(curve, distance, margin);
    }
    c2d_dvec normal = c2d_curve_normal_at(curve, point);
    return vertex_faces(curve->a, normal, margin) &&
           vertex_faces(curve->b, c2d_neg(normal), margin);
}

/* Crossings. Each point is found by moving along one of the two curves, so that it lies on both to
 * within rounding, however small the angle that leaves its place along them in doubt. */

static uint32_t cross_lines(const c2d_curve *p, const c2d_curve *q, c2d_dvec *point) {
    double sine = c2d_cross(p->normal, q->normal);
    if (fabs(sine) < C2D_TANGENT_ANGLE) {
        return 0;
    }
    double along = (q->depth - p->depth * c2d_dot(p->normal, q->normal)) / sine;
    *point = c2d_add_scaled(c2d_scale(p->normal, p->depth), c2d_left(p->normal), along);
    return 1;
}

/* Where an arc's circle meets the line that is `height` from its centre along a unit normal. */
static uint32_t cut_circle(const c2d_curve *arc, c2d_dvec normal, double height, double margin,
                           c2d_dvec points[2]) {
    if (fabs(height) > arc->radius + margin) {
        return 0;
    }
    double half_chord = sqrt(c2d_max((arc->radius - height) * (arc->radius + height), 0));
    c2d_dvec middle = c2d_add_scaled(arc->centre, normal, height);
    points[0] = c2d_add_scaled(middle, c2d_left(normal), half_chord);
    points[1] = c2d_add_scaled(middle, c2d_right(normal), half_chord);
    return 2;
}

static uint32_t cross_circles(const c2d_curve *p, const c2d_curve *q, double margin,
                              c2d_dvec points[2]) {
    c2d_dvec between = c2d_sub(q->centre, p->centre);
    double length = c2d_length(between);
    /* Where one is all but inside the other, they meet at a small angle or not at all. */
    if (length <= fabs(p->radius - q->radius)) {
        return 0;
    }
    double height = 0.5 * (length + (p->radius - q->radius) * (p->radius + q->radius) / length);
    return cut_circle(p, c2d_scale(between, 1 / length), height, margin, points);
}

uint32_t c2d_curve_crossings(const c2d_curve *p, const c2d_curve *q, double margin,
                             c2d_dvec points[2]) {
    if (p->kind == C2D_ROUND_VERTICES && q->kind == C2D_ROUND_VERTICES) {
        return p->radius <= q->radius ? cross_circles(p, q, margin, points)
                                      : cross_circles(q, p, margin, points);
    }
    if (p->kind != C2D_ROUND_VERTICES && q->kind != C2D_ROUND_VERTICES) {
        return cross_lines(p, q, points);
    }
    const c2d_curve *arc = p->kind == C2D_ROUND_VERTICES ? p : q;
    const c2d_curve *line = arc == p ? q : p;
    return cut_circle(arc, line->normal, line->depth - c2d_dot(line->normal, arc->centre), margin,
                      points);
}
