/* The renewal wave, which spreads the upkeep of a large moving tree over the frames.
 *
 * Boxes that are renewed together cost a fraction of those renewed alone, since their part of the
 * tree is packed and joined in bulk. But renewing all at once makes one frame in a dozen several
 * times as long as the rest. So each update chooses the next strip of the plane, whose colliders
 * become due. They get new boxes as they move, and are then repacked. The wave crosses the world in
 * the time that a box lasts. */
#ifndef C2D_WORLD_BROADPHASE_RENEWAL_WAVE_H
#define C2D_WORLD_BROADPHASE_RENEWAL_WAVE_H

#include "world/state.h"

/* Thinner strips than this have too much edge. A tree of only a few is renewed all at once. */
enum { C2D_MIN_STRIP = 4096, C2D_MIN_STRIPS = 8 };

C2D_INLINE bool c2d_has_wave(const c2d_world *world) {
    return world->trees[C2D_MOVING_TREE].item_count >= C2D_MIN_STRIPS * C2D_MIN_STRIP;
}

/* Each of these two overwrites the scratch. The first ends an update, before its frame does. */
void c2d_advance_wave(c2d_world *world);
/* Repacks the colliders that are due, after which none is. Changes must be guarded against. */
void c2d_repack_due(c2d_world *world);

/* Starts again, when all the moving boxes are new. */
void c2d_restart_wave(c2d_world *world);

#endif
