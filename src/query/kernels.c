#include "base/simd.h"
#include "query/dispatch.h"

#define ROW(f)                                                                                     \
    { f, f, f, f, f, f, f }
#define GRID(f)                                                                                    \
    { ROW(f), ROW(f), ROW(f), ROW(f), ROW(f), ROW(f), ROW(f) }

const c2d_kernels C2D_KERNEL(c2d_kernels) = {GRID(c2d_general_overlap), GRID(c2d_general_collide),
                                             GRID(c2d_general_distance), GRID(c2d_general_sweep),
                                             ROW(c2d_general_raycast)};
