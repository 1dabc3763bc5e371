/* Casts against one collider, a pair of convex parts at a time, with its one-way sides. */
#ifndef C2D_WORLD_QUERY_PART_CAST_H
#define C2D_WORLD_QUERY_PART_CAST_H

#include "world/query/filter.h"

typedef struct c2d_part_cast {
    const c2d_world_search *search;
    const c2d_shape *shape; /* for a ray, a point at zero */
    c2d_pose pose;
    c2d_vec2 motion;
    /* NULL, or the position where the cast ends. The motion is then the way there, rounded. */
    const c2d_vec2 *end;
    bool penetrating;
} c2d_part_cast;

/* How far a cast to a position can stray from its rounded motion. */
C2D_INLINE float c2d_part_cast_stray(const c2d_part_cast *cast) {
    return cast->end ? c2d_float_beyond(0x1p-23 * c2d_norm1(c2d_widen(cast->motion))) : 0;
}

/* Offers `first` each impact that stops the cast, and returns whether any became the first. */
bool c2d_part_cast_offer(const c2d_part_cast *cast, uint32_t slot, c2d_earliest_hit *first);

/* c2d_shapes_sweep() against a collider, for a search that respects one-way sides. */
bool c2d_sweep_one_way(const c2d_part_cast *cast, uint32_t slot, c2d_hit *out);

/* Whether a search must cast at this collider with c2d_sweep_one_way(). */
bool c2d_has_one_way_side(const c2d_world *world, uint32_t slot);

/* The side of a collider's part that blocks, as a unit vector in the world: its tile's, or else the
 * collider's. Zero if all sides do. */
c2d_dvec c2d_one_way_side(const c2d_world *world, uint32_t slot, const c2d_part *part);

#endif
