/* The public pair queries. Each finds its kernel and jumps to it. */
#include "collide/dispatch.h"

#include "base/error.h"

#define ADDRESS_OF_KERNELS(set) &c2d_kernels_##set,
static const c2d_kernels *const kernels_by_level[] = {C2D_FOR_EACH_SIMD(ADDRESS_OF_KERNELS)};

C2D_INLINE const c2d_kernels *kernels_of(const c2d_shape *shape) {
    return kernels_by_level[shape->convex.simd];
}

C2D_INLINE const c2d_pose *or_identity(const c2d_pose *pose) {
    static const c2d_pose identity = {0, 0, 1, 0};
    if (C2D_UNLIKELY(!pose)) {
        return &identity;
    }
    return pose;
}

bool c2d_check_operands(const char *function, const c2d_shape *a, const c2d_pose *pa,
                        const c2d_shape *b, const c2d_pose *pb, c2d_operands *out) {
    out->a = a;
    out->b = b;
    out->tiles = (c2d_tile_filter){0};
    return c2d_check_pointer(function, "a", a) && c2d_check_pose(function, "pa", pa, &out->pa) &&
           c2d_check_pointer(function, "b", b) && c2d_check_pose(function, "pb", pb, &out->pb);
}

C2D_INLINE bool dispatch_overlap(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                                 const c2d_pose *pb, bool penetrating) {
    if (C2D_UNLIKELY(!a || !b)) {
        return c2d_general_overlap(a, pa, b, pb, penetrating);
    }
    return kernels_of(a)->overlap[a->convex.tag][b->convex.tag](a, or_identity(pa), b,
                                                                or_identity(pb), penetrating);
}

bool c2d_overlap(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb) {
    return dispatch_overlap(a, pa, b, pb, false);
}

bool c2d_penetrates(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                    const c2d_pose *pb) {
    return dispatch_overlap(a, pa, b, pb, true);
}

bool c2d_collide(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                 c2d_contact *out) {
    if (C2D_UNLIKELY(!a || !b || !out)) {
        return c2d_general_collide(a, pa, b, pb, out);
    }
    return kernels_of(a)->collide[a->convex.tag][b->convex.tag](a, or_identity(pa), b,
                                                                or_identity(pb), out);
}

float c2d_distance(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                   c2d_nearest *out) {
    if (C2D_UNLIKELY(!a || !b)) {
        return c2d_general_distance(a, pa, b, pb, out);
    }
    return kernels_of(a)->distance[a->convex.tag][b->convex.tag](a, or_identity(pa), b,
                                                                 or_identity(pb), out);
}

bool c2d_sweep(const c2d_shape *a, const c2d_pose *pa, float dx, float dy, const c2d_shape *b,
               const c2d_pose *pb, uint32_t flags, c2d_hit *out) {
    if (C2D_UNLIKELY(!a || !b || flags > C2D_SWEEP_PENETRATING)) {
        return c2d_general_sweep(a, pa, dx, dy, b, pb, flags, out);
    }
    return kernels_of(a)->sweep[a->convex.tag][b->convex.tag](a, or_identity(pa), dx, dy, b,
                                                              or_identity(pb), flags, out);
}

bool c2d_raycast(const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx,
                 float dy, c2d_hit *out) {
    if (C2D_UNLIKELY(!target)) {
        return c2d_general_raycast(target, pose, x, y, dx, dy, out);
    }
    return kernels_of(target)->raycast[target->convex.tag](target, or_identity(pose), x, y, dx, dy,
                                                           out);
}
