/* Attached colliders. A collider with no parent and all that hang from it are a family, whose
 * members neither pair with nor block each other. */
#ifndef C2D_WORLD_FAMILY_H
#define C2D_WORLD_FAMILY_H

#include "world/state.h"

/* A collider has one while it has a parent or a child. Links are slots, or C2D_NO_SLOT. */
typedef struct c2d_kin {
    uint32_t slot, parent;
    c2d_pose local;
    bool mirrored; /* in its parent's frame */

    /* The last child to be attached is the first. Removal frees slots in that order. */
    uint32_t first_child, previous, next;

    /* The rest follows from the above. */
    bool flipped; /* it and its ancestors have an odd number of mirrors */
    uint32_t root;
    /* With a parent, the mirror image of the collider's present shape, which is retained. So this
     * is the shape that the user gave if `flipped`. */
    c2d_shape *image;
} c2d_kin;

C2D_INLINE c2d_kin *c2d_kin_of(const c2d_world *world, uint32_t slot) {
    return c2d_sparse_find(&world->kin, slot);
}

/* A direction in the frame of the shape that the user gave, taken to that of the present shape. */
C2D_INLINE c2d_vec2 c2d_flipped_with(const c2d_kin *kin, c2d_vec2 direction) {
    return (c2d_vec2){kin && kin->flipped ? 0 - direction.x : direction.x, direction.y};
}

C2D_INLINE bool c2d_are_kin(const c2d_world *world, uint32_t a, uint32_t b) {
    if (!(world->proxies[a].flags & world->proxies[b].flags & C2D_PROXY_SPECIAL)) {
        return false;
    }
    const c2d_kin *kin_a = c2d_kin_of(world, a);
    const c2d_kin *kin_b = c2d_kin_of(world, b);
    return kin_a && kin_b && kin_a->root == kin_b->root;
}

/* The collider after `slot` among `top` and its descendants, parents first, or C2D_NO_SLOT. */
uint32_t c2d_next_below(const c2d_world *world, uint32_t slot, uint32_t top);

/* Puts a collider's descendants at their local poses. After a teleport they leave no paths. */
void c2d_bring_children(c2d_world *world, uint32_t slot, bool teleported);

/* The mirror image that an attached collider of this shape needs, or NULL with a report. */
c2d_shape *c2d_make_image(const char *function, const c2d_shape *shape);

/* Hangs a collider of no family from another, as it was saved: its pose, its shape and its path
 * stay as they are. The record gives its slot, parent, local pose, mirror and image. */
bool c2d_join_family(const char *function, c2d_world *world, const c2d_kin *saved);

/* Takes a collider that has no children out of its family, if it has one. */
void c2d_leave_family(c2d_world *world, uint32_t slot);

#endif
