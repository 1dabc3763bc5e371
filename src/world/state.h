/* The inside of a world.
 *
 * Each collider has a slot in a set of parallel arrays, and a fat AABB that holds its shape with
 * room for the motion expected of it. Two dynamic BVHs index those boxes, one for static colliders.
 * The pair cache lists the pairs whose fat AABBs meet, and stays sorted from one update to the
 * next, so an update is mostly one pass over it that yields the overlapping pairs already in order.
 * A collider that outgrows its box, or whose settings change, is stale until its cached pairs are
 * found again. In a large world the boxes are renewed before they are outgrown, a strip of the
 * plane in each frame, so that no frame takes much longer than the others.
 *
 * Boxes, trees and cached pairs depend on history. No result does. */
#ifndef C2D_WORLD_STATE_H
#define C2D_WORLD_STATE_H

#include "base/simd.h"
#include "spatial/dynamic_bvh_search.h"
#include "world/access.h"
#include "world/broadphase/filter_table.h"
#include "world/sparse_set.h"

/* An id is a slot above a generation, so slots and ids sort alike. */
enum { C2D_GENERATION_BITS = 19, C2D_GENERATION_MASK = (1 << C2D_GENERATION_BITS) - 1 };

/* A proxy's flags hold its generation, then the public flags, then the world's own. */
enum {
    C2D_PROXY_STATIC = C2D_COLLIDER_STATIC << C2D_GENERATION_BITS,
    C2D_PROXY_SENSOR = C2D_COLLIDER_SENSOR << C2D_GENERATION_BITS,
    C2D_PROXY_DISABLED = C2D_COLLIDER_DISABLED << C2D_GENERATION_BITS,
    C2D_PROXY_FAST = C2D_COLLIDER_FAST << C2D_GENERATION_BITS,
    C2D_PROXY_PUBLIC = (2 * C2D_COLLIDER_RIDER - 1) << C2D_GENERATION_BITS,
    C2D_PROXY_LIVE = 1 << 25,
    C2D_PROXY_SEEN = 1 << 26, /* it was there at the last update, so events may name it */
    C2D_PROXY_DISC = 1 << 27, /* its shape is the circle of its proxy */
    C2D_PROXY_MAP = 1 << 28,
    C2D_PROXY_EDITABLE = 1 << 29,
    /* Any change of its pose makes it stale, so its cached pairs may be thinned by its true shape.
     */
    C2D_PROXY_PINNED = 1 << 30
};

/* It has a margin, a rare flag or a family, and so never takes the quickest ways. This follows from
 * those, and is kept by c2d_update_special(). */
#define C2D_PROXY_SPECIAL 0x80000000U

#define C2D_NO_SLOT UINT32_MAX

/* A collider's bounding circle and flags, which is all that most tests of a pair read. */
typedef struct c2d_proxy {
    float x, y;
    float radius; /* about the position, it holds the shape under any rotation */
    uint32_t flags;
} c2d_proxy;

/* The radius of a disc about the position that lies within the shape under any rotation, or far
 * below zero if none is known. Unless the shape is that disc, its leading 16 bits ride in the last
 * 16 of the bounding radius, which that makes up to 1% larger. */
C2D_INLINE float c2d_inner_radius(const c2d_proxy *proxy) {
    uint32_t shift = (~proxy->flags & C2D_PROXY_DISC) / (C2D_PROXY_DISC / 16);
    return c2d_float_of_bits(c2d_bits_of_float(proxy->radius) << shift);
}

/* The low byte is the frame in which the pose last changed, or 0 if that is long ago. The high byte
 * holds the signs of the last four steps, two bits each. */
typedef uint16_t c2d_motion_history;
enum {
    C2D_FIRST_FRAME = 2,
    C2D_HISTORY_FRAME = 0xFF,
    C2D_FIRST_HISTORY = 0x3300 /* to and fro, so not steady */
};

/* A cached pair is the lesser slot in the high half, and the greater above these two bits. */
enum { C2D_CACHED_TESTED = 1, C2D_CACHED_OVERLAPS = 2, C2D_CACHED_STATE_BITS = 2 };

C2D_INLINE uint64_t c2d_cached_pair(uint32_t a, uint32_t b) {
    return (uint64_t)(a < b ? a : b) << 32 | (a < b ? b : a) << C2D_CACHED_STATE_BITS;
}
C2D_INLINE uint32_t c2d_cached_a(uint64_t pair) { return (uint32_t)(pair >> 32); }
C2D_INLINE uint32_t c2d_cached_b(uint64_t pair) { return (uint32_t)pair >> C2D_CACHED_STATE_BITS; }

typedef struct c2d_words {
    uint64_t *words;
    size_t capacity;
} c2d_words;

/* What one update found. The events that began come before those that ended. */
typedef struct c2d_results {
    c2d_pair *pairs;
    c2d_event *events;
    c2d_tile_pair *tile_pairs;
    size_t pair_count, began_count, ended_count, tile_pair_count;
    size_t pair_capacity, event_capacity, tile_pair_capacity;
} c2d_results;

/* A collider that is a tile map. */
typedef struct c2d_map_entry {
    uint32_t slot;
    /* For an editable one: the map that the user handed over, which is retained, and the serial
     * number of the world that took it. Any other world holds a clone. */
    int32_t home;
    c2d_shape *original;
} c2d_map_entry;

enum { C2D_MOVING_TREE, C2D_STATIC_TREE, C2D_TREES };

/* What the sizes of fat AABBs are chosen from. */
typedef struct c2d_motion_predictor {
    float lookahead;     /* how many steps a box should last */
    float stretch_limit; /* how far ahead a box may reach, whatever the step */
    float jump;          /* until the next update, a longer step than this is long for the world */
    int32_t mean_step;   /* a running mean of the bits of steady steps' lengths */
    bool has_guessed;    /* some box may be larger than it must be */
    size_t tight_candidates;    /* the pairs of boxes that met when last none was */
    uint64_t renewals, updates; /* boxes made, and updates, since the lookahead was last tuned */
    uint64_t moves[C2D_TREES], escapes[C2D_TREES]; /* since a tree's boxes were all renewed */
} c2d_motion_predictor;

/* How far the renewal of boxes has gone across the moving tree. Zeroed, it is about to start. */
typedef struct c2d_renewal_wave {
    c2d_strip strip;            /* the last one chosen */
    uint32_t strips, done;      /* how many this crossing has, and how many have been chosen */
    float phase;                /* the share of the crossing that ought to be done */
    float period;               /* how many updates the boxes ahead of it were made to last */
    uint32_t due_count;         /* the colliders in the strip, until it is repacked */
    uint32_t escapes, arrivals; /* boxes outgrown, and items added, since the last update */
    bool roomy; /* whether colliders are added so often that nodes should leave room */
} c2d_renewal_wave;

/* A world with fewer colliders than this at its peak has too little memory to give back. */
enum { C2D_MIN_TRIMMED = 1024 };
/* While most of its slots are free, a world tries to drop some once in this many updates. */
enum { C2D_TRIM_PERIOD = 255 };

/* The plain numbers of a world, which a copy takes as they are. */
typedef struct c2d_world_counters {
    uint32_t slot_count, collider_count, map_count, special_count;
    uint32_t free_slot;   /* chained through the links' locations, as the next is */
    uint32_t ending_slot; /* removed, and kept for the events of the next update */
    uint32_t stale_count;
    uint32_t peak_count;         /* of the colliders, since the world was last trimmed */
    uint32_t dropped_generation; /* the greatest of any slot that has been dropped */
    uint32_t sparse_updates;     /* since the last try, while most slots are free */
    uint32_t frame;              /* counts updates, from 2 to 255 and round again */
    uint32_t max_pairs;
    int32_t map_growth;  /* c2d_tilemap_growth() when the maps' boxes were last checked */
    bool has_unseen;     /* a collider has been added since the last update */
    bool cache_is_valid; /* the cached pairs are complete for all colliders that are not stale */
    size_t cached_count;
    c2d_motion_predictor predictor;
    c2d_renewal_wave wave;
} c2d_world_counters;

struct c2d_world {
    /* By slot. */
    c2d_proxy *proxies;
    c2d_vec2 *rotations;
    c2d_box *boxes;
    c2d_motion_history *histories;
    c2d_shape **shapes;
    c2d_dynamic_bvh_link *links;
    uint64_t *user_data;
    /* Where the path of a fast collider that moved in this frame starts. NULL until one is fast. */
    c2d_vec2 *starts;
    /* One bit each. A collider that is due gets a new box when it next moves. */
    uint32_t *stale, *due;
    uint32_t slot_capacity;
    c2d_sparse_set traces, kin; /* of the records in paths.h and family.h */

    c2d_world_counters counters;
    c2d_dynamic_bvh trees[C2D_TREES];
    c2d_filter_table filters;
    c2d_map_entry *maps;
    uint32_t map_capacity;

    c2d_words cache;
    c2d_words scratch; /* at least a word for each slot */
    /* An update fills the spare results and swaps them in, so a failure leaves the others. */
    c2d_results results, spare_results;

    const c2d_dynamic_bvh_searches *searches;
    c2d_workers workers;
    int32_t serial;
    volatile int32_t callbacks;
};

C2D_INLINE uint32_t c2d_slot_of_id(c2d_id id) { return (uint32_t)(id >> C2D_GENERATION_BITS); }

C2D_INLINE c2d_id c2d_id_of(uint32_t slot, uint32_t flags) {
    return (c2d_id)slot << C2D_GENERATION_BITS | (flags & C2D_GENERATION_MASK);
}

C2D_INLINE bool c2d_is_live(const c2d_world *world, c2d_id id) {
    return id >> C2D_GENERATION_BITS < world->counters.slot_count &&
           (world->proxies[c2d_slot_of_id(id)].flags & (C2D_PROXY_LIVE | C2D_GENERATION_MASK)) ==
               (C2D_PROXY_LIVE | (id & C2D_GENERATION_MASK));
}

C2D_INLINE bool c2d_is_enabled(uint32_t flags) {
    return (flags & (C2D_PROXY_LIVE | C2D_PROXY_DISABLED)) == C2D_PROXY_LIVE;
}

C2D_INLINE uint32_t c2d_tree_of(uint32_t flags) {
    return flags & C2D_PROXY_STATIC ? C2D_STATIC_TREE : C2D_MOVING_TREE;
}

C2D_INLINE c2d_pose c2d_pose_of(const c2d_world *world, uint32_t slot) {
    return (c2d_pose){world->proxies[slot].x, world->proxies[slot].y, world->rotations[slot].x,
                      world->rotations[slot].y};
}

/* c2d_pose_of() in one store. A test reads a pose in one load, which would wait for two stores to
 * retire, and so for the whole of the test before. */
C2D_INLINE void c2d_fetch_pose(const c2d_world *world, uint32_t slot, c2d_pose *out) {
    c2d_f4_store(out, c2d_f4_low_halves(c2d_f4_load(&world->proxies[slot]),
                                        c2d_f4_load_pair(&world->rotations[slot])));
}

C2D_INLINE const c2d_filter_bits *c2d_filter_bits_of(const c2d_world *world, uint32_t slot) {
    return &world->filters.filter_bits[world->links[slot].filter];
}

C2D_INLINE const c2d_settings *c2d_settings_of(const c2d_world *world, uint32_t slot) {
    return &world->filters.entries[world->links[slot].filter].settings;
}

C2D_INLINE bool c2d_has_moved(const c2d_world *world, uint32_t slot) {
    return (world->histories[slot] & C2D_HISTORY_FRAME) == world->counters.frame;
}

C2D_INLINE bool c2d_has_path(const c2d_world *world, uint32_t slot) {
    return (world->proxies[slot].flags & C2D_PROXY_FAST) && c2d_has_moved(world, slot);
}

/* An even number, so that they can be read in twos. */
C2D_INLINE size_t c2d_bitset_words(uint32_t slots) { return ((size_t)slots + 63) / 64 * 2; }

C2D_INLINE bool c2d_has_bit(const uint32_t *bitset, uint32_t slot) {
    return bitset[slot / 32] >> slot % 32 & 1;
}

C2D_INLINE void c2d_mark_stale(c2d_world *world, uint32_t slot) {
    world->counters.stale_count += !c2d_has_bit(world->stale, slot);
    world->stale[slot / 32] |= 1U << slot % 32;
}

C2D_INLINE void c2d_clear_due(c2d_world *world, uint32_t slot) {
    world->due[slot / 32] &= ~(1U << slot % 32);
}

/* Lists the slots whose bits are set, and counts them. */
size_t c2d_list_bits(const c2d_world *world, const uint32_t *bitset, uint64_t *list);

/* The first stale slot from this one on, or the number of slots. */
C2D_INLINE uint32_t c2d_next_stale(const c2d_world *world, uint32_t slot) {
    for (; slot < world->counters.slot_count; slot = (slot | 31) + 1) {
        uint32_t bits = world->stale[slot / 32] >> slot % 32;
        if (bits) {
            return slot + c2d_lowest_bit(bits);
        }
    }
    return world->counters.slot_count;
}

/* Without workers: only calls that guard against changes from callbacks add those. */
C2D_INLINE c2d_dynamic_bvh_items c2d_items_of(const c2d_world *world) {
    return (c2d_dynamic_bvh_items){.boxes = world->boxes,
                                   .links = world->links,
                                   .filter_bits = world->filters.filter_bits,
                                   .scratch = world->scratch.words};
}

/* Makes the spare results the world's own. */
void c2d_swap_results(c2d_world *world);
void c2d_free_results(c2d_results *results);

/* Fills `known` from a caller's options, or reports against `function`. */
bool c2d_read_world_options(const char *function, const c2d_world_options *options,
                            c2d_world_options *known);

/* An empty world with no settings, or NULL with a report against `function`. */
c2d_world *c2d_world_make(const char *function);

/* Each makes room, keeping the contents, or reports against `function`. */
bool c2d_reserve_slots(const char *function, c2d_world *world, uint32_t count, bool starts);
bool c2d_reserve_maps(const char *function, c2d_world *world, uint32_t count);
bool c2d_reserve_words(const char *function, c2d_words *words, size_t count);
/* These are for the spare results. */
bool c2d_reserve_pairs(const char *function, c2d_world *world, size_t count);
bool c2d_reserve_events(const char *function, c2d_world *world, size_t count);
bool c2d_reserve_tile_pairs(const char *function, c2d_world *world, size_t count);

/* Gives back the room of the slots that there are not, or all the room that is not in use. The
 * second overwrites the scratch. */
void c2d_shrink_slots(c2d_world *world);
void c2d_release_spare_memory(c2d_world *world);

/* Builds a tree again, with the workers. Changes must be guarded against meanwhile. */
void c2d_build_tree(c2d_world *world, uint32_t tree);

/* Sets a collider's C2D_PROXY_SPECIAL from its settings and family. */
void c2d_update_special(c2d_world *world, uint32_t slot);

/* Gives a collider a tight box and makes it stale, after a change of its shape or its family. */
void c2d_reindex(c2d_world *world, uint32_t slot);

/* Gives a collider a new box if the old one no longer holds all that it must. */
void c2d_refit_box(c2d_world *world, uint32_t slot);

/* Sets a canonical pose, and leaves the collider's children where they are. */
void c2d_place_alone(c2d_world *world, uint32_t slot, const c2d_pose *pose, bool teleported);

/* Hands a removed collider's slot back for use under its next generation. */
void c2d_recycle_slot(c2d_world *world, uint32_t slot);

#endif
