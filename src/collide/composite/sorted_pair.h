/* The map between the frames of two posed shapes, and a pair of those with the smaller first. */
#ifndef C2D_COLLIDE_COMPOSITE_SORTED_PAIR_H
#define C2D_COLLIDE_COMPOSITE_SORTED_PAIR_H

#include "collide/general/operands.h"
#include "shape/composite.h"
#include "spatial/box.h"

/* The product of two complex numbers: v turned by (c, s). */
C2D_INLINE c2d_dvec c2d_turn_by(c2d_dvec rotation, c2d_dvec v) {
    return c2d_add(c2d_scale(rotation, v.x), c2d_scale(c2d_left(rotation), v.y));
}

C2D_INLINE c2d_dvec c2d_pose_rotation(const c2d_pose *pose) { return (c2d_dvec){pose->c, pose->s}; }

/* The rotation that undoes a pose's, stretch included. */
C2D_INLINE c2d_dvec c2d_pose_inverse_rotation(const c2d_pose *pose) {
    c2d_dvec rotation = c2d_pose_rotation(pose);
    return c2d_scale((c2d_dvec){rotation.x, -rotation.y}, 1 / c2d_dot(rotation, rotation));
}

/* Takes the points of one frame to another. */
typedef struct c2d_relative_pose {
    c2d_dvec rotation, shift;
} c2d_relative_pose;

C2D_INLINE c2d_relative_pose c2d_pose_within(const c2d_pose *pose, const c2d_pose *frame) {
    c2d_dvec inverse = c2d_pose_inverse_rotation(frame);
    c2d_dvec apart = {(double)pose->x - frame->x, (double)pose->y - frame->y};
    return (c2d_relative_pose){c2d_turn_by(inverse, c2d_pose_rotation(pose)),
                               c2d_turn_by(inverse, apart)};
}

C2D_INLINE c2d_dvec c2d_carry_point(const c2d_relative_pose *relative, c2d_dvec point) {
    return c2d_add(c2d_turn_by(relative->rotation, point), relative->shift);
}

/* How far off a carried point may be. The inverse rounds three times, each turn twice more with a
 * growth of at most 1.42, and the sums twice: under 16 times 2^-53. */
C2D_INLINE double c2d_carry_error(const c2d_relative_pose *relative, c2d_dvec point) {
    return 0x1p-49 * (c2d_norm1(point) + c2d_norm1(relative->shift));
}

C2D_INLINE c2d_dvec c2d_box_middle(c2d_box box) {
    return c2d_scale(c2d_add(c2d_widen(box.min), c2d_widen(box.max)), 0.5);
}

C2D_INLINE c2d_dvec c2d_box_half_size(c2d_box box) {
    return c2d_scale(c2d_sub(c2d_widen(box.max), c2d_widen(box.min)), 0.5);
}

/* A box of the other frame that holds all within `margin`, in the world, of a box of the first. */
C2D_INLINE c2d_box c2d_carry_box(const c2d_relative_pose *relative, c2d_box box, double margin) {
    c2d_dvec middle = c2d_box_middle(box);
    c2d_dvec half = c2d_box_half_size(box);
    c2d_dvec turn = {fabs(relative->rotation.x), fabs(relative->rotation.y)};
    double growth = margin * C2D_RADIUS_ALLOWANCE + 2 * c2d_carry_error(relative, middle) +
                    0x1p-48 * (half.x + half.y);
    c2d_dvec reach = {turn.x * half.x + turn.y * half.y + growth,
                      turn.y * half.x + turn.x * half.y + growth};
    c2d_dvec centre = c2d_carry_point(relative, middle);
    return c2d_box_around(c2d_sub(centre, reach), c2d_add(centre, reach));
}

/* One of the two. */
typedef struct c2d_pair_member {
    const c2d_shape *shape;
    const c2d_pose *pose;
    c2d_box extent; /* see c2d_shape_extent() */
} c2d_pair_member;

C2D_INLINE c2d_pair_member c2d_member_of(const c2d_shape *shape, const c2d_pose *pose) {
    return (c2d_pair_member){shape, pose,
                             c2d_shape_is_convex(shape) ? c2d_shape_extent(shape)
                                                        : c2d_composite_of(shape)->extent};
}

typedef struct c2d_sorted_pair {
    c2d_pair_member small, large; /* a convex shape counts as the smaller */
    c2d_relative_pose small_in_large;
} c2d_sorted_pair;

/* The shapes are bounded, not empty and not tile maps, and at most one is convex. */
C2D_INLINE void c2d_sort_pair(c2d_sorted_pair *pair, const c2d_operands *given) {
    c2d_pair_member a = c2d_member_of(given->a, &given->pa);
    c2d_pair_member b = c2d_member_of(given->b, &given->pb);
    bool swapped = c2d_shape_is_convex(b.shape);
    if (!swapped && !c2d_shape_is_convex(a.shape)) {
        /* Between shapes of like size the choice matters little, and would be hard to predict. */
        swapped = c2d_box_longer_side(a.extent) > 2 * c2d_box_longer_side(b.extent);
    }
    pair->small = swapped ? b : a;
    pair->large = swapped ? a : b;
    pair->small_in_large = c2d_pose_within(pair->small.pose, pair->large.pose);
}

#endif
