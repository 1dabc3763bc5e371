/* The broad phase: a persistent, sorted cache of the pairs whose fat AABBs meet. It is filled by a
 * join of the trees. If few colliders are stale, only they are joined, and their pairs merged in.
 */
#include "base/error.h"
#include "spatial/radix.h"
#include "world/broadphase/fat_aabb.h"
#include "world/broadphase/slender.h"
#include "world/family.h"
#include "world/update.h"

#include <string.h>

/* For colliders whose fat AABBs meet, and that are not both static. */
C2D_INLINE bool may_pair(const c2d_world *world, c2d_slab_memo *slabs, uint32_t a, uint32_t b) {
    if (!c2d_filter_bits_meet(c2d_filter_bits_of(world, a), c2d_filter_bits_of(world, b))) {
        return false;
    }
    uint32_t flags = world->proxies[a].flags | world->proxies[b].flags;
    return !(flags & (C2D_PROXY_PINNED | C2D_PROXY_SPECIAL)) ||
           !(c2d_are_kin(world, a, b) ||
             ((flags & C2D_PROXY_PINNED) && c2d_stay_apart(slabs, a, b)));
}

typedef enum join_scope { STALE_PAIRS, ALL_PAIRS, OVERLAPPING_PAIRS } join_scope;

/* Where tasks put the pairs that they find. A lone task makes room as it goes. Several must not
 * allocate, so they count the pairs that do not fit, up to the limit. Candidates are pairs of
 * boxes, kept or not. */
typedef struct pair_sink {
    const char *function;
    c2d_world *world;
    join_scope scope;
    c2d_split work;
    size_t kept, limit, candidate_limit; /* the pairs go after those that are kept */
    bool out_of_memory;
    volatile int32_t count, candidates;
} pair_sink;

/* Beyond this, counts stop growing, so that they cannot overflow. */
#define MOST_COUNTED ((size_t)INT32_MAX / 2)

/* Returns false once a limit is passed. */
static bool gather(pair_sink *h, const uint64_t *pairs, uint32_t count, uint32_t candidates) {
    c2d_words *cache = &h->world->cache;
    size_t end = h->kept + (size_t)c2d_atomic_add(&h->count, (int32_t)count);
    if (end > cache->capacity && end <= h->limit && h->work.tasks == 1 &&
        !c2d_reserve_words(h->function, cache, end + end / 4)) {
        h->out_of_memory = true;
        return false;
    }
    if (end <= cache->capacity && count > 0) {
        memcpy(cache->words + end - count, pairs, count * sizeof *pairs);
    }
    size_t seen = (size_t)c2d_atomic_load(&h->candidates);
    if (seen <= MOST_COUNTED) {
        seen = (size_t)c2d_atomic_add(&h->candidates, (int32_t)candidates);
    }
    return end <= h->limit && seen <= h->candidate_limit;
}

typedef struct pair_join {
    c2d_bvh_join join;
    pair_sink *pair_sink;
    c2d_slab_memo slabs;
} pair_join;

static c2d_slab slab_of_joined(c2d_bvh_join *join, uint32_t slot) {
    return c2d_pinned_slab(&((pair_join *)join)->slabs, slot);
}

static bool take_joined(c2d_bvh_join *join, uint64_t *pairs, uint32_t count) {
    pair_join *j = (pair_join *)join;
    pair_sink *h = j->pair_sink;
    const c2d_world *world = h->world;
    bool overlapping_only = h->scope == OVERLAPPING_PAIRS;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        C2D_PREFETCH(&world->links[pairs[i] >> 32]);
        C2D_PREFETCH(&world->proxies[pairs[i] >> 32]);
        C2D_PREFETCH(&world->links[(uint32_t)pairs[i]]);
        C2D_PREFETCH(&world->proxies[(uint32_t)pairs[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = (uint32_t)(pairs[i] >> 32);
        uint32_t b = (uint32_t)pairs[i];
        uint64_t pair = c2d_cached_pair(a, b);
        if (may_pair(world, &j->slabs, a, b) &&
            (!overlapping_only ||
             c2d_colliders_overlap(world, c2d_cached_a(pair), c2d_cached_b(pair)))) {
            pairs[kept++] = pair;
        }
    }
    return gather(h, pairs, kept, count);
}

static void join_trees(void *job, uint32_t task) {
    pair_sink *h = job;
    const c2d_dynamic_bvh *trees = h->world->trees;
    pair_join j = {{.a = &trees[C2D_MOVING_TREE],
                    .b = &trees[C2D_MOVING_TREE],
                    .task = task,
                    .task_count = h->work.tasks,
                    .marked_only = h->scope == STALE_PAIRS,
                    .slab_of = slab_of_joined,
                    .visit = take_joined},
                   h,
                   c2d_slab_memo_for(h->world, h->work, task)};
    if (h->world->searches->join(&j.join)) {
        j.join.b = &trees[C2D_STATIC_TREE];
        h->world->searches->join(&j.join);
    }
}

static void sort_pairs(const c2d_world *world, c2d_keys *list) {
    uint32_t bits = c2d_bit_length(world->counters.slot_count);
    c2d_radix_sort(list, C2D_CACHED_STATE_BITS, bits, &world->workers);
    c2d_radix_sort(list, 32, bits, &world->workers);
}

static void swap_buffers(c2d_world *world) {
    c2d_words cache = world->cache;
    world->cache = world->scratch;
    world->scratch = cache;
}

/* The two buffers trade places, so each must do as the other. */
static bool reserve_both(const char *function, c2d_world *world, size_t count) {
    count = count > world->slot_capacity ? count : world->slot_capacity;
    return c2d_reserve_words(function, &world->cache, count) &&
           c2d_reserve_words(function, &world->scratch, count);
}

static size_t room_in_both(const c2d_world *world) {
    size_t cache = world->cache.capacity;
    return cache < world->scratch.capacity ? cache : world->scratch.capacity;
}

/* Beyond the limit on pairs, cached ones get room in proportion to the colliders. */
static size_t limit_of(const c2d_world *world, bool overlapping_only) {
    uint64_t limit = world->counters.max_pairs;
    limit += overlapping_only ? 0 : 4 * (uint64_t)world->counters.collider_count;
    return (size_t)(limit < MOST_COUNTED ? limit : MOST_COUNTED);
}

typedef enum search_outcome { FOUND, TOO_LOOSE, TOO_MANY, NO_MEMORY } search_outcome;

/* Lists pairs after the cached ones, in no order, making room as it must. */
static search_outcome join_pairs(const char *function, c2d_world *world, join_scope scope,
                                 size_t *count) {
    c2d_world_counters *counters = &world->counters;
    size_t kept = counters->cached_count;
    size_t limit = limit_of(world, scope == OVERLAPPING_PAIRS);
    size_t candidate_limit = c2d_candidate_limit(world);
    if (kept > limit || kept > candidate_limit) {
        return kept > candidate_limit ? TOO_LOOSE : TOO_MANY;
    }
    /* Joining an item costs about as much as several of those by which work is split. */
    size_t work = scope == STALE_PAIRS ? 8 * (size_t)counters->stale_count
                                       : world->trees[C2D_MOVING_TREE].item_count;
    for (;;) {
        pair_sink h = {.function = function,
                       .world = world,
                       .scope = scope,
                       .work = c2d_split_work(&world->workers, work),
                       .kept = kept,
                       .limit = limit,
                       .candidate_limit = candidate_limit};
        c2d_run_tasks(&world->workers, join_trees, &h, h.work.tasks);
        *count = (size_t)h.count;
        size_t total = kept + *count;
        if (h.out_of_memory) {
            return NO_MEMORY;
        }
        if ((size_t)h.candidates > candidate_limit || total > limit) {
            return (size_t)h.candidates > candidate_limit ? TOO_LOOSE : TOO_MANY;
        }
        if (scope == ALL_PAIRS && !counters->predictor.has_guessed) {
            counters->predictor.tight_candidates = (size_t)h.candidates;
        }
        bool fits = total <= world->cache.capacity;
        if (total > room_in_both(world) && !reserve_both(function, world, total + total / 4)) {
            return NO_MEMORY;
        }
        if (fits) {
            return FOUND;
        }
    }
}

static search_outcome search_afresh(const char *function, c2d_world *world, join_scope scope) {
    c2d_keys list = {NULL, NULL, 0};
    world->counters.cached_count = 0;
    search_outcome found = join_pairs(function, world, scope, &list.count);
    if (found == FOUND) {
        list.keys = world->cache.words;
        list.spare = world->scratch.words;
        sort_pairs(world, &list);
        if (list.keys != world->cache.words) {
            swap_buffers(world);
        }
        world->counters.cached_count = list.count;
    }
    return found;
}

/* Each task has a run of the old pairs, and the run of the new ones that falls among them. */
typedef struct merge_job {
    c2d_world *world;
    c2d_split split;
    const uint64_t *fresh;
    size_t fresh_starts[C2D_MAX_TASKS + 1];
    size_t kept_starts[C2D_MAX_TASKS + 1];
} merge_job;

enum { DROP_BLOCK = 4, MERGE_WINDOW = 16, MERGE_PREFETCH = 256 };

/* The stale bits as bytes, which take half the time to look up. They go in the scratch. */
static void spread_stale_bits(c2d_world *world) {
    uint8_t *bytes = (uint8_t *)world->scratch.words;
    memset(bytes, 0, world->counters.slot_count);
    for (uint32_t word = 0; word < c2d_bitset_words(world->counters.slot_count); word++) {
        for (uint32_t bits = world->stale[word]; bits; bits &= bits - 1) {
            bytes[32 * word + c2d_lowest_bit(bits)] = 1;
        }
    }
}

C2D_INLINE size_t has_stale_end(const uint8_t *stale, uint64_t pair) {
    return stale[c2d_cached_a(pair)] | stale[c2d_cached_b(pair)];
}

/* Packs at the start of a run the pairs that have no stale collider. */
static void drop_stale(void *job, uint32_t task) {
    merge_job *m = job;
    const uint8_t *stale = (const uint8_t *)m->world->scratch.words;
    uint64_t *pairs = m->world->cache.words + c2d_split_start(m->split, task);
    size_t count = c2d_split_start(m->split, task + 1) - c2d_split_start(m->split, task);
    size_t dropped = 0;
    size_t i = 0;
    /* Where a pair goes depends on those before it, so several are read before any is written. */
    for (; i + DROP_BLOCK <= count; i += DROP_BLOCK) {
        uint64_t block[DROP_BLOCK];
        size_t places[DROP_BLOCK];
        C2D_PREFETCH(&pairs[i + MERGE_PREFETCH < count ? i + MERGE_PREFETCH : i]);
        for (size_t k = 0; k < DROP_BLOCK; k++) {
            block[k] = pairs[i + k];
            places[k] = i - dropped;
            dropped += has_stale_end(stale, block[k]);
        }
        for (size_t k = 0; k < DROP_BLOCK; k++) {
            pairs[places[k] + k] = block[k];
        }
    }
    for (; i < count; i++) {
        pairs[i - dropped] = pairs[i];
        dropped += has_stale_end(stale, pairs[i]);
    }
    m->kept_starts[task] = count - dropped;
}

static size_t count_below(const uint64_t *pairs, size_t count, uint64_t limit) {
    const uint64_t *low = pairs;
    for (; count > 1; count -= count / 2) {
        low += low[count / 2] < limit ? count / 2 : 0;
    }
    return (size_t)(low - pairs) + (count > 0 && *low < limit);
}

/* count_below() for a window whose last pair is not below the limit, in two steps and no branch. */
C2D_INLINE size_t count_below_in_window(const uint64_t *pairs, uint64_t limit) {
    size_t count = 4 * ((size_t)(pairs[3] < limit) + (pairs[7] < limit) + (pairs[11] < limit));
    pairs += count;
    return count + (pairs[0] < limit) + (pairs[1] < limit) + (pairs[2] < limit);
}

/* Whole windows of old pairs are copied, and then partly overwritten. */
static void merge_runs(void *job, uint32_t task) {
    const merge_job *m = job;
    const uint64_t *old = m->world->cache.words + c2d_split_start(m->split, task);
    const uint64_t *end = old + (m->kept_starts[task + 1] - m->kept_starts[task]);
    uint64_t *out = m->world->scratch.words + m->kept_starts[task] + m->fresh_starts[task];
    for (size_t i = m->fresh_starts[task], last = m->fresh_starts[task + 1]; i < last; i++) {
        uint64_t fresh = m->fresh[i];
        size_t passed = MERGE_WINDOW;
        for (; passed == MERGE_WINDOW && end - old >= MERGE_WINDOW; old += passed, out += passed) {
            passed = old[MERGE_WINDOW - 1] < fresh ? passed : count_below_in_window(old, fresh);
            memcpy(out, old, MERGE_WINDOW * sizeof *old);
            if (end - old > MERGE_PREFETCH + 8) {
                C2D_PREFETCH(old + MERGE_PREFETCH);
                C2D_PREFETCH(old + MERGE_PREFETCH + 8);
                C2D_PREFETCH(out + MERGE_PREFETCH);
                C2D_PREFETCH(out + MERGE_PREFETCH + 8);
            }
        }
        while (passed == MERGE_WINDOW && old < end && *old < fresh) {
            *out++ = *old++;
        }
        *out++ = fresh;
    }
    memcpy(out, old, (size_t)(end - old) * sizeof *old);
}

/* Replaces the stale colliders' pairs with new ones, which are sorted and follow the old. */
static void merge_fresh_pairs(c2d_world *world, size_t fresh_count) {
    size_t count = world->counters.cached_count;
    merge_job m = {.world = world,
                   .split = c2d_split_work(&world->workers, count),
                   .fresh = world->cache.words + count};
    for (uint32_t task = 1; task < m.split.tasks; task++) {
        uint64_t first = world->cache.words[c2d_split_start(m.split, task)];
        m.fresh_starts[task] = count_below(m.fresh, fresh_count, first);
    }
    m.fresh_starts[m.split.tasks] = fresh_count;
    spread_stale_bits(world);
    c2d_run_tasks(&world->workers, drop_stale, &m, m.split.tasks);
    world->counters.cached_count = c2d_counts_to_starts(m.kept_starts, m.split.tasks) + fresh_count;
    c2d_run_tasks(&world->workers, merge_runs, &m, m.split.tasks);
    swap_buffers(world);
}

static void mark_stale_items(c2d_world *world) {
    enum { AHEAD = 16 };
    c2d_dynamic_bvh_items items = c2d_items_of(world);
    uint64_t *slots = items.scratch;
    size_t count = c2d_list_bits(world, world->stale, slots);
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        size_t own = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t slot = slots[i];
            uint32_t flags = world->proxies[slot].flags;
            C2D_PREFETCH(&world->proxies[slots[i + AHEAD < count ? i + AHEAD : i]]);
            if (c2d_is_enabled(flags) && c2d_tree_of(flags) == tree) {
                slots[i] = slots[own];
                slots[own++] = slot;
            }
        }
        c2d_dynamic_bvh_mark(&world->trees[tree], items.links, slots, own);
        slots += own;
        count -= own;
    }
}

static search_outcome search_for_stale(const char *function, c2d_world *world) {
    mark_stale_items(world);
    size_t count = 0;
    search_outcome found = join_pairs(function, world, STALE_PAIRS, &count);
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        c2d_dynamic_bvh_clear_marks(&world->trees[tree]);
    }
    if (found == FOUND) {
        uint64_t *fresh = world->cache.words + world->counters.cached_count;
        c2d_keys list = {fresh, world->scratch.words, count};
        sort_pairs(world, &list);
        if (list.keys != fresh) {
            memcpy(fresh, list.keys, count * sizeof *list.keys);
        }
        merge_fresh_pairs(world, count);
    }
    return found;
}

static void build_worn_trees(c2d_world *world) {
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        if (world->trees[tree].edits > world->trees[tree].item_count / 16) {
            c2d_build_tree(world, tree);
        }
    }
}

static search_outcome search_with_tight_boxes(const char *function, c2d_world *world) {
    size_t limit = c2d_candidate_limit(world);
    float excess = c2d_tighten_boxes(world);
    search_outcome found = search_afresh(function, world, ALL_PAIRS);
    if (found == FOUND && excess > 0 && world->counters.predictor.tight_candidates < limit / 2) {
        c2d_distrust_guesses(&world->counters.predictor, excess);
    }
    return found;
}

bool c2d_fail_too_many_pairs(const char *function, const c2d_world *world) {
    return c2d_fail(C2D_ERROR_LIMIT, function,
                    "more than %.0f pairs overlap: spread or filter the colliders, or raise "
                    "options.max_pairs",
                    (double)limit_of(world, true));
}

/* A restored world may have cached pairs that its scratch has no room for. */
static bool reserve_for_update(const char *function, c2d_world *world) {
    size_t budget = c2d_cache_budget(world, world->results.pair_count);
    size_t wanted = room_in_both(world) < budget + budget / 4 ? budget + budget / 2 + 64 : 0;
    size_t cached = world->counters.cached_count;
    return reserve_both(function, world, wanted > cached ? wanted : cached);
}

/* Where the cached pairs are too many to keep, only those that overlap are listed, for this update
 * alone. So whether the limit is met never depends on the boxes. */
bool c2d_update_pair_cache(const char *function, c2d_world *world) {
    c2d_world_counters *counters = &world->counters;
    if (!reserve_for_update(function, world)) {
        return false;
    }
    search_outcome found = TOO_MANY;
    if (counters->cache_is_valid &&
        counters->stale_count <= world->trees[C2D_MOVING_TREE].item_count / 2 + 1) {
        found = counters->stale_count > 0 ? search_for_stale(function, world) : FOUND;
    }
    if (found == TOO_MANY) {
        build_worn_trees(world);
        found = search_afresh(function, world, ALL_PAIRS);
    }
    if (found == TOO_LOOSE || (found == TOO_MANY && counters->predictor.has_guessed)) {
        found = search_with_tight_boxes(function, world);
    }
    counters->cache_is_valid = found == FOUND;
    if (found == TOO_MANY) {
        found = search_afresh(function, world, OVERLAPPING_PAIRS);
    }
    return found == TOO_MANY ? c2d_fail_too_many_pairs(function, world) : found == FOUND;
}
