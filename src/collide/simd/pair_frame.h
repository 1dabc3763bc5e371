/* The relative frame of two posed convex shapes, in floats, and the bound on the filters' error.
 *
 * A filter estimates how far apart the shapes are, without a branch on the answer, and is sure of
 * itself if the estimate is further from zero than `error`. docs/numerics.md derives the bound. A
 * filter is never sure of bad input, so that the general path is the only one to report it. */
#ifndef C2D_COLLIDE_SIMD_PAIR_FRAME_H
#define C2D_COLLIDE_SIMD_PAIR_FRAME_H

#include "base/simd.h"
#include "shape/shape.h"

/* Lengths below this may have lost their squares to underflow. */
#define C2D_LEAST_LENGTH 0x1p-58F

typedef struct c2d_filter_result {
    bool sure;
    bool hit;
} c2d_filter_result;

C2D_INLINE c2d_filter_result c2d_unsure(void) { return (c2d_filter_result){false, false}; }

/* From two findings that exclude each other. An `or` would invite a branch on the first. */
C2D_INLINE c2d_filter_result c2d_hit_or_miss(bool hit, bool miss) {
    return (c2d_filter_result){hit != miss, hit};
}

/* Each vector of four holds an (x, y) for A and then one for B. */
typedef struct c2d_pair_frame {
    const c2d_convex *shapes[2];
    const c2d_pose *poses[2];
    bool wide;    /* a shape may have more than one block of lanes; constant in any one kernel */
    bool swapped; /* shape 0 is the caller's B */
    bool precise; /* floats are good enough for lengths and normals, and not only for a decision */
    c2d_f4 position;
    c2d_f4 rotation;  /* (c, s) */
    c2d_f4 base, arm; /* the centre in the world is their sum */
    c2d_f4 between;   /* from this centre to the other, in the world */
    float slack;      /* the part of the error of `between` that does not shrink with it */
    float radius;     /* the sum of the radii */
    float size;       /* bounds every length in the pair */
    float relative_error, error;
} c2d_pair_frame;

/* Each (x, y) turned by its (c, s), or turned back. */
C2D_INLINE c2d_f4 c2d_xy_sine_term(c2d_f4 rotation, c2d_f4 v) {
    c2d_f4 sines = c2d_f4_xor(c2d_f4_odds(rotation), c2d_f4_set(-0.0F, 0, -0.0F, 0));
    return c2d_f4_mul(sines, c2d_f4_swap_pairs(v));
}
C2D_INLINE c2d_f4 c2d_xy_rotate(c2d_f4 rotation, c2d_f4 v) {
    return c2d_f4_add(c2d_f4_mul(c2d_f4_evens(rotation), v), c2d_xy_sine_term(rotation, v));
}
C2D_INLINE c2d_f4 c2d_xy_unrotate(c2d_f4 rotation, c2d_f4 v) {
    return c2d_f4_sub(c2d_f4_mul(c2d_f4_evens(rotation), v), c2d_xy_sine_term(rotation, v));
}
/* x + y of each pair, in both of its lanes. */
C2D_INLINE c2d_f4 c2d_xy_sum(c2d_f4 v) { return c2d_f4_add(v, c2d_f4_swap_pairs(v)); }
C2D_INLINE c2d_f4 c2d_xy_load(const c2d_vec2 *a, const c2d_vec2 *b) {
    return c2d_f4_low_halves(c2d_f4_load_pair(a), c2d_f4_load_pair(b));
}
C2D_INLINE c2d_vec2 c2d_xy_get(c2d_f4 v, uint32_t which) {
    return (c2d_vec2){c2d_f4_lane(v, 2 * which), c2d_f4_lane(v, 2 * which + 1)};
}

/* One of the pairs, in both places. */
C2D_INLINE c2d_f4 c2d_xy_repeat(c2d_f4 v, uint32_t which) {
    c2d_vec2 pairs[2];
    c2d_f4_store(pairs, v);
    c2d_f4 pair = c2d_f4_load_pair(&pairs[which]);
    return c2d_f4_low_halves(pair, pair);
}
C2D_INLINE c2d_f4 c2d_xy_splat(c2d_vec2 v) { return c2d_f4_set(v.x, v.y, v.x, v.y); }
C2D_INLINE c2d_f4 c2d_xy_scale(c2d_f4 v, float k) { return c2d_f4_mul(v, c2d_f4_splat(k)); }

/* The width and height of a box, in both pairs. */
C2D_INLINE c2d_f4 c2d_xy_size(const c2d_box *box) {
    c2d_f4 corners = c2d_f4_load(box);
    return c2d_f4_abs(c2d_f4_sub(c2d_f4_swap_halves(corners), corners));
}

/* Flips the sign bits if `flag` is 1, without a branch. */
C2D_INLINE c2d_f4 c2d_negate_if(c2d_f4 v, uint32_t flag) {
    return c2d_f4_xor(v, c2d_f4_splat(c2d_float_of_bits(flag << 31)));
}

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
C2D_INLINE c2d_vec2 c2d_rotatef(c2d_vec2 rotation, c2d_vec2 v) {
    return (c2d_vec2){rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

C2D_INLINE c2d_f4 c2d_lanes_in_range(c2d_f4 v) {
    return c2d_f4_at_most(c2d_f4_abs(v), c2d_f4_splat((float)C2D_MAX_COORDINATE));
}

/* Reads the poses; false unless they are surely valid. A rotation that is further from unit length
 * than rounding explains scales lengths by as much, and that is counted as error. */
C2D_INLINE bool c2d_pair_set_poses(c2d_pair_frame *pair, const c2d_convex *a, const c2d_pose *pa,
                                   const c2d_convex *b, const c2d_pose *pb, bool wide) {
    c2d_f4 first = c2d_f4_load(pa);
    c2d_f4 second = c2d_f4_load(pb);
    c2d_f4 given = c2d_f4_high_halves(first, second);
    pair->shapes[0] = a;
    pair->shapes[1] = b;
    pair->poses[0] = pa;
    pair->poses[1] = pb;
    pair->wide = wide;
    pair->position = c2d_f4_low_halves(first, second);
    pair->rotation = c2d_f4_or(given, c2d_f4_and(c2d_f4_zero_pairs(given), c2d_f4_set(1, 0, 1, 0)));
    pair->radius = a->radius + b->radius;

    /* One vector vouches for all but the furthest positions and the roughest rotations. */
    c2d_f4 squares = c2d_f4_add_pairs(c2d_f4_mul(pair->position, pair->position),
                                      c2d_f4_mul(pair->rotation, pair->rotation));
    c2d_f4 limits = c2d_f4_set(9e17F, 9e17F, 1 + 0x1p-22F, 1 + 0x1p-22F);
    c2d_f4 usual =
        c2d_f4_and(c2d_f4_at_most(squares, limits),
                   c2d_f4_less(c2d_f4_set(-1, -1, 1 - 0x1.4p-22F, 1 - 0x1.4p-22F), squares));
    pair->precise = true;
    pair->relative_error = 0x1.4p-19F;
    if (C2D_LIKELY(c2d_f4_all(usual))) {
        return true;
    }
    float drift_a = fabsf(c2d_f4_lane(squares, 2) - 1);
    float drift_b = fabsf(c2d_f4_lane(squares, 3) - 1);
    if (drift_a > 0x1p-22F || drift_b > 0x1p-22F) {
        pair->precise = false;
        pair->relative_error += drift_a + drift_b;
    }
    return c2d_f4_all(c2d_lanes_in_range(pair->position)) && drift_a < 0.99e-4F &&
           drift_b < 0.99e-4F;
}

C2D_INLINE bool c2d_pair_is_unrotated(const c2d_pair_frame *pair) {
    return c2d_f4_bits(c2d_f4_equal(pair->rotation, c2d_f4_set(1, 0, 1, 0))) == 15;
}

/* A point of one shape's frame, from its pose's position, in doubles. */
C2D_INLINE c2d_dvec c2d_pair_rotate(const c2d_pair_frame *pair, uint32_t which, c2d_dvec point) {
    c2d_dvec rotation = c2d_widen(c2d_xy_get(pair->rotation, which));
    return c2d_add(c2d_scale(rotation, point.x), c2d_scale(c2d_left(rotation), point.y));
}

C2D_INLINE c2d_dvec c2d_pair_position(const c2d_pair_frame *pair, uint32_t which) {
    return (c2d_dvec){pair->poses[which]->x, pair->poses[which]->y};
}

C2D_INLINE c2d_f4 c2d_xy_narrow(c2d_dvec a, c2d_dvec b) {
    return c2d_f4_set((float)a.x, (float)a.y, (float)b.x, (float)b.y);
}

/* The sum of the shapes' magnitudes. */
C2D_INLINE float c2d_pair_magnitude(const c2d_pair_frame *pair) {
    return c2d_convex_magnitude(pair->shapes[0]) + c2d_convex_magnitude(pair->shapes[1]);
}

/* The middle of each core's bounds, and half their size, in the shape's own frame. */
C2D_INLINE c2d_f4 c2d_pair_local_centres(const c2d_pair_frame *pair) {
    c2d_f4 a = c2d_f4_load(&pair->shapes[0]->core);
    c2d_f4 b = c2d_f4_load(&pair->shapes[1]->core);
    return c2d_xy_scale(c2d_f4_add(c2d_f4_high_halves(a, b), c2d_f4_low_halves(a, b)), 0.5F);
}
C2D_INLINE c2d_f4 c2d_pair_half_sizes(const c2d_pair_frame *pair) {
    c2d_f4 a = c2d_f4_load(&pair->shapes[0]->core);
    c2d_f4 b = c2d_f4_load(&pair->shapes[1]->core);
    return c2d_xy_scale(c2d_f4_sub(c2d_f4_high_halves(a, b), c2d_f4_low_halves(a, b)), 0.5F);
}

/* Floats would lose a small shape that is far from its frame's zero, so doubles place it. */
C2D_INLINE bool c2d_pair_set_remote_centres(c2d_pair_frame *pair) {
    c2d_dvec arm_a = c2d_pair_rotate(pair, 0, c2d_convex_centre(pair->shapes[0]));
    c2d_dvec arm_b = c2d_pair_rotate(pair, 1, c2d_convex_centre(pair->shapes[1]));
    c2d_dvec apart = c2d_sub(c2d_pair_position(pair, 1), c2d_pair_position(pair, 0));
    c2d_dvec between = c2d_add(c2d_sub(arm_b, arm_a), apart);
    c2d_dvec centre_a = c2d_add(arm_a, c2d_pair_position(pair, 0));
    c2d_dvec centre_b = c2d_add(arm_b, c2d_pair_position(pair, 1));
    pair->between = c2d_xy_narrow(between, c2d_neg(between));
    pair->base = c2d_xy_narrow(centre_a, centre_b);
    pair->arm = c2d_xy_narrow(c2d_sub(centre_a, c2d_widen(c2d_xy_get(pair->base, 0))),
                              c2d_sub(centre_b, c2d_widen(c2d_xy_get(pair->base, 1))));
    pair->slack = 0x1p-49F * c2d_pair_magnitude(pair);
    return pair->slack <= 0x1p-26 * (c2d_norm1(between) + pair->shapes[0]->bounding_radius +
                                     pair->shapes[1]->bounding_radius);
}

/* Unlike adding 0, adding this can be compiled away. */
#define C2D_NO_EXTRA (-0.0F)

/* Sets the rest, or returns false. `extra` is any other length that the filter will handle. */
C2D_INLINE bool c2d_pair_set_centres(c2d_pair_frame *pair, float extra) {
    const c2d_convex *a = pair->shapes[0];
    const c2d_convex *b = pair->shapes[1];
    uint32_t centre_offset = a->centre_offset | b->centre_offset;
    pair->base = pair->position;
    pair->arm = c2d_f4_splat(0);
    pair->between = c2d_f4_sub(c2d_f4_swap_halves(pair->base), pair->base);
    pair->slack = 0;
    if (centre_offset != C2D_AT_ZERO) {
        if (C2D_LIKELY(centre_offset == C2D_NEAR_ZERO)) {
            pair->arm = c2d_xy_rotate(pair->rotation, c2d_pair_local_centres(pair));
            pair->between =
                c2d_f4_add(pair->between, c2d_f4_sub(c2d_f4_swap_halves(pair->arm), pair->arm));
            c2d_f4 arms = c2d_xy_sum(c2d_f4_abs(pair->arm));
            pair->slack = 0x1p-21F * c2d_f4_lane(c2d_f4_add(arms, c2d_f4_swap_halves(arms)), 0);
        } else if (!c2d_pair_set_remote_centres(pair)) {
            return false;
        }
    }
    pair->size = c2d_f4_lane(c2d_xy_sum(c2d_f4_abs(pair->between)), 0) +
                 (a->bounding_radius + b->bounding_radius + extra);
    pair->error = pair->relative_error * pair->size + C2D_LEAST_LENGTH;
    return true;
}

C2D_INLINE c2d_f4 c2d_squared_centre_distance(const c2d_pair_frame *pair) {
    return c2d_xy_sum(c2d_f4_mul(pair->between, pair->between));
}

/* Whether the circles that hold the shapes are surely apart. A kernel that branches on its answer
 * asks this first, since a misprediction costs less the sooner it is found. */
C2D_INLINE bool c2d_bounding_circles_apart(const c2d_pair_frame *pair) {
    float reach = pair->shapes[0]->bounding_radius + pair->shapes[1]->bounding_radius + pair->error;
    return c2d_f4_lane(c2d_squared_centre_distance(pair), 0) > reach * reach;
}

/* Whether the error is within what lengths may have. */
C2D_INLINE bool c2d_pair_is_precise(const c2d_pair_frame *pair) {
    return pair->precise && pair->size > 0x1p22F * C2D_LEAST_LENGTH;
}

/* The other's centre, and the other's rotation, in each shape's frame. */
C2D_INLINE c2d_f4 c2d_other_centre(const c2d_pair_frame *pair) {
    return c2d_xy_unrotate(pair->rotation, pair->between);
}
C2D_INLINE c2d_f4 c2d_relative_rotation(const c2d_pair_frame *pair) {
    return c2d_xy_unrotate(pair->rotation, c2d_f4_swap_halves(pair->rotation));
}

/* The two points at `offsets`, in the world's axes, from one shape's centre. */
C2D_INLINE c2d_f4 c2d_pair_world_points(const c2d_pair_frame *pair, uint32_t which,
                                        c2d_f4 offsets) {
    return c2d_f4_add(c2d_xy_repeat(pair->base, which),
                      c2d_f4_add(c2d_xy_repeat(pair->arm, which), offsets));
}

/* The answer that follows from an estimate of the signed distance. */
C2D_INLINE c2d_filter_result c2d_filter_separation(const c2d_pair_frame *pair, float separation) {
    return (c2d_filter_result){fabsf(separation) > pair->error, separation < 0};
}

/* How a test takes its pair. */
enum {
    C2D_NARROW = 0, /* each shape has one block of edges */
    C2D_SORTED = 1, /* the simpler shape becomes shape 0 */
    C2D_WIDE = 2,   /* a shape may have up to C2D_MAX_BLOCKS blocks, */
    C2D_LINEAR = 4  /* or C2D_MAX_SHORT_COUNT edges, since nothing is stored for each */
};
enum { C2D_MAX_BLOCKS = 4, C2D_MAX_LANES = 8 * C2D_MAX_BLOCKS };

/* Reads a test's arguments, or returns false. This is the one place where convex A and B swap. */
C2D_INLINE bool c2d_open_poses(c2d_pair_frame *pair, const c2d_shape *a, const c2d_pose *pa,
                               const c2d_shape *b, const c2d_pose *pb, int how) {
    bool wide = (how & C2D_WIDE) != 0;
    uint32_t most = (how & C2D_LINEAR) ? C2D_MAX_SHORT_COUNT : C2D_MAX_LANES;
    /* A count of 0, which stands for a greater one, wraps round. */
    if (wide && (a->convex.short_count - 1U >= most || b->convex.short_count - 1U >= most)) {
        return false;
    }
    bool swap = (how & C2D_SORTED) && a->convex.tag > b->convex.tag;
    pair->swapped = swap;
    return c2d_pair_set_poses(pair, swap ? &b->convex : &a->convex, swap ? pb : pa,
                              swap ? &a->convex : &b->convex, swap ? pa : pb, wide);
}

/* The same, with the centres and the error bound of shapes at rest. */
C2D_INLINE bool c2d_open_pair(c2d_pair_frame *pair, const c2d_shape *a, const c2d_pose *pa,
                              const c2d_shape *b, const c2d_pose *pb, int how) {
    return c2d_open_poses(pair, a, pa, b, pb, how) && c2d_pair_set_centres(pair, C2D_NO_EXTRA);
}

#endif
