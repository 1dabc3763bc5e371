/* The public pair queries. Each looks its test up in the dispatch table and jumps to it. */
#include "base/pose.h"
#include "collide/table.h"

#define INTERSECT_TABLE(set) c2d_intersect_table_##set,
#define COLLIDE_TABLE(set) c2d_collide_table_##set,
#define DISTANCE_TABLE(set) c2d_distance_table_##set,
#define SWEEP_TABLE(set) c2d_sweep_table_##set,
#define RAYCAST_TABLE(set) c2d_raycast_table_##set,
#define LOOK_UP(tables, a, b) (tables)[(a)->convex.simd][(a)->convex.tag][(b)->convex.tag]

C2D_INLINE const c2d_pose *or_identity(const c2d_pose *pose) {
    return C2D_UNLIKELY(!pose) ? &c2d_identity_pose : pose;
}

C2D_INLINE bool dispatch_intersect(C2D_PAIR_PARAMETERS, bool penetrating) {
    static c2d_intersect_row *const tables[] = {C2D_FOR_EACH_SIMD(INTERSECT_TABLE)};
    if (C2D_UNLIKELY(!a || !b)) {
        return c2d_intersect_general(a, pa, b, pb, penetrating);
    }
    return LOOK_UP(tables, a, b)(a, or_identity(pa), b, or_identity(pb), penetrating);
}

#if C2D_BUILDS(INTERSECT)
bool c2d_overlap(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb) {
    return dispatch_intersect(a, pa, b, pb, false);
}

bool c2d_penetrates(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                    const c2d_pose *pb) {
    return dispatch_intersect(a, pa, b, pb, true);
}
#endif

#if C2D_BUILDS(COLLIDE)
bool c2d_collide(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                 c2d_contact *out) {
    static c2d_collide_row *const tables[] = {C2D_FOR_EACH_SIMD(COLLIDE_TABLE)};
    if (C2D_UNLIKELY(!a || !b || !out)) {
        return c2d_collide_general(a, pa, b, pb, out);
    }
    return LOOK_UP(tables, a, b)(a, or_identity(pa), b, or_identity(pb), out);
}
#endif

#if C2D_BUILDS(DISTANCE)
float c2d_distance(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                   c2d_nearest *out) {
    static c2d_distance_row *const tables[] = {C2D_FOR_EACH_SIMD(DISTANCE_TABLE)};
    if (C2D_UNLIKELY(!a || !b)) {
        return c2d_distance_general(a, pa, b, pb, out);
    }
    return LOOK_UP(tables, a, b)(a, or_identity(pa), b, or_identity(pb), out);
}
#endif

#if C2D_BUILDS(SWEEP)
bool c2d_sweep(const c2d_shape *a, const c2d_pose *pa, float dx, float dy, const c2d_shape *b,
               const c2d_pose *pb, uint32_t flags, c2d_hit *out) {
    static c2d_sweep_row *const tables[] = {C2D_FOR_EACH_SIMD(SWEEP_TABLE)};
    if (C2D_UNLIKELY(!a || !b || flags > C2D_SWEEP_PENETRATING)) {
        return c2d_sweep_general(a, pa, dx, dy, b, pb, flags, out);
    }
    return LOOK_UP(tables, a, b)(a, or_identity(pa), dx, dy, b, or_identity(pb), flags, out);
}
#endif

#if C2D_BUILDS(RAYCAST)
bool c2d_raycast(const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx,
                 float dy, c2d_hit *out) {
    static c2d_raycast_fn *const *const tables[] = {C2D_FOR_EACH_SIMD(RAYCAST_TABLE)};
    if (C2D_UNLIKELY(!target)) {
        return c2d_raycast_general(target, pose, x, y, dx, dy, out);
    }
    c2d_raycast_fn *test = tables[target->convex.simd][target->convex.tag];
    return test(target, or_identity(pose), x, y, dx, dy, out);
}
#endif
