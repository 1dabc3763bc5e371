/* The dispatch table, which takes two tagged shapes to the tests for that pair.
 *
 * A test is a whole query. It answers if its filter is sure, and otherwise hands its arguments,
 * unchanged, to the general test, which checks them and is exact for every pair. It takes its two
 * shapes in either order. Shapes and poses are not NULL, except in a call of a general test. */
#ifndef C2D_COLLIDE_TABLE_H
#define C2D_COLLIDE_TABLE_H

#include "base/cpu.h"
#include "collide/general/operands.h"

#define C2D_PAIR_PARAMETERS                                                                        \
    const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb
#define C2D_SWEEP_PARAMETERS                                                                       \
    const c2d_shape *a, const c2d_pose *pa, float dx, float dy, const c2d_shape *b,                \
        const c2d_pose *pb, uint32_t flags, c2d_hit *out
#define C2D_RAY_PARAMETERS                                                                         \
    const c2d_shape *target, const c2d_pose *pose, float x, float y, float dx, float dy,           \
        c2d_hit *out

/* An intersection test serves c2d_overlap() or, if `penetrating`, c2d_penetrates(). */
typedef bool c2d_intersect_fn(C2D_PAIR_PARAMETERS, bool penetrating);
typedef bool c2d_collide_fn(C2D_PAIR_PARAMETERS, c2d_contact *out);
typedef float c2d_distance_fn(C2D_PAIR_PARAMETERS, c2d_nearest *out);
typedef bool c2d_sweep_fn(C2D_SWEEP_PARAMETERS);
typedef bool c2d_raycast_fn(C2D_RAY_PARAMETERS);

c2d_intersect_fn c2d_intersect_general;
c2d_collide_fn c2d_collide_general;
c2d_distance_fn c2d_distance_general;
c2d_sweep_fn c2d_sweep_general;
c2d_raycast_fn c2d_raycast_general;
bool c2d_contains_general(C2D_PAIR_PARAMETERS);

/* The special tests that are compiled once. kernels.h has those compiled per instruction set. */
c2d_intersect_fn c2d_intersect_point_concave;
c2d_intersect_fn c2d_intersect_convex_tilemap;
c2d_collide_fn c2d_collide_convex_tilemap;
c2d_sweep_fn c2d_sweep_convex_tilemap;
c2d_raycast_fn c2d_raycast_tilemap;

typedef struct c2d_pair_tests {
    c2d_intersect_fn *intersect;
    c2d_collide_fn *collide;
    c2d_distance_fn *distance;
    c2d_sweep_fn *sweep;
} c2d_pair_tests;

typedef struct c2d_dispatch_table {
    c2d_pair_tests pairs[C2D_TAG_COUNT][C2D_TAG_COUNT];
    c2d_raycast_fn *raycast[C2D_TAG_COUNT];
} c2d_dispatch_table;

/* One for each instruction set. */
#define C2D_DECLARE_TABLE(set) extern const c2d_dispatch_table c2d_table_##set;
C2D_FOR_EACH_SIMD(C2D_DECLARE_TABLE)

#endif
