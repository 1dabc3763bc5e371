/* A shape cast by support points: a ray against the Minkowski difference B - A. It departs from the
 * GJK ray cast, which advances along the ray, and works like Minkowski portal refinement: it keeps
 * an edge that the ray passes through, and replaces one end at a time by a support point. */
#include "convex/gjk.h"

/* Where the line of motion enters the difference, as a distance along it. */
typedef struct line_entry {
    double distance;
    double incidence; /* the cosine between the motion and the inward normal */
    c2d_impact impact;
} line_entry;

/* The line passes between the edge's ends, each moved out by the radius along its own normal. It
 * enters by the edge, which is a side of the difference, or by the disc round one of the ends. */
static line_entry enter_at(c2d_support_map *s, const c2d_simplex_edge *c, c2d_dvec forward) {
    c2d_dvec normal = c2d_support_normal(s, &c->from, &c->to);
    double lift = s->radius * c2d_cross(forward, normal);
    double left = c2d_cross(forward, c->from.at) + lift;
    double right = c2d_cross(forward, c->to.at) + lift;
    s->failed |= c2d_min(fabs(left), fabs(right)) <= s->margin;
    line_entry found = {0};
    if (left > 0 && right < 0) {
        found.incidence = -c2d_dot(normal, forward);
        found.distance = -(c2d_dot(normal, c->from.at) + s->radius) / found.incidence;
        found.impact.feature_a = c2d_support_feature(s->a, c->from.a, c->to.a, c2d_neg(normal));
        found.impact.feature_b = c2d_support_feature(s->b, c->from.b, c->to.b, normal);
    } else {
        /* An edge that lies along the path may stop short of the tip of a sliver. */
        s->failed |= !(c2d_dot(normal, forward) < -0x1p-8);
        const c2d_support_point *corner = left < 0 ? &c->from : &c->to;
        double aside = c2d_cross(forward, corner->at);
        double half_chord = sqrt(c2d_max((s->radius - aside) * (s->radius + aside), 0));
        s->failed |= half_chord <= 0x1p24 * s->error;
        found.incidence = half_chord / s->radius;
        found.distance = c2d_dot(forward, corner->at) - half_chord;
        normal = c2d_add_scaled(c2d_scale(forward, -found.incidence), c2d_left(forward),
                                -aside / s->radius);
        found.impact.feature_a = (c2d_feature){c2d_vertex_of_stored(s->a, corner->a), false};
        found.impact.feature_b = (c2d_feature){c2d_vertex_of_stored(s->b, corner->b), false};
    }
    found.impact.normal = normal;
    found.impact.surface_score = fabs(c2d_cross(normal, forward));
    s->failed |= !(found.incidence > 0x1p-8) || !c2d_simplex_edge_is_precise(s, c);
    return found;
}

/* Refines an edge across the path until it is the side where the line enters. False if a
 * separating axis for the whole path turns up on the way. */
static bool refine_portal(c2d_support_map *s, c2d_simplex_edge *c, c2d_dvec motion) {
    for (int step = 0; step < C2D_MAX_GJK_STEPS && !s->failed; step++) {
        c2d_dvec outward = c2d_simplex_edge_outward(c);
        double length = c2d_length(outward);
        if (length <= s->margin) {
            break;
        }
        c2d_support_point apex = c2d_support(s, outward, &c->from, &c->to);
        double gap = c2d_min(c2d_dot(outward, motion), 0) - c2d_dot(outward, apex.at);
        if (gap > (s->radius + s->margin) * length) {
            return false;
        }
        if (c2d_support_adds_nothing(s, c, outward, &apex)) {
            return true;
        }
        double height =
            c2d_cross(motion, apex.at) * length + s->radius * c2d_cross(motion, outward);
        s->failed |= fabs(height) <= s->margin * length * c2d_norm1(motion);
        *(height > 0 ? &c->from : &c->to) = apex;
    }
    s->failed = true;
    return true;
}

bool c2d_gjk_cast(const c2d_part *a, c2d_dvec path, const c2d_part *b, bool *hit, c2d_impact *out) {
    c2d_support_map s = c2d_support_map_of(a, b);
    double length = c2d_length(path);
    s.margin += 0x1p-34 * length;
    c2d_simplex_edge c = {c2d_support(&s, c2d_left(path), NULL, NULL),
                          c2d_support(&s, c2d_right(path), NULL, NULL)};
    double clearance =
        c2d_max(-c2d_cross(path, c.from.at), c2d_cross(path, c.to.at)) - s.radius * length;
    *hit = false;
    if (clearance > -s.margin * length) {
        return !s.failed && clearance > s.margin * length;
    }
    if (!refine_portal(&s, &c, path) || s.failed) {
        return !s.failed;
    }
    line_entry found = enter_at(&s, &c, c2d_scale(path, 1 / length));
    double doubt = 0x1p8 * s.margin;
    if (s.failed || c2d_min(fabs(found.distance), fabs(found.distance - length)) <= doubt) {
        return false;
    }
    if (found.distance < 0) {
        c2d_relation at_start = C2D_APART;
        bool sure = c2d_gjk_relate(&s, &at_start);
        *hit = at_start != C2D_APART;
        *out = (c2d_impact){.started = true};
        return sure;
    }
    *hit = found.distance < length;
    *out = found.impact;
    out->fraction = found.distance / length;
    out->error = s.margin / (8 * length * found.incidence);
    return true;
}
