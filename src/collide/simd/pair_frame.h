/* Two posed convex shapes as the float filters see them, and the bound on the filters' error.
 *
 * A filter estimates how far apart the shapes are, without a branch on the answer, and is sure of
 * itself if the estimate is further from zero than `error`. docs/numerics.md derives the bound. A
 * filter is never sure of bad input, so that the general path is the only one to report it. */
#ifndef C2D_COLLIDE_SIMD_PAIR_FRAME_H
#define C2D_COLLIDE_SIMD_PAIR_FRAME_H

#include "base/simd.h"
#include "convex/convex_data.h"

/* Lengths below this may have lost their squares to underflow. */
#define C2D_LEAST_LENGTH 0x1p-58F

typedef struct c2d_verdict {
    bool sure;
    bool hit;
} c2d_verdict;

/* From two findings that exclude each other. An `or` would invite a branch on the first. */
C2D_INLINE c2d_verdict c2d_either(bool hit, bool miss) { return (c2d_verdict){hit != miss, hit}; }

/* Each vector of four holds an (x, y) for A and then one for B. */
typedef struct c2d_view {
    const c2d_convex *shapes[2];
    const c2d_pose *poses[2];
    bool wide;    /* a shape may have more than one block of lanes; constant in any one kernel */
    bool precise; /* floats are good enough for lengths and normals, and not only for a decision */
    c2d_f4 position;
    c2d_f4 rotation;  /* (c, s) */
    c2d_f4 base, arm; /* the centre in the world is their sum */
    c2d_f4 between;   /* from this centre to the other, in the world */
    float slack;      /* the part of the error of `between` that does not shrink with it */
    float radius;     /* the sum of the radii */
    float size;       /* bounds every length in the pair */
    float relative_error, error;
} c2d_view;

/* Each (x, y) turned by its (c, s), or turned back. */
C2D_INLINE c2d_f4 c2d_pairs_sine_term(c2d_f4 rotation, c2d_f4 v) {
    c2d_f4 sines = c2d_f4_xor(c2d_f4_odds(rotation), c2d_f4_set(-0.0F, 0, -0.0F, 0));
    return c2d_f4_mul(sines, c2d_f4_swap_pairs(v));
}
C2D_INLINE c2d_f4 c2d_pairs_turn(c2d_f4 rotation, c2d_f4 v) {
    return c2d_f4_add(c2d_f4_mul(c2d_f4_evens(rotation), v), c2d_pairs_sine_term(rotation, v));
}
C2D_INLINE c2d_f4 c2d_pairs_unturn(c2d_f4 rotation, c2d_f4 v) {
    return c2d_f4_sub(c2d_f4_mul(c2d_f4_evens(rotation), v), c2d_pairs_sine_term(rotation, v));
}
/* x + y of each pair, in both of its lanes. */
C2D_INLINE c2d_f4 c2d_pairs_sum(c2d_f4 v) { return c2d_f4_add(v, c2d_f4_swap_pairs(v)); }
C2D_INLINE c2d_f4 c2d_pairs_load(const c2d_vec2 *a, const c2d_vec2 *b) {
    return c2d_f4_low_halves(c2d_f4_load_pair(a), c2d_f4_load_pair(b));
}
C2D_INLINE c2d_vec2 c2d_pairs_get(c2d_f4 v, uint32_t which) {
    return (c2d_vec2){c2d_f4_lane(v, 2 * which), c2d_f4_lane(v, 2 * which + 1)};
}

/* One of the pairs, in both places. */
C2D_INLINE c2d_f4 c2d_pairs_repeat(c2d_f4 v, uint32_t which) {
    c2d_vec2 pairs[2];
    c2d_f4_store(pairs, v);
    c2d_f4 pair = c2d_f4_load_pair(&pairs[which]);
    return c2d_f4_low_halves(pair, pair);
}
C2D_INLINE c2d_f4 c2d_pairs_of(c2d_vec2 v) { return c2d_f4_set(v.x, v.y, v.x, v.y); }
C2D_INLINE c2d_f4 c2d_pairs_scale(c2d_f4 v, float k) { return c2d_f4_mul(v, c2d_f4_splat(k)); }

/* Unlike a scalar maximum with a constant, this never becomes a branch. */
C2D_INLINE float c2d_positive_part(float a) {
    return c2d_f4_lane(c2d_f4_max(c2d_f4_splat(a), c2d_f4_splat(0)), 0);
}

C2D_INLINE float c2d_dotf(c2d_vec2 a, c2d_vec2 b) { return a.x * b.x + a.y * b.y; }
C2D_INLINE float c2d_crossf(c2d_vec2 a, c2d_vec2 b) { return a.x * b.y - a.y * b.x; }
C2D_INLINE float c2d_clampf(float a, float low, float high) {
    return c2d_f4_lane(
        c2d_f4_min(c2d_f4_max(c2d_f4_splat(a), c2d_f4_splat(low)), c2d_f4_splat(high)), 0);
}
C2D_INLINE c2d_vec2 c2d_turnf(c2d_vec2 rotation, c2d_vec2 v) {
    return (c2d_vec2){rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

C2D_INLINE c2d_f4 c2d_lanes_in_range(c2d_f4 v) {
    return c2d_f4_at_most(c2d_f4_abs(v), c2d_f4_splat((float)C2D_MAX_COORDINATE));
}

/* Reads the poses; false unless they are surely valid. A rotation that is further from unit length
 * than rounding explains scales lengths by as much, and that is counted as error. */
C2D_INLINE bool c2d_view_poses(c2d_view *view, const c2d_convex *a, const c2d_pose *pa,
                               const c2d_convex *b, const c2d_pose *pb, bool wide) {
    c2d_f4 first = c2d_f4_load(pa);
    c2d_f4 second = c2d_f4_load(pb);
    c2d_f4 given = c2d_f4_high_halves(first, second);
    view->shapes[0] = a;
    view->shapes[1] = b;
    view->poses[0] = pa;
    view->poses[1] = pb;
    view->wide = wide;
    view->position = c2d_f4_low_halves(first, second);
    view->rotation = c2d_f4_or(given, c2d_f4_and(c2d_f4_zero_pairs(given), c2d_f4_set(1, 0, 1, 0)));
    view->radius = a->radius + b->radius;

    /* One vector vouches for all but the furthest positions and the roughest rotations. */
    c2d_f4 squares = c2d_f4_add_pairs(c2d_f4_mul(view->position, view->position),
                                      c2d_f4_mul(view->rotation, view->rotation));
    c2d_f4 limits = c2d_f4_set(9e17F, 9e17F, 1 + 0x1p-22F, 1 + 0x1p-22F);
    c2d_f4 usual =
        c2d_f4_and(c2d_f4_at_most(squares, limits),
                   c2d_f4_less(c2d_f4_set(-1, -1, 1 - 0x1.4p-22F, 1 - 0x1.4p-22F), squares));
    view->precise = true;
    view->relative_error = 0x1.4p-19F;
    if (C2D_LIKELY(c2d_f4_all(usual))) {
        return true;
    }
    float drift_a = fabsf(c2d_f4_lane(squares, 2) - 1);
    float drift_b = fabsf(c2d_f4_lane(squares, 3) - 1);
    if (drift_a > 0x1p-22F || drift_b > 0x1p-22F) {
        view->precise = false;
        view->relative_error += drift_a + drift_b;
    }
    return c2d_f4_all(c2d_lanes_in_range(view->position)) && drift_a < 0.99e-4F &&
           drift_b < 0.99e-4F;
}

C2D_INLINE bool c2d_view_is_unrotated(const c2d_view *view) {
    return c2d_f4_bits(c2d_f4_equal(view->rotation, c2d_f4_set(1, 0, 1, 0))) == 15;
}

/* A point of one shape's frame, from its pose's position, in doubles. */
C2D_INLINE c2d_dvec c2d_view_turn(const c2d_view *view, uint32_t which, c2d_dvec point) {
    c2d_dvec rotation = c2d_widen(c2d_pairs_get(view->rotation, which));
    return c2d_add(c2d_scale(rotation, point.x), c2d_scale(c2d_left(rotation), point.y));
}

C2D_INLINE c2d_dvec c2d_view_position(const c2d_view *view, uint32_t which) {
    return (c2d_dvec){view->poses[which]->x, view->poses[which]->y};
}

C2D_INLINE c2d_f4 c2d_pairs_narrow(c2d_dvec a, c2d_dvec b) {
    return c2d_f4_set((float)a.x, (float)a.y, (float)b.x, (float)b.y);
}

/* Floats would lose a small shape that is far from its frame's zero, so doubles place it. */
C2D_INLINE bool c2d_view_remote_centres(c2d_view *view) {
    c2d_dvec arm_a = c2d_view_turn(view, 0, c2d_convex_centre(view->shapes[0]));
    c2d_dvec arm_b = c2d_view_turn(view, 1, c2d_convex_centre(view->shapes[1]));
    c2d_dvec apart = c2d_sub(c2d_view_position(view, 1), c2d_view_position(view, 0));
    c2d_dvec between = c2d_add(c2d_sub(arm_b, arm_a), apart);
    c2d_dvec centre_a = c2d_add(arm_a, c2d_view_position(view, 0));
    c2d_dvec centre_b = c2d_add(arm_b, c2d_view_position(view, 1));
    view->between = c2d_pairs_narrow(between, c2d_neg(between));
    view->base = c2d_pairs_narrow(centre_a, centre_b);
    view->arm = c2d_pairs_narrow(c2d_sub(centre_a, c2d_widen(c2d_pairs_get(view->base, 0))),
                                 c2d_sub(centre_b, c2d_widen(c2d_pairs_get(view->base, 1))));
    view->slack = 0x1p-49F * (view->shapes[0]->magnitude + view->shapes[1]->magnitude);
    return view->slack <=
           0x1p-26 * (c2d_norm1(between) + view->shapes[0]->reach + view->shapes[1]->reach);
}

/* Unlike adding 0, adding this can be compiled away. */
#define C2D_NO_EXTRA (-0.0F)

/* Sets the rest, or returns false. `extra` is any other length that the filter will handle. */
C2D_INLINE bool c2d_view_centres(c2d_view *view, float extra) {
    const c2d_convex *a = view->shapes[0];
    const c2d_convex *b = view->shapes[1];
    uint32_t placing = a->placing | b->placing;
    view->base = view->position;
    view->arm = c2d_f4_splat(0);
    view->between = c2d_f4_sub(c2d_f4_swap_halves(view->base), view->base);
    view->slack = 0;
    if (placing != C2D_AT_ZERO) {
        if (C2D_LIKELY(placing == C2D_NEAR_ZERO)) {
            view->arm = c2d_pairs_turn(view->rotation, c2d_pairs_load(&a->centre, &b->centre));
            view->between =
                c2d_f4_add(view->between, c2d_f4_sub(c2d_f4_swap_halves(view->arm), view->arm));
            c2d_f4 arms = c2d_pairs_sum(c2d_f4_abs(view->arm));
            view->slack = 0x1p-21F * c2d_f4_lane(c2d_f4_add(arms, c2d_f4_swap_halves(arms)), 0);
        } else if (!c2d_view_remote_centres(view)) {
            return false;
        }
    }
    view->size =
        c2d_f4_lane(c2d_pairs_sum(c2d_f4_abs(view->between)), 0) + (a->reach + b->reach + extra);
    view->error = view->relative_error * view->size + C2D_LEAST_LENGTH;
    return true;
}

C2D_INLINE c2d_f4 c2d_squared_centre_distance(const c2d_view *view) {
    return c2d_pairs_sum(c2d_f4_mul(view->between, view->between));
}

/* Whether the circles that hold the shapes are surely apart. A kernel that branches on its answer
 * asks this first, since a misprediction costs less the sooner it is found. */
C2D_INLINE bool c2d_view_out_of_reach(const c2d_view *view) {
    float reach = view->shapes[0]->reach + view->shapes[1]->reach + view->error;
    return c2d_f4_lane(c2d_squared_centre_distance(view), 0) > reach * reach;
}

/* Whether the error is within what lengths may have. */
C2D_INLINE bool c2d_view_is_precise(const c2d_view *view) {
    return view->precise && view->size > 0x1p22F * C2D_LEAST_LENGTH;
}

/* The other's centre, and the other's rotation, in each shape's frame. */
C2D_INLINE c2d_f4 c2d_view_seen(const c2d_view *view) {
    return c2d_pairs_unturn(view->rotation, view->between);
}
C2D_INLINE c2d_f4 c2d_view_relative(const c2d_view *view) {
    return c2d_pairs_unturn(view->rotation, c2d_f4_swap_halves(view->rotation));
}

/* The two points at `offsets`, in the world's axes, from one shape's centre. */
C2D_INLINE c2d_f4 c2d_view_points(const c2d_view *view, uint32_t which, c2d_f4 offsets) {
    return c2d_f4_add(c2d_pairs_repeat(view->base, which),
                      c2d_f4_add(c2d_pairs_repeat(view->arm, which), offsets));
}

/* The verdict of an estimate of the signed distance. */
C2D_INLINE c2d_verdict c2d_verdict_of(const c2d_view *view, float separation) {
    return (c2d_verdict){fabsf(separation) > view->error, separation < 0};
}

#endif
