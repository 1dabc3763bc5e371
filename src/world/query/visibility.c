/* The visibility polygon. It departs from the usual angular sweep, since occluders may cross: their
 * angular envelope is found instead. Positions are measured from the viewpoint. */
#include "base/pose.h"
#include "collide/traversal/tile_outline.h"
#include "world/query/angular_envelope.h"
#include "world/query/filter.h"
#include "world/query/visibility_tolerances.h"

typedef struct visibility {
    c2d_search search;
    const c2d_world *world;
    c2d_vec2 eye;
    double radius, tolerance;
    c2d_envelope envelope;
} visibility;

static c2d_exact_vec to_vertex(const visibility *v, const c2d_part *part, uint32_t i) {
    return c2d_exact_vec_between((c2d_exact_point){&c2d_world_frame, v->eye},
                                 c2d_part_exact_point(part, i));
}

static c2d_dvec value_of(const c2d_exact_vec *vector) {
    return vector->error <= C2D_VISIBILITY_VERTEX_ERROR * c2d_norm1(vector->estimate)
               ? vector->estimate
               : c2d_exact_vec_accurate(vector);
}

static void add_occluder(visibility *v, c2d_dvec from, c2d_dvec to) {
    c2d_envelope_add(&v->envelope, from, to, fabs(c2d_cross(from, to)));
}

/* Halfway between two unit vectors that are up to half a turn apart, counterclockwise. */
static c2d_dvec bisector(c2d_dvec from, c2d_dvec to) {
    return c2d_unit(c2d_add(c2d_add(from, to), c2d_left(c2d_sub(from, to))));
}

/* The edge of the view, as chords inside its circle. */
static void add_view_circle(visibility *v, c2d_dvec from, c2d_dvec to) {
    c2d_dvec middle = bisector(from, to);
    if (v->radius * (1 - c2d_dot(from, middle)) <= v->tolerance) {
        add_occluder(v, c2d_scale(from, v->radius), c2d_scale(to, v->radius));
    } else {
        add_view_circle(v, from, middle);
        add_view_circle(v, middle, to);
    }
}

typedef struct viewed_circle {
    c2d_dvec centre;
    double radius;
} viewed_circle;

static c2d_dvec on_circle(viewed_circle c, c2d_dvec normal) {
    return c2d_add_scaled(c.centre, normal, c.radius);
}

/* An arc between two normals, as tangents, which stay outside it. */
static void occlude_by_arc(visibility *v, viewed_circle c, c2d_dvec from, c2d_dvec to) {
    c2d_dvec start = on_circle(c, from);
    c2d_dvec end = on_circle(c, to);
    if (c2d_length(start) - c2d_length(c2d_sub(end, start)) > v->radius) {
        return;
    }
    c2d_dvec middle = bisector(from, to);
    /* Tangents that meet within a quarter turn stand off by under 0.3 times the square of the gap
     * between their normals, times the radius. */
    c2d_dvec gap = c2d_sub(to, from);
    double square = c2d_dot(gap, gap);
    if (square <= 2 &&
        (0.3 * square * c.radius <= v->tolerance || square < C2D_VISIBILITY_MIN_ARC_SQUARED)) {
        c2d_dvec corner = c2d_add_scaled(c.centre, middle, c.radius / c2d_dot(from, middle));
        add_occluder(v, corner, start);
        add_occluder(v, end, corner);
    } else {
        occlude_by_arc(v, c, from, middle);
        occlude_by_arc(v, c, middle, to);
    }
}

typedef struct viewed_side {
    c2d_dvec along, normal; /* unit */
    double length;
    double distance; /* of the viewpoint in front of it */
    bool faces;
} viewed_side;

/* With a radius, a side that the viewpoint is within rounding of is taken to face it. */
static viewed_side viewed_side_of(const visibility *v, const c2d_part *part, uint32_t i) {
    c2d_exact_vec edge = c2d_part_exact_edge(part, i);
    c2d_exact_vec start = to_vertex(v, part, i);
    c2d_dvec rounded = c2d_part_edge(part, i);
    viewed_side s = {.along = c2d_unit(rounded), .length = c2d_length(rounded)};
    s.normal = c2d_right(s.along);
    s.distance = c2d_cross_accurate(&edge, &start) / s.length - part->radius;
    s.faces = s.distance > -C2D_VISIBILITY_FACING * part->radius;
    s.distance = c2d_max(s.distance, 0);
    return s;
}

/* The lit stretch of a rounded corner, between two sides, or of a whole circle if they are NULL. It
 * ends at a side that is lit, and otherwise where the light grazes it. */
static void occlude_by_corner(visibility *v, viewed_circle c, const viewed_side *before,
                              const viewed_side *after) {
    bool lit_before = before && before->faces;
    bool lit_after = after && after->faces;
    c2d_dvec back = c2d_neg(c.centre);
    if (before && !lit_before && !lit_after &&
        (c2d_dot(back, before->along) < 0 || c2d_dot(back, after->along) > 0)) {
        return;
    }
    double distance = c2d_length(back);
    c.radius =
        before ? c.radius : c2d_min(c.radius, distance * (1 - C2D_VISIBILITY_CIRCLE_CLEARANCE));
    double cosine = c2d_min(c.radius / distance, 1);
    c2d_dvec toward = c2d_scale(back, cosine / distance);
    c2d_dvec aside = c2d_scale(c2d_left(back), sqrt(1 - cosine * cosine) / distance);
    c2d_dvec from = lit_before ? before->normal : c2d_sub(toward, aside);
    c2d_dvec to = lit_after ? after->normal : c2d_add(toward, aside);
    /* Two tangents that both graze meet at the viewpoint, and would cast no shadow. */
    c2d_dvec middle = bisector(from, to);
    occlude_by_arc(v, c, from, middle);
    occlude_by_arc(v, c, middle, to);
}

static void occlude_by_line(visibility *v, const c2d_part *part) {
    viewed_side s = viewed_side_of(v, part, 0);
    s = s.faces ? s : viewed_side_of(v, part, 1);
    c2d_dvec foot = c2d_scale(s.normal, -s.distance);
    c2d_envelope_add(&v->envelope, c2d_add_scaled(foot, s.along, v->radius),
                     c2d_add_scaled(foot, s.along, -v->radius), 2 * v->radius * s.distance);
}

static viewed_circle corner_circle(const visibility *v, const c2d_part *part, uint32_t i) {
    c2d_exact_vec vertex = to_vertex(v, part, i);
    return (viewed_circle){value_of(&vertex), part->radius};
}

static void occlude_by_polygon(visibility *v, const c2d_part *part) {
    viewed_side before = viewed_side_of(v, part, part->count - 1);
    viewed_circle corner = corner_circle(v, part, 0);
    for (uint32_t i = 0; i < part->count; i++) {
        viewed_side s = viewed_side_of(v, part, i);
        viewed_circle next = corner_circle(v, part, c2d_part_next(part, i));
        if (part->radius > 0) {
            occlude_by_corner(v, corner, &before, &s);
        }
        if (s.faces) {
            c2d_envelope_add(&v->envelope, on_circle(next, s.normal), on_circle(corner, s.normal),
                             s.distance * s.length);
        }
        before = s;
        corner = next;
    }
}

static bool occlude_by_part(c2d_search *search, const c2d_part *part) {
    visibility *v = (visibility *)search;
    if (part->infinite) {
        occlude_by_line(v, part);
    } else if (part->count > 1) {
        occlude_by_polygon(v, part);
    } else if (part->radius > 0) {
        occlude_by_corner(v, corner_circle(v, part, 0), NULL, NULL);
    }
    return !v->envelope.failed;
}

static void occlude_by_side(c2d_search *search, c2d_exact_point from, c2d_exact_point to) {
    visibility *v = (visibility *)search;
    c2d_exact_point eye = {&c2d_world_frame, v->eye};
    c2d_exact_vec edge = c2d_exact_vec_between(from, to);
    c2d_exact_vec start = c2d_exact_vec_between(eye, from);
    double cross = c2d_cross_accurate(&edge, &start);
    if (cross > 0) {
        c2d_exact_vec end = c2d_exact_vec_between(eye, to);
        c2d_envelope_add(&v->envelope, value_of(&end), value_of(&start), cross);
    }
}

static bool occlude_by_collider(void *context, uint32_t slot) {
    visibility *v = context;
    c2d_pose pose = c2d_pose_of(v->world, slot);
    const c2d_shape *shape = v->world->shapes[slot];
    return c2d_shape_is_grid(shape)
               ? c2d_visit_tile_outline(shape, &pose, v->eye, &v->search, occlude_by_side)
               : c2d_visit_parts(shape, &pose, &v->search);
}

/* Whether a path that goes through `middle` may as well go straight. */
static bool is_on_the_way(c2d_dvec from, c2d_dvec middle, c2d_dvec to) {
    c2d_dvec first = c2d_sub(middle, from);
    c2d_dvec whole = c2d_sub(to, from);
    double slack = C2D_VISIBILITY_COLLINEAR * c2d_norm1(middle) * c2d_norm1(whole);
    return fabs(c2d_cross(first, whole)) <= slack && c2d_dot(first, whole) >= -slack &&
           c2d_dot(c2d_sub(to, middle), whole) >= -slack;
}

/* Each span has two ends, and the count goes round. */
static c2d_dvec end_of(const c2d_envelope *envelope, size_t i) {
    const c2d_envelope_span *span = &envelope->spans[i / 2 % envelope->span_count];
    return c2d_envelope_point(envelope, span, i % 2 ? span->to : span->from);
}

static bool coincide(c2d_dvec a, c2d_dvec b) {
    return c2d_norm1(c2d_sub(a, b)) <= C2D_VISIBILITY_SAME_POINT * c2d_norm1(a);
}

/* Writes the spans' ends, but for those that repeat or lie along a straight run, as at seams. */
static size_t write_outline(const visibility *v, c2d_vec2 *points, size_t capacity) {
    const c2d_envelope *envelope = &v->envelope;
    size_t ends = 2 * envelope->span_count;
    size_t count = 0;
    c2d_dvec last = ends ? end_of(envelope, ends - 1) : (c2d_dvec){0, 0};
    if (ends && coincide(last, end_of(envelope, 0))) {
        last = end_of(envelope, ends - 2);
    }
    for (size_t i = 0; i < ends; i++) {
        c2d_dvec point = end_of(envelope, i);
        c2d_dvec next = end_of(envelope, i + 1);
        if (coincide(point, next) || is_on_the_way(last, point, next)) {
            continue;
        }
        if (count < capacity) {
            points[count] = c2d_narrow(c2d_add(c2d_widen(v->eye), point));
        }
        count++;
        last = point;
    }
    return count;
}

static bool check_reach(const char *function, float radius, float tolerance) {
    return c2d_check_radius(function, "radius", radius) &&
           c2d_check_radius(function, "tolerance", tolerance) &&
           (radius > 0 || c2d_fail(C2D_ERROR_ARGUMENT, function, "radius is 0")) &&
           (tolerance >= 0.999e-6 * radius ||
            c2d_fail(C2D_ERROR_ARGUMENT, function,
                     "tolerance (%.9g) is under a millionth of radius", (double)tolerance));
}

size_t c2d_world_visibility(const c2d_world *world, float x, float y, float radius, float tolerance,
                            const c2d_filter *filter, c2d_vec2 *points, size_t capacity) {
    c2d_world_search colliders = {.world = world};
    if (!c2d_world_search_init(__func__, world, filter, &colliders) ||
        !c2d_check_coordinate(__func__, "x", x) || !c2d_check_coordinate(__func__, "y", y) ||
        !check_reach(__func__, radius, tolerance) ||
        !c2d_check_list(__func__, "points", points, capacity) ||
        c2d_world_query_point(world, x, y, filter, NULL, 0) > 0) {
        return 0;
    }
    visibility v = {
        .search = {.scope = {.margin = radius, .tiles = colliders.tiles}, .visit = occlude_by_part},
        .world = world,
        .eye = {x, y},
        .radius = radius,
        .tolerance = tolerance,
        .envelope.function = __func__};
    c2d_part eye = c2d_part_of(&v.eye, 1, 0, &c2d_identity_pose);
    v.search.probe = &eye;
    c2d_dvec axis = {1, 0};
    for (int quadrant = 0; quadrant < 4; quadrant++, axis = c2d_left(axis)) {
        add_view_circle(&v, axis, c2d_left(axis));
    }
    c2d_world_search_visit(&colliders, c2d_disc_box(x, y, radius), occlude_by_collider, &v);
    c2d_envelope_solve(&v.envelope);
    size_t count = write_outline(&v, points, capacity);
    c2d_envelope_free(&v.envelope);
    return count;
}
