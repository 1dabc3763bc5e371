/* The contact between any two shapes. */
#include "query/dispatch.h"
#include "query/push.h"

bool c2d_shapes_collide(const c2d_operands *pair, c2d_contact *out) {
    if (!out) {
        return c2d_shapes_overlap(pair);
    }
    if (!c2d_shape_is_convex(pair->a) || !c2d_shape_is_convex(pair->b)) {
        return c2d_composites_collide(pair, out);
    }
    c2d_part a = c2d_convex_part(&pair->a->convex, &pair->pa);
    c2d_part b = c2d_convex_part(&pair->b->convex, &pair->pb);
    c2d_axis axis = c2d_parts_axis(&a, &b);
    if (axis.relation == C2D_APART) {
        return false;
    }
    c2d_parts_contact(&a, &b, &axis, out);
    return true;
}

bool c2d_general_collide(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                         const c2d_pose *pb, c2d_contact *out) {
    c2d_operands pair;
    return c2d_check_operands("c2d_collide", a, pa, b, pb, &pair) && c2d_shapes_collide(&pair, out);
}
