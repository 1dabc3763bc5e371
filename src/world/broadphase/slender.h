/* Long thin colliders, whose boxes are full of others that they come nowhere near.
 *
 * Such a collider is pinned: its box has no room to spare, and any move makes it stale. In return
 * its cached pairs need only cover what is near its true shape. */
#ifndef C2D_WORLD_BROADPHASE_SLENDER_H
#define C2D_WORLD_BROADPHASE_SLENDER_H

#include "world/state.h"

typedef struct c2d_known_slab {
    uint32_t slot;
    c2d_slab slab;
} c2d_known_slab;

/* The slabs that one task of a join has worked out: a cache in which each slot has one place. */
typedef struct c2d_slab_memo {
    const c2d_world *world;
    c2d_known_slab *known;
    uint32_t size;
    bool is_ready; /* most joins need no slab, so the cache is cleared only for the first */
} c2d_slab_memo;

/* A memo in a task's share of the scratch, for a join whose work is split so. */
c2d_slab_memo c2d_slab_memo_for(const c2d_world *world, c2d_split work, uint32_t task);

/* A slab that holds a pinned collider, and for any other the whole plane. */
c2d_slab c2d_pinned_slab(c2d_slab_memo *memo, uint32_t slot);

/* A box this many times as long as another holds enough of those to be worth thinning. */
#define C2D_LONG_BOX 8.0F

/* Whether a collider with this tight box is better pinned though it moves. */
bool c2d_fills_little_of(const c2d_world *world, uint32_t slot, c2d_box box);

C2D_INLINE bool c2d_is_slender(const c2d_world *world, uint32_t slot, c2d_box box) {
    uint32_t never = C2D_PROXY_DISC | C2D_PROXY_MAP | C2D_PROXY_FAST;
    return !(world->proxies[slot].flags & never) &&
           c2d_box_longer_side(box) > C2D_LONG_BOX * world->trees[C2D_MOVING_TREE].typical_size &&
           c2d_fills_little_of(world, slot, box);
}

/* Whether two colliders, of which one at least is pinned, cannot overlap until one is stale. */
bool c2d_stay_apart(c2d_slab_memo *memo, uint32_t a, uint32_t b);

#endif
