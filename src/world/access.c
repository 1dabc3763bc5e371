/* Reading colliders, and the guard against changes from callbacks. */
#include "world/access.h"

#include "base/error.h"
#include "world/family.h"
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

/* It writes in place, since a copy would wait for the fields to be stored. */
C2D_INLINE void read_options(const c2d_world *world, uint32_t slot, c2d_collider_options *out) {
    uint32_t flags = world->proxies[slot].flags;
    const c2d_filter_bits *filter_bits = c2d_filter_bits_of(world, slot);
    const c2d_settings *settings = c2d_settings_of(world, slot);
    *out = (c2d_collider_options){.size = sizeof *out,
                                  .flags = (flags & C2D_PROXY_PUBLIC) >> C2D_GENERATION_BITS |
                                           settings->flags,
                                  .category = filter_bits->category,
                                  .mask = filter_bits->mask,
                                  .group = filter_bits->group,
                                  .user_data = world->user_data[slot],
                                  .one_way = settings->one_way,
                                  .conveyor = settings->conveyor,
                                  .margin = settings->margin};
}

void c2d_world_read_given_options(const c2d_world *world, c2d_id id, c2d_collider_options *out) {
    read_options(world, c2d_slot_of_id(id), out);
}

static void read_slot(const c2d_world *world, uint32_t slot, c2d_collider *out) {
    uint32_t flags = world->proxies[slot].flags;
    const c2d_kin *kin = flags & C2D_PROXY_SPECIAL ? c2d_kin_of(world, slot) : NULL;
    out->id = c2d_id_of(slot, flags);
    out->shape = world->shapes[slot];
    out->editable_map = flags & C2D_PROXY_EDITABLE ? world->shapes[slot] : NULL;
    out->pose = c2d_pose_of(world, slot);
    out->family = kin ? c2d_id_of(kin->root, world->proxies[kin->root].flags) : 0;
    out->may_trace = (flags & C2D_PROXY_SPECIAL) && world->traces.count > 0;
    read_options(world, slot, &out->options);
    if (C2D_UNLIKELY(kin != NULL)) {
        out->options.one_way = c2d_flipped_with(kin, out->options.one_way);
        out->options.conveyor = c2d_flipped_with(kin, out->options.conveyor);
    }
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

typedef struct neighbour_list {
    const c2d_world *world;
    const c2d_box *region;
    uint32_t own_slot;
    c2d_id *ids;
    uint32_t count, capacity;
} neighbour_list;

C2D_INLINE void offer_neighbour(neighbour_list *list, uint32_t slot) {
    const c2d_world *world = list->world;
    uint32_t flags = world->proxies[slot].flags;
    if (slot != list->own_slot && c2d_is_enabled(flags) &&
        c2d_filter_bits_meet(c2d_filter_bits_of(world, list->own_slot),
                             c2d_filter_bits_of(world, slot)) &&
        c2d_box_meets(world->boxes[slot], *list->region) &&
        !c2d_are_kin(world, list->own_slot, slot) &&
        ((flags & C2D_PROXY_MAP) || c2d_box_meets(c2d_tight_box(world, slot), *list->region)) &&
        list->count++ < list->capacity) {
        list->ids[list->count - 1] = c2d_id_of(slot, flags);
    }
}

typedef struct neighbour_search {
    c2d_world_search base;
    neighbour_list list;
} neighbour_search;

static bool offer_neighbours(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    neighbour_list *list = &((neighbour_search *)query)->list;
    for (uint32_t i = 0; i < count; i++) {
        offer_neighbour(list, slots[i]);
    }
    return list->count <= list->capacity;
}

uint32_t c2d_world_neighbours(const c2d_world *world, c2d_id id, const c2d_box *region, c2d_id *ids,
                              uint32_t capacity) {
    neighbour_list list = {world, region, c2d_slot_of_id(id), ids, 0, capacity};
    if (c2d_maps_may_have_grown(world)) {
        return capacity + 1;
    }
    /* Reading so few is quicker than starting a search. */
    if (world->counters.slot_count <= 2 * C2D_DYNAMIC_BVH_LANES) {
        for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
            offer_neighbour(&list, slot);
        }
        return list.count;
    }
    neighbour_search search = {{.query = {.kind = C2D_BVH_REGION,
                                          .box = c2d_box_clamped(*region),
                                          .filter_bits = *c2d_filter_bits_of(world, list.own_slot),
                                          .visit = offer_neighbours},
                                .world = world},
                               list};
    c2d_world_search_run(&search.base);
    return search.list.count;
}
