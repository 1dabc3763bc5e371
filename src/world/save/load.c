/* c2d_world_load(). Nothing in the bytes is trusted, even once their checksum is right. Colliders
 * go in by the public calls, which check them and build the indexes afresh. */
#include "base/memory.h"
#include "base/pose.h"
#include "shape/shape.h"
#include "world/family.h"
#include "world/paths.h"
#include "world/save/shapes.h"

#include <collide2d/save.h>
#include <stdio.h>

static bool fail_record(const c2d_load *load, int32_t code, const char *verdict,
                        const char *cause) {
    char tag[5] = {0};
    for (int i = 0; i < 4; i++) {
        uint32_t letter = load->tag >> 8 * i & 0xFF;
        tag[i] = (char)(letter >= ' ' && letter <= '~' ? letter : '?');
    }
    return c2d_fail(code, load->function, "%s, at record %u of section %s: %s", verdict,
                    (unsigned)load->record + 1, tag, cause);
}

bool c2d_load_invalid(const c2d_load *load, const char *why) {
    return fail_record(load, C2D_ERROR_PARSE, "bytes are invalid", why);
}

bool c2d_load_newer(const c2d_load *load, const char *what) {
    char cause[80];
    (void)snprintf(cause, sizeof cause, "it has %s that this version lacks", what);
    return fail_record(load, C2D_ERROR_PARSE, "bytes are newer", cause);
}

bool c2d_load_refused(const c2d_load *load) {
    return c2d_last_error() == C2D_ERROR_MEMORY
               ? fail_record(load, C2D_ERROR_MEMORY, "memory ran out", c2d_last_error_message())
               : c2d_load_invalid(load, c2d_last_error_message());
}

typedef struct world_reader {
    c2d_load load;
    c2d_world *world;
    size_t words;         /* in all the sections */
    uint32_t count;       /* of the records in the present section */
    uint32_t slots_named; /* by a collider, live or removed */
    uint32_t peak_count;
    c2d_collider_options *settings;
    uint32_t settings_count;
    uint32_t *chain_end; /* where the next removed slot is linked */
    c2d_pair last_pair;
} world_reader;

static bool load_counters(world_reader *r, c2d_save_reader *record) {
    c2d_world *world = r->world;
    c2d_world_counters *counters = &world->counters;
    counters->max_pairs = c2d_get_word(record);
    uint32_t slots = c2d_get_word(record);
    counters->dropped_generation = c2d_get_word(record);
    r->peak_count = c2d_get_word(record);
    counters->sparse_updates = c2d_get_word(record);
    /* Each slot needs a record of two words at least. */
    if (r->count > 1 || slots > C2D_MAX_COLLIDERS || slots > r->words / 2 ||
        counters->dropped_generation >= C2D_GENERATION_MASK ||
        counters->sparse_updates >= C2D_TRIM_PERIOD) {
        return c2d_load_invalid(&r->load, "a count is out of range");
    }
    if (!c2d_reserve_slots(r->load.function, world, slots, false)) {
        return false;
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        world->proxies[slot] = (c2d_proxy){0};
        world->histories[slot] = C2D_FIRST_HISTORY;
        world->shapes[slot] = NULL;
    }
    counters->slot_count = slots;
    return true;
}

static bool load_shape(world_reader *r, c2d_save_reader *record) {
    c2d_load *load = &r->load;
    if (load->record == 0) {
        load->shapes = (c2d_shape **)c2d_allocate(load->function, r->count, sizeof(c2d_shape *));
    }
    c2d_shape *shape = load->shapes ? c2d_read_shape(load, record) : NULL;
    if (shape) {
        load->shapes[load->shape_count++] = shape;
    }
    return shape;
}

static bool load_settings(world_reader *r, c2d_save_reader *record) {
    if (r->load.record == 0) {
        r->settings = c2d_allocate(r->load.function, r->count, sizeof *r->settings);
    }
    if (r->settings) {
        c2d_collider_options *options = &r->settings[r->settings_count++];
        *options =
            (c2d_collider_options){.size = sizeof *options, .category = c2d_get_long(record)};
        options->mask = c2d_get_long(record);
        options->group = c2d_get_long(record);
        options->one_way = c2d_get_vector(record);
        options->conveyor = c2d_get_vector(record);
        options->margin = c2d_get_float(record);
        options->flags = c2d_get_word(record);
    }
    return r->settings;
}

/* Gives an id's slot its generation, if nothing has named that slot yet. */
static bool claim_slot(world_reader *r, c2d_id id) {
    c2d_world *world = r->world;
    if (id >> C2D_GENERATION_BITS >= world->counters.slot_count ||
        (id & C2D_GENERATION_MASK) == 0 || world->proxies[c2d_slot_of_id(id)].flags != 0) {
        return c2d_load_invalid(&r->load, "its id is out of range, or its place is taken");
    }
    world->proxies[c2d_slot_of_id(id)].flags = id & C2D_GENERATION_MASK;
    r->slots_named++;
    return true;
}

/* The collider's slot is made the only free one, a generation back, so that it gets its old id. */
static bool add_with_id(world_reader *r, c2d_id id, c2d_shape *shape, bool editable,
                        const c2d_pose *pose, const c2d_collider_options *options) {
    c2d_world *world = r->world;
    uint32_t slot = c2d_slot_of_id(id);
    world->proxies[slot].flags--;
    world->links[slot].location = C2D_DYNAMIC_BVH_NONE;
    world->counters.free_slot = slot;
    return editable ? c2d_world_add_tilemap(world, shape, pose, options)
                    : c2d_world_add(world, shape, pose, options);
}

static c2d_pose get_pose(c2d_save_reader *record) {
    c2d_vec2 position = c2d_get_vector(record);
    c2d_vec2 rotation = c2d_get_vector(record);
    return (c2d_pose){position.x, position.y, rotation.x, rotation.y};
}

static bool load_corners(world_reader *r, c2d_save_reader *record, c2d_trace *trace) {
    uint32_t count = c2d_get_word(record);
    bool valid = count <= C2D_MAX_PATH_CORNERS + 1;
    for (; valid && trace->count < count; trace->count++) {
        c2d_vec2 corner = trace->corners[trace->count] = c2d_get_vector(record);
        valid = c2d_in_range(corner.x) && c2d_in_range(corner.y);
    }
    return valid || c2d_load_invalid(&r->load, "its corners are too many, or out of range");
}

/* The path of the last update is made as one of this frame, and then dated back. */
static bool load_path(world_reader *r, c2d_save_reader *record, uint32_t slot, bool is_last) {
    c2d_world *world = r->world;
    c2d_trace *trace = c2d_sparse_find(&world->traces, slot);
    c2d_vec2 start = c2d_get_vector(record);
    c2d_vec2 rotation = trace ? c2d_get_vector(record) : world->rotations[slot];
    c2d_pose from;
    if (!(world->proxies[slot].flags & C2D_PROXY_FAST)) {
        return c2d_load_invalid(&r->load, "it has a path, but is not fast");
    }
    if (!c2d_check_pose(r->load.function, "start",
                        &(c2d_pose){start.x, start.y, rotation.x, rotation.y}, &from)) {
        return c2d_load_refused(&r->load);
    }
    c2d_start_path(world, slot, &from);
    if (trace && !load_corners(r, record, trace)) {
        return false;
    }
    world->histories[slot] = (c2d_motion_history)(world->histories[slot] - is_last);
    c2d_refit_box(world, slot);
    return true;
}

static bool load_collider(world_reader *r, c2d_save_reader *record) {
    c2d_id id = c2d_get_long(record);
    c2d_shape *shape = claim_slot(r, id) ? c2d_get_shape(&r->load, record) : NULL;
    uint32_t settings = c2d_get_word(record);
    if (!shape || settings == 0 || settings > r->settings_count) {
        return shape && c2d_load_invalid(&r->load, "it names no settings");
    }
    c2d_collider_options options = r->settings[settings - 1];
    options.flags |= c2d_get_word(record);
    uint32_t state = c2d_get_word(record);
    c2d_pose pose = get_pose(record);
    options.user_data = c2d_get_long(record);
    if (state >= 2 * C2D_SAVED_LAST_PATH || options.flags >= 2 * C2D_COLLIDER_TRUE_PATH) {
        return c2d_load_newer(&r->load, "a flag");
    }
    if (!add_with_id(r, id, shape, state & C2D_SAVED_EDITABLE, &pose, &options)) {
        return c2d_load_refused(&r->load);
    }
    r->world->proxies[c2d_slot_of_id(id)].flags |= state & C2D_SAVED_NEW ? 0U : C2D_PROXY_SEEN;
    return !(state & (C2D_SAVED_PATH | C2D_SAVED_LAST_PATH)) ||
           load_path(r, record, c2d_slot_of_id(id), !(state & C2D_SAVED_PATH));
}

/* A collider that is in no family yet has no descendants, so no loop can form. */
static bool load_attachment(world_reader *r, c2d_save_reader *record) {
    c2d_world *world = r->world;
    c2d_id id = c2d_get_long(record);
    c2d_id parent = c2d_get_long(record);
    c2d_kin kin = {.slot = c2d_slot_of_id(id), .parent = c2d_slot_of_id(parent)};
    kin.image = c2d_get_shape(&r->load, record);
    uint32_t flags = c2d_get_word(record);
    c2d_pose local = get_pose(record);
    if (!kin.image || flags > C2D_ATTACH_MIRRORED) {
        return kin.image && c2d_load_newer(&r->load, "a flag");
    }
    if (!c2d_is_live(world, id) || !c2d_is_live(world, parent) || id == parent ||
        c2d_kin_of(world, kin.slot) || (world->proxies[kin.slot].flags & C2D_PROXY_MAP) ||
        c2d_shape_is_grid(kin.image)) {
        return c2d_load_invalid(&r->load, "it names no collider that can hang from that parent");
    }
    kin.mirrored = flags != 0;
    return (c2d_check_pose(r->load.function, "local", &local, &kin.local) ||
            c2d_load_refused(&r->load)) &&
           c2d_join_family(r->load.function, world, &kin);
}

/* Until the load ends, C2D_PROXY_SEEN marks the removed colliders that pairs may still name. */
static bool load_removed(world_reader *r, c2d_save_reader *record) {
    c2d_world *world = r->world;
    bool is_ending = r->load.tag == C2D_SAVE_REMOVED;
    c2d_id id = c2d_get_long(record);
    if (r->load.record == 0) {
        r->chain_end = is_ending ? &world->counters.ending_slot : &world->counters.free_slot;
    }
    if (!claim_slot(r, id)) {
        return false;
    }
    uint32_t slot = c2d_slot_of_id(id);
    if (is_ending) {
        world->user_data[slot] = c2d_get_long(record);
        world->proxies[slot].flags |= C2D_PROXY_SEEN;
    }
    if (is_ending || (id & C2D_GENERATION_MASK) != C2D_GENERATION_MASK) {
        *r->chain_end = slot;
        r->chain_end = &world->links[slot].location;
        *r->chain_end = C2D_DYNAMIC_BVH_NONE;
    }
    return true;
}

static bool was_at_last_update(const c2d_world *world, c2d_id id) {
    return id >> C2D_GENERATION_BITS < world->counters.slot_count &&
           (world->proxies[c2d_slot_of_id(id)].flags & (C2D_PROXY_SEEN | C2D_GENERATION_MASK)) ==
               (C2D_PROXY_SEEN | (id & C2D_GENERATION_MASK));
}

static bool get_next_pair(world_reader *r, c2d_save_reader *record, c2d_pair *pair) {
    c2d_pair last = r->load.record > 0 ? r->last_pair : (c2d_pair){0, 0};
    pair->a = c2d_get_long(record);
    pair->b = c2d_get_long(record);
    r->last_pair = *pair;
    return (pair->a > 0 && pair->a < pair->b && pair->b < (c2d_id)1 << 53 &&
            (pair->a > last.a || (pair->a == last.a && pair->b > last.b))) ||
           c2d_load_invalid(&r->load, "its ids are out of order or out of range");
}

static bool load_pair(world_reader *r, c2d_save_reader *record) {
    c2d_results *results = &r->world->spare_results;
    c2d_pair pair;
    if ((r->load.record == 0 && !c2d_reserve_pairs(r->load.function, r->world, r->count)) ||
        !get_next_pair(r, record, &pair)) {
        return false;
    }
    results->pairs[results->pair_count++] = pair;
    return (was_at_last_update(r->world, pair.a) && was_at_last_update(r->world, pair.b)) ||
           c2d_load_invalid(&r->load, "it names no collider of the last update");
}

static bool load_event(world_reader *r, c2d_save_reader *record) {
    c2d_results *results = &r->world->spare_results;
    size_t before = results->began_count + results->ended_count;
    c2d_pair pair;
    if ((r->load.record == 0 &&
         !c2d_reserve_events(r->load.function, r->world, before + r->count)) ||
        !get_next_pair(r, record, &pair)) {
        return false;
    }
    uint64_t user_data = c2d_get_long(record);
    results->events[before] = (c2d_event){pair.a, pair.b, user_data, c2d_get_long(record)};
    ++*(r->load.tag == C2D_SAVE_BEGAN ? &results->began_count : &results->ended_count);
    return true;
}

static bool load_tile_pair(world_reader *r, c2d_save_reader *record) {
    c2d_results *results = &r->world->spare_results;
    if (r->load.record == 0 && !c2d_reserve_tile_pairs(r->load.function, r->world, r->count)) {
        return false;
    }
    c2d_tile_pair *pair = &results->tile_pairs[results->tile_pair_count++];
    pair->collider = c2d_get_long(record);
    pair->map = c2d_get_long(record);
    pair->touching = c2d_get_long(record);
    uint64_t before = c2d_get_long(record);
    pair->began = pair->touching & ~before;
    pair->ended = before & ~pair->touching;
    pair->user_data = c2d_get_long(record);
    bool known =
        was_at_last_update(r->world, pair->collider) && was_at_last_update(r->world, pair->map);
    return (pair->touching ? known : before != 0) ||
           c2d_load_invalid(&r->load, "it names no collider of the last update, or no tile");
}

/* In the order in which they must come. */
static const struct {
    uint32_t tag;
    bool (*load)(world_reader *r, c2d_save_reader *record);
} known_sections[] = {{C2D_SAVE_WORLD, load_counters},      {C2D_SAVE_SHAPES, load_shape},
                      {C2D_SAVE_SETTINGS, load_settings},   {C2D_SAVE_COLLIDERS, load_collider},
                      {C2D_SAVE_ATTACHED, load_attachment}, {C2D_SAVE_REMOVED, load_removed},
                      {C2D_SAVE_FREE_IDS, load_removed},    {C2D_SAVE_PAIRS, load_pair},
                      {C2D_SAVE_BEGAN, load_event},         {C2D_SAVE_ENDED, load_event},
                      {C2D_SAVE_TILE_PAIRS, load_tile_pair}};
enum { KNOWN_SECTIONS = sizeof known_sections / sizeof *known_sections };

/* Reads a section. Those before number `next` may no longer come. */
static bool load_section(world_reader *r, c2d_save_reader *sections, size_t *next) {
    c2d_load *load = &r->load;
    load->tag = c2d_get_word(sections);
    load->record = 0;
    r->count = c2d_get_word(sections);
    size_t number = 0;
    while (number < KNOWN_SECTIONS && known_sections[number].tag != load->tag) {
        number++;
    }
    bool is_known = number < KNOWN_SECTIONS;
    if (!is_known && ((load->tag & 0xFF) < 'a' || (load->tag & 0xFF) > 'z')) {
        return c2d_load_newer(load, "a section");
    }
    if (r->count == 0 || r->count > sections->left ||
        (is_known && (number < *next || (*next == 0 && number > 0)))) {
        return c2d_load_invalid(load, "the section is empty, too long or out of order");
    }
    *next = is_known ? number + 1 : *next;
    for (; load->record < r->count; load->record++) {
        c2d_save_reader record;
        if (!c2d_get_record(sections, &record)) {
            return c2d_load_invalid(load, "it reaches past the end");
        }
        if (is_known && !(known_sections[number].load(r, &record) &&
                          (c2d_rest_is_zero(&record) || c2d_load_newer(load, "a field")))) {
            return false;
        }
    }
    return true;
}

static bool load_sections(world_reader *r, c2d_save_reader sections) {
    c2d_world *world = r->world;
    c2d_world_counters *counters = &world->counters;
    size_t next = 0;
    while (sections.left > 0) {
        if (!load_section(r, &sections, &next)) {
            return false;
        }
    }
    if (next == 0 || r->slots_named != counters->slot_count) {
        return c2d_fail(C2D_ERROR_PARSE, r->load.function,
                        "bytes are invalid: the world, or some of its colliders, is missing");
    }
    for (uint32_t slot = counters->ending_slot; slot != C2D_DYNAMIC_BVH_NONE;
         slot = world->links[slot].location) {
        world->proxies[slot].flags &= C2D_GENERATION_MASK;
    }
    counters->peak_count =
        r->peak_count > counters->peak_count ? r->peak_count : counters->peak_count;
    c2d_swap_results(world);
    return true;
}

c2d_world *c2d_world_load(const void *bytes, size_t size, const c2d_world_options *options) {
    c2d_save_reader sections;
    c2d_world_options known;
    if (!c2d_check_list(__func__, "bytes", bytes, size) ||
        !c2d_read_world_options(__func__, options, &known) ||
        !c2d_open_save(__func__, bytes, size, &sections)) {
        return NULL;
    }
    world_reader r = {
        .load.function = __func__, .world = c2d_world_make(__func__), .words = sections.left};
    bool loaded = r.world && load_sections(&r, sections);
    for (uint32_t i = 0; i < r.load.shape_count; i++) {
        c2d_shape_release(r.load.shapes[i]);
    }
    c2d_free((void *)r.load.shapes);
    c2d_free(r.load.buffer.bytes);
    c2d_free(r.settings);
    if (!loaded) {
        c2d_world_free(r.world);
        return NULL;
    }
    if (options) {
        c2d_world_set_options(r.world, &known);
    }
    return r.world;
}
