/* The const tables that take a pair of shapes to its kernel.
 *
 * An entry is a whole query. It answers if its float filter can, and otherwise hands its arguments,
 * unchanged, to the general form below, which checks them and is exact for every pair. Shapes and
 * poses are not NULL. */
#ifndef C2D_COLLIDE_DISPATCH_H
#define C2D_COLLIDE_DISPATCH_H

#include "base/cpu.h"
#include "collide/general/operands.h"

typedef bool c2d_overlap_fn(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                            const c2d_pose *pb, bool penetrating);
typedef bool c2d_collide_fn(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                            const c2d_pose *pb, c2d_contact *out);
typedef float c2d_distance_fn(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b,
                              const c2d_pose *pb, c2d_nearest *out);
typedef bool c2d_sweep_fn(const c2d_shape *a, const c2d_pose *pa, float dx, float dy,
                          const c2d_shape *b, const c2d_pose *pb, uint32_t flags, c2d_hit *out);
typedef bool c2d_raycast_fn(const c2d_shape *target, const c2d_pose *pose, float x, float y,
                            float dx, float dy, c2d_hit *out);

c2d_overlap_fn c2d_general_overlap;
c2d_collide_fn c2d_general_collide;
c2d_distance_fn c2d_general_distance;
c2d_sweep_fn c2d_general_sweep;
c2d_raycast_fn c2d_general_raycast;

/* Rows are padded to a power of two. */
enum { C2D_TABLE_ROW = 8 };

typedef struct c2d_kernels {
    c2d_overlap_fn *overlap[C2D_TAG_COUNT][C2D_TABLE_ROW];
    c2d_collide_fn *collide[C2D_TAG_COUNT][C2D_TABLE_ROW];
    c2d_distance_fn *distance[C2D_TAG_COUNT][C2D_TABLE_ROW];
    c2d_sweep_fn *sweep[C2D_TAG_COUNT][C2D_TABLE_ROW];
    c2d_raycast_fn *raycast[C2D_TAG_COUNT];
} c2d_kernels;

#define C2D_DECLARE_KERNELS(set) extern const c2d_kernels c2d_kernels_##set;
C2D_FOR_EACH_SIMD(C2D_DECLARE_KERNELS)

#endif
