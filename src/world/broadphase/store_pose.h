/* Storing one pose: what the calls for one collider and for many have in common. */
#ifndef C2D_WORLD_BROADPHASE_STORE_POSE_H
#define C2D_WORLD_BROADPHASE_STORE_POSE_H

#include "base/simd.h"
#include "world/broadphase/fat_aabb.h"

/* Whether a box holds a square about a pose's position, whose half side grows by `rounding` of each
 * coordinate. Negating the upper sides makes the four comparisons one. */
C2D_INLINE bool c2d_holds_square(const c2d_box *box, c2d_f4 pose, float half_side, float rounding) {
    c2d_f4 upper = c2d_f4_set(0, 0, -0.0F, -0.0F);
    c2d_f4 position = c2d_f4_low_halves(pose, pose);
    c2d_f4 half = c2d_f4_add(c2d_f4_splat(half_side),
                             c2d_f4_mul(c2d_f4_abs(position), c2d_f4_splat(rounding)));
    c2d_f4 sides = c2d_f4_sub(c2d_f4_xor(position, upper), half);
    return !c2d_f4_bits(c2d_f4_less(sides, c2d_f4_xor(c2d_f4_load(box), upper)));
}

/* Whether a box holds c2d_disc_box() of a pose's position. */
C2D_INLINE bool c2d_holds_disc(const c2d_box *box, c2d_f4 pose, float radius) {
    return c2d_holds_square(box, pose, radius * C2D_DISC_GROWTH, C2D_POSITION_ROUNDING);
}

/* Whether a box holds c2d_posed_box() of a shape with this bounding radius, however it is rotated.
 * That box passes the radius by its slack, which is under 2^-12 + 2^-17 of it, and by its allowance
 * for rounding and its own rounding, which are at most 6 times 2^-24 of a coordinate. One more is
 * for the rounding here. */
C2D_INLINE bool c2d_holds_any_rotation(const c2d_box *box, c2d_f4 pose, float radius) {
    return c2d_holds_square(box, pose, radius * (1 + 0x1p-11F), 0x1p-21F);
}

/* Whether a plain collider is turning to a pose, and fills so much of its bounding circle that the
 * circle's box will do for it, with no look at its shape. */
C2D_INLINE bool c2d_turns_in_circle(const c2d_world *world, uint32_t slot, c2d_f4 pose) {
    const c2d_proxy *proxy = &world->proxies[slot];
    if (proxy->flags & (C2D_PROXY_DISC | C2D_PROXY_FAST | C2D_PROXY_SPECIAL)) {
        return false;
    }
    c2d_f4 kept = c2d_f4_equal(c2d_f4_swap_halves(pose), c2d_f4_load_pair(&world->rotations[slot]));
    return (~c2d_f4_bits(kept) & 3) && c2d_inner_radius(proxy) >= C2D_STOUT * proxy->radius;
}

/* Adding zero turns -0 into 0. */
C2D_INLINE c2d_f4 c2d_canonical_lanes(c2d_f4 pose) {
    c2d_f4 zero = c2d_f4_equal(pose, c2d_f4_splat(0));
    c2d_f4 unset = c2d_f4_and(zero, c2d_f4_swap_pairs(zero));
    return c2d_f4_add(pose, c2d_f4_and(unset, c2d_f4_set(0, 0, 1, 0)));
}

/* The arrays that every change of pose touches. A loop keeps its own copy in registers. */
typedef struct c2d_pose_store {
    c2d_proxy *proxies;
    c2d_vec2 *rotations;
    c2d_motion_history *histories;
    const c2d_box *boxes;
    const uint32_t *due;
    uint32_t frame;
} c2d_pose_store;

C2D_INLINE c2d_pose_store c2d_pose_store_of(const c2d_world *world) {
    return (c2d_pose_store){world->proxies, world->rotations, world->histories,
                            world->boxes,   world->due,       world->counters.frame};
}

C2D_INLINE c2d_f4 c2d_stored_pose(const c2d_pose_store *to, uint32_t slot) {
    return c2d_f4_low_halves(c2d_f4_load(&to->proxies[slot]),
                             c2d_f4_load_pair(&to->rotations[slot]));
}

C2D_INLINE c2d_motion_history c2d_history_after(const c2d_pose_store *to, uint32_t slot,
                                                c2d_f4 pose, c2d_f4 old) {
    uint32_t signs = c2d_f4_bits(c2d_f4_less(pose, old)) & 3;
    return (c2d_motion_history)((((uint32_t)to->histories[slot] >> 8) * 4 + signs) << 8 |
                                to->frame);
}

C2D_INLINE void c2d_write_pose(const c2d_pose_store *to, uint32_t slot, c2d_f4 pose) {
    c2d_f4_store_pair(&to->proxies[slot], pose);
    c2d_f4_store_pair(&to->rotations[slot], c2d_f4_swap_halves(pose));
}

/* Stores a valid pose if it is the commonest case: a plain disc that stays in its box. One that
 * only turns has not moved. */
C2D_INLINE bool c2d_store_quickly(const c2d_pose_store *to, uint32_t slot, c2d_f4 pose) {
    const c2d_proxy *proxy = &to->proxies[slot];
    uint32_t kinds =
        C2D_PROXY_FAST | C2D_PROXY_PINNED | C2D_PROXY_DISABLED | C2D_PROXY_DISC | C2D_PROXY_SPECIAL;
    if ((proxy->flags & kinds) != C2D_PROXY_DISC ||
        !c2d_holds_disc(&to->boxes[slot], pose, proxy->radius)) {
        return false;
    }
    c2d_f4 old = c2d_f4_load(proxy);
    if (~c2d_f4_bits(c2d_f4_equal(pose, old)) & 3) {
        to->histories[slot] = c2d_history_after(to, slot, pose, old);
    }
    c2d_write_pose(to, slot, c2d_canonical_lanes(pose));
    return true;
}

/* Stores a canonical pose if it is the next commonest case: a plain collider of another shape whose
 * bounding circle stays in its box. Its shape is not read. */
C2D_INLINE bool c2d_store_by_circle(const c2d_pose_store *to, uint32_t slot, c2d_f4 pose) {
    const c2d_proxy *proxy = &to->proxies[slot];
    uint32_t kinds = C2D_PROXY_FAST | C2D_PROXY_PINNED | C2D_PROXY_DISABLED | C2D_PROXY_DISC |
                     C2D_PROXY_SPECIAL | C2D_PROXY_MAP;
    if ((proxy->flags & kinds) || to->histories[slot] == C2D_FIRST_HISTORY ||
        !c2d_holds_any_rotation(&to->boxes[slot], pose, proxy->radius)) {
        return false;
    }
    c2d_f4 old = c2d_stored_pose(to, slot);
    if (!c2d_f4_all(c2d_f4_equal(pose, old))) {
        to->histories[slot] = c2d_history_after(to, slot, pose, old);
    }
    c2d_write_pose(to, slot, pose);
    return true;
}

#define C2D_PLAIN_EXCESS 0.99e-4F

/* True for nearly every valid pose, and for no other: the sum of squares rounds by under 1e-6. */
C2D_INLINE bool c2d_is_plainly_valid(c2d_f4 pose) {
    const float range = (float)C2D_MAX_COORDINATE;
    c2d_f4 at = c2d_canonical_lanes(pose);
    c2d_f4 squares = c2d_f4_mul(at, at);
    c2d_f4 excess =
        c2d_f4_sub(c2d_f4_add(squares, c2d_f4_swap_pairs(squares)), c2d_f4_set(0, 0, 1, 1));
    c2d_f4 sizes = c2d_f4_abs(c2d_f4_low_halves(pose, c2d_f4_swap_halves(excess)));
    return c2d_f4_bits(c2d_f4_at_most(
               sizes, c2d_f4_set(range, range, C2D_PLAIN_EXCESS, C2D_PLAIN_EXCESS))) == 0xF;
}

/* What became of a collider's box. */
typedef enum c2d_box_change {
    C2D_BOX_KEPT,
    C2D_BOX_RENEWED, /* it was due, and the new one is near the old */
    C2D_BOX_OUTGROWN
} c2d_box_change;

C2D_INLINE void c2d_note_new_box(c2d_world *world, uint32_t slot, c2d_box_change change) {
    c2d_world_counters *counters = &world->counters;
    c2d_mark_stale(world, slot);
    counters->predictor.renewals++;
    counters->predictor.has_guessed = true;
    if (change == C2D_BOX_OUTGROWN) {
        uint32_t tree = c2d_tree_of(world->proxies[slot].flags);
        counters->predictor.escapes[tree]++;
        counters->wave.escapes += tree == C2D_MOVING_TREE;
        c2d_clear_due(world, slot);
    }
}

/* Stores any canonical pose. If it is a change, it replaces the box where it must, is asked to or
 * is due to; the tree is left to update. It touches no other collider's data, so tasks may run it
 * side by side. */
c2d_box_change c2d_store_pose(c2d_world *world, uint32_t slot, c2d_f4 pose, bool renew);

/* Brings a tree up to date with a collider's new box. Returns whether it was built again. */
bool c2d_move_in_tree(c2d_world *world, uint32_t slot, c2d_box_change change);

#endif
