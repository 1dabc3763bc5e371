/* The broad phase: a persistent, sorted cache of the pairs whose fat AABBs meet. It is filled by a
 * tree-against-tree traversal or, if few colliders are stale, by one query for each and a merge. */
#include "base/error.h"
#include "spatial/radix.h"
#include "world/broadphase/fat_aabb.h"
#include "world/update.h"

#include <string.h>

/* A line's two points are floats, so doubles place them to within 2^-50 of their coordinates, and
 * give its direction to 2^-50. */
static bool line_misses(const c2d_convex *line, const c2d_pose *pose, c2d_vec2 centre,
                        float radius) {
    c2d_frame frame = c2d_frame_of(pose);
    const c2d_vec2 *points = c2d_convex_points(line);
    c2d_dvec along = c2d_frame_turn(&frame, c2d_sub(c2d_widen(points[1]), c2d_widen(points[0])));
    c2d_dvec arm = c2d_sub(c2d_widen(centre), c2d_frame_place(&frame, points[0]));
    double reach = radius + 0x1p-40 * (c2d_norm1(arm) + c2d_norm1(c2d_widen(centre)) +
                                       c2d_convex_magnitude(line));
    double offset = c2d_cross(along, arm);
    return offset * offset > reach * reach * c2d_dot(along, along);
}

/* A long or hollow shape has a box full of colliders that it comes nowhere near. While it is pinned
 * they are left out, by a test against a circle around each one's fat AABB. */
static bool stays_clear(const c2d_world *world, uint32_t pinned, uint32_t other) {
    c2d_box box = world->boxes[other];
    float size = c2d_box_longer_side(box);
    if (!(world->proxies[pinned].flags & C2D_PROXY_PINNED) ||
        c2d_box_longer_side(world->boxes[pinned]) <= 8 * size) {
        return false;
    }
    const c2d_shape *shape = world->shapes[pinned];
    c2d_pose pose = c2d_pose_of(world, pinned);
    c2d_vec2 centre = c2d_box_centre(box);
    float radius = 0.71F * size + 0x1p-22F * (fabsf(centre.x) + fabsf(centre.y)) + FLT_MIN;
    if (shape->convex.tag == C2D_TAG_LINE) {
        return line_misses(&shape->convex, &pose, centre, radius);
    }
    if (!c2d_in_range(centre.x) || !c2d_in_range(centre.y) || !c2d_in_range(radius)) {
        return false;
    }
    c2d_shape circle = {.references = 1};
    c2d_convex_init(&circle.convex, C2D_KIND_CIRCLE, &(c2d_vec2){0, 0}, 1, radius);
    return !c2d_overlap(shape, &pose, &circle, &(c2d_pose){centre.x, centre.y, 1, 0});
}

/* For colliders whose fat AABBs meet, and that are not both static. */
C2D_INLINE bool may_pair(const c2d_world *world, uint32_t a, uint32_t b) {
    if (!c2d_filter_bits_meet(c2d_filter_bits_of(world, a), c2d_filter_bits_of(world, b))) {
        return false;
    }
    return !((world->proxies[a].flags | world->proxies[b].flags) & C2D_PROXY_PINNED) ||
           !(stays_clear(world, a, b) || stays_clear(world, b, a));
}

/* Where tasks put the pairs that they find. Those that do not fit are still counted, up to the
 * limit, so that tasks need not allocate. */
typedef struct pair_sink {
    const c2d_world *world;
    uint64_t *pairs;
    size_t capacity, limit;
    bool overlapping_only;
    c2d_split split;
    volatile int32_t count;
} pair_sink;

/* Returns false once the limit is passed. */
static bool gather(pair_sink *h, const uint64_t *pairs, uint32_t count) {
    size_t end = (size_t)c2d_atomic_add(&h->count, (int32_t)count);
    if (end <= h->capacity && count > 0) {
        memcpy(h->pairs + end - count, pairs, count * sizeof *pairs);
    }
    return end <= h->limit;
}

typedef struct pair_join {
    c2d_bvh_join join;
    pair_sink *pair_sink;
} pair_join;

static bool take_joined(c2d_bvh_join *join, uint64_t *pairs, uint32_t count) {
    pair_sink *h = ((pair_join *)join)->pair_sink;
    const c2d_world *world = h->world;
    bool overlapping_only = h->overlapping_only;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = (uint32_t)(pairs[i] >> 32);
        uint32_t b = (uint32_t)pairs[i];
        uint64_t pair = c2d_cached_pair(a, b);
        if (may_pair(world, a, b) &&
            (!overlapping_only ||
             c2d_colliders_overlap(world, c2d_cached_a(pair), c2d_cached_b(pair)))) {
            pairs[kept++] = pair;
        }
    }
    return gather(h, pairs, kept);
}

static void join_trees(void *job, uint32_t task) {
    pair_sink *h = job;
    const c2d_dynamic_bvh *trees = h->world->trees;
    pair_join j = {
        {&trees[C2D_MOVING_TREE], &trees[C2D_MOVING_TREE], task, h->split.tasks, take_joined}, h};
    if (h->world->searches->join(&j.join)) {
        j.join.b = &trees[C2D_STATIC_TREE];
        h->world->searches->join(&j.join);
    }
}

enum { NEIGHBOUR_BUFFER = 256 };

typedef struct neighbour_query {
    c2d_bvh_query query;
    pair_sink *pair_sink;
    uint32_t slot, count;
    uint64_t pairs[NEIGHBOUR_BUFFER];
} neighbour_query;

/* A pair of two stale colliders is left to the lesser. */
static bool take_neighbours(c2d_bvh_query *query, const uint32_t *items, uint32_t count) {
    neighbour_query *s = (neighbour_query *)query;
    const c2d_world *world = s->pair_sink->world;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = items[i];
        if (((other <= s->slot) & c2d_is_stale(world->stale, other)) ||
            !may_pair(world, s->slot, other)) {
            continue;
        }
        s->pairs[s->count++] = c2d_cached_pair(s->slot, other);
        if (s->count == NEIGHBOUR_BUFFER) {
            s->count = 0;
            if (!gather(s->pair_sink, s->pairs, NEIGHBOUR_BUFFER)) {
                return false;
            }
        }
    }
    return true;
}

static void query_for_stale(void *job, uint32_t task) {
    pair_sink *h = job;
    const c2d_world *world = h->world;
    neighbour_query s;
    s.query = (c2d_bvh_query){.kind = C2D_BVH_REGION, .visit = take_neighbours};
    s.pair_sink = h;
    s.count = 0;
    size_t end = c2d_split_start(h->split, task + 1);
    for (s.slot = c2d_next_stale(world, (uint32_t)c2d_split_start(h->split, task)); s.slot < end;
         s.slot = c2d_next_stale(world, s.slot + 1)) {
        uint32_t flags = world->proxies[s.slot].flags;
        if (!c2d_is_enabled(flags)) {
            continue;
        }
        s.query.box = world->boxes[s.slot];
        s.query.filter_bits = *c2d_filter_bits_of(world, s.slot);
        if (!world->searches->query(&world->trees[C2D_MOVING_TREE], &s.query) ||
            (!(flags & C2D_PROXY_STATIC) &&
             !world->searches->query(&world->trees[C2D_STATIC_TREE], &s.query))) {
            return;
        }
    }
    gather(h, s.pairs, s.count);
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
    return (size_t)(limit < INT32_MAX / 2 ? limit : INT32_MAX / 2);
}

typedef enum search_outcome { FOUND, TOO_MANY, NO_MEMORY } search_outcome;

static search_outcome search_afresh(const char *function, c2d_world *world, bool overlapping_only) {
    for (;;) {
        pair_sink h = {
            .world = world,
            .pairs = world->cache.words,
            .capacity = room_in_both(world),
            .limit = limit_of(world, overlapping_only),
            .overlapping_only = overlapping_only,
            .split = c2d_split_work(&world->workers, world->trees[C2D_MOVING_TREE].item_count)};
        c2d_run_tasks(&world->workers, join_trees, &h, h.split.tasks);
        size_t count = (size_t)h.count;
        if (count > h.limit) {
            return TOO_MANY;
        }
        if (count <= h.capacity) {
            c2d_keys list = {world->cache.words, world->scratch.words, count};
            sort_pairs(world, &list);
            if (list.keys != world->cache.words) {
                swap_buffers(world);
            }
            world->counters.cached_count = count;
            return FOUND;
        }
        if (!reserve_both(function, world, count + count / 4)) {
            return NO_MEMORY;
        }
    }
}

/* Each task has a run of the old pairs, and the run of the new ones that falls among them. */
typedef struct merge_job {
    c2d_world *world;
    c2d_split split;
    const uint64_t *fresh;
    size_t fresh_starts[C2D_MAX_TASKS + 1];
    size_t kept_starts[C2D_MAX_TASKS + 1];
} merge_job;

/* Packs at the start of a run the pairs that have no stale collider. */
static void drop_stale(void *job, uint32_t task) {
    merge_job *m = job;
    const uint32_t *stale = m->world->stale;
    uint64_t *start = m->world->cache.words + c2d_split_start(m->split, task);
    const uint64_t *end = m->world->cache.words + c2d_split_start(m->split, task + 1);
    uint64_t *out = start;
    for (const uint64_t *old = start; old < end; old++) {
        if (!c2d_is_stale(stale, c2d_cached_a(*old)) && !c2d_is_stale(stale, c2d_cached_b(*old))) {
            *out++ = *old;
        }
    }
    m->kept_starts[task] = (size_t)(out - start);
}

static size_t count_below(const uint64_t *pairs, size_t count, uint64_t limit) {
    const uint64_t *low = pairs;
    for (; count > 1; count -= count / 2) {
        low += low[count / 2] < limit ? count / 2 : 0;
    }
    return (size_t)(low - pairs) + (count > 0 && *low < limit);
}

static void merge_runs(void *job, uint32_t task) {
    const merge_job *m = job;
    const uint64_t *old = m->world->cache.words + c2d_split_start(m->split, task);
    const uint64_t *end = old + (m->kept_starts[task + 1] - m->kept_starts[task]);
    uint64_t *out = m->world->scratch.words + m->kept_starts[task] + m->fresh_starts[task];
    for (size_t i = m->fresh_starts[task], last = m->fresh_starts[task + 1]; i < last; i++) {
        enum { STRIDE = 8 };
        uint64_t fresh = m->fresh[i];
        for (; end - old >= STRIDE && old[STRIDE - 1] < fresh; old += STRIDE, out += STRIDE) {
            memcpy(out, old, STRIDE * sizeof *old);
        }
        while (old < end && *old < fresh) {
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
    c2d_run_tasks(&world->workers, drop_stale, &m, m.split.tasks);
    world->counters.cached_count = c2d_counts_to_starts(m.kept_starts, m.split.tasks) + fresh_count;
    c2d_run_tasks(&world->workers, merge_runs, &m, m.split.tasks);
    swap_buffers(world);
}

/* Returns false, with the list as it was, if the new pairs do not fit after the old. */
static bool update_incrementally(c2d_world *world) {
    if (world->counters.cached_count >= room_in_both(world)) {
        return false;
    }
    size_t room = room_in_both(world) - world->counters.cached_count;
    /* A search costs about as much as a few dozen of the items by which work is split. */
    c2d_split split = c2d_split_work(&world->workers, 32 * (size_t)world->counters.stale_count);
    pair_sink h = {.world = world,
                   .pairs = world->cache.words + world->counters.cached_count,
                   .capacity = room,
                   .limit = room,
                   .split = {world->counters.slot_count, split.tasks}};
    c2d_run_tasks(&world->workers, query_for_stale, &h, h.split.tasks);
    c2d_keys list = {h.pairs, world->scratch.words, (size_t)h.count};
    if (list.count > room) {
        return false;
    }
    sort_pairs(world, &list);
    if (list.keys != h.pairs) {
        memcpy(h.pairs, list.keys, list.count * sizeof *list.keys);
    }
    merge_fresh_pairs(world, list.count);
    return true;
}

bool c2d_fail_too_many_pairs(const char *function, const c2d_world *world) {
    return c2d_fail(C2D_ERROR_LIMIT, function,
                    "more than %.0f pairs overlap: spread or filter the colliders, or raise "
                    "options.max_pairs",
                    (double)limit_of(world, true));
}

/* Where the cached pairs are too many to keep, only those that overlap are listed, for this update
 * alone. So whether the limit is met never depends on the boxes. */
bool c2d_update_pair_cache(const char *function, c2d_world *world) {
    c2d_world_counters *counters = &world->counters;
    size_t budget = c2d_cache_budget(world, world->results.pair_count);
    size_t wanted = room_in_both(world) < budget + budget / 4 ? budget + budget / 2 + 64 : 0;
    if (!reserve_both(function, world, wanted)) {
        return false;
    }
    uint32_t moving = world->trees[C2D_MOVING_TREE].item_count;
    if (counters->cache_is_valid &&
        (counters->stale_count == 0 ||
         (counters->stale_count <= moving / 4 + 1 && update_incrementally(world)))) {
        return true;
    }
    counters->cache_is_valid = false;
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        if (world->trees[tree].edits > world->trees[tree].item_count / 16) {
            c2d_build_tree(world, tree);
        }
    }
    search_outcome found = search_afresh(function, world, false);
    counters->cache_is_valid = found == FOUND;
    if (found == TOO_MANY) {
        found = search_afresh(function, world, true);
    }
    return found == TOO_MANY ? c2d_fail_too_many_pairs(function, world) : found == FOUND;
}
