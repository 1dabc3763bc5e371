/* Copying a world, and restoring one from another. All that can fail is done before anything that
 * the user could see is changed. */
#include "base/error.h"
#include "base/memory.h"
#include "shape/tile_storage.h"
#include "world/broadphase/fat_aabb.h"

#include <string.h>

static void copy_array(void *to, const void *from, size_t count, size_t size) {
    if (count > 0) {
        memcpy(to, from, count * size);
    }
}

static bool reserve_copy(const char *function, c2d_world *world, const c2d_world *from) {
    const c2d_results *results = &from->results;
    return c2d_reserve_slots(function, world, from->counters.slot_count, from->starts != NULL) &&
           c2d_dynamic_bvh_reserve_copy(function, &world->trees[0], &from->trees[0]) &&
           c2d_dynamic_bvh_reserve_copy(function, &world->trees[1], &from->trees[1]) &&
           c2d_filter_table_reserve_copy(function, &world->filters, &from->filters) &&
           c2d_reserve_maps(function, world, from->counters.map_count) &&
           c2d_reserve_words(function, &world->cache, from->cache.capacity) &&
           c2d_reserve_pairs(function, world, results->pair_count) &&
           c2d_reserve_events(function, world, results->began_count + results->ended_count);
}

/* The first of the first `count` entries that is for an editable map, or `count`. */
static uint32_t find_original(const c2d_world *world, uint32_t hint, uint32_t count,
                              const c2d_shape *original) {
    if (hint < count && world->maps[hint].original == original) {
        return hint;
    }
    uint32_t i = 0;
    while (i < count && world->maps[i].original != original) {
        i++;
    }
    return i;
}

/* Gives a reference to the map that is to take the cells of entry i of `from`: the user's own if it
 * was handed to this world, and otherwise a clone, which is kept from before where it can be. */
static c2d_shape *choose_map(const char *function, const c2d_world *world, const c2d_world *from,
                             uint32_t i, c2d_shape *const *chosen) {
    const c2d_map_entry *entry = &from->maps[i];
    const c2d_shape *source = from->shapes[entry->slot];
    if (entry->home == world->serial) {
        return c2d_shape_retain(entry->original);
    }
    uint32_t twin = find_original(from, i, i, entry->original);
    if (twin < i) {
        return c2d_shape_retain(chosen[twin]);
    }
    uint32_t own = find_original(world, i, world->counters.map_count, entry->original);
    if (own < world->counters.map_count) {
        const c2d_shape *clone = world->shapes[world->maps[own].slot];
        if (clone != entry->original && c2d_tilemap_same_definitions(clone, source)) {
            return c2d_shape_retain(clone);
        }
    }
    return c2d_tilemap_clone(function, source);
}

/* Fills `chosen`, by entry of `from`, with NULL for a map that is not editable. */
static bool choose_maps(const char *function, const c2d_world *world, const c2d_world *from,
                        c2d_shape **chosen) {
    for (uint32_t i = 0; i < from->counters.map_count; i++) {
        chosen[i] = from->maps[i].original ? choose_map(function, world, from, i, chosen) : NULL;
        if (from->maps[i].original && !chosen[i]) {
            while (i-- > 0) {
                c2d_shape_release(chosen[i]);
            }
            return false;
        }
    }
    return true;
}

/* `from` keeps alive whatever the two share. */
static void copy_shapes(c2d_world *world, const c2d_world *from, c2d_shape *const *chosen) {
    uint32_t old_count = world->counters.slot_count;
    uint32_t count = from->counters.slot_count;
    for (uint32_t slot = 0; slot < count || slot < old_count; slot++) {
        c2d_shape *old = slot < old_count ? world->shapes[slot] : NULL;
        c2d_shape *shape = slot < count ? from->shapes[slot] : NULL;
        if (shape != old || slot >= old_count) {
            world->shapes[slot] = c2d_shape_retain(shape);
            c2d_shape_release(old);
        }
    }
    for (uint32_t i = 0; i < world->counters.map_count; i++) {
        c2d_shape_release(world->maps[i].original);
    }
    for (uint32_t i = 0; i < from->counters.map_count; i++) {
        c2d_map_entry entry = world->maps[i] = from->maps[i];
        if (chosen[i]) {
            c2d_shape_retain(entry.original);
            c2d_tilemap_copy_cells(chosen[i], from->shapes[entry.slot]);
            c2d_shape_release(world->shapes[entry.slot]);
            world->shapes[entry.slot] = chosen[i];
        }
    }
}

static void copy_slots(c2d_world *world, const c2d_world *from) {
    size_t count = from->counters.slot_count;
    copy_array(world->proxies, from->proxies, count, sizeof *from->proxies);
    copy_array(world->rotations, from->rotations, count, sizeof *from->rotations);
    copy_array(world->boxes, from->boxes, count, sizeof *from->boxes);
    copy_array(world->histories, from->histories, count, sizeof *from->histories);
    copy_array(world->links, from->links, count, sizeof *from->links);
    copy_array(world->user_data, from->user_data, count, sizeof *from->user_data);
    copy_array(world->starts, from->starts, from->starts ? count : 0, sizeof *from->starts);
    for (size_t i = 0; i < c2d_bitset_words(world->slot_capacity); i++) {
        bool in_use = i < c2d_bitset_words(from->counters.slot_count);
        world->stale[i] = in_use ? from->stale[i] : 0;
        world->due[i] = in_use ? from->due[i] : 0;
    }
}

static void copy_results(c2d_world *world, const c2d_results *from) {
    c2d_results *results = &world->spare_results;
    copy_array(results->pairs, from->pairs, from->pair_count, sizeof *from->pairs);
    copy_array(results->events, from->events, from->began_count + from->ended_count,
               sizeof *from->events);
    results->pair_count = from->pair_count;
    results->began_count = from->began_count;
    results->ended_count = from->ended_count;
    c2d_swap_results(world);
}

static bool restore_world(const char *function, c2d_world *world, const c2d_world *from) {
    if (!reserve_copy(function, world, from)) {
        return false;
    }
    /* There are no more maps than slots, and a word holds a pointer. */
    c2d_shape **chosen = (void *)world->scratch.words;
    if (!choose_maps(function, world, from, chosen)) {
        return false;
    }
    copy_shapes(world, from, chosen);
    copy_slots(world, from);
    copy_results(world, &from->results);
    copy_array(world->cache.words, from->cache.words, from->counters.cached_count,
               sizeof(uint64_t));
    c2d_dynamic_bvh_copy(&world->trees[0], &from->trees[0]);
    c2d_dynamic_bvh_copy(&world->trees[1], &from->trees[1]);
    c2d_filter_table_copy(&world->filters, &from->filters);
    world->counters = from->counters;
    /* The user's map keeps its definitions, which may reach further than those of a clone. */
    world->counters.map_growth = c2d_tilemap_growth() ^ 1 << 30;
    c2d_check_map_boxes(world);
    return true;
}

c2d_world *c2d_world_copy(const c2d_world *world) {
    c2d_world *copy = c2d_check_pointer(__func__, "world", world) ? c2d_world_make(__func__) : NULL;
    if (!copy || !restore_world(__func__, copy, world)) {
        c2d_world_free(copy);
        return NULL;
    }
    copy->workers = world->workers;
    return copy;
}

bool c2d_world_restore(c2d_world *world, const c2d_world *from) {
    return c2d_world_check_changeable(__func__, world) &&
           c2d_check_pointer(__func__, "from", from) &&
           (world == from || restore_world(__func__, world, from));
}
