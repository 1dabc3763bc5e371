/* Setting one collider's pose, and keeping the index true to it. */
#include "base/error.h"
#include "world/broadphase/slender.h"
#include "world/broadphase/store_pose.h"
#include "world/family.h"

/* A long path leaves a box that the collider might never leave. */
C2D_INLINE bool box_serves(uint32_t flags, c2d_box box, c2d_box needed) {
    return !(flags & C2D_PROXY_PINNED) && c2d_box_holds(box, needed) &&
           !((flags & C2D_PROXY_FAST) &&
             c2d_box_longer_side(box) > 128 * c2d_box_longer_side(needed));
}

C2D_INLINE c2d_box next_box(c2d_world *world, uint32_t slot, c2d_box needed, c2d_f4 change,
                            bool with_all) {
    uint32_t *flags = &world->proxies[slot].flags;
    if (c2d_is_slender(world, slot, needed)) {
        *flags |= C2D_PROXY_PINNED;
        return needed;
    }
    *flags &= ~(uint32_t)C2D_PROXY_PINNED;
    return c2d_fat_aabb(world, slot, needed, change, with_all);
}

C2D_NOINLINE c2d_box_change c2d_store_pose(c2d_world *world, uint32_t slot, c2d_f4 pose,
                                           bool renew) {
    c2d_pose_store to = c2d_pose_store_of(world);
    uint32_t flags = to.proxies[slot].flags;
    c2d_f4 old = c2d_stored_pose(&to, slot);
    if (c2d_f4_bits(c2d_f4_equal(pose, old)) == 0xF) {
        return C2D_BOX_KEPT;
    }
    uint32_t history = c2d_history_after(&to, slot, pose, old);
    /* A new collider is taken to have been going the way that it starts. */
    if (to.histories[slot] == C2D_FIRST_HISTORY) {
        history = (history & 0x300) * 0x55 | to.frame;
    }
    if ((flags & C2D_PROXY_FAST) && !c2d_has_moved(world, slot)) {
        c2d_f4_store_pair(&world->starts[slot], old);
        if (flags & C2D_PROXY_SPECIAL) {
            c2d_pose from = c2d_pose_of(world, slot);
            c2d_start_path(world, slot, &from);
        }
    }
    bool in_circle = c2d_turns_in_circle(world, slot, pose);
    to.histories[slot] = (c2d_motion_history)history;
    c2d_write_pose(&to, slot, pose);
    if (flags & C2D_PROXY_DISABLED) {
        return C2D_BOX_KEPT;
    }
    c2d_box before = to.boxes[slot];
    const c2d_proxy *proxy = &to.proxies[slot];
    c2d_box needed = in_circle ? c2d_any_rotation_box(proxy->x, proxy->y, proxy->radius)
                               : c2d_needed_box(world, slot);
    bool due = c2d_has_bit(to.due, slot);
    if (!renew && !(due && !c2d_has_bit(world->stale, slot)) && box_serves(flags, before, needed)) {
        return C2D_BOX_KEPT;
    }
    c2d_box box = world->boxes[slot] = next_box(world, slot, needed, c2d_f4_sub(pose, old), renew);
    return due && c2d_box_meets(box, before) &&
                   c2d_box_longer_side(box) <= c2d_oversize_limit(&world->trees[C2D_MOVING_TREE])
               ? C2D_BOX_RENEWED
               : C2D_BOX_OUTGROWN;
}

bool c2d_move_in_tree(c2d_world *world, uint32_t slot, c2d_box_change change) {
    c2d_dynamic_bvh_items items = c2d_items_of(world);
    c2d_dynamic_bvh *tree = &world->trees[c2d_tree_of(world->proxies[slot].flags)];
    if (change == C2D_BOX_RENEWED) {
        c2d_dynamic_bvh_nudge(tree, &items, slot);
        return false;
    }
    return c2d_dynamic_bvh_move(tree, &items, slot);
}

static C2D_NOINLINE void reinsert_one(c2d_world *world, uint32_t slot, c2d_vec2 from,
                                      c2d_box_change change) {
    const c2d_proxy *proxy = &world->proxies[slot];
    c2d_note_escape(&world->counters.predictor, world->histories[slot], c2d_tight_box(world, slot),
                    (c2d_vec2){proxy->x - from.x, proxy->y - from.y});
    c2d_note_new_box(world, slot, change);
    c2d_move_in_tree(world, slot, change);
    c2d_check_map_boxes(world);
}

/* Stores a canonical pose if it is a character's usual step: a plain convex shape that is not
 * rotated moves within its box. */
C2D_INLINE bool store_shift(const c2d_world *world, const c2d_pose_store *to, uint32_t slot,
                            c2d_f4 pose) {
    const c2d_convex *convex = &world->shapes[slot]->convex;
    uint32_t kinds =
        C2D_PROXY_FAST | C2D_PROXY_PINNED | C2D_PROXY_DISABLED | C2D_PROXY_DISC | C2D_PROXY_SPECIAL;
    if ((to->proxies[slot].flags & kinds) || convex->tag >= C2D_TAG_LINE ||
        to->histories[slot] == C2D_FIRST_HISTORY) {
        return false;
    }
    /* Negating the upper sides makes the four comparisons one. */
    c2d_f4 upper = c2d_f4_set(0, 0, -0.0F, -0.0F);
    c2d_f4 outside = c2d_f4_less(c2d_f4_xor(c2d_shifted_sides(convex, pose), upper),
                                 c2d_f4_xor(c2d_f4_load(&to->boxes[slot]), upper));
    if (c2d_f4_bits(outside) || c2d_f4_bits(c2d_f4_equal(pose, c2d_f4_set(0, 0, 1, 0))) >> 2 != 3) {
        return false;
    }
    c2d_f4 old = c2d_stored_pose(to, slot);
    if (c2d_f4_bits(c2d_f4_equal(pose, old)) != 0xF) {
        to->histories[slot] = c2d_history_after(to, slot, pose, old);
    }
    c2d_write_pose(to, slot, pose);
    return true;
}

C2D_INLINE void place_slot(c2d_world *world, uint32_t slot, c2d_f4 pose) {
    c2d_pose_store to = c2d_pose_store_of(world);
    c2d_vec2 from = {to.proxies[slot].x, to.proxies[slot].y};
    if (!c2d_has_bit(to.due, slot) &&
        (c2d_store_quickly(&to, slot, pose) || store_shift(world, &to, slot, pose) ||
         c2d_store_by_circle(&to, slot, pose))) {
        return;
    }
    c2d_box_change change = c2d_store_pose(world, slot, pose, false);
    if (change != C2D_BOX_KEPT) {
        reinsert_one(world, slot, from, change);
    }
}

/* The caller has likely just written the pose field by field, and a wide load would wait for it. */
C2D_INLINE c2d_f4 lanes_of(const c2d_pose *pose) {
    return c2d_f4_set(pose->x, pose->y, pose->c, pose->s);
}

void c2d_place_alone(c2d_world *world, uint32_t slot, const c2d_pose *pose, bool teleported) {
    if (teleported && (world->proxies[slot].flags & C2D_PROXY_FAST)) {
        c2d_start_path(world, slot, pose);
    }
    place_slot(world, slot, lanes_of(pose));
}

C2D_INLINE void place_with_children(c2d_world *world, uint32_t slot, c2d_f4 pose) {
    place_slot(world, slot, pose);
    if (C2D_UNLIKELY(world->proxies[slot].flags & C2D_PROXY_SPECIAL)) {
        c2d_bring_children(world, slot, false);
    }
}

void c2d_world_place(c2d_world *world, c2d_id id, const c2d_pose *pose) {
    place_with_children(world, c2d_slot_of_id(id), lanes_of(pose));
}

void c2d_refit_box(c2d_world *world, uint32_t slot) {
    c2d_box needed = c2d_needed_box(world, slot);
    if (c2d_is_enabled(world->proxies[slot].flags) && !c2d_box_holds(world->boxes[slot], needed)) {
        world->boxes[slot] = needed;
        c2d_note_new_box(world, slot, C2D_BOX_OUTGROWN);
        c2d_move_in_tree(world, slot, C2D_BOX_OUTGROWN);
    }
}

static bool check_move(const char *function, const c2d_world *world, c2d_id id,
                       const c2d_pose *pose, c2d_pose *out) {
    return c2d_world_check_changeable(function, world) && world &&
           c2d_world_check_id(function, world, id) && c2d_check_pose(function, "pose", pose, out);
}

bool c2d_world_set_pose(c2d_world *world, c2d_id id, const c2d_pose *pose) {
    if (world && pose && !world->callbacks && c2d_is_live(world, id) &&
        c2d_is_plainly_valid(lanes_of(pose))) {
        place_with_children(world, c2d_slot_of_id(id), c2d_canonical_lanes(lanes_of(pose)));
        return true;
    }
    c2d_pose at;
    if (!check_move(__func__, world, id, pose, &at)) {
        return false;
    }
    c2d_world_place(world, id, &at);
    return true;
}

bool c2d_world_teleport(c2d_world *world, c2d_id id, const c2d_pose *pose) {
    c2d_pose at;
    if (!check_move(__func__, world, id, pose, &at)) {
        return false;
    }
    c2d_place_alone(world, c2d_slot_of_id(id), &at, true);
    c2d_bring_children(world, c2d_slot_of_id(id), true);
    return true;
}

bool c2d_world_get_pose(const c2d_world *world, c2d_id id, c2d_pose *out) {
    if (!c2d_world_check_id(__func__, world, id) || !c2d_check_pointer(__func__, "out", out)) {
        return false;
    }
    *out = c2d_pose_of(world, c2d_slot_of_id(id));
    return true;
}
