/* The update: broad phase, narrow phase and events, and the calls that read its results. */
#include "world/update.h"

#include "base/error.h"
#include "world/broadphase/fat_aabb.h"
#include "world/broadphase/renewal_wave.h"

#include <string.h>

/* A collider that has been added since the last update is stale. */
static void clear_stale(c2d_world *world) {
    c2d_world_counters *counters = &world->counters;
    for (uint32_t slot = counters->has_unseen ? c2d_next_stale(world, 0) : counters->slot_count;
         slot < counters->slot_count; slot = c2d_next_stale(world, slot + 1)) {
        world->proxies[slot].flags |= C2D_PROXY_SEEN;
    }
    if (counters->stale_count > 0) {
        memset(world->stale, 0, c2d_bitset_words(counters->slot_count) * sizeof *world->stale);
    }
    counters->stale_count = 0;
    counters->has_unseen = false;
}

/* Before the frame's number comes round again, all record of the old ones is wiped, but that the
 * last stays the one before the next. */
static void next_frame(c2d_world *world) {
    if (++world->counters.frame > C2D_HISTORY_FRAME) {
        world->counters.frame = C2D_FIRST_FRAME;
        for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
            uint32_t history = world->histories[slot];
            uint32_t last = (history & C2D_HISTORY_FRAME) == C2D_HISTORY_FRAME;
            world->histories[slot] = (c2d_motion_history)((history & ~(uint32_t)C2D_HISTORY_FRAME) |
                                                          last * (C2D_FIRST_FRAME - 1));
        }
    }
}

/* All that an update changes for good, and it cannot fail. */
static void commit(c2d_world *world) {
    c2d_swap_results(world);
    while (world->counters.ending_slot != C2D_DYNAMIC_BVH_NONE) {
        uint32_t slot = world->counters.ending_slot;
        world->counters.ending_slot = world->links[slot].location;
        c2d_recycle_slot(world, slot);
    }
    clear_stale(world);
    c2d_trim_world(world);
    c2d_update_predictor(world);
    c2d_advance_wave(world);
    next_frame(world);
}

bool c2d_world_update(c2d_world *world) {
    if (!c2d_world_check_changeable(__func__, world)) {
        return false;
    }
    c2d_world_begin_callbacks(world);
    c2d_check_map_boxes(world);
    c2d_repack_due(world);
    bool found = c2d_update_pair_cache(__func__, world) && c2d_find_pairs(__func__, world) &&
                 c2d_find_tile_pairs(__func__, world) && c2d_find_events(__func__, world);
    if (found) {
        commit(world);
    }
    c2d_world_end_callbacks(world);
    return found;
}

static bool check_count(const char *function, const c2d_world *world, size_t *count) {
    if (!c2d_check_pointer(function, "count", count)) {
        return false;
    }
    *count = 0;
    return c2d_check_pointer(function, "world", world);
}

const c2d_pair *c2d_world_pairs(const c2d_world *world, size_t *count) {
    if (!check_count(__func__, world, count)) {
        return NULL;
    }
    *count = world->results.pair_count;
    return world->results.pairs;
}

const c2d_event *c2d_world_began(const c2d_world *world, size_t *count) {
    if (!check_count(__func__, world, count)) {
        return NULL;
    }
    *count = world->results.began_count;
    return world->results.events;
}

const c2d_event *c2d_world_ended(const c2d_world *world, size_t *count) {
    if (!check_count(__func__, world, count) || !world->results.events) {
        return NULL;
    }
    *count = world->results.ended_count;
    return world->results.events + world->results.began_count;
}

const c2d_tile_pair *c2d_world_tile_pairs(const c2d_world *world, size_t *count) {
    if (!check_count(__func__, world, count)) {
        return NULL;
    }
    *count = world->results.tile_pair_count;
    return world->results.tile_pairs;
}
