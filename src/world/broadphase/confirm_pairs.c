/* From near pairs to those that overlap. */
#include "collide/general/operands.h"
#include "world/broadphase/circle_filter.h"
#include "world/update.h"

/* From where a collider is back to where its path started. */
static c2d_dvec way_back(const c2d_world *world, uint32_t slot) {
    const c2d_body *body = &world->bodies[slot];
    return c2d_has_path(world, slot)
               ? c2d_sub(c2d_widen(world->starts[slot]), (c2d_dvec){body->x, body->y})
               : (c2d_dvec){0, 0};
}

/* Whether the bodies' circles stay well apart as A moves. Doubles err here by far less than the
 * margin. */
static bool passes_wide(const c2d_body *a, const c2d_body *b, c2d_dvec motion) {
    c2d_dvec gap = {(double)b->x - a->x, (double)b->y - a->y};
    double along = c2d_clamp(c2d_dot(gap, motion) / c2d_dot(motion, motion), 0, 1);
    c2d_dvec miss = c2d_add_scaled(gap, motion, -along);
    double reach = (double)a->radius + b->radius;
    reach += 1e-9 * (reach + c2d_norm1(gap) + c2d_norm1(motion));
    return c2d_dot(miss, miss) > reach * reach;
}

/* A path is swept backward from its end, so that its rounding cannot move the present pose. */
bool c2d_colliders_overlap(const c2d_world *world, uint32_t a, uint32_t b) {
    const c2d_shape *shape_a = world->shapes[a];
    const c2d_shape *shape_b = world->shapes[b];
    c2d_pose pose_a = c2d_pose_of(world, a);
    c2d_pose pose_b = c2d_pose_of(world, b);
    if ((world->bodies[a].tag | world->bodies[b].tag) & C2D_TAG_FAST) {
        c2d_vec2 motion = c2d_narrow(c2d_sub(way_back(world, a), way_back(world, b)));
        if (motion.x != 0 || motion.y != 0) {
            c2d_operands pair = {.a = shape_a, .b = shape_b, .pa = pose_a, .pb = pose_b};
            return !passes_wide(&world->bodies[a], &world->bodies[b], c2d_widen(motion)) &&
                   c2d_shapes_sweep(&pair, motion, false, NULL);
        }
    }
    return c2d_overlap(shape_a, &pose_a, shape_b, &pose_b);
}

/* Decides a pair that the bodies' circles left open, and remembers the answer. It stands until one
 * of the two moves, unless cells may change or a path has ended. */
static C2D_NOINLINE bool decide(const c2d_world *world, uint64_t *pair) {
    uint32_t a = c2d_near_a(*pair);
    uint32_t b = c2d_near_b(*pair);
    uint32_t tags = world->bodies[a].tag | world->bodies[b].tag;
    if (!(*pair & C2D_NEAR_TESTED) || (tags & (C2D_TAG_MAP | C2D_TAG_FAST)) ||
        c2d_has_moved(world, a) || c2d_has_moved(world, b)) {
        bool overlaps = c2d_colliders_overlap(world, a, b);
        *pair = c2d_near_pair(a, b) | C2D_NEAR_TESTED | (overlaps ? C2D_NEAR_OVERLAPS : 0U);
    }
    return *pair & C2D_NEAR_OVERLAPS;
}

enum { BLOCK = 64, LOOKAHEAD = 32 };

/* The gap between two bodies and the sum of their radii. The tags ride along, and mean nothing. */
C2D_INLINE c2d_f4 gap_and_reach(const c2d_body *bodies, uint64_t pair) {
    c2d_f4 negated =
        c2d_f4_xor(c2d_f4_load(&bodies[c2d_near_a(pair)]), c2d_f4_set(-0.0F, -0.0F, 0, 0));
    return c2d_f4_add(c2d_f4_load(&bodies[c2d_near_b(pair)]), negated);
}

/* A bit for each pair of a block. */
typedef struct verdicts {
    uint64_t apart, overlap;
} verdicts;

/* What the bodies' circles say of a block of pairs. There must be LOOKAHEAD more after it. */
C2D_INLINE verdicts judge_block(const c2d_body *bodies, const uint64_t *near) {
    verdicts all = {0, 0};
    for (uint32_t i = 0; i < BLOCK; i += 4) {
        c2d_f4 pairs[4];
        for (uint32_t k = 0; k < 4; k++) {
            C2D_PREFETCH(&bodies[c2d_near_b(near[i + k + LOOKAHEAD])]);
            pairs[k] = gap_and_reach(bodies, near[i + k]);
        }
        c2d_circle_verdicts four = c2d_circles_judge_four(pairs);
        all.apart = all.apart >> 4 | (uint64_t)four.apart << (BLOCK - 4);
        all.overlap = all.overlap >> 4 | (uint64_t)four.overlap << (BLOCK - 4);
    }
    return all;
}

/* Circles that are apart now may have met on the way. */
static uint64_t pairs_with_fast(const c2d_body *bodies, const uint64_t *near, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t tags = bodies[c2d_near_a(near[i])].tag | bodies[c2d_near_b(near[i])].tag;
        bits |= (uint64_t)((tags & C2D_TAG_FAST) != 0) << i;
    }
    return bits;
}

/* Writes to `out` those of the first block of `left` near pairs that overlap, and returns the end.
 */
C2D_INLINE uint64_t *sift_block(const c2d_world *world, uint64_t *near, size_t left,
                                uint64_t *out) {
    const c2d_body *bodies = world->bodies;
    size_t count = left < BLOCK ? left : BLOCK;
    uint64_t padded[BLOCK + LOOKAHEAD];
    if (left < BLOCK + LOOKAHEAD) {
        for (size_t i = 0; i < BLOCK + LOOKAHEAD; i++) {
            padded[i] = near[i < count ? i : 0];
        }
    }
    verdicts circles = judge_block(bodies, left < BLOCK + LOOKAHEAD ? padded : near);
    uint64_t possible = ~circles.apart & UINT64_MAX >> (BLOCK - count);
    if (world->starts) {
        possible |= pairs_with_fast(bodies, near, count);
    }
    for (; possible; possible &= possible - 1) {
        uint32_t i = c2d_lowest_bit64(possible);
        uint64_t pair = *out = near[i];
        uint32_t tags = bodies[c2d_near_a(pair)].tag & bodies[c2d_near_b(pair)].tag;
        out += ((tags & C2D_TAG_DISC) && (circles.overlap >> i & 1)) || decide(world, &near[i]);
    }
    return out;
}

typedef struct sifting {
    c2d_world *world;
    c2d_split split;
    size_t starts[C2D_MAX_TASKS + 1];
} sifting;

/* Each task lists its pairs in its own stretch of the scratch. */
static void sift(void *job, uint32_t task) {
    sifting *s = job;
    const c2d_world *world = s->world;
    size_t start = c2d_split_start(s->split, task);
    size_t end = c2d_split_start(s->split, task + 1);
    uint64_t *out = world->scratch.words + start;
    for (size_t i = start; i < end; i += BLOCK) {
        out = sift_block(world, world->near.words + i, end - i, out);
    }
    s->starts[task] = (size_t)(out - (world->scratch.words + start));
}

static void name_pairs(void *job, uint32_t task) {
    const sifting *s = job;
    const c2d_body *bodies = s->world->bodies;
    const uint64_t *found = s->world->scratch.words + c2d_split_start(s->split, task);
    c2d_pair *pairs = s->world->spare_results.pairs + s->starts[task];
    for (size_t i = 0, count = s->starts[task + 1] - s->starts[task]; i < count; i++) {
        uint32_t a = c2d_near_a(found[i]);
        uint32_t b = c2d_near_b(found[i]);
        pairs[i] = (c2d_pair){c2d_id_of(a, bodies[a].tag), c2d_id_of(b, bodies[b].tag)};
    }
}

bool c2d_find_pairs(const char *function, c2d_world *world) {
    sifting s = {.world = world,
                 .split = c2d_split_work(&world->workers, world->ledger.near_count)};
    if (s.split.count > 0) {
        c2d_run_tasks(&world->workers, sift, &s, s.split.tasks);
    }
    size_t count = c2d_counts_to_starts(s.starts, s.split.tasks);
    if (count > world->ledger.max_pairs) {
        return c2d_fail_too_many_pairs(function, world);
    }
    if (!c2d_reserve_pairs(function, world, count)) {
        return false;
    }
    if (count > 0) {
        c2d_run_tasks(&world->workers, name_pairs, &s, s.split.tasks);
    }
    world->spare_results.pair_count = count;
    return true;
}
