#include "convex/gjk.h"

#include "convex/support.h"

/* Each step about halves what is left, so this is ample for any polygon that floats can hold. */
enum { MAX_STEPS = 64 };

/* Two extremes. What is sought lies beyond the chord, on its right. */
typedef struct chord {
    c2d_extreme from, to;
} chord;

static c2d_dvec outward_of(const chord *c) { return c2d_right(c2d_sub(c->to.at, c->from.at)); }

/* Whether an extreme found along a chord's outward direction is no further out than rounding. */
static bool is_on_chord(const c2d_supports *s, const chord *c, c2d_dvec outward,
                        const c2d_extreme *e) {
    return c2d_dot(outward, c2d_sub(e->at, c->from.at)) <= 4 * s->error * c2d_norm1(outward);
}

/* Lengths need the rounding to be small beside the pair, and not only beside its coordinates. */
static bool is_precise(const c2d_supports *s, const chord *c) {
    return s->error <= 0x1p-32 * (c2d_norm1(c->from.at) + c2d_norm1(c->to.at) + s->radius);
}

/* Closing in on the origin from outside. */
typedef struct approach {
    enum { BEYOND, WITHIN, AT_CORNER, AT_SIDE, ENCLOSED, LOST } outcome;
    chord nearest;    /* a corner is `from` */
    c2d_extreme apex; /* with the chord, the triangle that encloses the origin */
} approach;

/* The squared distance of a chord from the origin. If an end is nearest, the chord shrinks to it.
 */
static double trim_to_nearest(chord *c) {
    c2d_dvec along = c2d_sub(c->to.at, c->from.at);
    if (c2d_dot(along, c->from.at) >= 0) {
        c->to = c->from;
    } else if (c2d_dot(along, c->to.at) <= 0) {
        c->from = c->to;
    } else {
        double area = c2d_cross(along, c->from.at);
        if (area < 0) {
            *c = (chord){c->to, c->from};
        }
        return area * area / c2d_dot(along, along);
    }
    return c2d_dot(c->from.at, c->from.at);
}

static bool is_corner(const chord *c) { return c->from.a == c->to.a && c->from.b == c->to.b; }

static c2d_dvec middle_of(const c2d_part *part) {
    c2d_dvec ends = c2d_add(c2d_widen(part->points[0]), c2d_widen(part->points[part->count / 2]));
    return c2d_frame_turn(&part->frame, c2d_scale(ends, 0.5));
}

/* Replaces the chord by the nearer of the two that meet at the apex. False if those three enclose
 * the origin. */
static bool step_to_apex(approach *found, double *square) {
    chord first = {found->nearest.from, found->apex};
    chord second = {found->apex, found->nearest.to};
    if (!is_corner(&found->nearest)) {
        bool past_first = c2d_cross(first.from.at, first.to.at) < 0;
        bool past_second = c2d_cross(second.from.at, second.to.at) < 0;
        if (!past_first && !past_second) {
            return false;
        }
        if (!past_first ||
            (past_second && c2d_dot(outward_of(&first), c2d_left(first.to.at)) > 0)) {
            first = second;
        }
    }
    *square = trim_to_nearest(&first);
    found->nearest = first;
    return true;
}

/* Stops early once the cores are surely more than `beyond` apart, or less than `within`. */
static approach approach_origin(c2d_supports *s, double beyond, double within) {
    c2d_dvec toward = c2d_sub(c2d_sub(middle_of(s->a), middle_of(s->b)), s->offset);
    approach found = {.outcome = LOST};
    found.apex = c2d_support(s, c2d_norm1(toward) > 0 ? toward : (c2d_dvec){1, 0}, NULL, NULL);
    found.nearest = (chord){found.apex, found.apex};
    double square = c2d_dot(found.apex.at, found.apex.at);
    for (int step = 0; step < MAX_STEPS && !s->failed; step++) {
        double gap = -c2d_dot(toward, found.apex.at);
        if (gap > 0 && gap * gap > beyond * beyond * c2d_dot(toward, toward)) {
            found.outcome = BEYOND;
            break;
        }
        if (within > 0 && square < within * within) {
            found.outcome = WITHIN;
            break;
        }
        const chord *c = &found.nearest;
        bool corner = is_corner(c);
        toward = corner ? c2d_neg(c->from.at) : outward_of(c);
        if (c2d_norm1(toward) <= s->margin) {
            break;
        }
        found.apex = c2d_support(s, toward, corner ? NULL : &c->from, &c->to);
        if (is_on_chord(s, c, toward, &found.apex)) {
            found.outcome = corner ? AT_CORNER : AT_SIDE;
            break;
        }
        if (!step_to_apex(&found, &square)) {
            found.outcome = ENCLOSED;
            break;
        }
    }
    return found;
}

/* A chord of an enclosing polygon, and how far the origin is inside it. */
typedef struct wall {
    chord span;
    c2d_dvec outward;
    double depth;
} wall;

static wall wall_of(c2d_supports *s, c2d_extreme from, c2d_extreme to) {
    wall w = {{from, to}, {1, 0}, 0};
    c2d_dvec outward = outward_of(&w.span);
    if (c2d_norm1(outward) < 0x1p18 * s->error) {
        s->failed = true;
        return w;
    }
    w.outward = c2d_scale(outward, 1 / c2d_length(outward));
    w.depth = c2d_dot(w.outward, from.at);
    return w;
}

/* Keeps a stack with its shallowest wall on top. */
static void push_wall(wall *stack, int *count, wall w) {
    int at = (*count)++;
    for (; at > 0 && stack[at - 1].depth < w.depth; at--) {
        stack[at] = stack[at - 1];
    }
    stack[at] = w;
}

/* Pushes out the shallowest wall until it is a side of the difference. No side beyond a wall is
 * nearer than the nearest wall, and none that is deeper than some extreme can matter. */
static chord shallowest_side(c2d_supports *s, const approach *found) {
    wall stack[MAX_STEPS];
    int count = 0;
    push_wall(stack, &count, wall_of(s, found->nearest.from, found->apex));
    push_wall(stack, &count, wall_of(s, found->apex, found->nearest.to));
    push_wall(stack, &count, wall_of(s, found->nearest.to, found->nearest.from));
    double deepest = INFINITY;
    for (int step = 0; step < 4 * MAX_STEPS && count > 0 && count < MAX_STEPS && !s->failed;
         step++) {
        wall w = stack[--count];
        c2d_extreme apex = c2d_support(s, w.outward, &w.span.from, &w.span.to);
        if (is_on_chord(s, &w.span, w.outward, &apex)) {
            return w.span;
        }
        deepest = c2d_min(deepest, c2d_dot(w.outward, apex.at) + s->margin);
        wall halves[2] = {wall_of(s, w.span.from, apex), wall_of(s, apex, w.span.to)};
        for (int i = 0; i < 2; i++) {
            if (halves[i].depth <= deepest) {
                push_wall(stack, &count, halves[i]);
            }
        }
    }
    s->failed = true;
    return found->nearest;
}

/* Twice the areas that the origin cuts an enclosing triangle into, each opposite its corner: the
 * chord's start, the apex, the chord's end. False if the origin may not be strictly inside. */
static bool areas_round_origin(const c2d_supports *s, const approach *found, double areas[3]) {
    c2d_dvec corners[3] = {found->nearest.from.at, found->apex.at, found->nearest.to.at};
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        c2d_dvec next = corners[(i + 1) % 3];
        c2d_dvec last = corners[(i + 2) % 3];
        areas[i] = c2d_cross(next, last);
        inside &= areas[i] > 4 * s->error * (c2d_norm1(next) + c2d_norm1(last) + s->error);
    }
    return inside;
}

/* The axis at a side or a corner that is the nearest to the origin. */
static bool axis_at(c2d_supports *s, const chord *c, c2d_axis *out) {
    const c2d_extreme *e = &c->from;
    if (is_corner(c)) {
        s->failed |= c2d_norm1(e->at) < 0x1p24 * s->error;
        out->normal = c2d_unit(e->at);
        out->feature_a = (c2d_feature){c2d_vertex_of_stored(s->a, e->a), false};
        out->feature_b = (c2d_feature){c2d_vertex_of_stored(s->b, e->b), false};
    } else {
        out->normal = c2d_neg(c2d_support_normal(s, e, &c->to));
        /* Sides that are nearly in line tie in depth, and only one has the origin's foot on it. */
        s->failed |= c2d_cross(out->normal, e->at) < -s->margin ||
                     c2d_cross(out->normal, c->to.at) > s->margin;
        out->feature_a = c2d_support_feature(s->a, e->a, c->to.a, out->normal);
        out->feature_b = c2d_support_feature(s->b, e->b, c->to.b, c2d_neg(out->normal));
    }
    out->separation = c2d_dot(out->normal, e->at) - s->radius;
    out->relation = out->separation > 0 ? C2D_APART : C2D_PENETRATING;
    return !s->failed && is_precise(s, c) && fabs(out->separation) > s->margin + 0x1p-149;
}

static bool relate(c2d_supports *s, c2d_relation *out) {
    approach found = approach_origin(s, s->radius + s->margin, s->radius - s->margin);
    double areas[3];
    c2d_axis axis;
    if (s->failed || found.outcome == LOST) {
        return false;
    }
    if (found.outcome == AT_CORNER || found.outcome == AT_SIDE) {
        bool sure = axis_at(s, &found.nearest, &axis);
        *out = axis.relation;
        return sure;
    }
    *out = found.outcome == BEYOND ? C2D_APART : C2D_PENETRATING;
    return found.outcome != ENCLOSED || areas_round_origin(s, &found, areas);
}

bool c2d_gjk_relation(const c2d_part *a, c2d_vec2 shift, const c2d_part *b, c2d_relation *out) {
    c2d_supports s = c2d_supports_of(a, b);
    s.offset = c2d_sub(s.offset, c2d_widen(shift));
    s.error += 0x1p-48 * c2d_norm1(c2d_widen(shift));
    s.margin += 0x1p-34 * c2d_norm1(c2d_widen(shift));
    return relate(&s, out);
}

bool c2d_gjk_axis(const c2d_part *a, const c2d_part *b, bool only_overlap, c2d_axis *out) {
    c2d_supports s = c2d_supports_of(a, b);
    approach found = approach_origin(&s, only_overlap ? s.radius + s.margin : INFINITY, 0);
    if (s.failed || found.outcome == LOST) {
        return false;
    }
    if (found.outcome == BEYOND) {
        *out = (c2d_axis){.relation = C2D_APART};
        return true;
    }
    chord nearest = found.outcome == ENCLOSED ? shallowest_side(&s, &found) : found.nearest;
    return axis_at(&s, &nearest, out);
}

bool c2d_gjk_nearest(const c2d_part *a, const c2d_part *b, c2d_blend *blend, c2d_axis *axis) {
    c2d_supports s = c2d_supports_of(a, b);
    approach found = approach_origin(&s, INFINITY, 0);
    blend->found = found.outcome == ENCLOSED;
    if (s.failed || found.outcome == LOST) {
        return false;
    }
    if (!blend->found) {
        return axis_at(&s, &found.nearest, axis);
    }
    if (!areas_round_origin(&s, &found, blend->weights) || !is_precise(&s, &found.nearest)) {
        return false;
    }
    const c2d_extreme *corners[3] = {&found.nearest.from, &found.apex, &found.nearest.to};
    double total = blend->weights[0] + blend->weights[1] + blend->weights[2];
    double size = c2d_norm1(corners[0]->at) + c2d_norm1(corners[1]->at) + c2d_norm1(corners[2]->at);
    for (int i = 0; i < 3; i++) {
        blend->vertices[i] = c2d_vertex_of_stored(a, corners[i]->a);
        blend->weights[i] /= total;
    }
    return total > 0x1p-24 * size * size;
}

/* Where the line of motion enters, in units of length along it. */
typedef struct entry {
    double distance;
    double sharpness; /* the cosine between the motion and the inward normal */
    c2d_impact impact;
} entry;

/* The line passes between the chord's ends, each moved out by the radius along its own normal. It
 * enters by the chord, which is a side, or by the disc round one of the ends. */
static entry enter_at(c2d_supports *s, const chord *c, c2d_dvec forward) {
    c2d_dvec normal = c2d_support_normal(s, &c->from, &c->to);
    double lift = s->radius * c2d_cross(forward, normal);
    double left = c2d_cross(forward, c->from.at) + lift;
    double right = c2d_cross(forward, c->to.at) + lift;
    s->failed |= c2d_min(fabs(left), fabs(right)) <= s->margin;
    entry found = {0};
    if (left > 0 && right < 0) {
        found.sharpness = -c2d_dot(normal, forward);
        found.distance = -(c2d_dot(normal, c->from.at) + s->radius) / found.sharpness;
        found.impact.feature_a = c2d_support_feature(s->a, c->from.a, c->to.a, c2d_neg(normal));
        found.impact.feature_b = c2d_support_feature(s->b, c->from.b, c->to.b, normal);
    } else {
        /* A chord that lies along the path may stop short of the tip of a sliver. */
        s->failed |= !(c2d_dot(normal, forward) < -0x1p-8);
        const c2d_extreme *corner = left < 0 ? &c->from : &c->to;
        double aside = c2d_cross(forward, corner->at);
        double half_chord = sqrt(c2d_max((s->radius - aside) * (s->radius + aside), 0));
        s->failed |= half_chord <= 0x1p24 * s->error;
        found.sharpness = half_chord / s->radius;
        found.distance = c2d_dot(forward, corner->at) - half_chord;
        normal = c2d_add_scaled(c2d_scale(forward, -found.sharpness), c2d_left(forward),
                                -aside / s->radius);
        found.impact.feature_a = (c2d_feature){c2d_vertex_of_stored(s->a, corner->a), false};
        found.impact.feature_b = (c2d_feature){c2d_vertex_of_stored(s->b, corner->b), false};
    }
    found.impact.normal = normal;
    found.impact.surface_score = fabs(c2d_cross(normal, forward));
    s->failed |= !(found.sharpness > 0x1p-8) || !is_precise(s, c);
    return found;
}

/* Narrows the chord across the path to the side where the line enters. False if a line is found on
 * the way that the whole path stays outside. */
static bool narrow_to_entry(c2d_supports *s, chord *c, c2d_dvec motion) {
    for (int step = 0; step < MAX_STEPS && !s->failed; step++) {
        c2d_dvec outward = outward_of(c);
        double length = c2d_length(outward);
        if (length <= s->margin) {
            break;
        }
        c2d_extreme apex = c2d_support(s, outward, &c->from, &c->to);
        double gap = c2d_min(c2d_dot(outward, motion), 0) - c2d_dot(outward, apex.at);
        if (gap > (s->radius + s->margin) * length) {
            return false;
        }
        if (is_on_chord(s, c, outward, &apex)) {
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
    c2d_supports s = c2d_supports_of(a, b);
    double length = c2d_length(path);
    s.margin += 0x1p-34 * length;
    chord c = {c2d_support(&s, c2d_left(path), NULL, NULL),
               c2d_support(&s, c2d_right(path), NULL, NULL)};
    double clearance =
        c2d_max(-c2d_cross(path, c.from.at), c2d_cross(path, c.to.at)) - s.radius * length;
    *hit = false;
    if (clearance > -s.margin * length) {
        return !s.failed && clearance > s.margin * length;
    }
    if (!narrow_to_entry(&s, &c, path) || s.failed) {
        return !s.failed;
    }
    entry found = enter_at(&s, &c, c2d_scale(path, 1 / length));
    double doubt = 0x1p8 * s.margin;
    if (s.failed || c2d_min(fabs(found.distance), fabs(found.distance - length)) <= doubt) {
        return false;
    }
    if (found.distance < 0) {
        c2d_relation at_start = C2D_APART;
        bool sure = relate(&s, &at_start);
        *hit = at_start != C2D_APART;
        *out = (c2d_impact){.started = true};
        return sure;
    }
    *hit = found.distance < length;
    *out = found.impact;
    out->fraction = found.distance / length;
    out->error = s.margin / (8 * length * found.sharpness);
    return true;
}
