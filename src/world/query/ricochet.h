/* C2D_FILTER_SKIP_START: casts that begin and end on the free side of every surface. */
#ifndef C2D_WORLD_QUERY_RICOCHET_H
#define C2D_WORLD_QUERY_RICOCHET_H

#include "world/query/part_cast.h"

/* The position to cast from: the cast's own if that is clear or buried, and otherwise a clear one
 * within rounding of it. */
c2d_vec2 c2d_clear_start(const c2d_part_cast *cast);

/* For a cast that hits nothing: whether the way to its rounded end is blocked all the same. */
bool c2d_rounded_end_is_blocked(const c2d_part_cast *cast, c2d_world_hit *out);

/* Each changes a hit by rounding, so that the cast can go straight to where the next will start:
 * a ray's point, or the position that a shape's fraction gives when counted from `given_start`. */
void c2d_clear_hit_point(const c2d_part_cast *cast, c2d_hit *hit);
void c2d_clear_hit_fraction(const c2d_part_cast *cast, c2d_vec2 given_start, c2d_hit *hit);

#endif
