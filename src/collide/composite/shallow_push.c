/* The push is the nearest free point of C-space, and so lies on the convolution of the two
 * boundaries (convolution.h): at the foot of one curve, or at a corner between two from which no
 * step along either leads nearer. Each such candidate is put to the edges. It is
 *
 *  - blocked, if a pair of edges overlaps there by the margin;
 *  - free, if all pairs are surely apart one resolution further out;
 *  - in doubt otherwise, as in a corridor with no room to spare.
 *
 * The nearest free candidate is the answer, provided that none in doubt is nearer and that neither
 * shape is then inside the other. Rounding is under 2^-11 of the resolution (near_edges.h), so both
 * verdicts are sure. The depth is right to within a few margins, and is given only if the margin is
 * under 2^-19 of the size of the edges that it ends on. */
#include "collide/composite/shallow_push.h"

#include "collide/composite/convolution.h"

typedef struct push_search {
    c2d_near_edges near;
    c2d_convolution convolution;
    double least;    /* no shorter push is free */
    double doubt;    /* the distance of the nearest candidate in doubt */
    double distance; /* that of the nearest free one, or the reach */
    bool is_found;
    c2d_dvec point, direction; /* the free candidate, and the unit vector toward it */
    c2d_dvec clear;            /* the place beside it that is surely free */
} push_search;

/* Clearance */

typedef enum clearance { IS_BLOCKED, IS_IN_DOUBT, IS_CLEAR } clearance;

C2D_INLINE double straddle_of(double a, double b) { return c2d_min(c2d_max(a, b), -c2d_min(a, b)); }

/* The square of the distance to an edge from a point, which is measured from the edge's start. */
C2D_INLINE double squared_gap_to(const c2d_near_edge *edge, c2d_dvec point) {
    double height = c2d_dot(edge->normal, point);
    double along = c2d_cross(edge->normal, point);
    double beyond = c2d_max(c2d_max(-along, along - edge->length), 0);
    return height * height + beyond * beyond;
}

/* The square of the distance between two cores that do not cross. If they may, `crossing` is how
 * far the ends of each are on either side of the other's line. */
C2D_INLINE double squared_core_gap(const c2d_near_edge *a, const c2d_near_edge *b, c2d_dvec shift,
                                   double far, double *crossing) {
    c2d_dvec start = c2d_sub(c2d_add(a->from, shift), b->from);
    if (a->length == 0 || b->length == 0) {
        *crossing = -INFINITY;
        return b->length > 0   ? squared_gap_to(b, start)
               : a->length > 0 ? squared_gap_to(a, c2d_neg(start))
                               : c2d_dot(start, start);
    }
    c2d_dvec end_of_a = c2d_sub(c2d_add(a->to, shift), b->from);
    c2d_dvec end_of_b = c2d_sub(b->to, c2d_add(a->from, shift));
    *crossing = c2d_min(straddle_of(c2d_dot(b->normal, start), c2d_dot(b->normal, end_of_a)),
                        straddle_of(-c2d_dot(a->normal, start), c2d_dot(a->normal, end_of_b)));
    if (*crossing < -far) {
        return INFINITY;
    }
    return c2d_min(c2d_min(squared_gap_to(b, start), squared_gap_to(b, end_of_a)),
                   c2d_min(squared_gap_to(a, c2d_neg(start)), squared_gap_to(a, end_of_b)));
}

/* Edges that cross by no more than the margin have an end within twice that of the other edge. */
static clearance clearance_at(const push_search *s, c2d_dvec shift) {
    const c2d_near_edges *near = &s->near;
    double margin = s->convolution.margin;
    double room = 0.5 * near->resolution;
    clearance least = IS_CLEAR;
    for (uint32_t i = 0; i < near->pair_count; i++) {
        const c2d_near_edge *a = &near->sides[0].edges[near->pairs[i][0]];
        const c2d_near_edge *b = &near->sides[1].edges[near->pairs[i][1]];
        if (a->is_second_side || b->is_second_side) {
            continue;
        }
        double radius = (double)a->radius + b->radius;
        double crossing;
        double square = squared_core_gap(a, b, shift, radius + room, &crossing);
        double apart = crossing < -0.125 * room ? radius + room : radius + 2 * margin;
        if (crossing <= margin && square > apart * apart) {
            continue;
        }
        double sunk = c2d_max(radius - margin, 0);
        if (crossing > margin || square < sunk * sunk) {
            return IS_BLOCKED;
        }
        least = IS_IN_DOUBT;
    }
    return least;
}

/* Candidates */

C2D_INLINE bool could_be_nearer(const push_search *s, double distance) {
    return distance < s->distance - s->convolution.margin;
}

static void note_doubt(push_search *s, double distance) { s->doubt = c2d_min(s->doubt, distance); }

/* A step of `outward` leads one unit away from each curve that the point is on. */
static void try_candidate(push_search *s, c2d_dvec point, double distance, c2d_dvec direction,
                          c2d_dvec outward) {
    c2d_dvec beside = c2d_add_scaled(point, outward, s->near.resolution);
    clearance found = clearance_at(s, beside);
    if (found == IS_IN_DOUBT) {
        note_doubt(s, distance);
    } else if (found == IS_CLEAR) {
        s->is_found = true;
        s->distance = distance;
        s->point = point;
        s->direction = direction;
        s->clear = beside;
    }
}

/* The distance to a curve's foot, or infinity if that is no candidate. A vertex that is within the
 * radius of an edge or a vertex must at least get out of that. */
static double foot_distance(push_search *s, const c2d_curve *curve) {
    if (curve->depth <= 0) {
        return INFINITY;
    }
    if (curve->depth <= curve->radius &&
        (curve->kind == C2D_ROUND_VERTICES || c2d_curve_inset(curve, (c2d_dvec){0, 0}) >= 0)) {
        s->least = c2d_max(s->least, curve->depth);
    }
    if (curve->kind == C2D_ROUND_VERTICES &&
        curve->depth > (1 - C2D_TANGENT_ANGLE) * curve->radius) {
        note_doubt(s, curve->depth); /* from the centre, every way out is as near */
        return INFINITY;
    }
    c2d_dvec foot = c2d_scale(curve->normal, curve->depth);
    return c2d_curve_reaches(curve, foot, curve->depth, s->convolution.margin) ? curve->depth
                                                                               : INFINITY;
}

/* Nearest first, until one is free. */
static void try_feet(push_search *s) {
    const c2d_convolution *convolution = &s->convolution;
    double distances[C2D_MOST_CURVES];
    uint8_t curves[C2D_MOST_CURVES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < convolution->count; i++) {
        distances[count] = foot_distance(s, &convolution->curves[i]);
        curves[count] = (uint8_t)i;
        count += could_be_nearer(s, distances[count]);
    }
    while (count > 0 && !s->is_found) {
        uint32_t nearest = 0;
        for (uint32_t i = 1; i < count; i++) {
            nearest = distances[i] < distances[nearest] ? i : nearest;
        }
        const c2d_curve *curve = &convolution->curves[curves[nearest]];
        if (curve->depth >= s->least - convolution->margin) {
            try_candidate(s, c2d_scale(curve->normal, curve->depth), curve->depth, curve->normal,
                          curve->normal);
        }
        distances[nearest] = distances[--count];
        curves[nearest] = curves[count];
    }
}

/* A corner is a candidate if the way to it lies between its two normals. Where those all but agree,
 * a foot is as good. Where they are all but opposed, rounding decides whether there is a corner. */
static void try_corner(push_search *s, const c2d_curve *p, const c2d_curve *q, c2d_dvec point) {
    double margin = s->convolution.margin;
    double distance = c2d_length(point);
    if (!could_be_nearer(s, distance) || distance < c2d_max(s->least - margin, 0.5 * margin) ||
        !c2d_curve_reaches(p, point, distance, margin) ||
        !c2d_curve_reaches(q, point, distance, margin)) {
        return;
    }
    c2d_dvec first = c2d_curve_normal_at(p, point);
    c2d_dvec second = c2d_curve_normal_at(q, point);
    double sine = c2d_cross(first, second);
    double cosine = c2d_dot(first, second);
    if (cosine < 0 && fabs(sine) < 0x1p-10) {
        note_doubt(s, distance);
        return;
    }
    double sense = sine < 0 ? -1 : 1;
    if (fabs(sine) >= C2D_TANGENT_ANGLE && sense * c2d_cross(first, point) >= -margin &&
        sense * c2d_cross(point, second) >= -margin) {
        /* In a sharp wedge the step stays short, within the margin, and leaves it in doubt. */
        try_candidate(s, point, distance, (c2d_dvec){point.x / distance, point.y / distance},
                      c2d_scale(c2d_add(first, second), 1 / c2d_max(1 + cosine, 0x1p-7)));
    }
}

/* Straight curves that face each other may be the walls of a corridor of no width. */
static bool may_be_corridor(const push_search *s, const c2d_curve *p, const c2d_curve *q) {
    return p->kind != C2D_ROUND_VERTICES && q->kind != C2D_ROUND_VERTICES &&
           c2d_dot(p->normal, q->normal) < 0 &&
           fabs(p->depth + q->depth) <= 2 * C2D_TANGENT_ANGLE * s->distance + s->convolution.margin;
}

static void try_corners(push_search *s) {
    const c2d_convolution *convolution = &s->convolution;
    const c2d_curve *nearer[C2D_MOST_CURVES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < convolution->count; i++) {
        nearer[count] = &convolution->curves[i];
        count += could_be_nearer(s, convolution->curves[i].distance);
    }
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const c2d_curve *p = nearer[i];
            const c2d_curve *q = nearer[j];
            c2d_dvec points[2];
            uint32_t crossings = c2d_curve_crossings(p, q, convolution->margin, points);
            if (crossings == 0 && may_be_corridor(s, p, q)) {
                note_doubt(s, c2d_max(p->distance, q->distance));
            }
            for (uint32_t k = 0; k < crossings; k++) {
                try_corner(s, p, q, points[k]);
            }
        }
    }
}

/* Whether the push may be lost in rounding, so that its curve seems to lie behind the origin. */
static bool may_only_graze(const push_search *s) {
    double nearest = INFINITY;
    for (uint32_t i = 0; i < s->convolution.count; i++) {
        nearest = c2d_min(nearest, s->convolution.curves[i].distance);
    }
    return nearest <= 2 * s->convolution.margin && clearance_at(s, (c2d_dvec){0, 0}) != IS_BLOCKED;
}

/* False if there are too many edges or curves within the reach. */
static bool search_within(push_search *s, double reach) {
    s->is_found = false;
    s->least = 0;
    s->doubt = INFINITY;
    s->distance = reach;
    if (!c2d_near_edges_gather(&s->near, reach) || !c2d_convolve(&s->convolution, &s->near)) {
        return false;
    }
    if (may_only_graze(s)) {
        note_doubt(s, 0);
        return true;
    }
    try_feet(s);
    if (could_be_nearer(s, s->least)) {
        try_corners(s);
    }
    return true;
}

/* The contact */

/* The curves that resist the push, gathered. */
typedef struct push_footing {
    const c2d_curve *named;
    double score;
    c2d_dvec ends[2]; /* the outermost points of contact, across the push */
} push_footing;

/* A face is a better name than a corner that happens to touch. */
static void add_resistance(const push_search *s, const c2d_curve *curve, push_footing *footing) {
    double margin = s->convolution.margin;
    c2d_dvec arm = c2d_sub(s->point, curve->centre);
    c2d_dvec normal = c2d_curve_normal_at(curve, s->point);
    double off = c2d_dot(arm, normal) - curve->radius;
    double score = c2d_dot(normal, s->direction);
    if (fabs(off) > 4 * s->near.resolution || score <= C2D_TANGENT_ANGLE ||
        !c2d_curve_reaches(curve, s->point, s->distance, margin)) {
        return;
    }
    if (curve->kind != C2D_ROUND_VERTICES) {
        score += c2d_curve_inset(curve, s->point) > margin ? 4 : 2;
    }
    c2d_dvec point =
        curve->kind == C2D_ALONG_EDGE_OF_B
            ? c2d_add_scaled(c2d_add(curve->a->from, s->point), normal, -curve->a->radius)
            : c2d_add_scaled(curve->b->from, normal, curve->b->radius);
    if (!footing->named) {
        footing->ends[0] = footing->ends[1] = point;
    } else if (c2d_cross(s->direction, c2d_sub(point, footing->ends[0])) < 0) {
        footing->ends[0] = point;
    } else if (c2d_cross(s->direction, c2d_sub(point, footing->ends[1])) > 0) {
        footing->ends[1] = point;
    }
    if (score > footing->score) {
        footing->score = score;
        footing->named = curve;
    }
}

/* A vertex takes the name of the edge that leaves it, unless the one before lies on the surface. */
static const c2d_near_edge *edge_to_name(const c2d_near_side *side, const c2d_near_edge *vertex,
                                         c2d_dvec normal, double margin) {
    if (fabs(c2d_dot(vertex->back, normal)) > margin ||
        fabs(c2d_dot(c2d_sub(vertex->to, vertex->from), normal)) <= margin) {
        return vertex;
    }
    for (const c2d_near_edge *edge = side->edges; edge < side->edges + side->edge_count; edge++) {
        if (edge->leaf == vertex->leaf && edge->to.x == vertex->from.x &&
            edge->to.y == vertex->from.y &&
            fabs(c2d_dot(c2d_sub(edge->to, edge->from), normal)) <= margin) {
            return edge;
        }
    }
    return vertex;
}

static bool write_shallow_push(const push_search *s, c2d_contact *out) {
    double margin = s->convolution.margin;
    push_footing footing = {0};
    for (uint32_t i = 0; i < s->convolution.count; i++) {
        add_resistance(s, &s->convolution.curves[i], &footing);
    }
    const c2d_curve *named = footing.named;
    if (!named ||
        margin > 0x1p-19 * (named->a->length + named->b->length + named->radius + s->distance)) {
        return false;
    }
    out->normal = c2d_narrow(c2d_neg(s->direction));
    out->depth = (float)s->distance;
    /* The surfaces meet after the push, so midway between them is half of it back. */
    c2d_vec2 points[2];
    for (int i = 0; i < 2; i++) {
        points[i] =
            c2d_narrow(c2d_add(c2d_add_scaled(footing.ends[i], s->point, -0.5), s->near.origin));
    }
    bool distinct = (points[0].x != points[1].x || points[0].y != points[1].y) &&
                    c2d_norm1(c2d_sub(footing.ends[0], footing.ends[1])) >
                        c2d_curve_slack(named, s->distance, margin);
    out->point_count = distinct ? 2 : 1;
    out->points[0] = points[0];
    out->points[1] = points[distinct ? 1 : 0];
    const c2d_near_side *sides = s->near.sides;
    c2d_dvec normal = c2d_curve_normal_at(named, s->point);
    c2d_near_edge_ids(&sides[0], edge_to_name(&sides[0], named->a, normal, margin), &out->part_a,
                      &out->subpart_a);
    c2d_near_edge_ids(&sides[1], edge_to_name(&sides[1], named->b, normal, margin), &out->part_b,
                      &out->subpart_b);
    return true;
}

/* The reach starts at a share of the smaller shape. It shrinks once if that takes in too many
 * edges, and otherwise grows until the push is within it, or is no longer shallow. */
C2D_NOINLINE bool c2d_find_shallow_push(const c2d_operands *pair, c2d_contact *out) {
    push_search s;
    c2d_near_edges_init(&s.near, pair);
    double breadth = s.near.breadth;
    if (search_within(&s, breadth / 8)) {
        while (!s.is_found && s.doubt == INFINITY && s.near.reach < breadth) {
            search_within(&s, 3 * s.near.reach);
        }
    } else {
        search_within(&s, breadth / 128);
    }
    return s.is_found && !could_be_nearer(&s, s.doubt) &&
           c2d_near_edges_are_outside(&s.near, s.clear) && write_shallow_push(&s, out);
}
