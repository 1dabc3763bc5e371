/* The public pair queries. Each looks its test up in the dispatch table and jumps to it. */
#include "base/pose.h"
#include "collide/table.h"

#define ADDRESS_OF_TABLE(set) &c2d_table_##set,
static const c2d_dispatch_table *const tables_by_level[] = {C2D_FOR_EACH_SIMD(ADDRESS_OF_TABLE)};

C2D_INLINE const c2d_pair_tests *tests_for(const c2d_shape *a, const c2d_shape *b) {
    return &tables_by_level[a->convex.simd]->pairs[a->convex.tag][b->convex.tag];
}

C2D_INLINE const c2d_pose *or_identity(const c2d_pose *pose) {
    return C2D_UNLIKELY(!pose) ? &c2d_identity_pose : pose;
}

C2D_INLINE bool dispatch_intersect(C2D_PAIR_PARAMETERS, bool penetrating) {
    if (C2D_UNLIKELY(!a || !b)) {
        return c2d_intersect_general(a, pa, b, pb, penetrating);
    }
    return tests_for(a, b)->intersect(a, or_identity(pa), b, or_identity(pb), penetrating);
}

bool c2d_overlap(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb) {
    return dispatch_intersect(a, pa, b, pb, false);
}

bool c2d_penetrates(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                    const c2d_pose *pb) {
    return dispatch_intersect(a, pa, b, pb, true);
}

/* Shapes are closed, so to contain a point is to overlap it. The poses are checked first, so that a
 * failure names this function. */
bool c2d_contains(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb) {
    if (!a || !b || b->convex.tag != C2D_TAG_POINT) {
        return c2d_contains_general(a, pa, b, pb);
    }
    c2d_operands pair;
    return c2d_check_operands(__func__, a, pa, b, pb, &pair) &&
           tests_for(a, b)->intersect(a, &pair.pa, b, &pair.pb, false);
}

bool c2d_collide(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                 c2d_contact *out) {
    if (C2D_UNLIKELY(!a || !b || !out)) {
        return c2d_collide_general(a, pa, b, pb, out);
    }
    return tests_for(a, b)->collide(a, or_identity(pa), b, or_identity(pb), out);
}

float c2d_distance(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                   c2d_nearest *out) {
    if (C2D_UNLIKELY(!a || !b)) {
        return c2d_distance_general(a, pa, b, pb, out);
    }
    return tests_for(a, b)->distance(a, or_identity(pa), b, or_identity(pb), out);
}

bool c2d_sweep(const c2d_shape *a, const c2d_pose *pa, float dx, float dy, const c2d_shape *b,
               const c2d_pose *pb, uint32_t flags, c2d_hit *out) {
    if (C2D_UNLIKELY(!a || !b || flags > C2D_SWEEP_PENETRATING)) {
        return c2d_sweep_general(a, pa, dx, dy, b, pb, flags, out);
    }
    return tests_for(a, b)->sweep(a, or_identity(pa), dx, dy, b, or_identity(pb), flags, out);
}

bool c2d_raycast(const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx,
                 float dy, c2d_hit *out) {
    if (C2D_UNLIKELY(!target)) {
        return c2d_raycast_general(target, pose, x, y, dx, dy, out);
    }
    c2d_raycast_fn *test = tables_by_level[target->convex.simd]->raycast[target->convex.tag];
    return test(target, or_identity(pose), x, y, dx, dy, out);
}
