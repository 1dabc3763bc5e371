/* Adding and removing colliders, and their shapes and settings. */
#include "base/error.h"
#include "base/options.h"
#include "shape/tile_storage.h"
#include "world/broadphase/fat_aabb.h"
#include "world/family.h"

enum { SHAPE_FLAGS = C2D_PROXY_DISC | C2D_PROXY_MAP | C2D_PROXY_EDITABLE };

static const c2d_collider_options default_collider_options = {
    .size = sizeof(c2d_collider_options), .category = 1, .mask = UINT64_MAX};

bool c2d_collider_options_init(c2d_collider_options *options, size_t size) {
    return c2d_options_init(__func__, options, size, &default_collider_options,
                            sizeof default_collider_options);
}

static bool read_collider_options(const char *function, const c2d_collider_options *options,
                                  c2d_collider_options *known) {
    *known = default_collider_options;
    if (!c2d_options_read(function, "options", options, known, sizeof *known)) {
        return false;
    }
    if (known->flags & ~(2U * C2D_COLLIDER_TRUE_PATH - 1)) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "options.flags has an unknown bit (0x%x)",
                        (unsigned)known->flags);
    }
    if ((known->flags & C2D_COLLIDER_TRUE_PATH) && !(known->flags & C2D_COLLIDER_FAST)) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function,
                        "options.flags has C2D_COLLIDER_TRUE_PATH without C2D_COLLIDER_FAST");
    }
    if (known->reserved != 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "options.reserved is not zero");
    }
    return c2d_check_radius(function, "options.margin", known->margin) &&
           c2d_check_coordinate(function, "options.one_way.x", known->one_way.x) &&
           c2d_check_coordinate(function, "options.one_way.y", known->one_way.y) &&
           c2d_check_coordinate(function, "options.conveyor.x", known->conveyor.x) &&
           c2d_check_coordinate(function, "options.conveyor.y", known->conveyor.y);
}

static uint32_t proxy_flags_of(uint32_t public_flags) {
    return public_flags << C2D_GENERATION_BITS & C2D_PROXY_PUBLIC;
}

/* Makes room for a collider with these flags, in `slots` slots. */
static bool reserve_for(const char *function, c2d_world *world, uint32_t slots, uint32_t flags) {
    c2d_dynamic_bvh *tree = &world->trees[c2d_tree_of(proxy_flags_of(flags))];
    return c2d_reserve_slots(function, world, slots, flags & C2D_COLLIDER_FAST) &&
           c2d_dynamic_bvh_reserve(function, tree, tree->item_count + 1) &&
           (!(flags & C2D_COLLIDER_TRUE_PATH) ||
            c2d_sparse_reserve(function, &world->traces, world->traces.count + 1,
                               world->slot_capacity));
}

void c2d_update_special(c2d_world *world, uint32_t slot) {
    uint32_t *flags = &world->proxies[slot].flags;
    const c2d_settings *settings = c2d_settings_of(world, slot);
    bool special = settings->flags || settings->margin > 0 || c2d_kin_of(world, slot);
    world->counters.special_count += (uint32_t)special - ((*flags & C2D_PROXY_SPECIAL) != 0);
    *flags = (*flags & ~C2D_PROXY_SPECIAL) | (special ? C2D_PROXY_SPECIAL : 0);
}

/* A path that becomes true keeps its start, and has turned only from here on. */
static void apply_settings(c2d_world *world, uint32_t slot) {
    if (!(c2d_settings_of(world, slot)->flags & C2D_COLLIDER_TRUE_PATH)) {
        c2d_sparse_drop(&world->traces, slot);
    } else if (!c2d_sparse_find(&world->traces, slot)) {
        *(c2d_trace *)c2d_sparse_add(&world->traces, slot) =
            (c2d_trace){.slot = slot, .start_rotation = world->rotations[slot]};
    }
    c2d_update_special(world, slot);
}

/* Whatever changes a collider's shape or settings takes it out of the index, and puts it back. */
static void leave_index(c2d_world *world, uint32_t slot) {
    uint32_t flags = world->proxies[slot].flags;
    if (c2d_is_enabled(flags)) {
        c2d_dynamic_bvh_items items = c2d_items_of(world);
        c2d_dynamic_bvh_remove(&world->trees[c2d_tree_of(flags)], &items, slot);
    }
    c2d_mark_stale(world, slot);
    c2d_clear_due(world, slot);
}

static void enter_index(c2d_world *world, uint32_t slot) {
    uint32_t *flags = &world->proxies[slot].flags;
    *flags &= ~(uint32_t)C2D_PROXY_PINNED;
    if (c2d_is_enabled(*flags)) {
        c2d_dynamic_bvh_items items = c2d_items_of(world);
        *flags |= *flags & (C2D_PROXY_MAP | C2D_PROXY_FAST) ? 0U : C2D_PROXY_PINNED;
        world->boxes[slot] = c2d_needed_box(world, slot);
        world->counters.wave.arrivals += c2d_tree_of(*flags) == C2D_MOVING_TREE;
        c2d_dynamic_bvh_insert(&world->trees[c2d_tree_of(*flags)], &items, slot);
    }
}

static void describe_shape(c2d_world *world, uint32_t slot) {
    c2d_proxy *proxy = &world->proxies[slot];
    proxy->radius = c2d_proxy_radius(world->shapes[slot]);
    proxy->flags &= ~(uint32_t)C2D_PROXY_DISC;
    proxy->flags |= c2d_is_centred_disc(world->shapes[slot]) ? C2D_PROXY_DISC : 0U;
}

void c2d_reindex(c2d_world *world, uint32_t slot) {
    leave_index(world, slot);
    describe_shape(world, slot);
    enter_index(world, slot);
}

static bool reserve_shape(const char *function, c2d_world *world, const c2d_shape *shape) {
    return !c2d_shape_is_grid(shape) ||
           c2d_reserve_maps(function, world, world->counters.map_count + 1);
}

/* An editable map that came from this world's own c2d_world_get_tilemap() stands for the same
 * original as it does there. */
static c2d_map_entry editable_entry(const c2d_world *world, uint32_t slot, c2d_shape *map) {
    for (uint32_t i = 0; c2d_tilemap_of(map)->is_clone && i < world->counters.map_count; i++) {
        const c2d_map_entry *entry = &world->maps[i];
        if (entry->original && world->shapes[entry->slot] == map) {
            return (c2d_map_entry){slot, entry->home, c2d_shape_retain(entry->original)};
        }
    }
    return (c2d_map_entry){slot, world->serial, c2d_shape_retain(map)};
}

/* Takes over a reference to the shape. */
static void attach_shape(c2d_world *world, uint32_t slot, c2d_shape *shape, bool editable) {
    c2d_proxy *proxy = &world->proxies[slot];
    world->shapes[slot] = shape;
    describe_shape(world, slot);
    if (c2d_shape_is_grid(shape)) {
        c2d_check_map_boxes(world);
        c2d_map_entry entry =
            editable ? editable_entry(world, slot, shape) : (c2d_map_entry){.slot = slot};
        if (world->counters.map_count == 0) {
            world->counters.map_growth = c2d_tilemap_growth();
        }
        world->maps[world->counters.map_count++] = entry;
        proxy->flags |= C2D_PROXY_MAP | (editable ? C2D_PROXY_EDITABLE : 0U);
    }
}

static void detach_shape(c2d_world *world, uint32_t slot) {
    if (world->proxies[slot].flags & C2D_PROXY_MAP) {
        c2d_map_entry *entry = world->maps;
        while (entry->slot != slot) {
            entry++;
        }
        c2d_shape_release(entry->original);
        *entry = world->maps[--world->counters.map_count];
    }
    world->proxies[slot].flags &= ~(uint32_t)SHAPE_FLAGS;
    c2d_shape_release(world->shapes[slot]);
    world->shapes[slot] = NULL;
}

/* The slot comes with its next generation as its flags. */
static uint32_t take_slot(c2d_world *world) {
    uint32_t slot = world->counters.free_slot;
    if (slot == C2D_DYNAMIC_BVH_NONE) {
        slot = world->counters.slot_count++;
        world->proxies[slot].flags = world->counters.dropped_generation + 1;
    } else {
        world->counters.free_slot = world->links[slot].location;
        world->proxies[slot].flags = (world->proxies[slot].flags & C2D_GENERATION_MASK) + 1;
    }
    return slot;
}

static c2d_id add_collider(const char *function, c2d_world *world, const c2d_shape *shape,
                           bool editable, const c2d_pose *pose,
                           const c2d_collider_options *options) {
    c2d_pose at;
    c2d_collider_options known;
    if (!c2d_check_pose(function, "pose", pose, &at) ||
        !read_collider_options(function, options, &known)) {
        return 0;
    }
    uint32_t slots =
        world->counters.slot_count + (world->counters.free_slot == C2D_DYNAMIC_BVH_NONE);
    if (slots > C2D_MAX_COLLIDERS) {
        return c2d_fail(C2D_ERROR_LIMIT, function, "world is at its limit of %d colliders",
                        C2D_MAX_COLLIDERS);
    }
    uint32_t filter = 0;
    if (!reserve_for(function, world, slots, known.flags) ||
        !reserve_shape(function, world, shape) ||
        !c2d_filter_table_acquire(function, &world->filters, &known, &filter)) {
        return 0;
    }
    uint32_t slot = take_slot(world);
    uint32_t flags = world->proxies[slot].flags | proxy_flags_of(known.flags) | C2D_PROXY_LIVE;
    world->proxies[slot] = (c2d_proxy){at.x, at.y, 0, flags};
    world->rotations[slot] = (c2d_vec2){at.c, at.s};
    world->histories[slot] = C2D_FIRST_HISTORY;
    world->links[slot].filter = filter;
    world->user_data[slot] = known.user_data;
    if (++world->counters.collider_count > world->counters.peak_count) {
        world->counters.peak_count = world->counters.collider_count;
    }
    world->counters.has_unseen = true;
    attach_shape(world, slot, c2d_shape_retain(shape), editable);
    apply_settings(world, slot);
    c2d_mark_stale(world, slot);
    enter_index(world, slot);
    return c2d_id_of(slot, flags);
}

c2d_id c2d_world_add(c2d_world *world, const c2d_shape *shape, const c2d_pose *pose,
                     const c2d_collider_options *options) {
    if (!c2d_world_check_changeable(__func__, world) ||
        !c2d_check_pointer(__func__, "shape", shape)) {
        return 0;
    }
    return add_collider(__func__, world, shape, false, pose, options);
}

c2d_id c2d_world_add_tilemap(c2d_world *world, c2d_shape *map, const c2d_pose *pose,
                             const c2d_collider_options *options) {
    if (!c2d_world_check_changeable(__func__, world) || !c2d_check_tilemap(__func__, map)) {
        return 0;
    }
    return add_collider(__func__, world, map, true, pose, options);
}

/* The collider must have no children. */
static void remove_slot(c2d_world *world, uint32_t slot) {
    bool seen = world->proxies[slot].flags & C2D_PROXY_SEEN;
    c2d_leave_family(world, slot);
    c2d_sparse_drop(&world->traces, slot);
    world->counters.special_count -= (world->proxies[slot].flags & C2D_PROXY_SPECIAL) != 0;
    leave_index(world, slot);
    detach_shape(world, slot);
    c2d_filter_table_release(&world->filters, world->links[slot].filter);
    world->proxies[slot].flags &= C2D_GENERATION_MASK;
    world->counters.collider_count--;
    if (seen) {
        world->links[slot].location = world->counters.ending_slot;
        world->counters.ending_slot = slot;
    } else {
        c2d_recycle_slot(world, slot);
    }
}

/* Children go before their parents, and the last to be attached goes first. */
bool c2d_world_remove(c2d_world *world, c2d_id id) {
    if (!c2d_world_check_changeable(__func__, world) || !c2d_world_check_id(__func__, world, id)) {
        return false;
    }
    uint32_t top = c2d_slot_of_id(id);
    for (uint32_t slot = top;;) {
        const c2d_kin *kin = c2d_kin_of(world, slot);
        if (kin && kin->first_child != C2D_NO_SLOT) {
            slot = kin->first_child;
            continue;
        }
        uint32_t parent = kin ? kin->parent : C2D_NO_SLOT;
        remove_slot(world, slot);
        if (slot == top) {
            return true;
        }
        slot = parent;
    }
}

bool c2d_world_set_shape(c2d_world *world, c2d_id id, const c2d_shape *shape) {
    if (!c2d_world_check_changeable(__func__, world) || !c2d_world_check_id(__func__, world, id) ||
        !c2d_check_pointer(__func__, "shape", shape) || !reserve_shape(__func__, world, shape)) {
        return false;
    }
    uint32_t slot = c2d_slot_of_id(id);
    c2d_kin *kin = c2d_kin_of(world, slot);
    bool is_attached = kin && kin->image;
    c2d_shape *image = is_attached ? c2d_make_image(__func__, shape) : NULL;
    if (is_attached && !image) {
        return false;
    }
    c2d_shape *retained = c2d_shape_retain(shape);
    if (is_attached) {
        c2d_shape_release(kin->image);
        kin->image = kin->flipped ? retained : image;
        retained = kin->flipped ? image : retained;
    }
    leave_index(world, slot);
    detach_shape(world, slot);
    attach_shape(world, slot, retained, false);
    enter_index(world, slot);
    return true;
}

bool c2d_world_set_collider(c2d_world *world, c2d_id id, const c2d_collider_options *options) {
    c2d_collider_options known;
    uint32_t filter = 0;
    if (!c2d_world_check_changeable(__func__, world) || !c2d_world_check_id(__func__, world, id) ||
        !read_collider_options(__func__, options, &known) ||
        !reserve_for(__func__, world, world->counters.slot_count, known.flags) ||
        !c2d_filter_table_acquire(__func__, &world->filters, &known, &filter)) {
        return false;
    }
    uint32_t slot = c2d_slot_of_id(id);
    c2d_proxy *proxy = &world->proxies[slot];
    uint32_t flags = (proxy->flags & ~(uint32_t)C2D_PROXY_PUBLIC) | proxy_flags_of(known.flags);
    bool had_path = (proxy->flags & (C2D_PROXY_FAST | C2D_PROXY_DISABLED)) == C2D_PROXY_FAST;
    uint32_t old_filter = world->links[slot].filter;
    if (flags != proxy->flags || filter != old_filter) {
        leave_index(world, slot);
        proxy->flags = flags;
        world->links[slot].filter = filter;
        if ((flags & C2D_PROXY_FAST) && !had_path) {
            c2d_pose pose = c2d_pose_of(world, slot);
            c2d_start_path(world, slot, &pose);
        }
        apply_settings(world, slot);
        enter_index(world, slot);
    }
    c2d_filter_table_release(&world->filters, old_filter);
    world->user_data[slot] = known.user_data;
    return true;
}

bool c2d_world_get_collider(const c2d_world *world, c2d_id id, c2d_collider_options *options) {
    if (!c2d_world_check_id(__func__, world, id) ||
        !c2d_check_pointer(__func__, "options", options) ||
        !c2d_options_check_size(__func__, "options", options)) {
        return false;
    }
    c2d_collider_options given;
    c2d_world_read_given_options(world, id, &given);
    c2d_options_write(options, &given, sizeof given);
    return true;
}

uint64_t c2d_world_get_user_data(const c2d_world *world, c2d_id id) {
    return c2d_world_check_id(__func__, world, id) ? world->user_data[c2d_slot_of_id(id)] : 0;
}

const c2d_shape *c2d_world_get_shape(const c2d_world *world, c2d_id id) {
    return c2d_world_check_id(__func__, world, id) ? world->shapes[c2d_slot_of_id(id)] : NULL;
}

c2d_shape *c2d_world_get_tilemap(c2d_world *world, c2d_id id) {
    if (!c2d_world_check_changeable(__func__, world) || !c2d_world_check_id(__func__, world, id)) {
        return NULL;
    }
    if (!(world->proxies[c2d_slot_of_id(id)].flags & C2D_PROXY_EDITABLE)) {
        c2d_fail(C2D_ERROR_ARGUMENT, __func__, "id names no map from c2d_world_add_tilemap()");
        return NULL;
    }
    return world->shapes[c2d_slot_of_id(id)];
}

bool c2d_world_has(const c2d_world *world, c2d_id id) {
    return c2d_check_pointer(__func__, "world", world) && c2d_is_live(world, id);
}

size_t c2d_world_colliders(const c2d_world *world, c2d_id *ids, size_t capacity) {
    if (!c2d_check_pointer(__func__, "world", world) ||
        !c2d_check_list(__func__, "ids", ids, capacity)) {
        return 0;
    }
    size_t listed = 0;
    for (uint32_t slot = 0; slot < world->counters.slot_count && listed < capacity; slot++) {
        if (world->proxies[slot].flags & C2D_PROXY_LIVE) {
            ids[listed++] = c2d_id_of(slot, world->proxies[slot].flags);
        }
    }
    return world->counters.collider_count;
}
