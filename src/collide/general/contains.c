/* A shape contains another if it covers each of its parts. One convex part often does that alone.
 * Otherwise a segment is covered if the intervals along it join up, and a part with area is covered
 * if the shape reaches its interior and the shape's outline does not. */
#include "base/error.h"
#include "collide/general/operands.h"
#include "collide/seams/boundary_points.h"
#include "collide/seams/line_clip.h"
#include "collide/seams/tolerances.h"
#include "collide/table.h"

/* One part in another */

static bool line_contains(const c2d_part *line, const c2d_part *inner) {
    if (c2d_part_has_area(inner)) {
        return false;
    }
    c2d_exact_vec along = c2d_part_exact_edge(line, 0);
    c2d_exact_vec first = c2d_exact_vec_between(along.tail, c2d_part_exact_point(inner, 0));
    c2d_exact_vec last =
        c2d_exact_vec_between(along.tail, c2d_part_exact_point(inner, inner->count - 1));
    return c2d_cross_sign(&along, &first) == 0 && c2d_cross_sign(&along, &last) == 0;
}

/* Whether the inner core's vertices are within the difference of the radii of the outer core. Two
 * parts relate by the sum of their radii, so each vertex is given minus its own. */
static bool reaches_every_vertex(const c2d_part *outer, const c2d_part *inner) {
    c2d_part vertex = *inner;
    vertex.count = 1;
    vertex.radius = -inner->radius;
    for (uint32_t i = 0; i < inner->count; i++) {
        vertex.points = &inner->points[i];
        if (c2d_parts_relate(&vertex, outer) == C2D_APART) {
            return false;
        }
    }
    return true;
}

/* The sign of (edge i of the outer part) x (edge j of the inner). `along` estimates the first. */
static int turn_to_edge(const c2d_part *outer, uint32_t i, c2d_dvec along, const c2d_part *inner,
                        uint32_t j) {
    c2d_dvec other = c2d_part_edge(inner, j);
    double turn = c2d_cross(along, other);
    if (fabs(turn) > 0x1p-49 * c2d_norm1(along) * c2d_norm1(other)) {
        return c2d_sign(turn);
    }
    c2d_exact_vec first = c2d_part_exact_edge(outer, i);
    c2d_exact_vec second = c2d_part_exact_edge(inner, j);
    return c2d_cross_sign(&first, &second);
}

/* The inner vertex that is furthest right of an outer edge: the end of the run of inner edges that
 * head that way. */
static uint32_t rightmost_vertex(const c2d_part *outer, uint32_t i, c2d_dvec along,
                                 const c2d_part *inner, uint32_t from) {
    bool descending = false;
    for (uint32_t steps = 0; steps <= inner->count && inner->count > 1; steps++) {
        int turn = turn_to_edge(outer, i, along, inner, from);
        if (descending && turn >= 0) {
            break;
        }
        descending = turn < 0;
        from = c2d_part_next(inner, from);
    }
    return from;
}

/* Whether the inner core keeps the difference of the radii inside each edge of the outer core. The
 * vertex nearest an edge moves round with it, so the cost is the sum of their sizes. */
static bool keeps_inside_edges(const c2d_part *outer, const c2d_part *inner) {
    uint32_t nearest = 0;
    for (uint32_t i = 0; i < outer->count; i++) {
        c2d_exact_vec edge = c2d_part_exact_edge(outer, i);
        nearest =
            rightmost_vertex(outer, i, edge.estimate, inner, c2d_part_previous(inner, nearest));
        c2d_exact_vec to_vertex =
            c2d_exact_vec_between(edge.tail, c2d_part_exact_point(inner, nearest));
        if (c2d_cross_sign(&edge, &to_vertex) < 0 ||
            (inner->radius > outer->radius &&
             c2d_offset_sign(&edge, &to_vertex, inner->radius, -outer->radius) < 0)) {
            return false;
        }
    }
    return true;
}

static c2d_dvec offset_of_vertex(const c2d_part *part, uint32_t i) {
    return c2d_frame_turn(&part->frame, c2d_sub(c2d_widen(c2d_part_point(part, i)),
                                                c2d_widen(c2d_part_point(part, 0))));
}

enum { MOST_ESTIMATED = 16 };

/* The same for a small inner part, in doubles: 1 for yes, -1 for no and 0 if they cannot tell.
 * Vertices are measured from the outer part's first, and each is good to 2^-50 of its own offset
 * besides the error of `between`. */
static int estimate_inside_edges(const c2d_part *outer, const c2d_part *inner) {
    c2d_exact_vec between =
        c2d_exact_vec_between(c2d_part_exact_point(outer, 0), c2d_part_exact_point(inner, 0));
    c2d_dvec vertices[MOST_ESTIMATED];
    double size = 0;
    for (uint32_t j = 0; j < inner->count; j++) {
        c2d_dvec offset = offset_of_vertex(inner, j);
        vertices[j] = c2d_add(between.estimate, offset);
        size = c2d_max(size, c2d_norm1(offset));
    }
    double margin = c2d_max((double)inner->radius - outer->radius, 0);
    size += c2d_norm1(between.estimate) + margin;
    int answer = 1;
    for (uint32_t i = 0; i < outer->count; i++) {
        c2d_dvec start = offset_of_vertex(outer, i);
        c2d_dvec edge = c2d_part_edge(outer, i);
        double least = INFINITY;
        for (uint32_t j = 0; j < inner->count; j++) {
            least = c2d_min(least, c2d_cross(edge, vertices[j]));
        }
        least -= c2d_cross(edge, start) + (margin > 0 ? margin * c2d_length(edge) : 0);
        double error = c2d_norm1(edge) * (2 * between.error + 0x1p-47 * (size + c2d_norm1(start)));
        if (least < -error) {
            return -1;
        }
        answer = least > error ? answer : 0;
    }
    return answer;
}

static bool is_inside_edges(const c2d_part *outer, const c2d_part *inner) {
    int estimate = inner->count <= MOST_ESTIMATED ? estimate_inside_edges(outer, inner) : 0;
    return estimate != 0 ? estimate > 0 : keeps_inside_edges(outer, inner);
}

static bool part_contains(const c2d_part *outer, const c2d_part *inner) {
    if (outer->infinite || inner->infinite) {
        return outer->infinite && line_contains(outer, inner);
    }
    if (outer->count > 2 && is_inside_edges(outer, inner)) {
        return true;
    }
    bool may_stick_out =
        outer->radius > inner->radius || (outer->radius == inner->radius && outer->count <= 2);
    return may_stick_out && reaches_every_vertex(outer, inner);
}

/* One part in several */

typedef struct covering {
    c2d_search search;
    const c2d_posed_shape *shape;
    const c2d_part *inner;
    uint32_t overlaps;
    bool sharp_enters, round_enters; /* such a part with area reaches the inner part's interior */
} covering;

/* Stops at a part that contains the inner part by itself. */
static bool classify_part(c2d_search *search, const c2d_part *part) {
    covering *c = (covering *)search;
    if (part_contains(part, c->inner)) {
        return false;
    }
    c2d_relation relation = c2d_parts_relate(c->inner, part);
    c->overlaps += relation != C2D_APART;
    c->sharp_enters |= relation == C2D_PENETRATING && part->count > 2 && part->radius == 0;
    c->round_enters |= relation == C2D_PENETRATING && part->radius > 0;
    return true;
}

static c2d_parametric_line line_along(const c2d_part *part, uint32_t edge) {
    return (c2d_parametric_line){c2d_part_exact_point(part, edge), c2d_part_exact_edge(part, edge)};
}

static c2d_line_parameter project_on_line(const c2d_parametric_line *line, c2d_exact_point point) {
    return c2d_line_parameter_of(line, C2D_PARAMETER_FOOT, point, point.point, 0);
}

static bool is_covered(const c2d_parametric_line *line, const c2d_posed_shape *shape,
                       c2d_inside_rule rule, c2d_line_parameter from,
                       const c2d_line_parameter *to) {
    c2d_skip_inside(line, shape, rule, to->estimate + to->error, &from);
    return c2d_line_parameter_compare(line, &from, to) >= 0;
}

/* Whether other parts cover the outer side of an edge wherever it is inside the inner part. */
static bool is_edge_backed(const covering *c, const c2d_part *part, uint32_t edge) {
    c2d_parametric_line line = line_along(part, edge);
    c2d_line_parameter from = project_on_line(&line, line.origin);
    c2d_line_parameter to = project_on_line(&line, line.direction.head);
    /* Clipping takes a step for each vertex of the inner part, and most edges are backed
     * throughout. */
    if (c->inner->count > MOST_ESTIMATED &&
        is_covered(&line, c->shape, C2D_INSIDE_ON_RIGHT, from, &to)) {
        return true;
    }
    c2d_line_interval interval;
    if (!c2d_clip_line(&line, c->inner, &interval) || !interval.left || !interval.right) {
        return true;
    }
    from = c2d_line_parameter_compare(&line, &interval.in, &from) > 0 ? interval.in : from;
    to = c2d_line_parameter_compare(&line, &interval.out, &to) < 0 ? interval.out : to;
    return c2d_line_parameter_compare(&line, &from, &to) >= 0 ||
           is_covered(&line, c->shape, C2D_INSIDE_ON_RIGHT, from, &to);
}

static bool are_edges_backed(c2d_search *search, const c2d_part *part) {
    for (uint32_t i = 0; part->count > 2 && part->radius == 0 && i < part->count; i++) {
        if (!c2d_part_edge_is_seam(part, i) && !is_edge_backed((covering *)search, part, i)) {
            return false;
        }
    }
    return true;
}

/* With round parts, within rounding. The inner part is covered unless the shape's boundary enters
 * it. Boundary that does so has a vertex inside it, crosses a slightly inset copy of its outline,
 * or is a whole circle, so finitely many points need testing. */

typedef struct round_covering {
    c2d_search search;
    const c2d_posed_shape *shape;
    c2d_part anchor;
    c2d_cspace_obstacle inner, current;
    double tolerance;
} round_covering;

/* False for a point of the shape's boundary that is well inside the inner part, which proves that
 * the part is not covered. */
static bool point_is_harmless(void *context, c2d_dvec point) {
    const round_covering *c = (const round_covering *)context;
    c2d_anchored_point anchored = {&c->anchor, point, c->tolerance};
    c2d_cone_union around;
    return c2d_cspace_depth(&c->inner, point) < 0.5 * C2D_INSET_TOLERANCES * c->tolerance ||
           !c2d_is_on_boundary(c->shape, &anchored, &around);
}

static bool is_harmless_on_current(void *context, c2d_dvec point) {
    const round_covering *c = (const round_covering *)context;
    return fabs(c2d_cspace_depth(&c->current, point)) > c->tolerance ||
           point_is_harmless(context, point);
}

typedef struct covering_neighbours {
    c2d_search search;
    round_covering *covering;
} covering_neighbours;

static bool intersections_are_harmless(c2d_search *search, const c2d_part *part) {
    round_covering *c = ((covering_neighbours *)search)->covering;
    c2d_cspace_obstacle neighbour;
    c2d_cspace_init(&neighbour, &c->anchor, part);
    c->tolerance = c->inner.tolerance + c->current.tolerance + neighbour.tolerance;
    return !c2d_part_has_area(part) ||
           c2d_visit_intersections(&c->current, &neighbour, 0, point_is_harmless, c);
}

static bool boundary_stays_outside(c2d_search *search, const c2d_part *part) {
    round_covering *c = (round_covering *)search;
    if (!c2d_part_has_area(part) || c2d_parts_relate(search->probe, part) != C2D_PENETRATING) {
        return true;
    }
    c2d_cspace_init(&c->current, &c->anchor, part);
    c->tolerance = c->inner.tolerance + c->current.tolerance;
    double inset = C2D_INSET_TOLERANCES * c->tolerance;
    covering_neighbours neighbours = {{.probe = part, .visit = intersections_are_harmless}, c};
    /* A circle has no vertices, so any one of its points stands for it. */
    c2d_dvec rightmost = {c->current.max.x, c->current.start.y};
    if (part->count > 1 ? !c2d_visit_corners(&c->current, 0, point_is_harmless, c)
                        : !point_is_harmless(c, rightmost)) {
        return false;
    }
    /* Where this part crosses the inset outline, or passes through one of its vertices. */
    if (!c2d_visit_intersections(&c->current, &c->inner, inset, point_is_harmless, c) ||
        !c2d_visit_corners(&c->inner, inset, is_harmless_on_current, c)) {
        return false;
    }
    /* The union also has a vertex wherever this part crosses another. */
    return c2d_visit_posed(c->shape, &neighbours.search);
}

static bool covers_with_round_parts(const c2d_posed_shape *shape, const c2d_part *inner) {
    round_covering c = {.search = {.probe = inner, .visit = boundary_stays_outside},
                        .shape = shape,
                        .anchor = c2d_thin_part(&inner->frame, inner->points, 1)};
    c2d_cspace_init(&c.inner, &c.anchor, inner);
    return c2d_visit_posed(shape, &c.search);
}

static bool covers_core_edges(const c2d_posed_shape *shape, const c2d_part *inner) {
    for (uint32_t i = 0; inner->count > 1 && i < (inner->count > 2 ? inner->count : 1); i++) {
        c2d_parametric_line line = line_along(inner, i);
        c2d_line_parameter end = project_on_line(&line, line.direction.head);
        if (!is_covered(&line, shape, C2D_INSIDE_ANY_PART, project_on_line(&line, line.origin),
                        &end)) {
            return false;
        }
    }
    return true;
}

static bool covers_part(const c2d_posed_shape *shape, const c2d_part *inner) {
    covering c = {
        .search = {.probe = inner, .visit = classify_part}, .shape = shape, .inner = inner};
    if (!c2d_visit_posed(shape, &c.search)) {
        return true;
    }
    if (c.overlaps < 2) {
        return false;
    }
    if (!c2d_part_has_area(inner)) {
        return covers_core_edges(shape, inner);
    }
    c.search.visit = are_edges_backed;
    return (c.sharp_enters && c2d_visit_posed(shape, &c.search)) ||
           (c.round_enters && covers_core_edges(shape, inner) &&
            covers_with_round_parts(shape, inner));
}

typedef struct containment {
    c2d_search search;
    c2d_posed_shape outer;
} containment;

static bool is_part_contained(c2d_search *search, const c2d_part *inner) {
    const c2d_posed_shape *outer = &((containment *)search)->outer;
    if (!c2d_shape_is_convex(outer->shape)) {
        return !inner->infinite && covers_part(outer, inner);
    }
    c2d_part whole = c2d_convex_part(&outer->shape->convex, outer->pose);
    return part_contains(&whole, inner);
}

bool c2d_contains(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb) {
    c2d_operands pair;
    if (!c2d_check_operands(__func__, a, pa, b, pb, &pair)) {
        return false;
    }
    /* Shapes are closed, so to contain a point is to overlap it. */
    if (b->convex.tag == C2D_TAG_POINT) {
        return c2d_overlap(a, &pair.pa, b, &pair.pb);
    }
    containment c = {{.visit = is_part_contained}, {a, &pair.pa, pair.tiles}};
    if (c2d_shape_is_convex(b)) {
        c2d_part inner = c2d_convex_part(&b->convex, &pair.pb);
        return is_part_contained(&c.search, &inner);
    }
    return c2d_visit_parts(b, &pair.pb, &c.search);
}
