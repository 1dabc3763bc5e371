/* c2d_world_save(). Everything is numbered in the order of ids, so the bytes depend on neither
 * addresses nor the history of an index. */
#include "base/memory.h"
#include "world/family.h"
#include "world/paths.h"
#include "world/save/shapes.h"

#include <collide2d/save.h>

typedef struct world_writer {
    const c2d_world *world;
    c2d_save_writer out;
    /* By slot, the number of a collider's shape, or 1 for a removed one that has been written. */
    uint32_t *numbers;
    uint32_t *settings; /* by filter, its number, or 0 */
    uint32_t *images;   /* by record of kin, the number of its image */
} world_writer;

static bool slot_is_live(const c2d_world *world, uint32_t slot) {
    return world->proxies[slot].flags & C2D_PROXY_LIVE;
}

static c2d_id id_in_slot(const c2d_world *world, uint32_t slot) {
    return c2d_id_of(slot, world->proxies[slot].flags);
}

/* A peak that is too low to cause trimming has no effect. */
static void save_counters(c2d_save_writer *out, const c2d_world_counters *counters) {
    c2d_begin_section(out);
    uint64_t start = c2d_begin_record(out);
    c2d_put_word(out, counters->max_pairs);
    c2d_put_word(out, counters->slot_count);
    c2d_put_word(out, counters->dropped_generation);
    c2d_put_word(out, counters->peak_count >= C2D_MIN_TRIMMED ? counters->peak_count : 0);
    c2d_put_word(out, counters->sparse_updates);
    c2d_end_record(out, start);
    c2d_end_section(out, C2D_SAVE_WORLD);
}

static uint32_t *image_number(const world_writer *w, const c2d_kin *kin) {
    return &w->images[kin - (const c2d_kin *)w->world->kin.records];
}

static bool save_shapes(const char *function, world_writer *w) {
    c2d_shape_writer shapes = {.function = function, .out = &w->out};
    bool written = true;
    c2d_begin_section(&w->out);
    for (uint32_t slot = 0; written && slot < w->world->counters.slot_count; slot++) {
        if (slot_is_live(w->world, slot)) {
            w->numbers[slot] = c2d_write_shape(&shapes, w->world->shapes[slot]);
            written = w->numbers[slot] != 0;
        }
        const c2d_kin *kin = c2d_kin_of(w->world, slot);
        if (written && kin && kin->image) {
            *image_number(w, kin) = c2d_write_shape(&shapes, kin->image);
            written = *image_number(w, kin) != 0;
        }
    }
    c2d_end_section(&w->out, C2D_SAVE_SHAPES);
    c2d_free(shapes.table);
    c2d_free(shapes.buffer.bytes);
    return written;
}

static void save_settings(world_writer *w) {
    const c2d_world *world = w->world;
    c2d_save_writer *out = &w->out;
    c2d_begin_section(out);
    for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
        if (!slot_is_live(world, slot) || w->settings[world->links[slot].filter] != 0) {
            continue;
        }
        c2d_collider_options options;
        c2d_world_read_given_options(world, id_in_slot(world, slot), &options);
        uint64_t start = c2d_begin_record(out);
        c2d_put_long(out, options.category);
        c2d_put_long(out, options.mask);
        c2d_put_long(out, options.group);
        c2d_put_vector(out, options.one_way);
        c2d_put_vector(out, options.conveyor);
        c2d_put_float(out, options.margin);
        c2d_put_word(out, c2d_settings_of(world, slot)->flags);
        c2d_end_record(out, start);
        w->settings[world->links[slot].filter] = out->records;
    }
    c2d_end_section(out, C2D_SAVE_SETTINGS);
}

/* The bit of the state for a collider's path, or 0. That of a disabled one is never used. */
static uint32_t path_to_save(const c2d_world *world, uint32_t slot) {
    uint32_t frame = world->counters.frame;
    if (!c2d_is_enabled(world->proxies[slot].flags)) {
        return 0;
    }
    return c2d_has_travelled(world, slot, frame)       ? C2D_SAVED_PATH
           : c2d_has_travelled(world, slot, frame - 1) ? C2D_SAVED_LAST_PATH
                                                       : 0U;
}

C2D_INLINE void save_trace(c2d_save_writer *out, const c2d_trace *trace) {
    if (trace) {
        c2d_put_vector(out, trace->start_rotation);
        c2d_put_word(out, trace->count);
        for (uint32_t i = 0; i < trace->count; i++) {
            c2d_put_vector(out, trace->corners[i]);
        }
    }
}

static void save_colliders(world_writer *w) {
    const c2d_world *world = w->world;
    c2d_begin_section(&w->out);
    /* Stores of bytes may alias anything, so only a local copy stays in registers. */
    c2d_save_writer out = w->out;
    for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
        c2d_proxy proxy = world->proxies[slot];
        if (!(proxy.flags & C2D_PROXY_LIVE)) {
            continue;
        }
        uint32_t path = proxy.flags & C2D_PROXY_FAST ? path_to_save(world, slot) : 0;
        uint64_t start = c2d_begin_record(&out);
        c2d_put_long(&out, c2d_id_of(slot, proxy.flags));
        c2d_put_word(&out, w->numbers[slot]);
        c2d_put_word(&out, w->settings[world->links[slot].filter]);
        c2d_put_word(&out, (proxy.flags & C2D_PROXY_PUBLIC) >> C2D_GENERATION_BITS);
        c2d_put_word(&out, (proxy.flags & C2D_PROXY_SEEN ? 0U : C2D_SAVED_NEW) |
                               (proxy.flags & C2D_PROXY_EDITABLE ? C2D_SAVED_EDITABLE : 0U) | path);
        c2d_put_vector(&out, (c2d_vec2){proxy.x, proxy.y});
        c2d_put_vector(&out, world->rotations[slot]);
        c2d_put_long(&out, world->user_data[slot]);
        if (path) {
            c2d_put_vector(&out, world->starts[slot]);
            save_trace(&out, c2d_sparse_find(&world->traces, slot));
        }
        c2d_end_record(&out, start);
    }
    w->out = out;
    c2d_end_section(&w->out, C2D_SAVE_COLLIDERS);
}

/* A parent's record comes before its children's, and siblings come in the order of attachment. */
static void save_children(world_writer *w, const c2d_kin *parent) {
    const c2d_world *world = w->world;
    const c2d_kin *kin = c2d_kin_of(world, parent->first_child);
    while (kin && kin->next != C2D_NO_SLOT) {
        kin = c2d_kin_of(world, kin->next);
    }
    for (; kin; kin = c2d_kin_of(world, kin->previous)) {
        uint64_t start = c2d_begin_record(&w->out);
        c2d_put_long(&w->out, id_in_slot(world, kin->slot));
        c2d_put_long(&w->out, id_in_slot(world, kin->parent));
        c2d_put_word(&w->out, *image_number(w, kin));
        c2d_put_word(&w->out, kin->mirrored ? C2D_ATTACH_MIRRORED : 0);
        c2d_put_vector(&w->out, (c2d_vec2){kin->local.x, kin->local.y});
        c2d_put_vector(&w->out, (c2d_vec2){kin->local.c, kin->local.s});
        c2d_end_record(&w->out, start);
    }
}

static void save_families(world_writer *w) {
    const c2d_world *world = w->world;
    c2d_begin_section(&w->out);
    for (uint32_t root = 0; world->kin.count > 0 && root < world->counters.slot_count; root++) {
        const c2d_kin *kin = c2d_kin_of(world, root);
        for (uint32_t slot = kin && kin->root == root ? root : C2D_NO_SLOT; slot != C2D_NO_SLOT;
             slot = c2d_next_below(world, slot, root)) {
            save_children(w, c2d_kin_of(world, slot));
        }
    }
    c2d_end_section(&w->out, C2D_SAVE_ATTACHED);
}

static void save_removed_id(world_writer *w, uint32_t slot, uint64_t user_data) {
    uint64_t start = c2d_begin_record(&w->out);
    c2d_put_long(&w->out, id_in_slot(w->world, slot));
    c2d_put_long(&w->out, user_data);
    c2d_end_record(&w->out, start);
    w->numbers[slot] = 1;
}

/* The order of the two chains decides the ids to come. A slot in neither has been retired. */
static void save_removed(world_writer *w) {
    const c2d_world *world = w->world;
    c2d_begin_section(&w->out);
    for (uint32_t slot = world->counters.ending_slot; slot != C2D_DYNAMIC_BVH_NONE;
         slot = world->links[slot].location) {
        save_removed_id(w, slot, world->user_data[slot]);
    }
    c2d_end_section(&w->out, C2D_SAVE_REMOVED);
    c2d_begin_section(&w->out);
    for (uint32_t slot = world->counters.free_slot; slot != C2D_DYNAMIC_BVH_NONE;
         slot = world->links[slot].location) {
        save_removed_id(w, slot, 0);
    }
    for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
        if (w->numbers[slot] == 0) {
            save_removed_id(w, slot, 0);
        }
    }
    c2d_end_section(&w->out, C2D_SAVE_FREE_IDS);
}

static void save_events(c2d_save_writer *out, uint32_t tag, const c2d_results *results,
                        size_t first, size_t count) {
    c2d_begin_section(out);
    for (size_t i = first; i < first + count; i++) {
        uint64_t start = c2d_begin_record(out);
        c2d_put_long(out, results->events[i].a);
        c2d_put_long(out, results->events[i].b);
        c2d_put_long(out, results->events[i].user_data_a);
        c2d_put_long(out, results->events[i].user_data_b);
        c2d_end_record(out, start);
    }
    c2d_end_section(out, tag);
}

static void save_results(c2d_save_writer *out, const c2d_results *results) {
    c2d_begin_section(out);
    for (size_t i = 0; i < results->pair_count; i++) {
        uint64_t start = c2d_begin_record(out);
        c2d_put_long(out, results->pairs[i].a);
        c2d_put_long(out, results->pairs[i].b);
        c2d_end_record(out, start);
    }
    c2d_end_section(out, C2D_SAVE_PAIRS);
    save_events(out, C2D_SAVE_BEGAN, results, 0, results->began_count);
    save_events(out, C2D_SAVE_ENDED, results, results->began_count, results->ended_count);
    c2d_begin_section(out);
    for (size_t i = 0; i < results->tile_pair_count; i++) {
        const c2d_tile_pair *pair = &results->tile_pairs[i];
        uint64_t start = c2d_begin_record(out);
        c2d_put_long(out, pair->collider);
        c2d_put_long(out, pair->map);
        c2d_put_long(out, pair->touching);
        c2d_put_long(out, (pair->touching & ~pair->began) | pair->ended);
        c2d_put_long(out, pair->user_data);
        c2d_end_record(out, start);
    }
    c2d_end_section(out, C2D_SAVE_TILE_PAIRS);
}

size_t c2d_world_save(const c2d_world *world, void *bytes, size_t capacity) {
    if (!c2d_check_pointer(__func__, "world", world) ||
        !c2d_check_list(__func__, "bytes", bytes, capacity)) {
        return 0;
    }
    size_t slots = world->counters.slot_count;
    uint32_t *numbers = c2d_allocate_zeroed(
        __func__, slots + world->filters.count + world->kin.count + 1, sizeof *numbers);
    if (!numbers) {
        return 0;
    }
    world_writer w = {world, c2d_begin_save(bytes, capacity), numbers, numbers + slots,
                      numbers + slots + world->filters.count};
    uint64_t size = 0;
    save_counters(&w.out, &world->counters);
    if (save_shapes(__func__, &w)) {
        save_settings(&w);
        save_colliders(&w);
        save_families(&w);
        save_removed(&w);
        save_results(&w.out, &world->results);
        size = c2d_end_save(&w.out);
    }
    c2d_free(numbers);
    if (size != (size_t)size) {
        return c2d_fail(C2D_ERROR_LIMIT, __func__, "world takes more bytes than a size_t holds");
    }
    return (size_t)size;
}
