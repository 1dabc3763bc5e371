/* Copying a world, and restoring one from another. All that can fail is done before anything that
 * the user could see is changed. */
#include "base/error.h"
#include "base/memory.h"
#include "shape/tile_storage.h"
#include "world/broadphase/fat_aabb.h"
#include "world/family.h"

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
           c2d_sparse_reserve(function, &world->traces, from->traces.count,
                              from->traces.place_count) &&
           c2d_sparse_reserve(function, &world->kin, from->kin.count, from->kin.place_count) &&
           c2d_reserve_tile_pairs(function, world, results->tile_pair_count) &&
           c2d_reserve_pairs(function, world, results->pair_count) &&
           c2d_reserve_events(function, world, results->began_count + results->ended_count);
}

/* Finds a world's editable maps by their originals: a hash table of entries' indexes plus 1. */
typedef struct original_index {
    const c2d_map_entry *entries;
    uint32_t *places;
    size_t size;
} original_index;

/* The place that has an original's entry, or the empty one where it belongs. */
static uint32_t *place_of_original(original_index index, const c2d_shape *original) {
    uint64_t hash = (uint64_t)(uintptr_t)original * 0x9E3779B97F4A7C15U;
    size_t i = (size_t)((hash >> 32) * index.size >> 32);
    while (index.places[i] && index.entries[index.places[i] - 1].original != original) {
        i = i + 1 < index.size ? i + 1 : 0;
    }
    return &index.places[i];
}

/* The choice of the maps that are to take the cells of those in `from`. It lives in the scratch. */
typedef struct map_choice {
    const c2d_world *world, *from;
    c2d_shape **chosen; /* by entry of `from`, and NULL for a map that is not editable */
    original_index own,
        cloned; /* the clones in `world`, and the entries that have been given one */
} map_choice;

static bool start_choice(const char *function, c2d_world *world, const c2d_world *from,
                         map_choice *choice) {
    size_t count = from->counters.map_count;
    size_t own_count = world->counters.map_count;
    /* A word holds a pointer, or two places. */
    if (!c2d_reserve_words(function, &world->scratch, 2 * count + own_count + 2)) {
        return false;
    }
    uint32_t *places = (void *)(world->scratch.words + count);
    memset(places, 0, (count + own_count + 2) * sizeof *world->scratch.words);
    *choice = (map_choice){world,
                           from,
                           (void *)world->scratch.words,
                           {world->maps, places, 2 * own_count + 2},
                           {from->maps, places + 2 * own_count + 2, 2 * count + 2}};
    for (uint32_t i = 0; i < own_count; i++) {
        const c2d_map_entry *entry = &world->maps[i];
        if (entry->original && entry->original != world->shapes[entry->slot]) {
            *place_of_original(choice->own, entry->original) = i + 1;
        }
    }
    return true;
}

/* Gives a reference to the map for entry i of `from`: the user's own if it was handed to this
 * world, and otherwise a clone, which is kept from before where it can be. */
static c2d_shape *choose_map(const char *function, const map_choice *choice, uint32_t i) {
    const c2d_world *world = choice->world;
    const c2d_map_entry *entry = &choice->from->maps[i];
    const c2d_shape *source = choice->from->shapes[entry->slot];
    if (entry->home == world->serial) {
        return c2d_shape_retain(entry->original);
    }
    uint32_t *twin = place_of_original(choice->cloned, entry->original);
    if (*twin) {
        return c2d_shape_retain(choice->chosen[*twin - 1]);
    }
    *twin = i + 1;
    uint32_t own = *place_of_original(choice->own, entry->original);
    c2d_shape *clone = own ? world->shapes[world->maps[own - 1].slot] : NULL;
    if (clone && c2d_tilemap_defines_no_more(clone, source)) {
        return c2d_tilemap_reserve_definitions(function, clone, source) ? c2d_shape_retain(clone)
                                                                        : NULL;
    }
    return c2d_tilemap_clone(function, source);
}

static bool choose_maps(const char *function, const map_choice *choice) {
    const c2d_world *from = choice->from;
    for (uint32_t i = 0; i < from->counters.map_count; i++) {
        choice->chosen[i] = from->maps[i].original ? choose_map(function, choice, i) : NULL;
        if (from->maps[i].original && !choice->chosen[i]) {
            while (i-- > 0) {
                c2d_shape_release(choice->chosen[i]);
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
            if (chosen[i] != entry.original) {
                c2d_tilemap_copy_definitions(chosen[i], from->shapes[entry.slot]);
            }
            c2d_tilemap_copy_cells(chosen[i], from->shapes[entry.slot]);
            c2d_shape_release(world->shapes[entry.slot]);
            world->shapes[entry.slot] = chosen[i];
        }
    }
}

static void copy_families(c2d_world *world, const c2d_world *from) {
    for (size_t i = 0; i < from->kin.count; i++) {
        c2d_shape_retain(((const c2d_kin *)c2d_sparse_at(&from->kin, i))->image);
    }
    for (size_t i = 0; i < world->kin.count; i++) {
        c2d_shape_release(((c2d_kin *)c2d_sparse_at(&world->kin, i))->image);
    }
    c2d_sparse_copy(&world->kin, &from->kin);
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
    copy_array(results->tile_pairs, from->tile_pairs, from->tile_pair_count,
               sizeof *from->tile_pairs);
    results->tile_pair_count = from->tile_pair_count;
    results->pair_count = from->pair_count;
    results->began_count = from->began_count;
    results->ended_count = from->ended_count;
    c2d_swap_results(world);
}

static bool restore_world(const char *function, c2d_world *world, const c2d_world *from) {
    map_choice maps;
    if (!reserve_copy(function, world, from) || !start_choice(function, world, from, &maps) ||
        !choose_maps(function, &maps)) {
        return false;
    }
    bool shrinks = world->counters.peak_count / 4 > from->counters.peak_count + C2D_MIN_TRIMMED / 4;
    copy_shapes(world, from, maps.chosen);
    copy_slots(world, from);
    copy_families(world, from);
    c2d_sparse_copy(&world->traces, &from->traces);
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
    if (shrinks) {
        c2d_release_spare_memory(world);
    }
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
