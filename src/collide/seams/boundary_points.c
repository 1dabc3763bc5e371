/* Segment and circle intersections, and point classification by tangent cones. */
#include "collide/seams/boundary_points.h"

/* A side of the core moved out by the radius, or the arc that leads to it. */
typedef struct rounded_edge {
    c2d_cspace_side side;
    double radius;
    bool whole_circle;
} rounded_edge;

typedef struct intersection_search {
    double tolerance;
    c2d_point_visitor visit;
    void *context;
} intersection_search;

static c2d_dvec rounded_edge_start(const rounded_edge *p) {
    return c2d_add_scaled(p->side.start, c2d_right(p->side.direction), p->radius);
}

bool c2d_visit_corners(const c2d_cspace_obstacle *part, double inset, c2d_point_visitor visit,
                       void *context) {
    if (part->side_count == 0) {
        return part->radius > 0 || visit(context, part->start);
    }
    for (c2d_cspace_sides walk = c2d_cspace_sides_of(part);
         !part->is_strip && c2d_cspace_next_side(&walk);) {
        c2d_dvec start =
            rounded_edge_start(&(rounded_edge){walk.side, part->radius - inset, false});
        c2d_dvec end = c2d_add_scaled(start, walk.side.direction, walk.side.to);
        if (!visit(context, start) || (part->radius != inset && !visit(context, end))) {
            return false;
        }
    }
    return true;
}

static bool is_inside_side(const intersection_search *s, const rounded_edge *p, c2d_dvec point) {
    double along = c2d_dot(c2d_sub(point, p->side.start), p->side.direction);
    return along > p->side.from + s->tolerance && along < p->side.to - s->tolerance;
}

static bool is_inside_arc(const intersection_search *s, const rounded_edge *p, c2d_dvec point) {
    c2d_dvec outward = c2d_sub(point, p->side.start);
    return p->whole_circle ||
           (c2d_dot(outward, p->side.previous) > s->tolerance &&
            c2d_dot(outward, p->side.direction) < -s->tolerance &&
            c2d_cross(outward, c2d_add(p->side.previous, p->side.direction)) >= -s->tolerance);
}

/* Whether the ends of a side are clearly on opposite sides of another's line. */
static bool straddles(const intersection_search *s, const rounded_edge *p,
                      const rounded_edge *line) {
    double first =
        c2d_cross(line->side.direction, c2d_sub(rounded_edge_start(p), rounded_edge_start(line)));
    double last = first + p->side.to * c2d_cross(line->side.direction, p->side.direction);
    return c2d_min(first, last) < -s->tolerance && c2d_max(first, last) > s->tolerance;
}

static bool meet_sides(const intersection_search *s, const rounded_edge *p, const rounded_edge *q) {
    if ((p->side.to < INFINITY && !straddles(s, p, q)) ||
        (q->side.to < INFINITY && !straddles(s, q, p))) {
        return true;
    }
    /* Stepping along the shorter side loses less. */
    const rounded_edge *shorter = p->side.to <= q->side.to ? p : q;
    const rounded_edge *longer = shorter == p ? q : p;
    double step = c2d_cross(c2d_sub(rounded_edge_start(longer), rounded_edge_start(shorter)),
                            longer->side.direction) /
                  c2d_cross(shorter->side.direction, longer->side.direction);
    return s->visit(s->context,
                    c2d_add_scaled(rounded_edge_start(shorter), shorter->side.direction, step));
}

static bool meet_side_and_arc(const intersection_search *s, const rounded_edge *line,
                              const rounded_edge *arc) {
    c2d_dvec normal = c2d_right(line->side.direction);
    double height = c2d_dot(c2d_sub(rounded_edge_start(line), arc->side.start), normal);
    double inset = arc->radius - fabs(height);
    if (inset < -s->tolerance) {
        return true;
    }
    double half = inset > s->tolerance ? sqrt(inset * (arc->radius + fabs(height))) : 0;
    c2d_dvec foot = c2d_add_scaled(arc->side.start, normal, height);
    for (int sign = -1; sign <= (half > 0 ? 1 : -1); sign += 2) {
        c2d_dvec point = c2d_add_scaled(foot, line->side.direction, sign * half);
        if (is_inside_side(s, line, point) && is_inside_arc(s, arc, point) &&
            !s->visit(s->context, point)) {
            return false;
        }
    }
    return true;
}

static bool meet_arcs(const intersection_search *s, const rounded_edge *p, const rounded_edge *q) {
    const rounded_edge *small = p->radius <= q->radius ? p : q;
    const rounded_edge *large = small == p ? q : p;
    c2d_dvec between = c2d_sub(large->side.start, small->side.start);
    double apart = c2d_length(between);
    double sum = large->radius + small->radius;
    double difference = large->radius - small->radius;
    double inset = c2d_min(sum - apart, apart - difference);
    if (apart <= 2 * s->tolerance || inset < -s->tolerance) {
        return true;
    }
    double half = inset > s->tolerance
                      ? sqrt((sum - apart) * (sum + apart)) *
                            sqrt((apart - difference) * (apart + difference)) / (2 * apart)
                      : 0;
    double along = c2d_clamp((apart - difference * sum / apart) / 2, -small->radius, small->radius);
    c2d_dvec axis = c2d_unit(between);
    c2d_dvec foot = c2d_add_scaled(small->side.start, axis, along);
    for (int sign = -1; sign <= (half > 0 ? 1 : -1); sign += 2) {
        c2d_dvec point = c2d_add_scaled(foot, c2d_left(axis), sign * half);
        if (is_inside_arc(s, p, point) && is_inside_arc(s, q, point) &&
            !s->visit(s->context, point)) {
            return false;
        }
    }
    return true;
}

/* Steps to the next corner's arc and side. A circle has one arc and no side. */
static bool next_rounded_edge(c2d_cspace_sides *walk, double radius, rounded_edge *p) {
    if (walk->obstacle->side_count == 0) {
        bool first = !p->whole_circle;
        *p = (rounded_edge){
            .side.start = walk->obstacle->start, .radius = radius, .whole_circle = true};
        return first;
    }
    bool more = c2d_cspace_next_side(walk);
    *p = (rounded_edge){walk->side, radius, false};
    return more;
}

static bool meet_rounded_edges(const intersection_search *s, const rounded_edge *p,
                               const rounded_edge *q) {
    bool p_side = !p->whole_circle;
    bool q_side = !q->whole_circle;
    bool p_arc = p->radius > 0;
    bool q_arc = q->radius > 0;
    return (!p_side || !q_side || meet_sides(s, p, q)) &&
           (!p_side || !q_arc || meet_side_and_arc(s, p, q)) &&
           (!p_arc || !q_side || meet_side_and_arc(s, q, p)) &&
           (!p_arc || !q_arc || meet_arcs(s, p, q));
}

static bool is_near(const rounded_edge *p, const c2d_cspace_obstacle *part, double tolerance) {
    return p->side.to == INFINITY ||
           c2d_cspace_bounds_hold(part, p->side.start, p->side.to + p->radius + tolerance);
}

/* It works to half the tolerance, so that an intersection too near the end of a side to count here
 * is surely found by c2d_visit_corners(). */
bool c2d_visit_intersections(const c2d_cspace_obstacle *a, const c2d_cspace_obstacle *b,
                             double inset, c2d_point_visitor visit, void *context) {
    intersection_search s = {(a->tolerance + b->tolerance) / 2, visit, context};
    rounded_edge p = {.whole_circle = false};
    for (c2d_cspace_sides walk_a = c2d_cspace_sides_of(a);
         next_rounded_edge(&walk_a, a->radius, &p);) {
        if (!is_near(&p, b, s.tolerance)) {
            continue;
        }
        rounded_edge q = {.whole_circle = false};
        for (c2d_cspace_sides walk_b = c2d_cspace_sides_of(b);
             next_rounded_edge(&walk_b, b->radius - inset, &q);) {
            if (!meet_rounded_edges(&s, &p, &q)) {
                return false;
            }
        }
    }
    return true;
}

typedef struct point_search {
    c2d_search search;
    const c2d_anchored_point *anchored;
    c2d_cone_union *around;
} point_search;

/* The slack is far more than an obstacle's tolerance. */
C2D_NOINLINE static bool is_clear_of_point(const c2d_search *search, const c2d_part *part) {
    c2d_part disc = *search->probe;
    disc.radius = (float)(2 * search->scope.margin + 0x1p-18 * (part->magnitude + part->radius));
    return c2d_parts_relate(&disc, part) == C2D_APART;
}

/* Stops at a part that has the point inside it, or that closes the last gap round it. */
static bool add_tangent_cone(c2d_search *search, const c2d_part *part) {
    const point_search *s = (const point_search *)search;
    if (part->count > C2D_MANY_POINTS && is_clear_of_point(search, part)) {
        return true;
    }
    c2d_cspace_obstacle obstacle;
    c2d_cspace_init(&obstacle, s->anchored->anchor, part);
    double tolerance = obstacle.tolerance + s->anchored->tolerance;
    double depth = c2d_cspace_depth(&obstacle, s->anchored->offset);
    if (fabs(depth) <= tolerance) {
        c2d_cone cone = c2d_cspace_tangent_cone(&obstacle, s->anchored->offset, tolerance);
        return !c2d_cone_union_add(s->around, &cone) || s->around->overflowed ||
               !c2d_cone_union_is_full(s->around);
    }
    return depth <= tolerance;
}

bool c2d_is_on_boundary(const c2d_posed_shape *shape, const c2d_anchored_point *anchored,
                        c2d_cone_union *around) {
    point_search s = {{.visit = add_tangent_cone}, anchored, around};
    c2d_dvec anchor = c2d_exact_point_position(c2d_part_exact_point(anchored->anchor, 0));
    c2d_cone_union_clear(around);
    return c2d_visit_posed_near(shape, c2d_add(anchor, anchored->offset),
                                2 * anchored->tolerance + 0x1p-49 * c2d_norm1(anchor), &s.search) &&
           around->count > 0;
}

bool c2d_boundary_has_normal(const c2d_posed_shape *shape, c2d_dvec point, double tolerance,
                             c2d_dvec normal) {
    c2d_vec2 storage;
    c2d_part anchor = c2d_point_part_near(point, &storage);
    c2d_anchored_point anchored = {&anchor, {0, 0}, tolerance + 0x1p-46 * c2d_norm1(point)};
    c2d_cone_union around;
    return c2d_is_on_boundary(shape, &anchored, &around) &&
           c2d_cone_union_has_normal(&around, normal);
}
