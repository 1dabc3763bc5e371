/* The turning sweep of any shape against any other. */
#include "collide/general/turning_sweep.h"

#include "base/angle.h"
#include "base/error.h"
#include "base/pose.h"
#include "spatial/box.h"

double c2d_shape_reach(const c2d_shape *shape) {
    c2d_box box = c2d_shape_extent(shape);
    if (c2d_box_is_empty(box)) {
        return 0;
    }
    c2d_dvec corner = {c2d_max(-box.min.x, box.max.x), c2d_max(-box.min.y, box.max.y)};
    /* A pose may stretch lengths by 5e-5. */
    return c2d_length(corner) * (1 + 0x1p-14);
}

static bool hits_at_start(const c2d_operands *pair, const c2d_turning *turning, c2d_hit *out) {
    bool hit = turning->penetrating ? c2d_shapes_penetrate(pair) : c2d_shapes_overlap(pair);
    return hit && (!out || c2d_shapes_sweep(pair, (c2d_vec2){0, 0}, turning->penetrating, out));
}

/* Narrows the fractions to those at which the circle round the pivot that holds A meets B's
 * bounding circle, and returns whether any are left. The slack covers the poses' stretch, and is
 * far more than the rounding of the discriminant can take from the radius, 2^-25 of the offset. */
C2D_INLINE bool clip_to_circles(const c2d_operands *pair, c2d_dvec motion, double *from,
                                double *to) {
    const c2d_convex *a = &pair->a->convex;
    const c2d_convex *b = &pair->b->convex;
    c2d_dvec arm = c2d_rotate(c2d_convex_centre(b), (c2d_dvec){pair->pb.c, pair->pb.s});
    c2d_dvec offset = {(double)pair->pb.x - pair->pa.x + arm.x,
                       (double)pair->pb.y - pair->pa.y + arm.y};
    double radius = c2d_length(c2d_convex_centre(a)) + a->bounding_radius + b->bounding_radius;
    radius += 0x1p-12 * (radius + c2d_norm1(offset) + c2d_norm1(arm) + c2d_norm1(motion));
    double outside = c2d_dot(offset, offset) - radius * radius;
    double speed_squared = c2d_dot(motion, motion);
    double closing = c2d_dot(offset, motion);
    double discriminant = closing * closing - speed_squared * outside;
    if (speed_squared == 0 || discriminant < 0) {
        return outside <= 0;
    }
    double root = sqrt(discriminant);
    *from = c2d_max((closing - root) / speed_squared, 0);
    *to = c2d_min((closing + root) / speed_squared, 1);
    return *from <= *to;
}

static bool sweep_convex_turning(const c2d_operands *pair, const c2d_turning *turning,
                                 c2d_hit *out) {
    double from = 0;
    double to = 1;
    if (pair->a->convex.tag != C2D_TAG_LINE && pair->b->convex.tag != C2D_TAG_LINE &&
        !clip_to_circles(pair, c2d_widen(turning->motion), &from, &to)) {
        return false;
    }
    c2d_part a = c2d_convex_part(&pair->a->convex, &pair->pa);
    c2d_part b = c2d_convex_part(&pair->b->convex, &pair->pb);
    c2d_turning_impact impact;
    if (!c2d_parts_sweep_turning(&a, turning, &b, from, to, &impact)) {
        return false;
    }
    if (out && !(impact.fraction == 0 && hits_at_start(pair, turning, out))) {
        c2d_parts_turning_hit(&a, turning, &b, &impact, out);
    }
    return true;
}

bool c2d_shapes_sweep_turning(const c2d_operands *pair, const c2d_turning *turning, c2d_hit *out) {
    if (turning->radians == 0) {
        return c2d_shapes_sweep(pair, turning->motion, turning->penetrating, out);
    }
    /* Convex shapes that overlap at the start stop there, so only they need the exact test. */
    if (!c2d_both_convex(pair)) {
        return hits_at_start(pair, turning, out) ||
               c2d_sweep_turning_composites(pair, turning, out);
    }
    return (turning->penetrating && hits_at_start(pair, turning, out)) ||
           sweep_convex_turning(pair, turning, out);
}

bool c2d_check_turning(const char *function, float dx, float dy, float radians, c2d_turning *out) {
    *out = (c2d_turning){.motion = {dx, dy}, .radians = radians};
    return (c2d_in_range(dx) && c2d_in_range(dy) && c2d_in_range(radians)) ||
           (c2d_check_coordinate(function, "dx", dx) && c2d_check_coordinate(function, "dy", dy) &&
            c2d_check_coordinate(function, "radians", radians));
}

bool c2d_sweep_turning(const c2d_shape *a, const c2d_pose *pa, float dx, float dy, float radians,
                       const c2d_shape *b, const c2d_pose *pb, c2d_hit *out) {
    c2d_operands pair;
    c2d_turning turning;
    if (a && b && pa && pb && c2d_pose_is_plain(pa) && c2d_pose_is_plain(pb)) {
        pair = (c2d_operands){.a = a, .b = b, .pa = *pa, .pb = *pb};
    } else if (!c2d_check_operands(__func__, a, pa, b, pb, &pair)) {
        return false;
    }
    if (!c2d_check_turning(__func__, dx, dy, radians, &turning)) {
        return false;
    }
    return radians == 0 ? c2d_sweep(a, pa, dx, dy, b, pb, 0, out)
                        : c2d_shapes_sweep_turning(&pair, &turning, out);
}
