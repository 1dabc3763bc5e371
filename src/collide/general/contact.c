/* The contact between any two shapes. */
#include "collide/penetration/solver.h"
#include "collide/table.h"

bool c2d_shapes_collide(const c2d_operands *pair, c2d_contact *out) {
    if (!out) {
        return c2d_shapes_overlap(pair);
    }
    if (!c2d_both_convex(pair)) {
        return c2d_composites_collide(pair, out);
    }
    c2d_part a = c2d_convex_part(&pair->a->convex, &pair->pa);
    c2d_part b = c2d_convex_part(&pair->b->convex, &pair->pb);
    return c2d_parts_collide(&a, &b, out);
}

bool c2d_collide_general(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                         const c2d_pose *pb, c2d_contact *out) {
    c2d_operands pair;
    return c2d_check_operands("c2d_collide", a, pa, b, pb, &pair) && c2d_shapes_collide(&pair, out);
}
