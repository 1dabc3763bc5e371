/* Whether shapes overlap or penetrate, where at least one is an outline or a compound. */
#ifndef C2D_COLLIDE_COMPOSITE_RELATE_H
#define C2D_COLLIDE_COMPOSITE_RELATE_H

#include "base/cpu.h"
#include "collide/general/operands.h"

/* What is known for sure about two shapes. */
typedef enum c2d_finding {
    C2D_FOUND_NOTHING,
    C2D_FOUND_APART,
    C2D_FOUND_OVERLAP, /* they touch at least */
    C2D_FOUND_PENETRATION
} c2d_finding;

/* Neither shape is a line or a tile map. The search stops at an overlap unless `penetrating`. */
typedef c2d_finding c2d_relate_fn(const c2d_operands *pair, bool penetrating);

c2d_relate_fn c2d_relate_composites;

/* The same with no compound, for each instruction set. All find the same. */
#define C2D_DECLARE_RELATE_BY_EDGES(set) c2d_relate_fn c2d_relate_by_edges_##set;
C2D_FOR_EACH_SIMD(C2D_DECLARE_RELATE_BY_EDGES)

#endif
