/* The exact shape cast of two parts: a ray cast from the origin against their Minkowski difference,
 * grown by the sum of their radii. Large or round parts try the GJK cast first. */
#include "convex/gjk.h"
#include "convex/minkowski_point.h"

typedef struct minkowski_cast {
    c2d_minkowski d;
    /* The motion need not be a float. `motion` is its value rounded once to doubles, an error for
     * which c2d_side.error has room. */
    c2d_exact_vec exact_motion;
    c2d_dvec motion;
    /* Where A ends: this part, moved by this shift. */
    const c2d_part *end;
    c2d_vec2 end_shift;
    c2d_relation wanted; /* the least relation that is a hit */
} minkowski_cast;

/* The exact vector to a corner of the difference from the start of the ray, or from its end. */
static c2d_exact_vec ray_to_corner(const minkowski_cast *s, const c2d_corner *corner,
                                   bool from_end) {
    c2d_vec2 shift = from_end ? (c2d_vec2){-s->end_shift.x, -s->end_shift.y} : (c2d_vec2){0, 0};
    return c2d_exact_vec_shifted(c2d_part_exact_point(from_end ? s->end : s->d.a, corner->a),
                                 c2d_part_exact_point(s->d.b, corner->b), shift);
}

/* 1 if the start of the ray, or its end, is outside the current side's line, -1 if inside. */
C2D_INLINE int outside_side(const minkowski_cast *s, bool at_end) {
    const c2d_side *side = &s->d.side;
    c2d_dvec point = at_end ? s->motion : (c2d_dvec){0, 0};
    double gap = c2d_cross(side->direction, c2d_sub(side->start.at, point));
    if (fabs(gap) > c2d_norm1(side->direction) * (side->error + 0x1p-48 * c2d_norm1(point))) {
        return gap > 0 ? 1 : -1;
    }
    c2d_exact_vec direction = c2d_side_vector(&s->d, side);
    c2d_exact_vec corner = ray_to_corner(s, &side->start, at_end);
    return c2d_cross_sign(&direction, &corner);
}

/* 1 if a corner of the current side is left of the ray's line, -1 if right, 0 if on it. */
C2D_INLINE int left_of_ray(const minkowski_cast *s, const c2d_corner *corner) {
    double height = c2d_cross(s->motion, corner->at);
    if (C2D_LIKELY(fabs(height) > c2d_norm1(s->motion) * s->d.side.error)) {
        return height > 0 ? 1 : -1;
    }
    c2d_exact_vec to_corner = ray_to_corner(s, corner, false);
    return c2d_cross_sign(&s->exact_motion, &to_corner);
}

static bool hit_at_start(const minkowski_cast *s, c2d_relation relation, c2d_impact *out) {
    if (relation < s->wanted) {
        return false;
    }
    *out = (c2d_impact){.started = true};
    return true;
}

static c2d_relation relation_at_start(const minkowski_cast *s) {
    return c2d_parts_relate(s->d.a, s->d.b);
}

/* Keeps the fraction of an exact hit in range, and above zero, even as a float, if it starts
 * apart. */
static bool clamp_impact(c2d_impact *impact, bool starts_touching) {
    impact->fraction = starts_touching ? 0 : c2d_clamp(impact->fraction, 0x1p-149, 1);
    impact->error = starts_touching ? 0 : impact->error + 0x1p-149;
    return true;
}

/* When the path meets the line of the current side, moved out by the radius. The side must face the
 * motion. A grazing path magnifies errors, so then both terms are worked out exactly. */
static void time_of_side_impact(const minkowski_cast *s, c2d_impact *out) {
    const c2d_minkowski *d = &s->d;
    const c2d_side *side = &d->side;
    double length = c2d_length(side->direction);
    double approach = c2d_cross(side->direction, s->motion);
    double gap = c2d_cross(side->direction, side->start.at) - d->radius * length;
    double error = c2d_norm1(side->direction) * (side->error + 0x1p-48 * c2d_norm1(s->motion)) +
                   0x1p-48 * d->radius * length;
    if (error <= 0x1p-28 * approach) {
        out->fraction = gap / approach;
        out->error = (1 + fabs(out->fraction)) * error / approach;
        return;
    }
    c2d_exact_vec direction = c2d_side_vector(d, side);
    c2d_exact_vec corner = ray_to_corner(s, &side->start, false);
    gap = c2d_cross_accurate(&direction, &corner);
    if (d->radius > 0) {
        gap = gap > 0
                  ? c2d_offset_accurate(&direction, &corner, d->a->radius, d->b->radius) * length
                  : gap - d->radius * length;
    }
    out->fraction = gap / c2d_cross_accurate(&direction, &s->exact_motion);
    out->error = 0x1p-27 * fabs(out->fraction);
}

/* See c2d_impact.surface_score. `corner` is 1 for an impact at the side's start, -1 at its end and
 * 0 between them. */
static double surface_score_of(c2d_dvec along, c2d_dvec path, int corner) {
    double cosine = c2d_dot(along, path) / sqrt(c2d_dot(along, along) * c2d_dot(path, path));
    return corner ? -corner * cosine : fabs(cosine);
}

static void describe_side_impact(const minkowski_cast *s, int corner, c2d_impact *out) {
    const c2d_side *side = &s->d.side;
    out->started = false;
    out->at_corner = corner != 0;
    out->normal = c2d_right(c2d_unit(side->direction));
    out->feature_a = (c2d_feature){side->start.a, side->on_a};
    out->feature_b = (c2d_feature){side->start.b, side->on_b};
    out->surface_score = surface_score_of(side->direction, s->motion, corner);
}

/* How the ray's whole line meets the Minkowski difference of the cores. */
typedef struct line_crossing {
    bool enters; /* it crosses a side that faces it, which is then the current side */
    bool splits; /* there are corners on both sides of it */
    bool misses; /* every corner is on one side of it */
    int corner;  /* where on the side it enters, as for surface_score_of() */
} line_crossing;

static line_crossing find_entry_side(minkowski_cast *s) {
    c2d_minkowski *d = &s->d;
    line_crossing result = {0};
    c2d_side entry = d->side;
    int start = left_of_ray(s, &d->side.end);
    int low = start;
    int high = start;
    while (c2d_minkowski_step(d)) {
        int end = left_of_ray(s, &d->side.end);
        if (start > 0 && end < 0) {
            return (line_crossing){.enters = true, .splits = true};
        }
        /* Through a corner: of its two sides, take the one less likely to be an internal edge. */
        if (start > end) {
            int corner = start == 0 ? 1 : -1;
            if (!result.enters || surface_score_of(d->side.direction, s->motion, corner) >
                                      surface_score_of(entry.direction, s->motion, result.corner)) {
                entry = d->side;
                result.corner = corner;
            }
            result.enters = true;
        }
        low = end < low ? end : low;
        high = end > high ? end : high;
        start = end;
    }
    if (result.enters) {
        d->side = entry;
    }
    result.splits = low < 0 && high > 0;
    result.misses = low * high > 0;
    return result;
}

/* Whether the Minkowski difference is a point or a segment. There must be a current side. */
static bool is_degenerate(const c2d_minkowski *d) {
    uint32_t a = d->a->count;
    uint32_t b = d->b->count;
    return a + b <= 3 || (a == 2 && b == 2 && d->side.on_a && d->side.on_b);
}

/* Whether the foot of a corner on the line of motion is within the path, ends included. */
static bool is_beside_path(const minkowski_cast *s, const c2d_corner *corner) {
    c2d_exact_vec from_start = ray_to_corner(s, corner, false);
    c2d_exact_vec from_end = ray_to_corner(s, corner, true);
    return c2d_dot_sign(&s->exact_motion, &from_start) >= 0 &&
           c2d_dot_sign(&s->exact_motion, &from_end) <= 0;
}

/* The difference is a point or a segment on the line of motion, so it can only be met end on. */
static bool cast_end_on(const minkowski_cast *s, c2d_impact *out) {
    if (hit_at_start(s, relation_at_start(s), out)) {
        return true;
    }
    const c2d_side *side = &s->d.side;
    c2d_dvec motion = s->motion;
    bool is_point = s->d.a->count + s->d.b->count == 2;
    const c2d_corner *corner =
        !is_point && c2d_dot(side->direction, motion) > 0 ? &side->start : &side->end;
    if (!is_beside_path(s, corner)) {
        return false;
    }
    c2d_exact_vec exact = ray_to_corner(s, corner, false);
    double fraction = c2d_dot(c2d_exact_vec_accurate(&exact), motion) / c2d_dot(motion, motion);
    *out = (c2d_impact){.fraction = fraction,
                        .error = 0x1p-48 * fraction,
                        .normal = c2d_neg(c2d_unit(motion)),
                        .feature_a = {corner->a, false},
                        .feature_b = {corner->b, false},
                        .surface_score = -1};
    return clamp_impact(out, false);
}

/* Whether the ray hits the current side, given outside_side() for both its ends. A degenerate
 * difference is not penetrated by a path that starts on it. */
static bool crosses_side(const minkowski_cast *s, int at_start, int at_end) {
    if (s->wanted == C2D_TOUCHING) {
        return at_start > 0 && at_end <= 0;
    }
    return at_end < 0 &&
           (at_start > 0 || (at_start == 0 && (s->d.radius > 0 || !is_degenerate(&s->d))));
}

static bool impact_on_side(const minkowski_cast *s, int at_start, int at_end, int corner,
                           c2d_impact *out) {
    describe_side_impact(s, corner, out);
    out->fraction = 1;
    out->error = 0;
    if (at_start > 0 && at_end < 0) {
        time_of_side_impact(s, out);
    }
    return clamp_impact(out, at_start == 0);
}

static bool cast_polygonal(minkowski_cast *s, c2d_impact *out) {
    line_crossing line = find_entry_side(s);
    if (line.misses || (s->wanted == C2D_PENETRATING && !line.splits)) {
        return false;
    }
    if (!line.enters) {
        return cast_end_on(s, out);
    }
    int at_start = outside_side(s, false);
    if (at_start < 0) {
        return hit_at_start(s, relation_at_start(s), out);
    }
    if (at_start == 0 && s->wanted == C2D_TOUCHING) {
        return hit_at_start(s, C2D_TOUCHING, out);
    }
    int at_end = at_start == 0 ? -1 : outside_side(s, true);
    return crosses_side(s, at_start, at_end) &&
           impact_on_side(s, at_start, at_end, line.corner, out);
}

/* As outside_side(), with the line moved out by the radius. */
static int outside_grown_side(const minkowski_cast *s, bool at_end) {
    int outside = outside_side(s, at_end);
    if (s->d.radius == 0 || outside <= 0) {
        return s->d.radius == 0 ? outside : -1;
    }
    c2d_exact_vec direction = c2d_side_vector(&s->d, &s->d.side);
    c2d_exact_vec corner = ray_to_corner(s, &s->d.side.start, at_end);
    return c2d_offset_sign(&direction, &corner, s->d.a->radius, s->d.b->radius);
}

static bool cast_strip(minkowski_cast *s, c2d_impact *out) {
    if (hit_at_start(s, relation_at_start(s), out)) {
        return true;
    }
    while (c2d_minkowski_step(&s->d)) {
        int at_start = outside_grown_side(s, false);
        int at_end = outside_grown_side(s, true);
        if (crosses_side(s, at_start, at_end)) {
            return impact_on_side(s, at_start, at_end, 0, out);
        }
    }
    return false;
}

/* The entry of the line of motion into the circle round a corner, which it is known to meet. */
static c2d_impact enter_corner_circle(const minkowski_cast *s, const c2d_corner *corner) {
    const c2d_minkowski *d = &s->d;
    double length = c2d_length(s->motion);
    c2d_dvec forward = c2d_unit(s->motion);
    double offset = c2d_cross(forward, corner->at);
    double half_chord = sqrt(c2d_max((d->radius - offset) * (d->radius + offset), 0));
    if (d->side.error + 0x1p-50 * d->radius > 0x1p-26 * half_chord) {
        c2d_exact_vec centre = ray_to_corner(s, corner, false);
        double inset = -c2d_offset_accurate(&s->exact_motion, &centre, d->a->radius, d->b->radius);
        offset = c2d_cross_accurate(&s->exact_motion, &centre) / length;
        half_chord = sqrt(inset * (d->radius + fabs(offset)));
    }
    c2d_dvec inward = c2d_unit((c2d_dvec){half_chord, offset});
    double slack = 0x1p-27 * d->radius;
    if (half_chord > 0) {
        slack = c2d_min(slack * 4, (d->side.error + 0x1p-48 * d->radius) * d->radius / half_chord);
    }
    return (c2d_impact){
        .fraction = (c2d_dot(forward, corner->at) - half_chord) / length,
        .error = 2 * (d->side.error + slack) / length,
        .normal = c2d_add_scaled(c2d_scale(forward, -inward.x), c2d_left(forward), -inward.y),
        .feature_a = {corner->a, false},
        .feature_b = {corner->b, false},
        .surface_score = fabs(inward.y)};
}

static bool faces_motion(const minkowski_cast *s) {
    const c2d_side *side = &s->d.side;
    c2d_dvec motion = s->motion;
    double approach = c2d_cross(side->direction, motion);
    if (fabs(approach) > 0x1p-49 * c2d_norm1(side->direction) * c2d_norm1(motion)) {
        return approach > 0;
    }
    c2d_exact_vec direction = c2d_side_vector(&s->d, side);
    return c2d_cross_sign(&direction, &s->exact_motion) > 0;
}

/* The entry of the line of motion through the current side, moved out by the radius. An entry that
 * is off the side's end by no more than rounding counts, since the circle there may be missed,
 * but only one that is clear of both ends is `sure`. */
static bool enter_grown_side(const minkowski_cast *s, c2d_impact *out, bool *sure) {
    const c2d_side *side = &s->d.side;
    if (!faces_motion(s)) {
        return false;
    }
    c2d_dvec motion = s->motion;
    double length = c2d_length(side->direction);
    double lift = s->d.radius * c2d_dot(motion, side->direction) / length;
    double slack = c2d_norm1(motion) * (side->error + 0x1p-48 * s->d.radius);
    double inset =
        c2d_min(c2d_cross(motion, side->start.at) - lift, lift - c2d_cross(motion, side->end.at));
    if (inset < -slack) {
        return false;
    }
    *sure = inset > slack;
    time_of_side_impact(s, out);
    c2d_dvec point = c2d_scale(motion, out->fraction);
    slack = length * (2 * side->error + 2 * out->error * c2d_norm1(motion));
    describe_side_impact(s, 0, out);
    return c2d_dot(c2d_sub(point, side->start.at), side->direction) >= -slack &&
           c2d_dot(c2d_sub(point, side->end.at), side->direction) <= slack;
}

/* Exactly whether the ray's whole line hits the grown difference, and about where. A grazing line
 * can be within rounding of several sides that are far apart. It is inside no sooner than it has
 * passed all their lines, so the latest entry is the true one. */
static bool enter_rounded(minkowski_cast *s, c2d_impact *out) {
    c2d_minkowski *d = &s->d;
    int deep_enough = s->wanted == C2D_TOUCHING ? 0 : -1;
    bool meets_circle = false;
    bool meets_side = false;
    bool settled = false;
    int sides = 0;
    bool stepped = c2d_minkowski_step(d);
    do {
        const c2d_corner *corner = &d->side.end;
        c2d_impact entry;
        bool sure;
        if (stepped && !settled && enter_grown_side(s, &entry, &sure)) {
            *out = sure || !meets_side || entry.fraction > out->fraction ? entry : *out;
            meets_side = true;
            settled = sure;
        }
        if (c2d_corner_path_offset(d, corner, &s->exact_motion) > deep_enough) {
            sides |= left_of_ray(s, corner) > 0 ? 1 : 2;
        } else {
            if (!meets_side) {
                entry = enter_corner_circle(s, corner);
                *out = !meets_circle || entry.fraction < out->fraction ? entry : *out;
            }
            meets_circle = true;
        }
    } while (!(settled && (meets_circle || sides == 3)) && c2d_minkowski_step(d));
    return meets_circle || (meets_side && sides == 3);
}

/* A path comes nearest to a convex set at one of its own ends or beside a corner, unless it crosses
 * the set. */
static c2d_relation relate_round_path(minkowski_cast *s, c2d_relation at_start) {
    c2d_minkowski *d = &s->d;
    c2d_relation best = c2d_parts_relate_at(s->end, s->end_shift, d->b);
    best = at_start > best ? at_start : best;
    if (best == C2D_PENETRATING) {
        return best;
    }
    c2d_minkowski_start(d, d->a, d->b);
    do {
        c2d_relation beside =
            c2d_relation_of(c2d_corner_path_offset(d, &d->side.end, &s->exact_motion));
        if (beside > best && is_beside_path(s, &d->side.end)) {
            best = beside;
        }
    } while (best != C2D_PENETRATING && c2d_minkowski_step(d));
    c2d_minkowski_start(d, d->a, d->b);
    bool crosses = best != C2D_PENETRATING && find_entry_side(s).enters &&
                   outside_side(s, false) >= 0 && outside_side(s, true) <= 0;
    return crosses ? C2D_PENETRATING : best;
}

static bool cast_with_radius(minkowski_cast *s, c2d_impact *out) {
    c2d_impact entry = {0};
    if (!enter_rounded(s, &entry)) {
        return false;
    }
    /* The entry decides, unless it is within its error of an end of the path. The margin also holds
     * the doubt between a side and the circle at its end. */
    double size = 0x1p-20 * s->d.radius + 0x1p10 * s->d.side.error;
    double margin = 16 * entry.error + size / c2d_length(s->motion);
    if (entry.fraction > 1 + margin) {
        return false;
    }
    c2d_relation at_start = entry.fraction > margin ? C2D_APART : relation_at_start(s);
    if (hit_at_start(s, at_start, out)) {
        return true;
    }
    bool inside_path = entry.fraction > margin && entry.fraction < 1 - margin;
    if (!inside_path && (entry.fraction < -margin || relate_round_path(s, at_start) < s->wanted)) {
        return false;
    }
    *out = entry;
    return clamp_impact(out, at_start == C2D_TOUCHING);
}

/* The motion, the end and what is wanted must be set. */
static bool run_cast(minkowski_cast *s, const c2d_part *a, const c2d_part *b, c2d_impact *out) {
    s->motion = s->exact_motion.estimate;
    bool moves = s->motion.x != 0 || s->motion.y != 0;
    bool round =
        a->radius + b->radius > 0 && a->count + b->count > 2 && !a->infinite && !b->infinite;
    bool hit;
    if (moves && (round || c2d_gjk_pays(a, b)) && c2d_gjk_cast(a, s->motion, b, &hit, out)) {
        return hit;
    }
    c2d_minkowski_start(&s->d, a, b);
    if (!moves) {
        return hit_at_start(s, relation_at_start(s), out);
    }
    if (s->d.endless) {
        return cast_strip(s, out);
    }
    return s->d.radius > 0 ? cast_with_radius(s, out) : cast_polygonal(s, out);
}

bool c2d_parts_sweep(const c2d_part *a, c2d_vec2 motion, const c2d_part *b, bool penetrating,
                     c2d_impact *out) {
    minkowski_cast s;
    s.exact_motion = c2d_exact_vec_of(motion);
    s.end = a;
    s.end_shift = motion;
    s.wanted = penetrating ? C2D_PENETRATING : C2D_TOUCHING;
    return run_cast(&s, a, b, out);
}

bool c2d_parts_sweep_to(const c2d_part *a, c2d_vec2 position, const c2d_part *b, bool penetrating,
                        c2d_impact *out) {
    c2d_part end = *a;
    end.frame.pose.x = position.x;
    end.frame.pose.y = position.y;
    c2d_exact_point from = {&c2d_world_frame, {a->frame.pose.x, a->frame.pose.y}};
    minkowski_cast s;
    s.exact_motion = c2d_exact_vec_between(from, (c2d_exact_point){&c2d_world_frame, position});
    s.end = &end;
    s.end_shift = (c2d_vec2){0, 0};
    s.wanted = penetrating ? C2D_PENETRATING : C2D_TOUCHING;
    return run_cast(&s, a, b, out);
}
