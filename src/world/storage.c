/* Making, growing and freeing a world's arrays. */
#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "world/broadphase/fat_aabb.h"
#include "world/family.h"
#include "world/paths.h"

#include <string.h>

static const c2d_world_options default_world_options = {.size = sizeof(c2d_world_options),
                                                        .max_pairs = C2D_DEFAULT_MAX_PAIRS};

bool c2d_world_options_init(c2d_world_options *options, size_t size) {
    return c2d_options_init(__func__, options, size, &default_world_options,
                            sizeof default_world_options);
}

bool c2d_read_world_options(const char *function, const c2d_world_options *options,
                            c2d_world_options *known) {
    *known = default_world_options;
    return c2d_options_read(function, "options", options, known, sizeof *known);
}

static void apply_options(c2d_world *world, const c2d_world_options *options) {
    world->counters.max_pairs = options->max_pairs;
    world->workers = (c2d_workers){options->parallel_for, options->parallel_context};
}

c2d_world *c2d_world_make(const char *function) {
    static volatile int32_t serials;
    c2d_world *world = c2d_allocate_zeroed(function, 1, sizeof *world);
    if (world) {
        world->counters = (c2d_world_counters){.free_slot = C2D_DYNAMIC_BVH_NONE,
                                               .ending_slot = C2D_DYNAMIC_BVH_NONE,
                                               .frame = C2D_FIRST_FRAME,
                                               .predictor = c2d_first_predictor()};
        c2d_dynamic_bvh_init(&world->trees[C2D_MOVING_TREE]);
        c2d_dynamic_bvh_init(&world->trees[C2D_STATIC_TREE]);
        world->traces.record_size = sizeof(c2d_trace);
        world->kin.record_size = sizeof(c2d_kin);
        world->searches = c2d_choose_tree_searches();
        world->serial = c2d_atomic_add(&serials, 1);
    }
    return world;
}

c2d_world *c2d_world_new(const c2d_world_options *options) {
    c2d_world_options known;
    if (!c2d_read_world_options(__func__, options, &known)) {
        return NULL;
    }
    c2d_world *world = c2d_world_make(__func__);
    if (world) {
        apply_options(world, &known);
    }
    return world;
}

bool c2d_world_set_options(c2d_world *world, const c2d_world_options *options) {
    c2d_world_options known;
    if (!c2d_world_check_changeable(__func__, world) ||
        !c2d_read_world_options(__func__, options, &known)) {
        return false;
    }
    apply_options(world, &known);
    return true;
}

void c2d_free_results(c2d_results *results) {
    c2d_free(results->pairs);
    c2d_free(results->events);
    c2d_free(results->tile_pairs);
    *results = (c2d_results){0};
}

void c2d_world_free(c2d_world *world) {
    if (!world || !c2d_world_check_changeable(__func__, world)) {
        return;
    }
    for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
        c2d_shape_release(world->shapes[slot]);
    }
    for (uint32_t i = 0; i < world->counters.map_count; i++) {
        c2d_shape_release(world->maps[i].original);
    }
    for (size_t i = 0; i < world->kin.count; i++) {
        c2d_shape_release(((c2d_kin *)c2d_sparse_at(&world->kin, i))->image);
    }
    c2d_sparse_free(&world->kin);
    c2d_sparse_free(&world->traces);
    c2d_dynamic_bvh_free(&world->trees[C2D_MOVING_TREE]);
    c2d_dynamic_bvh_free(&world->trees[C2D_STATIC_TREE]);
    c2d_filter_table_free(&world->filters);
    c2d_free_results(&world->results);
    c2d_free_results(&world->spare_results);
    void *blocks[] = {world->proxies,       world->rotations,
                      world->boxes,         world->histories,
                      world->shapes,        world->links,
                      world->user_data,     world->starts,
                      world->stale,         world->due,
                      world->maps,          world->cache.words,
                      world->scratch.words, world};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        c2d_free(blocks[i]);
    }
}

/* Resizes a row of arrays, up to the first failure. Those before it stay larger, harmlessly. With
 * no function to report against, it only shrinks them. */
typedef struct resizer {
    const char *function;
    bool failed;
} resizer;

static void *resized(resizer *r, void *block, size_t count, size_t size) {
    if (!r->function) {
        return c2d_shrink(block, count, size);
    }
    void *larger = r->failed ? NULL : c2d_resize(r->function, block, count, size);
    r->failed = !larger;
    return larger ? larger : block;
}

/* Slots grow by only a sixteenth, since their slack counts toward the bytes a collider takes. */
static uint32_t slots_with_room(uint32_t count) { return count + count / 16 + 32; }

static void resize_slots(resizer *r, c2d_world *world, uint32_t capacity) {
    world->proxies = resized(r, world->proxies, capacity, sizeof *world->proxies);
    world->rotations = resized(r, world->rotations, capacity, sizeof *world->rotations);
    world->boxes = resized(r, world->boxes, capacity, sizeof *world->boxes);
    world->histories = resized(r, world->histories, capacity, sizeof *world->histories);
    world->shapes = resized(r, world->shapes, capacity, sizeof(c2d_shape *));
    world->links = resized(r, world->links, capacity, sizeof *world->links);
    world->user_data = resized(r, world->user_data, capacity, sizeof *world->user_data);
    world->stale = resized(r, world->stale, c2d_bitset_words(capacity), sizeof *world->stale);
    world->due = resized(r, world->due, c2d_bitset_words(capacity), sizeof *world->due);
    if (world->starts) {
        world->starts = resized(r, world->starts, capacity, sizeof *world->starts);
    }
}

bool c2d_reserve_slots(const char *function, c2d_world *world, uint32_t count, bool starts) {
    resizer r = {function, false};
    uint32_t before = world->slot_capacity;
    uint32_t capacity = count > before ? slots_with_room(count) : before;
    if (capacity > before) {
        resize_slots(&r, world, capacity);
    }
    if (starts && !world->starts) {
        world->starts = resized(&r, NULL, capacity, sizeof *world->starts);
    }
    if (r.failed || !c2d_reserve_words(function, &world->scratch, capacity)) {
        return false;
    }
    for (size_t i = c2d_bitset_words(before); i < c2d_bitset_words(capacity); i++) {
        world->stale[i] = world->due[i] = 0;
    }
    world->slot_capacity = capacity;
    return true;
}

void c2d_shrink_slots(c2d_world *world) {
    uint32_t capacity = slots_with_room(world->counters.slot_count);
    if (capacity < world->slot_capacity) {
        resize_slots(&(resizer){NULL, false}, world, capacity);
        world->slot_capacity = capacity;
    }
}

bool c2d_reserve_maps(const char *function, c2d_world *world, uint32_t count) {
    resizer r = {function, false};
    if (count > world->map_capacity) {
        world->maps = resized(&r, world->maps, 2 * (size_t)count, sizeof *world->maps);
        world->map_capacity = r.failed ? world->map_capacity : 2 * count;
    }
    return !r.failed;
}

bool c2d_reserve_words(const char *function, c2d_words *words, size_t count) {
    resizer r = {function, false};
    if (count > words->capacity) {
        words->words = resized(&r, words->words, count, sizeof *words->words);
        words->capacity = r.failed ? words->capacity : count;
    }
    return !r.failed;
}

/* A buffer of results grows with room for the count to wander, and its twin follows it one update
 * later, so a steady scene soon stops allocating. */
static void *with_headroom(resizer *r, void *block, size_t size, size_t *capacity, size_t count,
                           size_t twin_capacity) {
    size_t wanted = count > twin_capacity ? count + count / 2 + 64 : twin_capacity;
    if (count > *capacity || twin_capacity > *capacity) {
        block = resized(r, block, wanted, size);
        *capacity = r->failed ? *capacity : wanted;
    }
    return block;
}

bool c2d_reserve_pairs(const char *function, c2d_world *world, size_t count) {
    resizer r = {function, false};
    c2d_results *spare = &world->spare_results;
    spare->pairs = with_headroom(&r, spare->pairs, sizeof *spare->pairs, &spare->pair_capacity,
                                 count, world->results.pair_capacity);
    return !r.failed;
}

bool c2d_reserve_events(const char *function, c2d_world *world, size_t count) {
    resizer r = {function, false};
    c2d_results *spare = &world->spare_results;
    spare->events = with_headroom(&r, spare->events, sizeof *spare->events, &spare->event_capacity,
                                  count, world->results.event_capacity);
    return !r.failed;
}

bool c2d_reserve_tile_pairs(const char *function, c2d_world *world, size_t count) {
    resizer r = {function, false};
    c2d_results *spare = &world->spare_results;
    spare->tile_pairs =
        with_headroom(&r, spare->tile_pairs, sizeof *spare->tile_pairs, &spare->tile_pair_capacity,
                      count, world->results.tile_pair_capacity);
    return !r.failed;
}

void c2d_swap_results(c2d_world *world) {
    c2d_results spare = world->spare_results;
    world->spare_results = world->results;
    world->results = spare;
    if (world->spare_results.pair_capacity == 0 && world->spare_results.event_capacity == 0 &&
        world->spare_results.tile_pair_capacity == 0) {
        c2d_free_results(&world->spare_results);
    }
}

/* A slot that has used up its generations is retired, so that no id comes twice. */
void c2d_recycle_slot(c2d_world *world, uint32_t slot) {
    if ((world->proxies[slot].flags & C2D_GENERATION_MASK) != C2D_GENERATION_MASK) {
        world->links[slot].location = world->counters.free_slot;
        world->counters.free_slot = slot;
    }
}

size_t c2d_list_bits(const c2d_world *world, const uint32_t *bitset, uint64_t *list) {
    size_t count = 0;
    for (uint32_t first = 0; first < world->counters.slot_count; first += 64, bitset += 2) {
        for (uint64_t bits = (uint64_t)bitset[1] << 32 | bitset[0]; bits; bits &= bits - 1) {
            list[count++] = first + c2d_lowest_bit64(bits);
        }
    }
    return count;
}

void c2d_build_tree(c2d_world *world, uint32_t tree) {
    c2d_dynamic_bvh_items items = c2d_items_of(world);
    items.workers = world->workers;
    c2d_dynamic_bvh_build(&world->trees[tree], &items, 0);
}
