/* From doubles to floats: choosing a position near the ideal one that can be reached exactly.
 *
 * A position is proposed by rounding toward the free side of a surface, and accepted only once a
 * cast shows its leg to be clear. If a surface that the motion does not head into objects, the
 * position is lifted off that. Failing that, proposals retreat along the motion, and at worst the
 * mover stays put, which is always clear. */
#include "mover/mover.h"

#include <string.h>

typedef enum axis { ALONG_X, ALONG_Y, EITHER } axis;

enum { MAX_LIFTS = 3, CLOSE_ATTEMPTS = 10 };

/* A motion that heads into a surface by less than this sine only meets it through rounding. */
static const double grazing = 1e-9;

/* The least float that is at least `value`. */
static float float_above(double value) {
    float rounded = (float)value + 0.0F;
    if (rounded < value) {
        uint32_t bits;
        memcpy(&bits, &rounded, sizeof bits);
        bits = rounded < 0 ? bits - 1 : bits + 1;
        memcpy(&rounded, &bits, sizeof bits);
    }
    return rounded + 0.0F;
}

static float float_toward(double value, double sign) {
    return sign > 0 ? float_above(value) : 0.0F - float_above(-value);
}

static axis major_axis(c2d_dvec normal) {
    return fabs(normal.x) > fabs(normal.y) * (1 + 0x1p-20) ? ALONG_X : ALONG_Y;
}

C2D_INLINE c2d_dvec transposed(c2d_dvec v, axis solved) {
    return solved == ALONG_X ? (c2d_dvec){v.y, v.x} : v;
}

C2D_INLINE c2d_vec2 position_of(float other, float value, axis solved) {
    return solved == ALONG_X ? (c2d_vec2){value, other} : (c2d_vec2){other, value};
}

/* Rounds one coordinate to nearest, and solves for the other on the surface through `point`. */
static c2d_vec2 round_along(c2d_dvec point, c2d_dvec normal, axis solved, double noise) {
    c2d_dvec p = transposed(point, solved);
    c2d_dvec n = transposed(normal, solved);
    float other = (float)p.x + 0.0F;
    double value = n.x == 0 ? p.y : c2d_denoise(p.y - (other - p.x) * n.x / n.y, noise);
    return position_of(other, float_toward(value, n.y), solved);
}

c2d_vec2 c2d_round_outward(c2d_dvec point, c2d_dvec normal, double noise) {
    return round_along(point, normal, major_axis(normal), noise);
}

c2d_dvec c2d_motion_at_least(const c2d_mover *m, c2d_dvec motion, c2d_dvec normal) {
    double noise = c2d_noise(&m->around.body, m->ideal, motion);
    c2d_dvec target = c2d_add(m->ideal, motion);
    target.x = motion.x == 0 ? target.x : c2d_denoise(target.x, noise);
    target.y = motion.y == 0 ? target.y : c2d_denoise(target.y, noise);
    return c2d_sub(c2d_widen(c2d_round_outward(target, normal, noise)), m->ideal);
}

typedef struct approach {
    c2d_dvec target;
    c2d_dvec direction;      /* unit */
    const c2d_dvec *surface; /* the normal of one that passes through the target, or NULL */
    /* The target is a contact, so get as near as may be, rather than report what is in the way. */
    bool settling;
    axis solved; /* the only coordinate that may be adjusted, if there is one */
    double noise;
} approach;

/* Odd attempts adjust the other coordinate from even ones, where the surface lets them. */
C2D_INLINE axis axis_to_solve(const approach *a, c2d_dvec normal, int attempt) {
    if (normal.x == 0 || normal.y == 0) {
        return major_axis(normal);
    }
    if (a->solved != EITHER) {
        return a->solved;
    }
    return (major_axis(normal) == ALONG_X) == (attempt % 2 == 0) ? ALONG_X : ALONG_Y;
}

/* Moves a position along one axis onto the surface of a block, or, if it seems to be there already,
 * off it by `least`. */
static c2d_vec2 lift(c2d_vec2 position, const c2d_block *block, axis solved, double noise,
                     double least) {
    c2d_dvec normal = block->surface.normal;
    c2d_dvec p = transposed(c2d_widen(position), solved);
    double slope = transposed(normal, solved).y;
    double depth = c2d_dot(c2d_sub(block->point, c2d_widen(position)), normal);
    double value = c2d_denoise(p.y + depth / slope, noise);
    if (!((value - p.y) * c2d_sign(slope) > least)) {
        value = p.y + least * c2d_sign(slope);
    }
    return position_of((float)p.x, float_toward(value, slope), solved);
}

typedef enum outcome { ARRIVED, BLOCKED, REFUSED } outcome;

static outcome try_position(c2d_mover *m, const approach *a, c2d_vec2 position, c2d_dvec goal,
                            int attempt, double least_lift, c2d_block *block) {
    c2d_dvec lean = a->surface && !a->settling ? *a->surface : m->around.stage->up;
    for (int lifts = 0; lifts <= MAX_LIFTS; lifts++) {
        c2d_dvec leg = c2d_sub(c2d_widen(position), c2d_widen(m->at));
        if (c2d_is_zero(leg)) {
            return ARRIVED;
        }
        if (a->settling && c2d_dot(leg, a->direction) <= 0) {
            return REFUSED;
        }
        double stray = c2d_norm1(c2d_sub(c2d_widen(position), goal));
        if (stray > 16 * (c2d_grain(m) + 0x1p-23 * c2d_norm1(leg))) {
            return REFUSED;
        }
        if (!c2d_cast(&m->around, m->at, position, lean, block)) {
            m->at = m->path[m->path_count++] = position;
            return ARRIVED;
        }
        if (!a->settling && c2d_dot(a->direction, block->surface.normal) < -grazing) {
            return BLOCKED;
        }
        position = lift(position, block, axis_to_solve(a, block->surface.normal, attempt), a->noise,
                        least_lift);
        least_lift *= 4;
    }
    return REFUSED;
}

/* The close attempts come in pairs, one for each coordinate to solve for, a grain apart: a slanted
 * gap of exactly the mover's size has floats only here and there. Then the retreat doubles. */
C2D_INLINE bool reach(c2d_mover *m, const approach *a, c2d_block *block) {
    double retreat = 0;
    double least_lift = a->noise;
    c2d_dvec goal = a->target;
    for (int attempt = 0; m->path_count < C2D_MAX_PATH; attempt++) {
        c2d_vec2 position = c2d_narrow(goal);
        if (a->surface) {
            position =
                round_along(goal, *a->surface, axis_to_solve(a, *a->surface, attempt), a->noise);
        }
        outcome result = try_position(m, a, position, goal, attempt, least_lift, block);
        if (result != REFUSED) {
            m->ideal = goal;
            return result == BLOCKED;
        }
        double grain = c2d_grain_along(m, a->direction);
        retreat += attempt < CLOSE_ATTEMPTS ? grain * (attempt % 2) : retreat;
        least_lift = c2d_min(least_lift * 8, c2d_max(grain / 16, a->noise));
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
static bool close_rounding_gap(const c2d_mover *m, approach *a) {
    c2d_dvec normal = *a->surface;
    c2d_dvec at = c2d_widen(m->at);
    double height = c2d_dot(c2d_sub(at, a->target), normal);
    if (normal.x == 0 || normal.y == 0 || height > c2d_grain_along(m, normal)) {
        return false;
    }
    axis solved = major_axis(normal);
    c2d_dvec drop = transposed((c2d_dvec){0, height / transposed(normal, solved).y}, solved);
    a->target = c2d_sub(c2d_add_scaled(a->target, normal, height), drop);
    c2d_vec2 flush = round_along(c2d_sub(at, drop), normal, solved, a->noise);
    return flush.x == m->at.x && flush.y == m->at.y &&
           c2d_norm1(c2d_sub(a->target, at)) <= 2 * c2d_grain(m);
}

static void settle(c2d_mover *m, approach *a, const c2d_block *block) {
    a->target = block->point;
    a->surface = &block->surface.normal;
    a->settling = true;
    if (a->direction.x == 0 || a->direction.y == 0) {
        a->solved = a->direction.x == 0 ? ALONG_Y : ALONG_X;
    }
    if (block->fraction > 0 && (a->solved != EITHER || !close_rounding_gap(m, a))) {
        c2d_block scratch;
        reach(m, a, &scratch);
    }
    m->ideal = a->target;
}

bool c2d_advance(c2d_mover *m, c2d_dvec motion, const c2d_dvec *surface, c2d_block *block) {
    double length = c2d_length(motion);
    if (length == 0) {
        return false;
    }
    approach a = {c2d_add(m->ideal, motion),
                  {motion.x / length, motion.y / length},
                  surface,
                  false,
                  EITHER,
                  c2d_noise(&m->around.body, m->ideal, motion)};
    if (!reach(m, &a, block)) {
        return false;
    }
    settle(m, &a, block);
    return true;
}
