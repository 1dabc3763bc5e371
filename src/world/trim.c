/* Giving memory back once most of a world's colliders are gone. Nothing here can fail: a block that
 * the allocator will not shrink stays as it is. */
#include "base/memory.h"
#include "world/broadphase/fat_aabb.h"
#include "world/update.h"

/* The generations of dropped slots are forgotten, and new slots start above them all. One that has
 * used up half of its own is kept, so that new slots always have the other half. */
static bool can_drop_slot(uint32_t flags) {
    return !(flags & C2D_PROXY_LIVE) && (flags & C2D_GENERATION_MASK) < C2D_GENERATION_MASK / 2;
}

/* Drops the free slots above the last one in use. The others are then reused from the lowest, so
 * that the high ones empty in time. Returns whether half of all have gone. */
static bool drop_free_slots(c2d_world *world) {
    c2d_world_counters *counters = &world->counters;
    uint32_t before = counters->slot_count;
    uint32_t count = before;
    for (; count > 0 && can_drop_slot(world->proxies[count - 1].flags); count--) {
        uint32_t generation = world->proxies[count - 1].flags & C2D_GENERATION_MASK;
        counters->dropped_generation =
            generation > counters->dropped_generation ? generation : counters->dropped_generation;
    }
    counters->slot_count = count;
    counters->free_slot = C2D_DYNAMIC_BVH_NONE;
    for (uint32_t slot = count; slot-- > 0;) {
        if (!(world->proxies[slot].flags & C2D_PROXY_LIVE)) {
            c2d_recycle_slot(world, slot);
        }
    }
    return count <= before / 2;
}

static void shrink_words(c2d_words *words, size_t count) {
    if (count < words->capacity) {
        words->words = c2d_shrink(words->words, count, sizeof *words->words);
        words->capacity = count;
    }
}

static void shrink_filters(c2d_world *world) {
    uint64_t *new_indexes = world->scratch.words;
    if (c2d_filter_table_shrink(&world->filters, new_indexes, world->scratch.capacity)) {
        for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
            if (world->proxies[slot].flags & C2D_PROXY_LIVE) {
                world->links[slot].filter = (uint32_t)new_indexes[world->links[slot].filter];
            }
        }
    }
}

/* The last results are on loan. With no capacity to their name, they are freed once replaced. */
void c2d_release_spare_memory(c2d_world *world) {
    shrink_filters(world);
    c2d_dynamic_bvh_items items = c2d_items_of(world);
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        c2d_dynamic_bvh_shrink(&world->trees[tree], &items);
    }
    c2d_shrink_slots(world);
    c2d_sparse_shrink(&world->traces, world->slot_capacity);
    c2d_sparse_shrink(&world->kin, world->slot_capacity);
    size_t cached = world->counters.cached_count;
    shrink_words(&world->cache, cached > world->slot_capacity ? cached : world->slot_capacity);
    shrink_words(&world->scratch, cached > world->slot_capacity ? cached : world->slot_capacity);
    if (world->map_capacity > 4 * world->counters.map_count + 2) {
        world->map_capacity = 2 * world->counters.map_count + 2;
        world->maps = c2d_shrink(world->maps, world->map_capacity, sizeof *world->maps);
    }
    c2d_free_results(&world->spare_results);
    world->results.pair_capacity = world->results.event_capacity = 0;
    world->results.tile_pair_capacity = 0;
}

/* Ids follow from the slots, so when those are dropped depends on the counters alone. While a few
 * colliders hold high slots, it is tried again now and then. */
void c2d_trim_world(c2d_world *world) {
    c2d_world_counters *counters = &world->counters;
    uint32_t count = counters->collider_count;
    bool is_sparse = counters->slot_count >= C2D_MIN_TRIMMED && count < counters->slot_count / 4;
    counters->sparse_updates = is_sparse ? (counters->sparse_updates + 1) % C2D_TRIM_PERIOD : 0;
    if (counters->peak_count >= C2D_MIN_TRIMMED && count < counters->peak_count / 4) {
        counters->peak_count = count;
        drop_free_slots(world);
        c2d_release_spare_memory(world);
    } else if (is_sparse && counters->sparse_updates == 0 && drop_free_slots(world)) {
        c2d_release_spare_memory(world);
    }
}
