/* The first impact of two parts: a segment from the origin against their difference. */
#include "convex/gjk.h"
#include "convex/minkowski_point.h"

static const c2d_vec2 no_shift = {0, 0};

/* One sweep's arguments. */
typedef struct sweep {
    c2d_minkowski d;
    c2d_vec2 motion;
    c2d_relation wanted; /* the least relation that is a hit */
} sweep;

static bool hit_at_start(const sweep *s, c2d_relation relation, c2d_impact *out) {
    if (relation < s->wanted) {
        return false;
    }
    *out = (c2d_impact){.started = true};
    return true;
}

static c2d_relation relation_at_start(const sweep *s) { return c2d_parts_relate(s->d.a, s->d.b); }

/* Keeps the fraction of an exact hit in range, and above zero, even as a float, if it starts
 * apart. */
static bool settle(c2d_impact *impact, bool starts_touching) {
    impact->fraction = starts_touching ? 0 : c2d_clamp(impact->fraction, 0x1p-149, 1);
    impact->error = starts_touching ? 0 : impact->error + 0x1p-149;
    return true;
}

/* When the path meets the line of the current side, moved out by the radius. The side must face the
 * motion. A grazing path magnifies errors, so then both terms are worked out exactly. */
static void time_side(const sweep *s, c2d_impact *out) {
    const c2d_minkowski *d = &s->d;
    const c2d_side *side = &d->side;
    double length = c2d_length(side->direction);
    double approach = c2d_cross(side->direction, c2d_widen(s->motion));
    double gap = c2d_cross(side->direction, side->start.at) - d->radius * length;
    double error =
        c2d_side_product_error(side, side->direction, s->motion) + 0x1p-48 * d->radius * length;
    if (error <= 0x1p-28 * approach) {
        out->fraction = gap / approach;
        out->error = (1 + fabs(out->fraction)) * error / approach;
        return;
    }
    c2d_exact_vec direction = c2d_side_vector(d, side);
    c2d_exact_vec corner = c2d_corner_vector(d, &side->start, no_shift);
    c2d_exact_vec motion = c2d_exact_vec_of(s->motion);
    gap = c2d_cross_accurate(&direction, &corner);
    if (d->radius > 0) {
        gap = gap > 0
                  ? c2d_offset_accurate(&direction, &corner, d->a->radius, d->b->radius) * length
                  : gap - d->radius * length;
    }
    out->fraction = gap / c2d_cross_accurate(&direction, &motion);
    out->error = 0x1p-27 * fabs(out->fraction);
}

/* `corner` is 1 for an impact at the side's start, -1 at its end and 0 between them. */
static double exposure_of(c2d_dvec along, c2d_vec2 motion, int corner) {
    c2d_dvec path = c2d_widen(motion);
    double cosine = c2d_dot(along, path) / sqrt(c2d_dot(along, along) * c2d_dot(path, path));
    return corner ? -corner * cosine : fabs(cosine);
}

static void describe_side(const sweep *s, int corner, c2d_impact *out) {
    const c2d_side *side = &s->d.side;
    out->started = false;
    out->at_corner = corner != 0;
    out->normal = c2d_right(c2d_unit(side->direction));
    out->feature_a = (c2d_feature){side->start.a, side->on_a};
    out->feature_b = (c2d_feature){side->start.b, side->on_b};
    out->surface_score = exposure_of(side->direction, s->motion, corner);
}

/* How the endless line of the motion meets the difference of the cores. */
typedef struct passage {
    bool enters;  /* it crosses a side that faces it, which is then the current side */
    bool divides; /* there are corners on both sides of it */
    bool misses;  /* every corner is on one side of it */
    int corner;   /* where on the side it enters, as for exposure_of() */
} passage;

static passage find_passage(sweep *s) {
    c2d_minkowski *d = &s->d;
    passage result = {0};
    c2d_side entry = d->side;
    int start = c2d_corner_height(d, &d->side.end, s->motion);
    int low = start;
    int high = start;
    while (c2d_minkowski_step(d)) {
        int end = c2d_corner_height(d, &d->side.end, s->motion);
        if (start > 0 && end < 0) {
            return (passage){.enters = true, .divides = true};
        }
        /* Through a corner: of its two sides, take the one that is more exposed. */
        if (start > end) {
            int corner = start == 0 ? 1 : -1;
            if (!result.enters || exposure_of(d->side.direction, s->motion, corner) >
                                      exposure_of(entry.direction, s->motion, result.corner)) {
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
    result.divides = low < 0 && high > 0;
    result.misses = low * high > 0;
    return result;
}

/* Whether the difference of the cores has no interior, judged at one of its sides. */
static bool is_flat(const c2d_minkowski *d) {
    uint32_t a = d->a->count;
    uint32_t b = d->b->count;
    return a + b <= 3 || (a == 2 && b == 2 && d->side.on_a && d->side.on_b);
}

/* Whether the foot of a corner on the line of motion is within the path, ends included. */
static bool is_beside_path(const sweep *s, const c2d_corner *corner) {
    c2d_exact_vec motion = c2d_exact_vec_of(s->motion);
    c2d_exact_vec from_start = c2d_corner_vector(&s->d, corner, no_shift);
    c2d_exact_vec from_end = c2d_corner_vector(&s->d, corner, s->motion);
    return c2d_dot_sign(&motion, &from_start) >= 0 && c2d_dot_sign(&motion, &from_end) <= 0;
}

/* The difference is a point or a segment on the line of motion, so it can only be met end on. */
static bool sweep_end_on(const sweep *s, c2d_impact *out) {
    if (hit_at_start(s, relation_at_start(s), out)) {
        return true;
    }
    const c2d_side *side = &s->d.side;
    c2d_dvec motion = c2d_widen(s->motion);
    bool is_point = s->d.a->count + s->d.b->count == 2;
    const c2d_corner *corner =
        !is_point && c2d_dot(side->direction, motion) > 0 ? &side->start : &side->end;
    if (!is_beside_path(s, corner)) {
        return false;
    }
    c2d_exact_vec exact = c2d_corner_vector(&s->d, corner, no_shift);
    double fraction = c2d_dot(c2d_exact_vec_accurate(&exact), motion) / c2d_dot(motion, motion);
    *out = (c2d_impact){.fraction = fraction,
                        .error = 0x1p-48 * fraction,
                        .normal = c2d_neg(c2d_unit(motion)),
                        .feature_a = {corner->a, false},
                        .feature_b = {corner->b, false},
                        .surface_score = -1};
    return settle(out, false);
}

/* Judges the current side from how far outside it the path starts and ends, as signs. A flat
 * difference is not penetrated by a path that starts on it. */
static bool crosses_side(const sweep *s, int at_start, int at_end) {
    if (s->wanted == C2D_TOUCHING) {
        return at_start > 0 && at_end <= 0;
    }
    return at_end < 0 && (at_start > 0 || (at_start == 0 && (s->d.radius > 0 || !is_flat(&s->d))));
}

static bool hit_side(const sweep *s, int at_start, int at_end, int corner, c2d_impact *out) {
    describe_side(s, corner, out);
    out->fraction = 1;
    out->error = 0;
    if (at_start > 0 && at_end < 0) {
        time_side(s, out);
    }
    return settle(out, at_start == 0);
}

static bool sweep_sharp(sweep *s, c2d_impact *out) {
    passage line = find_passage(s);
    if (line.misses || (s->wanted == C2D_PENETRATING && !line.divides)) {
        return false;
    }
    if (!line.enters) {
        return sweep_end_on(s, out);
    }
    int at_start = -c2d_side_height(&s->d, no_shift);
    if (at_start < 0) {
        return hit_at_start(s, relation_at_start(s), out);
    }
    if (at_start == 0 && s->wanted == C2D_TOUCHING) {
        return hit_at_start(s, C2D_TOUCHING, out);
    }
    int at_end = at_start == 0 ? -1 : -c2d_side_height(&s->d, s->motion);
    return crosses_side(s, at_start, at_end) && hit_side(s, at_start, at_end, line.corner, out);
}

/* The sign of how far a point is outside the current side's line, moved out by the radius. */
static int outside_grown_side(const c2d_minkowski *d, c2d_vec2 point) {
    int height = c2d_side_height(d, point);
    if (d->radius == 0) {
        return -height;
    }
    return height >= 0 ? -1 : c2d_side_offset(d, point);
}

static bool sweep_strip(sweep *s, c2d_impact *out) {
    if (hit_at_start(s, relation_at_start(s), out)) {
        return true;
    }
    while (c2d_minkowski_step(&s->d)) {
        int at_start = outside_grown_side(&s->d, no_shift);
        int at_end = outside_grown_side(&s->d, s->motion);
        if (crosses_side(s, at_start, at_end)) {
            return hit_side(s, at_start, at_end, 0, out);
        }
    }
    return false;
}

/* The entry of the line of motion into the disc round a corner, which it is known to meet. */
static c2d_impact enter_disc(const sweep *s, const c2d_corner *corner) {
    const c2d_minkowski *d = &s->d;
    double length = c2d_length(c2d_widen(s->motion));
    c2d_dvec forward = c2d_unit(c2d_widen(s->motion));
    double aside = c2d_cross(forward, corner->at);
    double half_chord = sqrt(c2d_max((d->radius - aside) * (d->radius + aside), 0));
    if (d->side.error + 0x1p-50 * d->radius > 0x1p-26 * half_chord) {
        c2d_exact_vec motion = c2d_exact_vec_of(s->motion);
        c2d_exact_vec centre = c2d_corner_vector(d, corner, no_shift);
        double inset = -c2d_offset_accurate(&motion, &centre, d->a->radius, d->b->radius);
        aside = c2d_cross_accurate(&motion, &centre) / length;
        half_chord = sqrt(inset * (d->radius + fabs(aside)));
    }
    c2d_dvec inward = c2d_unit((c2d_dvec){half_chord, aside});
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

static bool faces_motion(const sweep *s) {
    const c2d_side *side = &s->d.side;
    c2d_dvec motion = c2d_widen(s->motion);
    double approach = c2d_cross(side->direction, motion);
    if (fabs(approach) > 0x1p-49 * c2d_norm1(side->direction) * c2d_norm1(motion)) {
        return approach > 0;
    }
    c2d_exact_vec direction = c2d_side_vector(&s->d, side);
    c2d_exact_vec exact = c2d_exact_vec_of(s->motion);
    return c2d_cross_sign(&direction, &exact) > 0;
}

/* The entry of the line of motion through the current side, moved out by the radius. An entry that
 * is off the side's end by no more than rounding counts, since the disc there may be missed. */
static bool enter_grown_side(const sweep *s, c2d_impact *out) {
    const c2d_side *side = &s->d.side;
    if (!faces_motion(s)) {
        return false;
    }
    c2d_dvec motion = c2d_widen(s->motion);
    double length = c2d_length(side->direction);
    double lift = s->d.radius * c2d_dot(motion, side->direction) / length;
    double slack = c2d_norm1(motion) * (side->error + 0x1p-48 * s->d.radius);
    if (c2d_cross(motion, side->start.at) - lift < -slack ||
        c2d_cross(motion, side->end.at) - lift > slack) {
        return false;
    }
    time_side(s, out);
    c2d_dvec point = c2d_scale(motion, out->fraction);
    slack = length * (2 * side->error + 2 * out->error * c2d_norm1(motion));
    describe_side(s, 0, out);
    return c2d_dot(c2d_sub(point, side->start.at), side->direction) >= -slack &&
           c2d_dot(c2d_sub(point, side->end.at), side->direction) <= slack;
}

/* Exactly whether the endless line of the motion hits the grown difference, and about where. */
static bool enter_round(sweep *s, c2d_impact *out) {
    c2d_minkowski *d = &s->d;
    int deep_enough = s->wanted == C2D_TOUCHING ? 0 : -1;
    bool meets_disc = false;
    bool meets_side = false;
    int sides = 0;
    bool stepped = c2d_minkowski_step(d);
    do {
        const c2d_corner *corner = &d->side.end;
        c2d_impact entry;
        if (stepped && !meets_side && enter_grown_side(s, &entry)) {
            *out = entry;
            meets_side = true;
        }
        if (c2d_corner_path_offset(d, corner, s->motion) > deep_enough) {
            sides |= c2d_corner_height(d, corner, s->motion) > 0 ? 1 : 2;
        } else {
            if (!meets_side) {
                entry = enter_disc(s, corner);
                *out = !meets_disc || entry.fraction < out->fraction ? entry : *out;
            }
            meets_disc = true;
        }
    } while (!(meets_side && (meets_disc || sides == 3)) && c2d_minkowski_step(d));
    return meets_disc || (meets_side && sides == 3);
}

/* A path comes nearest to a convex set at one of its own ends or beside a corner, unless it crosses
 * the set. */
static c2d_relation relate_round_path(sweep *s, c2d_relation at_start) {
    c2d_minkowski *d = &s->d;
    c2d_relation best = c2d_parts_relate_at(d->a, s->motion, d->b);
    best = at_start > best ? at_start : best;
    if (best == C2D_PENETRATING) {
        return best;
    }
    c2d_minkowski_start(d, d->a, d->b);
    do {
        c2d_relation beside = c2d_relation_of(c2d_corner_path_offset(d, &d->side.end, s->motion));
        if (beside > best && is_beside_path(s, &d->side.end)) {
            best = beside;
        }
    } while (best != C2D_PENETRATING && c2d_minkowski_step(d));
    c2d_minkowski_start(d, d->a, d->b);
    bool crosses = best != C2D_PENETRATING && find_passage(s).enters &&
                   c2d_side_height(d, no_shift) <= 0 && c2d_side_height(d, s->motion) >= 0;
    return crosses ? C2D_PENETRATING : best;
}

static bool sweep_round(sweep *s, c2d_impact *out) {
    c2d_impact entry = {0};
    if (!enter_round(s, &entry)) {
        return false;
    }
    /* The entry decides, unless it is within its error of an end of the path. The margin also holds
     * the doubt between a side and the disc at its end. */
    double size = 0x1p-20 * s->d.radius + 0x1p10 * s->d.side.error;
    double margin = 16 * entry.error + size / c2d_length(c2d_widen(s->motion));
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
    return settle(out, at_start == C2D_TOUCHING);
}

static void start_sweep(sweep *s, const c2d_part *a, c2d_vec2 motion, const c2d_part *b,
                        bool penetrating) {
    s->motion = motion;
    s->wanted = penetrating ? C2D_PENETRATING : C2D_TOUCHING;
    c2d_minkowski_start(&s->d, a, b);
}

bool c2d_parts_sweep(const c2d_part *a, c2d_vec2 motion, const c2d_part *b, bool penetrating,
                     c2d_impact *out) {
    bool moves = motion.x != 0 || motion.y != 0;
    bool round =
        a->radius + b->radius > 0 && a->count + b->count > 2 && !a->infinite && !b->infinite;
    bool hit;
    if (moves && (round || c2d_gjk_pays(a, b)) && c2d_gjk_cast(a, motion, b, &hit, out)) {
        return hit;
    }
    sweep s;
    start_sweep(&s, a, motion, b, penetrating);
    if (!moves) {
        return hit_at_start(&s, relation_at_start(&s), out);
    }
    if (s.d.endless) {
        return sweep_strip(&s, out);
    }
    return s.d.radius > 0 ? sweep_round(&s, out) : sweep_sharp(&s, out);
}

c2d_relation c2d_parts_relate_path(const c2d_part *a, c2d_vec2 motion, const c2d_part *b) {
    c2d_impact impact;
    if (!c2d_parts_sweep(a, motion, b, false, &impact)) {
        return C2D_APART;
    }
    return c2d_parts_sweep(a, motion, b, true, &impact) ? C2D_PENETRATING : C2D_TOUCHING;
}
