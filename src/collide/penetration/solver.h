/* The push that parts two whole shapes of which at least one is a composite. */
#ifndef C2D_COLLIDE_PENETRATION_SOLVER_H
#define C2D_COLLIDE_PENETRATION_SOLVER_H

#include "collide/general/operands.h"

/* As c2d_collide(). `out` is not NULL. */
bool c2d_composites_collide(const c2d_operands *pair, c2d_contact *out);

/* Where a push finds its pairs of parts: one shape A against any number of others. Embed it first
 * in a larger struct to give the callbacks their state. */
typedef struct c2d_mtv_source {
    /* Hands `search` to c2d_visit_pairs() for each shape that A, from its unchanged pose, may meet
     * within the search's scope. It is called many times and must offer the same parts each time.
     */
    void (*search)(struct c2d_mtv_source *source, c2d_pair_search *search);
    /* Whether A would penetrate anything at another pose. It settles places with no room to spare,
     * where a seam and a snug fit look alike. NULL if A is convex and has area, and so fits no
     * seam. */
    bool (*penetrates)(struct c2d_mtv_source *source, const c2d_pose *pa);
    /* `search` may set this before each shape, to learn which one the push ends on. */
    uint64_t tag;
    /* The poses given to `penetrates` are measured from here, which takes nothing from any pose by
     * rounding. Floats then reach the same places wherever in the world the shapes stand. */
    c2d_vec2 origin;
} c2d_mtv_source;

C2D_INLINE c2d_pose c2d_pose_from_origin(const c2d_mtv_source *source, c2d_pose pose) {
    return (c2d_pose){pose.x - source->origin.x, pose.y - source->origin.y, pose.c, pose.s};
}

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
