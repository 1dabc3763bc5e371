/* Reading colliders, and the guard against changes from callbacks. */
#include "world/access.h"

#include "base/error.h"
#include "world/query/filter.h"

bool c2d_world_check_changeable(const char *function, const c2d_world *world) {
    if (!world) {
        return c2d_check_pointer(function, "world", world);
    }
    return c2d_atomic_load(&world->callbacks) == 0 ||
           c2d_fail(C2D_ERROR_BUSY, function, "world cannot be changed from one of its callbacks");
}

bool c2d_world_check_id(const char *function, const c2d_world *world, c2d_id id) {
    if (!world) {
        return c2d_check_pointer(function, "world", world);
    }
    return c2d_is_live(world, id) ||
           c2d_fail(C2D_ERROR_STALE_ID, function, "id (%.0f) names no collider of this world",
                    (double)id);
}

/* The count is no part of what a const world promises to keep. */
void c2d_world_begin_callbacks(const c2d_world *world) {
    c2d_atomic_add((volatile int32_t *)&world->callbacks, 1);
}

void c2d_world_end_callbacks(const c2d_world *world) {
    c2d_atomic_add((volatile int32_t *)&world->callbacks, -1);
}

static void read_slot(const c2d_world *world, uint32_t slot, c2d_collider *out) {
    uint32_t flags = world->proxies[slot].flags;
    const c2d_filter_bits *filter_bits = c2d_filter_bits_of(world, slot);
    out->id = c2d_id_of(slot, flags);
    out->shape = world->shapes[slot];
    out->editable_map = flags & C2D_PROXY_EDITABLE ? world->shapes[slot] : NULL;
    out->pose = c2d_pose_of(world, slot);
    out->options = (c2d_collider_options){
        .size = sizeof out->options,
        .flags = (flags & C2D_PROXY_PUBLIC) >> C2D_GENERATION_BITS,
        .category = filter_bits->category,
        .mask = filter_bits->mask,
        .group = filter_bits->group,
        .user_data = world->user_data[slot],
        .one_way = world->filters.entries[world->links[slot].filter].one_way};
}

void c2d_world_read(const c2d_world *world, c2d_id id, c2d_collider *out) {
    read_slot(world, c2d_slot_of_id(id), out);
}

typedef struct collider_relay {
    const c2d_world *world;
    c2d_collider_visitor visit;
    void *context;
} collider_relay;

static bool relay_slot(void *context, uint32_t slot) {
    const collider_relay *to = context;
    c2d_collider collider;
    read_slot(to->world, slot, &collider);
    return to->visit(to->context, &collider);
}

bool c2d_world_visit(const c2d_world *world, const c2d_box *region, uint64_t mask, c2d_id ignore,
                     c2d_collider_visitor visit, void *context) {
    c2d_world_search base = {.world = world};
    c2d_world_search_set_filter(
        &base, world, &(c2d_filter){.flags = C2D_FILTER_SENSORS, .mask = mask, .ignore = ignore});
    return c2d_world_search_visit(&base, *region, relay_slot,
                                  &(collider_relay){world, visit, context});
}
