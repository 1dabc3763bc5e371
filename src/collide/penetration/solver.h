/* The push that parts two whole shapes of which at least one is a composite. */
#ifndef C2D_COLLIDE_PENETRATION_SOLVER_H
#define C2D_COLLIDE_PENETRATION_SOLVER_H

#include "collide/general/operands.h"
#include "collide/penetration/source.h"

/* As c2d_collide(). `out` is not NULL. */
bool c2d_composites_collide(const c2d_operands *pair, c2d_contact *out);

typedef struct c2d_mtv {
    c2d_dvec shift;      /* -normal * depth, before rounding to float */
    c2d_contact contact; /* as c2d_collide() gives it */
    uint64_t tag;
    bool is_tight; /* it ends with no room to spare on any side */
} c2d_mtv;

/* The shortest translation after which A penetrates nothing. Returns false if A overlaps nothing,
 * or if the translation is longer than `limit`: no place further than that is looked at. If two
 * lines cross, the depth is infinite and the shift is zero. */
bool c2d_find_mtv_within(c2d_mtv_source *source, double limit, c2d_mtv *out);

C2D_INLINE bool c2d_find_mtv(c2d_mtv_source *source, c2d_mtv *out) {
    return c2d_find_mtv_within(source, INFINITY, out);
}

#endif
