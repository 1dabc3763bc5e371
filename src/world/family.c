/* Attaching colliders, and making them follow their parents. */
#include "world/family.h"

#include "base/angle.h"
#include "base/error.h"
#include "base/pose.h"
#include "shape/transform.h"
#include "world/broadphase/fat_aabb.h"

uint32_t c2d_next_below(const c2d_world *world, uint32_t slot, uint32_t top) {
    const c2d_kin *kin = c2d_kin_of(world, slot);
    if (!kin || kin->first_child != C2D_NO_SLOT) {
        return kin ? kin->first_child : C2D_NO_SLOT;
    }
    while (kin->slot != top && kin->next == C2D_NO_SLOT) {
        kin = c2d_kin_of(world, kin->parent);
    }
    return kin->slot == top ? C2D_NO_SLOT : kin->next;
}

/* A mirror negates the local x and angle, and is left over to act on the shape. The product of two
 * rotations may be further from one than a pose may be, and is only then scaled back. */
static c2d_pose attached_pose(const c2d_world *world, const c2d_kin *kin) {
    c2d_pose parent = c2d_pose_of(world, kin->parent);
    c2d_dvec rotation = {parent.c, parent.s};
    double hand = kin->flipped ? -1 : 1;
    c2d_dvec arm = c2d_rotate((c2d_dvec){hand * kin->local.x, kin->local.y}, rotation);
    rotation = c2d_rotate((c2d_dvec){kin->local.c, hand * kin->local.s}, rotation);
    if (fabs(c2d_dot(rotation, rotation) - 1) > 0.99e-4) {
        rotation = c2d_unit(rotation);
    }
    const double range = C2D_MAX_COORDINATE;
    /* Adding zero turns -0 into 0. */
    return (c2d_pose){(float)c2d_clamp(parent.x + arm.x, -range, range) + 0.0F,
                      (float)c2d_clamp(parent.y + arm.y, -range, range) + 0.0F,
                      (float)rotation.x + 0.0F, (float)rotation.y + 0.0F};
}

static void follow_parent(c2d_world *world, uint32_t slot, bool teleported) {
    c2d_pose pose = attached_pose(world, c2d_kin_of(world, slot));
    c2d_place_alone(world, slot, &pose, teleported);
}

void c2d_bring_children(c2d_world *world, uint32_t slot, bool teleported) {
    for (uint32_t below = c2d_next_below(world, slot, slot); below != C2D_NO_SLOT;
         below = c2d_next_below(world, below, slot)) {
        follow_parent(world, below, teleported);
    }
}

c2d_shape *c2d_make_image(const char *function, const c2d_shape *shape) {
    if (c2d_shape_is_grid(shape)) {
        c2d_fail(C2D_ERROR_ARGUMENT, function,
                 "an attached collider cannot be a tile map or a bitmap");
        return NULL;
    }
    return c2d_is_centred_disc(shape) ? c2d_shape_retain(shape)
                                      : c2d_shape_mirrored(function, shape);
}

static void ensure_kin(c2d_world *world, uint32_t slot) {
    if (!c2d_kin_of(world, slot)) {
        *(c2d_kin *)c2d_sparse_add(&world->kin, slot) = (c2d_kin){.slot = slot,
                                                                  .parent = C2D_NO_SLOT,
                                                                  .root = slot,
                                                                  .first_child = C2D_NO_SLOT,
                                                                  .previous = C2D_NO_SLOT,
                                                                  .next = C2D_NO_SLOT};
        c2d_update_special(world, slot);
    }
}

static void drop_kin_if_alone(c2d_world *world, uint32_t slot) {
    const c2d_kin *kin = c2d_kin_of(world, slot);
    if (kin && kin->parent == C2D_NO_SLOT && kin->first_child == C2D_NO_SLOT) {
        c2d_sparse_drop(&world->kin, slot);
        c2d_update_special(world, slot);
    }
}

/* Both colliders keep their records. The parent may be none. */
static void set_parent(c2d_world *world, c2d_kin *kin, uint32_t parent) {
    if (kin->previous != C2D_NO_SLOT) {
        c2d_kin_of(world, kin->previous)->next = kin->next;
    } else if (kin->parent != C2D_NO_SLOT) {
        c2d_kin_of(world, kin->parent)->first_child = kin->next;
    }
    if (kin->next != C2D_NO_SLOT) {
        c2d_kin_of(world, kin->next)->previous = kin->previous;
    }
    kin->parent = parent;
    kin->previous = kin->next = C2D_NO_SLOT;
    if (parent != C2D_NO_SLOT) {
        kin->next = c2d_kin_of(world, parent)->first_child;
        c2d_kin_of(world, parent)->first_child = kin->slot;
    }
    if (kin->next != C2D_NO_SLOT) {
        c2d_kin_of(world, kin->next)->previous = kin->slot;
    }
}

bool c2d_join_family(const char *function, c2d_world *world, const c2d_kin *saved) {
    if (!c2d_sparse_reserve(function, &world->kin, world->kin.count + 2, world->slot_capacity)) {
        return false;
    }
    ensure_kin(world, saved->slot);
    ensure_kin(world, saved->parent);
    c2d_kin *kin = c2d_kin_of(world, saved->slot);
    const c2d_kin *parent = c2d_kin_of(world, saved->parent);
    set_parent(world, kin, saved->parent);
    kin->local = saved->local;
    kin->mirrored = saved->mirrored;
    kin->flipped = parent->flipped != saved->mirrored;
    kin->root = parent->root;
    kin->image = c2d_shape_retain(saved->image);
    return true;
}

void c2d_leave_family(c2d_world *world, uint32_t slot) {
    c2d_kin *kin = c2d_kin_of(world, slot);
    if (kin) {
        uint32_t parent = kin->parent;
        c2d_shape_release(kin->image);
        set_parent(world, kin, C2D_NO_SLOT);
        drop_kin_if_alone(world, slot);
        drop_kin_if_alone(world, parent);
    }
}

/* Brings a collider and its descendants into line with a new parent or a new mirror. */
static void settle_branch(c2d_world *world, uint32_t top) {
    for (uint32_t slot = top; slot != C2D_NO_SLOT; slot = c2d_next_below(world, slot, top)) {
        c2d_kin *kin = c2d_kin_of(world, slot);
        const c2d_kin *parent = c2d_kin_of(world, kin->parent);
        kin->root = parent ? parent->root : slot;
        if (kin->flipped != (parent && parent->flipped != kin->mirrored)) {
            c2d_shape *shape = world->shapes[slot];
            world->shapes[slot] = kin->image;
            kin->image = shape;
            kin->flipped = !kin->flipped;
        }
        c2d_pose pose = parent ? attached_pose(world, kin) : c2d_pose_of(world, slot);
        c2d_place_alone(world, slot, &pose, true);
        c2d_reindex(world, slot);
    }
}

static void detach_from_parent(c2d_world *world, uint32_t slot) {
    c2d_kin *kin = c2d_kin_of(world, slot);
    if (kin && kin->parent != C2D_NO_SLOT) {
        uint32_t parent = kin->parent;
        set_parent(world, kin, C2D_NO_SLOT);
        settle_branch(world, slot);
        c2d_shape_release(kin->image);
        kin->image = NULL;
        drop_kin_if_alone(world, slot);
        drop_kin_if_alone(world, parent);
    }
}

static bool check_no_loop(const char *function, const c2d_world *world, uint32_t slot,
                          uint32_t parent) {
    const c2d_kin *own = c2d_kin_of(world, slot);
    bool has_children = own && own->first_child != C2D_NO_SLOT;
    while (has_children && parent != slot && c2d_kin_of(world, parent)) {
        parent = c2d_kin_of(world, parent)->parent;
    }
    return parent != slot || c2d_fail(C2D_ERROR_ARGUMENT, function,
                                      "parent is the collider itself, or is attached to it");
}

/* Gives both colliders records, and the child an image, or changes nothing. */
static bool prepare_to_attach(const char *function, c2d_world *world, uint32_t slot,
                              uint32_t parent) {
    const c2d_kin *kin = c2d_kin_of(world, slot);
    bool needs_image = !kin || !kin->image;
    size_t missing = (size_t)!kin + !c2d_kin_of(world, parent);
    if (missing > 0 && !c2d_sparse_reserve(function, &world->kin, world->kin.count + missing,
                                           world->slot_capacity)) {
        return false;
    }
    c2d_shape *image = needs_image ? c2d_make_image(function, world->shapes[slot]) : NULL;
    if (needs_image && !image) {
        return false;
    }
    ensure_kin(world, slot);
    ensure_kin(world, parent);
    if (image) {
        c2d_kin_of(world, slot)->image = image;
    }
    return true;
}

static void attach_to_parent(c2d_world *world, uint32_t slot, uint32_t parent,
                             const c2d_pose *local, bool mirrored) {
    c2d_kin *kin = c2d_kin_of(world, slot);
    uint32_t former = kin->parent;
    kin->local = *local;
    if (former == parent && kin->mirrored == mirrored) {
        follow_parent(world, slot, false);
        c2d_bring_children(world, slot, false);
        return;
    }
    kin->mirrored = mirrored;
    set_parent(world, kin, parent);
    settle_branch(world, slot);
    drop_kin_if_alone(world, former);
}

bool c2d_world_attach(c2d_world *world, c2d_id id, c2d_id parent, const c2d_pose *local,
                      uint32_t flags) {
    c2d_pose pose;
    if (!c2d_world_check_changeable(__func__, world) || !c2d_world_check_id(__func__, world, id) ||
        !c2d_check_pose(__func__, "local", local, &pose)) {
        return false;
    }
    if (flags & ~(uint32_t)C2D_ATTACH_MIRRORED) {
        return c2d_fail(C2D_ERROR_ARGUMENT, __func__, "flags has an unknown bit (0x%x)",
                        (unsigned)flags);
    }
    uint32_t slot = c2d_slot_of_id(id);
    if (parent == 0) {
        detach_from_parent(world, slot);
        return true;
    }
    if (!c2d_is_live(world, parent)) {
        return c2d_fail(C2D_ERROR_STALE_ID, __func__,
                        "parent (%.0f) names no collider of this world", (double)parent);
    }
    if (!check_no_loop(__func__, world, slot, c2d_slot_of_id(parent)) ||
        !prepare_to_attach(__func__, world, slot, c2d_slot_of_id(parent))) {
        return false;
    }
    attach_to_parent(world, slot, c2d_slot_of_id(parent), &pose, flags != 0);
    return true;
}
