/* Each step finds a line that separates the parts, fixes it to the one whose edge it lies along,
 * and goes on for as long as the other surely stays behind it. Near an impact that is Newton's
 * method, so a few steps are enough. Positions are measured from where the pivot then is. */
#include "convex/turning.h"

#include "base/angle.h"
#include "convex/closest_features.h"

enum {
    STEPS_BETWEEN_SKIPS = 8,
    /* The parts are in each other's ring (see skip_ahead) for at most two spells, and in each they
     * meet within a few turns. A graze at the tolerance takes under 3,000 steps a turn. */
    MAX_TURNING_STEPS = 1 << 16
};

typedef struct advancement {
    const c2d_turning *turning;
    c2d_dvec motion;
    double spin;   /* radians over the whole motion */
    double radius; /* of both parts */
    double path;   /* at least the way travelled by any point of A that B can touch */
    double error;  /* at least the rounding of a gap */
    double depth;  /* how far a penetrating sweep lets the parts sink in, beyond the tolerance */
    c2d_placed_core start_a, start_b;

    /* The rest holds at this fraction. */
    double fraction;
    c2d_placed_core a, b;
    c2d_closest_features closest;
    c2d_axis axis;
} advancement;

c2d_pose c2d_turning_pose(const c2d_pose *start, const c2d_turning *turning, double fraction) {
    c2d_vec2 position = c2d_narrow(
        c2d_add_scaled((c2d_dvec){start->x, start->y}, c2d_widen(turning->motion), fraction));
    c2d_vec2 rotation = c2d_narrow(
        c2d_rotate((c2d_dvec){start->c, start->s}, c2d_direction(turning->radians * fraction)));
    return (c2d_pose){position.x, position.y, rotation.x, rotation.y};
}

/* A frame's axis is its pose's rotation turned by whole quarters, which this keeps. */
static c2d_dvec axis_at_pose(c2d_dvec axis, const c2d_pose *from, const c2d_pose *to) {
    c2d_dvec old = {from->c, from->s};
    c2d_dvec quarters = {(int)(1.5 * c2d_dot(old, axis)), (int)(1.5 * c2d_cross(old, axis))};
    return c2d_rotate((c2d_dvec){to->c, to->s}, quarters);
}

c2d_part c2d_part_at_pose(const c2d_part *part, const c2d_pose *pose) {
    c2d_part moved = *part;
    moved.frame.x_axis = axis_at_pose(part->frame.x_axis, &part->frame.pose, pose);
    moved.frame.y_axis = axis_at_pose(part->frame.y_axis, &part->frame.pose, pose);
    moved.frame.pose = *pose;
    return moved;
}

C2D_INLINE c2d_placed_core core_from_pivot(const c2d_part *part, c2d_dvec pivot) {
    const c2d_frame *frame = &part->frame;
    return (c2d_placed_core){
        part, frame->x_axis, frame->y_axis,
        c2d_add(c2d_sub(c2d_frame_position(frame), pivot), c2d_frame_offset(frame))};
}

/* At least the distance from the pivot to each stored point. */
C2D_INLINE double extent_of(const c2d_placed_core *core) {
    return c2d_norm1(core->origin) + core->part->magnitude * (1 + 0x1p-12);
}

C2D_INLINE double support_error(const c2d_part *part) {
    return part->count > C2D_FEW_POINTS ? 0x1p-37 * part->magnitude : 0;
}

/* A gap comes from fewer than 32 roundings of terms that add up to at most `coordinates`. */
C2D_INLINE void start_advancement(advancement *s, const c2d_part *a, const c2d_turning *turning,
                                  const c2d_part *b) {
    c2d_dvec pivot = c2d_frame_position(&a->frame);
    s->turning = turning;
    s->motion = c2d_widen(turning->motion);
    s->spin = turning->radians;
    s->radius = (double)a->radius + b->radius;
    s->a = s->start_a = core_from_pivot(a, pivot);
    s->b = s->start_b = core_from_pivot(b, pivot);

    double shift = c2d_norm1(s->motion);
    double extent_a = extent_of(&s->a);
    double extent_b = extent_of(&s->b) + shift + s->radius;
    double reach = c2d_min(a->infinite ? INFINITY : extent_a, b->infinite ? INFINITY : extent_b);
    double coordinates = extent_a + extent_b + c2d_norm1(b->frame.origin);
    s->path = shift + fabs(s->spin) * reach;
    s->error = 0x1p-47 * coordinates + support_error(a) + support_error(b) + 0x1p-160;
    s->depth = 0;
    if (turning->penetrating) {
        double position = shift > 0 ? c2d_norm1(pivot) + shift : 0;
        s->depth = 0x1p-22 * (reach + position);
    }
}

C2D_INLINE void advance_to(advancement *s, double fraction) {
    c2d_dvec rotation = c2d_direction(s->spin * fraction);
    s->fraction = fraction;
    s->a.x_axis = c2d_rotate(s->start_a.x_axis, rotation);
    s->a.y_axis = c2d_rotate(s->start_a.y_axis, rotation);
    s->a.origin = c2d_rotate(s->start_a.origin, rotation);
    s->b.origin = c2d_add_scaled(s->start_b.origin, s->motion, -fraction);
}

/* Of many turns, only those so far count as the way travelled, so an early hit is still precise. */
C2D_INLINE double tolerance_of(const advancement *s) {
    double share = c2d_min(s->fraction + 1 / fabs(s->spin), 1);
    return C2D_TURNING_TOLERANCE * share * s->path + 4 * s->error;
}

C2D_INLINE c2d_feature feature_between(const c2d_part *part, uint32_t from, uint32_t to) {
    uint32_t first = c2d_vertex_of_stored(part, from);
    uint32_t second = c2d_vertex_of_stored(part, to);
    return (c2d_feature){c2d_part_next(part, second) == first ? second : first, from != to};
}

/* GJK has nothing to say of cores that meet. The exact test has, at the nearest pose of floats. */
static C2D_NOINLINE void measure_contact(advancement *s) {
    const c2d_part *a = s->a.part;
    c2d_pose pose = c2d_turning_pose(&a->frame.pose, s->turning, s->fraction);
    c2d_part rounded = c2d_part_at_pose(a, &pose);
    s->axis = c2d_parts_axis(&rounded, s->b.part);
    c2d_dvec normal = s->axis.normal;
    c2d_support_point facing = c2d_facing_points(&s->a, &s->b, normal);
    s->closest.facing = s->closest.edge.from = s->closest.edge.to = facing;
    s->axis.separation = c2d_dot(normal, facing.at) - s->radius;
}

/* Sets the axis. Its separation is measured along its normal, so it is never too great. */
C2D_INLINE void measure_gap(advancement *s) {
    c2d_closest_update(&s->a, &s->b, s->error / 4, &s->closest);
    if (s->closest.gap <= s->error && !s->a.part->infinite && !s->b.part->infinite) {
        measure_contact(s);
        return;
    }
    const c2d_simplex_edge *edge = &s->closest.edge;
    s->axis.normal = s->closest.normal;
    s->axis.separation = s->closest.gap - s->radius;
    s->axis.feature_a = feature_between(s->a.part, edge->from.a, edge->to.a);
    s->axis.feature_b = feature_between(s->b.part, edge->from.b, edge->to.b);
}

/* How points of one part near a separating line that is fixed to the other.
 *
 * While A turns by an angle, let `time` be its tangent over the spin: a little more than the
 * fraction that passes. A point's height over the line, divided by the angle's cosine, is then at
 * least
 *
 *     (normal + time * swing) . point + level + rate * time - bend * time^2
 *
 * for up to an eighth of a turn. That is linear in the point, so the lowest is a support point, and
 * the bound does not worsen with the part's size. */
typedef struct approach_bound {
    const c2d_placed_core *core;
    uint32_t lowest; /* the stored point that is lowest at first */
    c2d_dvec normal, swing;
    double level, rate, bend;
} approach_bound;

/* The bends below come from these bounds, for an angle x with tangent t of at most 1:
 *     1 + 0.4 t^2 <= 1 / cos x <= 1 + t^2 / 2,    t - t^2 / 3 <= x <= t <= x / cos x <= t + t^2 / 6
 * `clearance` is the gap to be kept between the cores. */

/* The height of A's point p is offset - closing * fraction - normal . turned(p). */
C2D_INLINE approach_bound approach_edge_of_b(const advancement *s, double clearance) {
    c2d_dvec normal = s->axis.normal;
    uint32_t lowest = s->closest.facing.a;
    double offset = c2d_dot(normal, c2d_core_point(&s->b, s->closest.facing.b)) - clearance;
    double closing = c2d_dot(normal, s->motion);
    double bend = c2d_max(closing, 0) * fabs(s->spin) * (1.0 / 6) -
                  c2d_min(0.4 * offset, 0.5 * offset) * s->spin * s->spin;
    return (approach_bound){&s->a,  lowest,   c2d_neg(normal), c2d_scale(c2d_left(normal), s->spin),
                            offset, -closing, c2d_max(bend, 0)};
}

/* The height of B's point p is turned(normal) . (p - motion * fraction) - offset. */
C2D_INLINE approach_bound approach_edge_of_a(const advancement *s, double clearance) {
    c2d_dvec normal = s->axis.normal;
    uint32_t lowest = s->closest.facing.b;
    double offset = c2d_dot(normal, c2d_core_point(&s->a, s->closest.facing.a)) + clearance;
    double closing = c2d_dot(normal, s->motion);
    c2d_dvec swing = c2d_scale(c2d_left(normal), s->spin);
    double bend = c2d_max(c2d_dot(swing, s->motion), 0) +
                  c2d_max(-closing, 0) * fabs(s->spin) * (1.0 / 3) +
                  c2d_max(0.4 * offset, 0.5 * offset) * s->spin * s->spin;
    return (approach_bound){&s->b, lowest, normal, swing, -offset, -closing, c2d_max(bend, 0)};
}

/* The time at which one point's bound falls to zero, or `most` if that is sooner. */
C2D_INLINE double time_to_line(const approach_bound *near, uint32_t stored, double most) {
    c2d_dvec point = c2d_core_point(near->core, stored);
    double height = c2d_max(c2d_dot(near->normal, point) + near->level, 0);
    double rate = c2d_dot(near->swing, point) + near->rate;
    if (height + most * (rate - near->bend * most) >= 0) {
        return most;
    }
    double root = sqrt(rate * rate + 4 * near->bend * height);
    return c2d_min(rate < 0 ? 2 * height / (root - rate) : (root + rate) / (2 * near->bend), most);
}

/* A fraction for which the cores surely stay `clearance` apart. The least of the points' bounds is
 * concave in time, so if it holds at one time it holds until then. */
C2D_INLINE double safe_step(const advancement *s, double clearance, double remaining) {
    bool on_a = s->a.part->infinite || (s->axis.feature_a.is_edge && !s->axis.feature_b.is_edge);
    approach_bound near =
        on_a ? approach_edge_of_a(s, clearance) : approach_edge_of_b(s, clearance);
    double time = time_to_line(&near, near.lowest, c2d_min(1 / fabs(s->spin), 2 * remaining));
    for (;;) {
        uint32_t lowest =
            c2d_core_support(near.core, c2d_neg(c2d_add_scaled(near.normal, near.swing, time)));
        double sooner = lowest == near.lowest ? time : time_to_line(&near, lowest, time);
        if (sooner == time) {
            break;
        }
        time = sooner;
        near.lowest = lowest;
    }
    /* An angle is at least t / (1 + t^2 / 3), where t is its tangent. */
    double tangent = time * s->spin;
    return time / (1 + tangent * tangent * (1.0 / 3));
}

static c2d_closest_features closest_to_pivot(const advancement *s, const c2d_placed_core *core) {
    static const c2d_vec2 zero = {0, 0};
    c2d_part point = {.points = &zero, .count = 1};
    c2d_placed_core pivot = {&point, {1, 0}, {0, 1}, {0, 0}};
    c2d_closest_features closest = c2d_closest_guess(&pivot, core);
    c2d_closest_update(&pivot, core, s->error / 4, &closest);
    return closest;
}

/* A fraction for which B stays outside the circle that A's furthest point draws. */
static double time_outside_ring(const advancement *s, double clearance) {
    double square = 0;
    for (uint32_t i = 0; i < s->a.part->count; i++) {
        c2d_dvec point = c2d_core_point(&s->a, i);
        square = c2d_max(square, c2d_dot(point, point));
    }
    c2d_closest_features closest = closest_to_pivot(s, &s->b);
    double gap = closest.gap - sqrt(square) - clearance;
    double closing = c2d_dot(closest.normal, s->motion);
    return gap <= 0 ? 0 : gap / c2d_max(closing, gap / 2);
}

/* A fraction for which B stays inside the circle that A's nearest point draws. */
static double time_inside_ring(const advancement *s, double clearance) {
    double radius = closest_to_pivot(s, &s->a).gap - clearance;
    double speed_squared = c2d_dot(s->motion, s->motion);
    double time = 2;
    for (uint32_t i = 0; i < s->b.part->count; i++) {
        c2d_dvec point = c2d_core_point(&s->b, i);
        double room = radius * fabs(radius) - c2d_dot(point, point);
        if (room <= 0) {
            return 0;
        }
        double inward = c2d_dot(point, s->motion);
        double root = sqrt(inward * inward + speed_squared * room);
        if (speed_squared > 0) {
            time = c2d_min(time,
                           inward > 0 ? (root + inward) / speed_squared : room / (root - inward));
        }
    }
    return time;
}

/* However it turns, A stays in a ring round the pivot. Skipping the time for which B is off that
 * ring passes any number of turns at once, and a wheel that spins just clear of a wall. */
static C2D_NOINLINE double skip_ahead(const advancement *s, double clearance) {
    return c2d_max(s->a.part->infinite ? 0 : time_outside_ring(s, clearance),
                   s->b.part->infinite ? 0 : time_inside_ring(s, clearance));
}

/* Lines that do not cross are parallel, and the least turn makes them cross. */
static bool are_both_lines(const c2d_part *a, const c2d_part *b) {
    return a->infinite && b->infinite;
}

bool c2d_parts_sweep_turning(const c2d_part *a, const c2d_turning *turning, const c2d_part *b,
                             double from, double to, c2d_turning_impact *out) {
    if (C2D_UNLIKELY(are_both_lines(a, b))) {
        *out = (c2d_turning_impact){from, c2d_parts_axis(a, b)};
        return true;
    }
    advancement s;
    start_advancement(&s, a, turning, b);
    advance_to(&s, from);
    s.closest = c2d_closest_guess(&s.a, &s.b);
    for (uint32_t step = 1;; step++) {
        measure_gap(&s);
        double tolerance = tolerance_of(&s);
        double stop = turning->penetrating ? -(s.depth + tolerance) : tolerance;
        if (s.axis.separation <= stop || step == MAX_TURNING_STEPS) {
            *out = (c2d_turning_impact){s.fraction, s.axis};
            return true;
        }
        double clearance = s.radius + stop - 0.4 * tolerance;
        double advance = safe_step(&s, clearance, to - s.fraction);
        if (step % STEPS_BETWEEN_SKIPS == 0) {
            advance = c2d_max(advance, skip_ahead(&s, clearance));
        }
        if (s.fraction + advance >= to) {
            return false;
        }
        advance_to(&s, s.fraction + advance);
    }
}

c2d_axis c2d_parts_turning_axis(const c2d_part *a, const c2d_turning *turning, const c2d_part *b,
                                double fraction) {
    advancement s;
    start_advancement(&s, a, turning, b);
    advance_to(&s, fraction);
    s.closest = c2d_closest_guess(&s.a, &s.b);
    measure_gap(&s);
    return s.axis;
}

/* There A is as if it had come in a straight line, turned from the start as it is now. */
void c2d_parts_turning_hit(const c2d_part *a, const c2d_turning *turning, const c2d_part *b,
                           const c2d_turning_impact *impact, c2d_hit *out) {
    c2d_pose pose = c2d_turning_pose(&a->frame.pose, turning, impact->fraction);
    pose.x = a->frame.pose.x;
    pose.y = a->frame.pose.y;
    c2d_part turned = c2d_part_at_pose(a, &pose);
    c2d_impact straight = {.fraction = impact->fraction,
                           .normal = c2d_neg(impact->axis.normal),
                           .feature_a = impact->axis.feature_a,
                           .feature_b = impact->axis.feature_b};
    c2d_parts_hit(&turned, turning->motion, b, &straight, out);
}
