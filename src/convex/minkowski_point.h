/* Where a translation of A lies in a difference grown by its radius. */
#ifndef C2D_CONVEX_MINKOWSKI_POINT_H
#define C2D_CONVEX_MINKOWSKI_POINT_H

#include "convex/minkowski.h"
#include "convex/pair.h"

/* The relation that the sign of (the distance between the cores) - radius stands for. */
C2D_INLINE c2d_relation c2d_relation_of(int offset) { return (c2d_relation)(1 - offset); }

/* The relation of the parts once A has moved by `shift`. */
c2d_relation c2d_parts_relate_at(const c2d_part *a, c2d_vec2 shift, const c2d_part *b);

#endif
