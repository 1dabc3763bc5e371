/* The narrow phase: which cached pairs overlap. Bounding circles decide most, four at a time, inner
 * discs many others, and the exact tests the rest. */
#include "collide/filtered.h"
#include "world/broadphase/circle_filter.h"
#include "world/narrowphase/cell_groups.h"
#include "world/narrowphase/encounter.h"
#include "world/update.h"

/* From where a collider is back to where its path started. */
static c2d_dvec way_back(const c2d_world *world, uint32_t slot) {
    const c2d_proxy *proxy = &world->proxies[slot];
    return c2d_has_path(world, slot)
               ? c2d_sub(c2d_widen(world->starts[slot]), (c2d_dvec){proxy->x, proxy->y})
               : (c2d_dvec){0, 0};
}

/* Whether the bounding circles stay well apart as A moves, or plainly meet. Doubles err here by far
 * less than the margin. */
static c2d_circle_result filter_passing(const c2d_proxy *a, const c2d_proxy *b, c2d_dvec motion) {
    c2d_dvec gap = {(double)b->x - a->x, (double)b->y - a->y};
    double along = c2d_clamp(c2d_dot(gap, motion) / c2d_dot(motion, motion), 0, 1);
    c2d_dvec miss = c2d_add_scaled(gap, motion, -along);
    double reach = (double)a->radius + b->radius;
    double margin = 1e-9 * (reach + c2d_norm1(gap) + c2d_norm1(motion));
    double square = c2d_dot(miss, miss);
    return (c2d_circle_result){square > (reach + margin) * (reach + margin),
                               square < (reach - margin) * fabs(reach - margin)};
}

static C2D_NOINLINE bool meet_in_encounter(const c2d_world *world, uint32_t a, uint32_t b) {
    c2d_encounter e;
    c2d_encounter_init(&e, world, a, b, world->counters.frame);
    return c2d_encounter_meets(&e);
}

C2D_INLINE bool overlap_now(const c2d_world *world, uint32_t a, uint32_t b) {
    c2d_pose pose_a;
    c2d_pose pose_b;
    c2d_fetch_pose(world, a, &pose_a);
    c2d_fetch_pose(world, b, &pose_b);
    return c2d_overlap(world->shapes[a], &pose_a, world->shapes[b], &pose_b);
}

/* A path is swept backward from its end, so that its rounding cannot move the present pose. */
bool c2d_colliders_overlap(const c2d_world *world, uint32_t a, uint32_t b) {
    if (c2d_needs_encounter(world, a, b)) {
        return meet_in_encounter(world, a, b);
    }
    const c2d_proxy *proxy_a = &world->proxies[a];
    const c2d_proxy *proxy_b = &world->proxies[b];
    c2d_vec2 motion = {0, 0};
    if ((proxy_a->flags | proxy_b->flags) & C2D_PROXY_FAST) {
        motion = c2d_narrow(c2d_sub(way_back(world, a), way_back(world, b)));
    }
    if (motion.x == 0 && motion.y == 0) {
        return overlap_now(world, a, b);
    }
    c2d_circle_result circles = filter_passing(proxy_a, proxy_b, c2d_widen(motion));
    if (circles.apart || (circles.overlap && (proxy_a->flags & proxy_b->flags & C2D_PROXY_DISC))) {
        return circles.overlap;
    }
    c2d_operands pair = {.a = world->shapes[a],
                         .b = world->shapes[b],
                         .pa = c2d_pose_of(world, a),
                         .pb = c2d_pose_of(world, b)};
    return c2d_filtered_sweep(&pair, motion, false, NULL);
}

/* The pairs of a stretch of the cache that the circles left open. Each is listed, and cached,
 * as one that overlaps, until it is found not to. */
typedef struct open_pairs {
    uint32_t count;
    uint16_t in_stretch[C2D_GROUPED_PAIRS], in_list[C2D_GROUPED_PAIRS]; /* the places of each */
} open_pairs;

/* Whether a pair's last answer stands: until one of the two moves, unless cells may change or a
 * path has ended. */
C2D_INLINE bool answer_stands(const c2d_world *world, uint64_t pair, uint32_t flags) {
    return !c2d_has_moved(world, c2d_cached_a(pair)) && !c2d_has_moved(world, c2d_cached_b(pair)) &&
           (pair & C2D_CACHED_TESTED) && !(flags & (C2D_PROXY_MAP | C2D_PROXY_FAST));
}

/* Gives a cached pair with its new answer, and has no branch on that. */
C2D_INLINE uint64_t decided_pair(const c2d_world *world, uint64_t pair) {
    uint32_t a = c2d_cached_a(pair);
    uint32_t b = c2d_cached_b(pair);
    uint32_t flags = world->proxies[a].flags | world->proxies[b].flags;
    bool overlaps = flags & (C2D_PROXY_FAST | C2D_PROXY_SPECIAL)
                        ? c2d_colliders_overlap(world, a, b)
                        : overlap_now(world, a, b);
    return (pair & ~(uint64_t)C2D_CACHED_OVERLAPS) | C2D_CACHED_TESTED |
           (uint64_t)overlaps * C2D_CACHED_OVERLAPS;
}

/* Decides the open pairs and remembers the answers. Drops from the list those that are apart, and
 * returns its new length. */
static C2D_NOINLINE size_t decide_open_pairs(const c2d_world *world, const open_pairs *open,
                                             uint64_t *stretch, uint64_t *list, size_t count) {
    c2d_cell_groups groups;
    for (uint32_t i = 0; i < open->count; i++) {
        uint64_t pair = stretch[open->in_stretch[i]];
        c2d_note_group(&groups, world, i, c2d_cached_a(pair), c2d_cached_b(pair));
    }
    c2d_link_groups(&groups, open->count);
    while (groups.occupied) {
        for (uint32_t link = c2d_take_group(&groups); link; link = groups.links[link - 1]) {
            uint64_t *pair = &stretch[open->in_stretch[link - 1]];
            list[open->in_list[link - 1]] = *pair = decided_pair(world, *pair);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t pair = list[kept] = list[i];
        kept += (pair & C2D_CACHED_OVERLAPS) != 0;
    }
    return kept;
}

enum { PAIR_BLOCK = 64, PAIR_PREFETCH = 32 };

/* The gap between two bodies and the sum of their radii. The flags ride along, and mean nothing. */
C2D_INLINE c2d_f4 gap_and_reach(const c2d_proxy *proxies, uint64_t pair) {
    c2d_f4 negated =
        c2d_f4_xor(c2d_f4_load(&proxies[c2d_cached_a(pair)]), c2d_f4_set(-0.0F, -0.0F, 0, 0));
    /* The greater slot is already part of the way to being an offset. */
    size_t offset_b = (size_t)((uint32_t)pair & ~0U << C2D_CACHED_STATE_BITS) *
                      (sizeof *proxies >> C2D_CACHED_STATE_BITS);
    return c2d_f4_add(c2d_f4_load((const char *)proxies + offset_b), negated);
}

/* A bit for each pair of a block. */
typedef struct block_masks {
    uint64_t apart, overlap;
} block_masks;

/* What the bounding circles say of a block of pairs. There must be LOOKAHEAD more after it. */
C2D_INLINE block_masks filter_block(const c2d_proxy *proxies, const uint64_t *cache) {
    block_masks all = {0, 0};
    for (uint32_t i = 0; i < PAIR_BLOCK; i += 4) {
        c2d_f4 pairs[4];
        for (uint32_t k = 0; k < 4; k++) {
            /* The state bits stay in, and only move the address within the proxy. */
            size_t later = (uint32_t)cache[i + k + PAIR_PREFETCH];
            C2D_PREFETCH((const char *)proxies +
                         later * (sizeof *proxies >> C2D_CACHED_STATE_BITS));
            pairs[k] = gap_and_reach(proxies, cache[i + k]);
        }
        c2d_circle_masks four = c2d_filter_circles_four(pairs);
        all.apart = all.apart >> 4 | (uint64_t)four.apart << (PAIR_BLOCK - 4);
        all.overlap = all.overlap >> 4 | (uint64_t)four.overlap << (PAIR_BLOCK - 4);
    }
    return all;
}

/* Circles that are apart now may have met on the way, or be within their margins. */
static uint64_t pairs_with_reach(const c2d_world *world, const uint64_t *cache, size_t count) {
    const c2d_proxy *proxies = world->proxies;
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t flags =
            proxies[c2d_cached_a(cache[i])].flags | proxies[c2d_cached_b(cache[i])].flags;
        bits |= (uint64_t)((flags & (C2D_PROXY_FAST | C2D_PROXY_SPECIAL)) != 0) << i;
    }
    for (uint64_t left = world->starts ? bits : 0; left; left &= left - 1) {
        uint32_t b = c2d_cached_b(cache[c2d_lowest_bit64(left)]);
        C2D_PREFETCH(&world->starts[b]);
        C2D_PREFETCH(&world->histories[b]);
    }
    return bits;
}

/* The answer is as good as random, so it takes no branch. */
C2D_INLINE bool inner_discs_overlap(const c2d_proxy *a, const c2d_proxy *b) {
    float reach = c2d_inner_radius(a) + c2d_inner_radius(b);
    return c2d_filter_circles(b->x - a->x, b->y - a->y, reach).overlap & (reach > 0);
}

/* Lists those of a block that may overlap, and returns the list's new length. The block starts at
 * `first` in a stretch, from whose start there are `total` cached pairs. */
C2D_INLINE size_t confirm_block(const c2d_world *world, uint64_t *stretch, uint32_t first,
                                size_t total, open_pairs *open, uint64_t *list, size_t listed) {
    uint64_t *cache = stretch + first;
    size_t left = total - first;
    const c2d_proxy *proxies = world->proxies;
    size_t count = left < PAIR_BLOCK ? left : PAIR_BLOCK;
    uint64_t padded[PAIR_BLOCK + PAIR_PREFETCH];
    if (left < PAIR_BLOCK + PAIR_PREFETCH) {
        for (size_t i = 0; i < PAIR_BLOCK + PAIR_PREFETCH; i++) {
            padded[i] = cache[i < count ? i : 0];
        }
    }
    block_masks circles = filter_block(proxies, left < PAIR_BLOCK + PAIR_PREFETCH ? padded : cache);
    uint64_t possible = ~circles.apart & UINT64_MAX >> (PAIR_BLOCK - count);
    if (world->starts || world->counters.special_count > 0) {
        possible |= pairs_with_reach(world, cache, count);
    }
    uint64_t unsure = 0;
    uint16_t in_list[PAIR_BLOCK];
    for (; possible; possible &= possible - 1) {
        uint32_t i = c2d_lowest_bit64(possible);
        uint64_t pair = cache[i];
        uint32_t a = c2d_cached_a(pair);
        uint32_t b = c2d_cached_b(pair);
        list[listed] = pair | C2D_CACHED_OVERLAPS;
        if (C2D_LIKELY((proxies[a].flags & proxies[b].flags & C2D_PROXY_DISC) &&
                       (circles.overlap >> i & 1))) {
            listed++;
        } else if (answer_stands(world, pair, proxies[a].flags | proxies[b].flags)) {
            listed += (pair & C2D_CACHED_OVERLAPS) != 0;
        } else {
            cache[i] = pair | C2D_CACHED_TESTED | C2D_CACHED_OVERLAPS;
            in_list[i] = (uint16_t)listed++;
            unsure |= (uint64_t)!inner_discs_overlap(&proxies[a], &proxies[b]) << i;
        }
    }
    for (; unsure; unsure &= unsure - 1) {
        uint32_t i = c2d_lowest_bit64(unsure);
        c2d_prefetch_operand(world, c2d_cached_b(cache[i]));
        open->in_stretch[open->count] = (uint16_t)(first + i);
        open->in_list[open->count++] = in_list[i];
    }
    return listed;
}

/* Lists those that overlap in the first stretch of `total` cached pairs, and counts them. */
C2D_INLINE size_t confirm_stretch(const c2d_world *world, uint64_t *stretch, size_t total,
                                  uint64_t *list) {
    open_pairs open;
    open.count = 0;
    size_t listed = 0;
    for (uint32_t first = 0; first < total && first < C2D_GROUPED_PAIRS; first += PAIR_BLOCK) {
        listed = confirm_block(world, stretch, first, total, &open, list, listed);
    }
    return open.count > 0 ? decide_open_pairs(world, &open, stretch, list, listed) : listed;
}

static void name_pairs(const c2d_proxy *proxies, const uint64_t *found, size_t count,
                       c2d_pair *pairs) {
    for (size_t i = 0; i < count; i++) {
        uint32_t a = c2d_cached_a(found[i]);
        uint32_t b = c2d_cached_b(found[i]);
        pairs[i] = (c2d_pair){c2d_id_of(a, proxies[a].flags), c2d_id_of(b, proxies[b].flags)};
    }
}

typedef struct confirm_job {
    c2d_world *world;
    c2d_split split;
    size_t starts[C2D_MAX_TASKS + 1];
    size_t named; /* the first task's first pairs, which are in the results already */
} confirm_job;

/* Each task lists its pairs in its own stretch of the scratch. The first knows where its results
 * go, and while there is room it writes them at once, with the proxies still in the cache. */
static void confirm_task(void *job, uint32_t task) {
    confirm_job *s = job;
    const c2d_world *world = s->world;
    const c2d_results *results = &world->spare_results;
    size_t start = c2d_split_start(s->split, task);
    size_t end = c2d_split_start(s->split, task + 1);
    uint64_t *found = world->scratch.words + start;
    size_t count = 0;
    size_t named = 0;
    for (size_t i = start; i < end; i += C2D_GROUPED_PAIRS) {
        count += confirm_stretch(world, world->cache.words + i, end - i, found + count - named);
        if (task == 0 && count > named && count <= results->pair_capacity) {
            name_pairs(world->proxies, found, count - named, results->pairs + named);
            s->named = named = count;
        }
    }
    s->starts[task] = count;
}

static void name_task(void *job, uint32_t task) {
    const confirm_job *s = job;
    size_t first = task == 0 ? s->named : s->starts[task];
    name_pairs(s->world->proxies, s->world->scratch.words + c2d_split_start(s->split, task),
               s->starts[task + 1] - first, s->world->spare_results.pairs + first);
}

bool c2d_find_pairs(const char *function, c2d_world *world) {
    confirm_job s = {.world = world,
                     .split = c2d_split_work(&world->workers, world->counters.cached_count)};
    if (s.split.count > 0) {
        c2d_run_tasks(&world->workers, confirm_task, &s, s.split.tasks);
    }
    size_t count = c2d_counts_to_starts(s.starts, s.split.tasks);
    if (count > world->counters.max_pairs) {
        return c2d_fail_too_many_pairs(function, world);
    }
    if (!c2d_reserve_pairs(function, world, count)) {
        return false;
    }
    if (count > s.named) {
        c2d_run_tasks(&world->workers, name_task, &s, s.split.tasks);
    }
    world->spare_results.pair_count = count;
    return true;
}
