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

/* The special tests that are compiled once. kernels.h has those compiled per instruction set. */
c2d_intersect_fn c2d_intersect_point_concave;
c2d_intersect_fn c2d_intersect_circle_outline, c2d_intersect_composite;
c2d_collide_fn c2d_collide_circle_outline, c2d_collide_compound, c2d_collide_composite;

/* Each query has a table of its own, for each instruction set. A shift finds a row. */
enum { C2D_ROW_LENGTH = 16 };
typedef c2d_intersect_fn *const c2d_intersect_row[C2D_ROW_LENGTH];
typedef c2d_collide_fn *const c2d_collide_row[C2D_ROW_LENGTH];
typedef c2d_distance_fn *const c2d_distance_row[C2D_ROW_LENGTH];
typedef c2d_sweep_fn *const c2d_sweep_row[C2D_ROW_LENGTH];

#define C2D_DECLARE_TABLES(set)                                                                    \
    extern c2d_intersect_row c2d_intersect_table_##set[C2D_TAG_COUNT];                             \
    extern c2d_collide_row c2d_collide_table_##set[C2D_TAG_COUNT];                                 \
    extern c2d_distance_row c2d_distance_table_##set[C2D_TAG_COUNT];                               \
    extern c2d_sweep_row c2d_sweep_table_##set[C2D_TAG_COUNT];                                     \
    extern c2d_raycast_fn *const c2d_raycast_table_##set[C2D_TAG_COUNT];
C2D_FOR_EACH_SIMD(C2D_DECLARE_TABLES)

/* A linker takes whole object files from a static library. So that a program gets only the queries
 * that it calls, a file that serves several is compiled once for each, with C2D_ONLY_QUERY set to
 * one of these, and keeps each query's functions under `#if C2D_BUILDS()`. */
#define C2D_QUERY_INTERSECT 1
#define C2D_QUERY_COLLIDE 2
#define C2D_QUERY_DISTANCE 3
#define C2D_QUERY_SWEEP 4
#define C2D_QUERY_RAYCAST 5
#if defined(C2D_ONLY_QUERY)
#define C2D_BUILDS(query) (C2D_ONLY_QUERY == C2D_QUERY_##query)
#else
#define C2D_BUILDS(query) 1
#endif

#endif
