/* From doubles to floats: choosing a position near the ideal one that can be reached exactly.
 *
 * A position is proposed by rounding toward the free side of a surface, and accepted only once a
 * cast shows its segment to be clear. If the cast hits a surface that the motion does not head
 * into, the position is lifted off that. Failing that, proposals retreat along the motion, and at
 * worst the mover stays put, which is always clear. */
#include "mover/mover.h"

#include "mover/rounding.h"

typedef enum solved_axis { SOLVE_FOR_X, SOLVE_FOR_Y, SOLVE_FOR_EITHER } solved_axis;

enum { MAX_LIFTS = 3, CLOSE_ATTEMPTS = 10 };

static float float_toward(double value, double sign) {
    return sign > 0 ? c2d_least_float_from(value) : 0.0F - c2d_least_float_from(-value);
}

static solved_axis dominant_axis(c2d_dvec normal) {
    return fabs(normal.x) > fabs(normal.y) * C2D_DIAGONAL_BIAS ? SOLVE_FOR_X : SOLVE_FOR_Y;
}

C2D_INLINE c2d_dvec swap_to_solve(c2d_dvec v, solved_axis solved) {
    return solved == SOLVE_FOR_X ? (c2d_dvec){v.y, v.x} : v;
}

C2D_INLINE c2d_vec2 solved_position(float other, float value, solved_axis solved) {
    return solved == SOLVE_FOR_X ? (c2d_vec2){value, other} : (c2d_vec2){other, value};
}

/* Rounds one coordinate to nearest, and solves for the other on the surface through `point`. */
static c2d_vec2 round_along(c2d_dvec point, c2d_dvec normal, solved_axis solved, double epsilon) {
    c2d_dvec p = swap_to_solve(point, solved);
    c2d_dvec n = swap_to_solve(normal, solved);
    float other = (float)p.x + 0.0F;
    double value = n.x == 0 ? p.y : c2d_snap_to_epsilon(p.y - (other - p.x) * n.x / n.y, epsilon);
    return solved_position(other, float_toward(value, n.y), solved);
}

/* Rounds the coarser coordinate to nearest, and keeps to a slanted line with the other. */
static c2d_vec2 round_on_line(c2d_dvec point, c2d_dvec direction) {
    solved_axis solved = fabs(point.x) < fabs(point.y) ? SOLVE_FOR_X : SOLVE_FOR_Y;
    c2d_dvec p = swap_to_solve(point, solved);
    c2d_dvec d = swap_to_solve(direction, solved);
    float other = (float)p.x + 0.0F;
    return solved_position(other, (float)(p.y + (other - p.x) * d.y / d.x) + 0.0F, solved);
}

c2d_vec2 c2d_round_outward(c2d_dvec point, c2d_dvec normal, double epsilon) {
    return round_along(point, normal, dominant_axis(normal), epsilon);
}

c2d_dvec c2d_motion_at_least(const c2d_mover *m, c2d_dvec motion, c2d_dvec normal) {
    double epsilon = c2d_cast_epsilon(m->neighbours.shape.size, m->ideal, motion);
    c2d_dvec target = c2d_add(m->ideal, motion);
    target.x = motion.x == 0 ? target.x : c2d_snap_to_epsilon(target.x, epsilon);
    target.y = motion.y == 0 ? target.y : c2d_snap_to_epsilon(target.y, epsilon);
    return c2d_sub(c2d_widen(c2d_round_outward(target, normal, epsilon)), m->ideal);
}

typedef struct rounding_goal {
    c2d_dvec target;
    c2d_dvec direction;      /* unit */
    const c2d_dvec *surface; /* the normal of one that passes through the target, or NULL */
    /* The target is a contact, so get as near as may be, rather than report what is in the way. */
    bool settling;
    solved_axis solved; /* the only coordinate that may be adjusted, if there is one */
    double epsilon;
} rounding_goal;

/* Odd attempts adjust the other coordinate from even ones, where the surface lets them. */
C2D_INLINE solved_axis axis_to_solve(const rounding_goal *a, c2d_dvec normal, int attempt) {
    if (normal.x == 0 || normal.y == 0) {
        return dominant_axis(normal);
    }
    if (a->solved != SOLVE_FOR_EITHER) {
        return a->solved;
    }
    return (dominant_axis(normal) == SOLVE_FOR_X) == (attempt % 2 == 0) ? SOLVE_FOR_X : SOLVE_FOR_Y;
}

/* Moves a position along one axis onto the surface of a hit, or, if it seems to be there already,
 * off it by `least`. */
static c2d_vec2 lift_off_surface(c2d_vec2 position, const c2d_mover_hit *hit, solved_axis solved,
                                 double epsilon, double least) {
    c2d_dvec normal = hit->surface.normal;
    c2d_dvec p = swap_to_solve(c2d_widen(position), solved);
    double slope = swap_to_solve(normal, solved).y;
    double depth = c2d_dot(c2d_sub(hit->point, c2d_widen(position)), normal);
    double value = c2d_snap_to_epsilon(p.y + depth / slope, epsilon);
    if (!((value - p.y) * c2d_sign(slope) > least)) {
        value = p.y + least * c2d_sign(slope);
    }
    return solved_position((float)p.x, float_toward(value, slope), solved);
}

typedef enum rounding_outcome {
    ROUNDING_ARRIVED,
    ROUNDING_BLOCKED,
    ROUNDING_REFUSED
} rounding_outcome;

static rounding_outcome try_position(c2d_mover *m, const rounding_goal *a, c2d_vec2 position,
                                     c2d_dvec goal, int attempt, double least_lift,
                                     c2d_mover_hit *hit) {
    c2d_dvec lean = a->surface && !a->settling ? *a->surface : m->neighbours.transaction->up;
    for (int lifts = 0; lifts <= MAX_LIFTS; lifts++) {
        c2d_dvec segment = c2d_sub(c2d_widen(position), c2d_widen(m->at));
        if (c2d_dvec_is_zero(segment)) {
            return ROUNDING_ARRIVED;
        }
        if (a->settling && c2d_dot(segment, a->direction) <= 0) {
            return ROUNDING_REFUSED;
        }
        double stray = c2d_norm1(c2d_sub(c2d_widen(position), goal));
        /* A lift along an axis that the surface is all but parallel to can reach infinity. */
        if (!(stray < C2D_STRAY_ULPS * (c2d_mover_ulp(m) + 0x1p-23 * c2d_norm1(segment)))) {
            return ROUNDING_REFUSED;
        }
        if (!c2d_mover_cast(&m->neighbours, m->at, position, lean, hit)) {
            c2d_mover_extend_path(m, position);
            return ROUNDING_ARRIVED;
        }
        if (!a->settling && c2d_dot(a->direction, hit->surface.normal) < -C2D_GRAZING_SINE) {
            return ROUNDING_BLOCKED;
        }
        position = lift_off_surface(position, hit, axis_to_solve(a, hit->surface.normal, attempt),
                                    a->epsilon, least_lift);
        least_lift *= 4;
    }
    return ROUNDING_REFUSED;
}

/* The close attempts come in pairs, one for each coordinate to solve for, an ulp apart: a slanted
 * gap of exactly the mover's size has floats only here and there. On the way to a contact, the
 * next keeps to the line of travel, which may have threaded such a gap. Then the retreat doubles.
 */
C2D_INLINE bool move_to_nearest_float(c2d_mover *m, const rounding_goal *a, c2d_mover_hit *hit) {
    double retreat = 0;
    double least_lift = a->epsilon;
    c2d_dvec goal = a->target;
    for (int attempt = 0; m->path_count < C2D_MAX_PATH; attempt++) {
        c2d_vec2 position = c2d_narrow(goal);
        if (a->settling && attempt == CLOSE_ATTEMPTS && a->solved == SOLVE_FOR_EITHER) {
            position = round_on_line(goal, a->direction);
        } else if (a->surface) {
            position =
                round_along(goal, *a->surface, axis_to_solve(a, *a->surface, attempt), a->epsilon);
        }
        rounding_outcome result = try_position(m, a, position, goal, attempt, least_lift, hit);
        if (result != ROUNDING_REFUSED) {
            m->ideal = goal;
            return result == ROUNDING_BLOCKED;
        }
        double ulp = c2d_mover_ulp_along(m, a->direction);
        retreat += attempt < CLOSE_ATTEMPTS ? ulp * (attempt % 2) : retreat;
        least_lift = c2d_min(least_lift * 8, c2d_max(ulp / 16, a->epsilon));
        goal = c2d_add_scaled(a->target, a->direction, -retreat);
        if (c2d_dot(c2d_sub(goal, c2d_widen(m->at)), a->direction) <= 0) {
            break;
        }
    }
    m->ideal = c2d_widen(m->at);
    return false;
}

/* A mover on a slanted surface floats above it by up to a rounding. Closing that gap along the
 * normal would shift it sideways a little on every move, so it is closed along an axis. Returns
 * whether the mover is already as good as at the contact. */
static bool close_rounding_gap(const c2d_mover *m, rounding_goal *a) {
    c2d_dvec normal = *a->surface;
    c2d_dvec at = c2d_widen(m->at);
    double height = c2d_dot(c2d_sub(at, a->target), normal);
    if (normal.x == 0 || normal.y == 0 || height > c2d_mover_ulp_along(m, normal)) {
        return false;
    }
    solved_axis solved = dominant_axis(normal);
    c2d_dvec drop = swap_to_solve((c2d_dvec){0, height / swap_to_solve(normal, solved).y}, solved);
    a->target = c2d_sub(c2d_add_scaled(a->target, normal, height), drop);
    c2d_vec2 flush = round_along(c2d_sub(at, drop), normal, solved, a->epsilon);
    return flush.x == m->at.x && flush.y == m->at.y &&
           c2d_norm1(c2d_sub(a->target, at)) <= C2D_TOUCHING_ULPS * c2d_mover_ulp(m);
}

static void settle_at_contact(c2d_mover *m, rounding_goal *a, const c2d_mover_hit *hit) {
    a->target = hit->point;
    a->surface = &hit->surface.normal;
    a->settling = true;
    if (a->direction.x == 0 || a->direction.y == 0) {
        a->solved = a->direction.x == 0 ? SOLVE_FOR_Y : SOLVE_FOR_X;
    }
    if (hit->fraction > 0 && (a->solved != SOLVE_FOR_EITHER || !close_rounding_gap(m, a))) {
        c2d_mover_hit scratch;
        move_to_nearest_float(m, a, &scratch);
    }
    m->ideal = a->target;
}

bool c2d_advance(c2d_mover *m, c2d_dvec motion, const c2d_dvec *surface, c2d_mover_hit *hit) {
    double length = c2d_length(motion);
    if (length == 0) {
        return false;
    }
    rounding_goal a = {c2d_add(m->ideal, motion),
                       {motion.x / length, motion.y / length},
                       surface,
                       false,
                       SOLVE_FOR_EITHER,
                       c2d_cast_epsilon(m->neighbours.shape.size, m->ideal, motion)};
    if (!move_to_nearest_float(m, &a, hit)) {
        return false;
    }
    settle_at_contact(m, &a, hit);
    return true;
}
