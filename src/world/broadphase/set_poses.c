/* Setting poses in bulk. All are checked, then stored, and then the index is brought up to date:
 * item by item, a strip at once, or by building it again. */
#include "base/error.h"
#include "world/broadphase/renewal_wave.h"
#include "world/broadphase/store_pose.h"
#include "world/family.h"

#include <stdio.h>

/* c2d_is_plainly_valid() of four poses. */
C2D_INLINE bool are_plainly_valid(const c2d_pose *poses) {
    c2d_f4 range = c2d_f4_splat((float)C2D_MAX_COORDINATE);
    c2d_f4 one = c2d_f4_splat(1);
    c2d_f4 in_range[2];
    c2d_f4 squares[2];
    c2d_f4 zeros[2];
    for (int i = 0; i < 2; i++) {
        c2d_f4 first = c2d_f4_load(&poses[i]);
        c2d_f4 second = c2d_f4_load(&poses[i + 2]);
        c2d_f4 rotations = c2d_f4_high_halves(first, second);
        in_range[i] = c2d_f4_at_most(c2d_f4_abs(c2d_f4_low_halves(first, second)), range);
        squares[i] = c2d_f4_mul(rotations, rotations);
        zeros[i] = c2d_f4_and(c2d_f4_equal(rotations, c2d_f4_splat(0)), one);
    }
    c2d_f4 excess = c2d_f4_abs(c2d_f4_sub(c2d_f4_add_pairs(squares[0], squares[1]), one));
    c2d_f4 unit = c2d_f4_at_most(excess, c2d_f4_splat(C2D_PLAIN_EXCESS));
    c2d_f4 unset = c2d_f4_less(one, c2d_f4_add_pairs(zeros[0], zeros[1]));
    return c2d_f4_all(c2d_f4_and(c2d_f4_and(in_range[0], in_range[1]), c2d_f4_or(unit, unset)));
}

typedef struct pose_batch {
    c2d_world *world;
    const c2d_id *ids;
    const c2d_pose *poses;
    c2d_split split;
    /* The trees in which every box that moves is renewed. */
    bool renew[C2D_TREES];
    bool distinct; /* no collider comes twice, so the order of the entries is free */
    bool in_order; /* the ids ascend */
    /* What each task found. */
    bool ascending[C2D_MAX_TASKS];
    size_t screened[C2D_MAX_TASKS]; /* where its plainly valid entries end */
    size_t escaped[C2D_MAX_TASKS];
} pose_batch;

enum { POSE_BLOCK = 32, POSE_PREFETCH = 96 };

/* The last few entries are left to check_each(), as is any doubt. */
static void screen_batch(void *job, uint32_t task) {
    pose_batch *b = job;
    const c2d_world *world = b->world;
    const c2d_id *ids = b->ids;
    const c2d_pose *poses = b->poses;
    size_t i = c2d_split_start(b->split, task);
    size_t end = c2d_split_start(b->split, task + 1);
    c2d_id previous = i ? ids[i - 1] : 0;
    bool ascending = true;
    for (; i + 4 <= end && are_plainly_valid(&poses[i]); i += 4) {
        size_t later = i + POSE_PREFETCH < end ? i + POSE_PREFETCH : i;
        C2D_PREFETCH(&poses[later]);
        if (ids[later] >> C2D_GENERATION_BITS < world->counters.slot_count) {
            C2D_PREFETCH(&world->proxies[c2d_slot_of_id(ids[later])]);
        }
        if (!c2d_is_live(world, ids[i]) || !c2d_is_live(world, ids[i + 1]) ||
            !c2d_is_live(world, ids[i + 2]) || !c2d_is_live(world, ids[i + 3])) {
            break;
        }
        ascending = ascending && previous < ids[i] && ids[i] < ids[i + 1] &&
                    ids[i + 1] < ids[i + 2] && ids[i + 2] < ids[i + 3];
        previous = ids[i + 3];
    }
    b->screened[task] = i;
    for (; i < end; previous = ids[i++]) {
        ascending &= previous < ids[i];
    }
    b->ascending[task] = ascending;
}

static bool check_each(const char *function, const pose_batch *b, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        if (!c2d_is_live(b->world, b->ids[i])) {
            return c2d_fail(C2D_ERROR_STALE_ID, function,
                            "ids[%.0f] (%.0f) names no collider of this world", (double)i,
                            (double)b->ids[i]);
        }
        if (!c2d_is_plainly_valid(c2d_f4_load(&b->poses[i]))) {
            char name[32];
            c2d_pose pose;
            (void)snprintf(name, sizeof name, "poses[%.0f]", (double)i);
            if (!c2d_check_pose(function, name, &b->poses[i], &pose)) {
                return false;
            }
        }
    }
    return true;
}

/* Tasks must not share a collider. Ids that ascend cannot; others are ticked off in the scratch. */
static bool has_repeats(const pose_batch *b) {
    uint64_t *seen = b->world->scratch.words;
    for (size_t i = 0; i <= (b->world->counters.slot_count - 1) / 64; i++) {
        seen[i] = 0;
    }
    uint64_t repeats = 0;
    for (size_t i = 0; i < b->split.count; i++) {
        uint32_t slot = c2d_slot_of_id(b->ids[i]);
        repeats |= seen[slot / 64] >> slot % 64 & 1;
        seen[slot / 64] |= (uint64_t)1 << slot % 64;
    }
    return repeats != 0;
}

/* Checks a whole batch, and leaves it to one task unless its colliders are distinct. */
static bool check_batch(const char *function, pose_batch *b) {
    c2d_run_tasks(&b->world->workers, screen_batch, b, b->split.tasks);
    bool ascending = true;
    for (uint32_t task = 0; task < b->split.tasks; task++) {
        if (!check_each(function, b, b->screened[task], c2d_split_start(b->split, task + 1))) {
            return false;
        }
        ascending &= b->ascending[task];
    }
    b->in_order = ascending;
    b->distinct = ascending || !has_repeats(b);
    b->split.tasks = b->distinct ? b->split.tasks : 1;
    return true;
}

/* Estimates from a sample how many colliders of each tree the batch takes out of their boxes. */
static void estimate_escapes(const pose_batch *b, double escapes[C2D_TREES]) {
    enum { SAMPLES = 64, MIN_STRIDE = 8 };
    c2d_world *world = b->world;
    size_t stride = (b->split.count / SAMPLES + MIN_STRIDE) | 1;
    for (size_t i = stride / 2; i < b->split.count; i += stride) {
        uint32_t slot = c2d_slot_of_id(b->ids[i]);
        const c2d_proxy *proxy = &world->proxies[slot];
        c2d_pose pose;
        c2d_f4_store(&pose, c2d_canonical_lanes(c2d_f4_load(&b->poses[i])));
        bool in_circle =
            (proxy->flags & C2D_PROXY_DISC) || c2d_turns_in_circle(world, slot, c2d_f4_load(&pose));
        c2d_box box = in_circle ? c2d_disc_box(pose.x, pose.y, proxy->radius)
                                : c2d_posed_box(world->shapes[slot], &pose);
        bool due = c2d_has_bit(world->due, slot);
        if (c2d_is_enabled(proxy->flags) && (due || !c2d_box_holds(world->boxes[slot], box))) {
            escapes[c2d_tree_of(proxy->flags)] += due ? 0 : (double)stride;
            c2d_note_escape(&world->counters.predictor, world->histories[slot], box,
                            (c2d_vec2){pose.x - proxy->x, pose.y - proxy->y});
        }
    }
}

/* Renewing all of a tree's boxes at once costs each about a quarter of what reinserting one does,
 * and makes them last alike. It pays once reinserting this batch would cost more than the batches
 * since the last renewal have on average, that renewal included. Where the wave does the regular
 * work, it must pay within this batch. */
static void plan_renewals(pose_batch *b) {
    enum { REINSERT_COST = 4 };
    c2d_motion_predictor *predictor = &b->world->counters.predictor;
    double escapes[C2D_TREES] = {0, 0};
    estimate_escapes(b, escapes);
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        double size = b->world->trees[tree].item_count;
        predictor->moves[tree] += b->split.count;
        double batches = (double)predictor->moves[tree] / (double)b->split.count;
        double spent = size + REINSERT_COST * (double)predictor->escapes[tree];
        bool has_wave = tree == C2D_MOVING_TREE && c2d_has_wave(b->world);
        b->renew[tree] =
            16 * escapes[tree] > size &&
            REINSERT_COST * escapes[tree] > (has_wave ? size : c2d_min(size, spent / batches));
    }
}

/* Where ids ascend, one entry in four names nearly every cache line that a block will need. */
C2D_INLINE void prefetch_block(const c2d_pose_store *to, const c2d_id *ids, const c2d_pose *poses,
                               bool ascending) {
    for (size_t i = 0; i < POSE_BLOCK; i += ascending ? 4 : 1) {
        uint32_t slot = c2d_slot_of_id(ids[i]);
        C2D_PREFETCH(&poses[i]);
        C2D_PREFETCH(&to->proxies[slot]);
        C2D_PREFETCH(&to->boxes[slot]);
        C2D_PREFETCH(&to->rotations[slot]);
    }
}

C2D_INLINE uint32_t first_entries(uint32_t count) { return (uint32_t)(((uint64_t)1 << count) - 1); }

/* A bit for each entry that is due. Those of consecutive slots are read at once. */
C2D_INLINE uint32_t due_in_block(const pose_batch *b, const c2d_id *ids, uint32_t count) {
    const uint32_t *due = b->world->due;
    uint32_t first = c2d_slot_of_id(ids[0]);
    uint32_t last = c2d_slot_of_id(ids[count - 1]);
    if (b->in_order && last - first == POSE_BLOCK - 1 && count == POSE_BLOCK) {
        return (uint32_t)(((uint64_t)due[last / 32] << 32 | due[first / 32]) >> first % 32);
    }
    uint32_t bits = 0;
    for (uint32_t i = count; i-- > 0;) {
        bits = 2 * bits + c2d_has_bit(due, c2d_slot_of_id(ids[i]));
    }
    return bits;
}

/* Stores the entries of a block that are the commonest cases, and gives a bit for each other one.
 * With no call in it, the loop keeps all it needs in registers. */
static C2D_NOINLINE uint32_t store_quick_block(const pose_batch *b, size_t start, uint32_t count) {
    const c2d_pose_store to = c2d_pose_store_of(b->world);
    const c2d_id *ids = b->ids + start;
    const c2d_pose *poses = b->poses + start;
    if (start + POSE_PREFETCH + 2 * POSE_BLOCK <= b->split.count) {
        C2D_PREFETCH(ids + POSE_PREFETCH + POSE_BLOCK);
        prefetch_block(&to, ids + POSE_PREFETCH, poses + POSE_PREFETCH, b->in_order);
    }
    uint32_t others = b->world->counters.wave.due_count ? due_in_block(b, ids, count) : 0;
    for (uint32_t left = ~others & first_entries(count); left; left &= left - 1) {
        uint32_t i = c2d_lowest_bit(left);
        uint32_t slot = c2d_slot_of_id(ids[i]);
        c2d_f4 pose = c2d_f4_load(&poses[i]);
        if (!c2d_store_quickly(&to, slot, pose) &&
            !c2d_store_by_circle(&to, slot, c2d_canonical_lanes(pose))) {
            others |= 1U << i;
        }
    }
    return others;
}

/* Each task lists, in its own stretch of the scratch, the colliders to update, each with the change
 * to its box in the high half. */
static void store_batch(void *job, uint32_t task) {
    pose_batch *b = job;
    c2d_world *world = b->world;
    bool quick = b->distinct && !b->renew[C2D_MOVING_TREE] && !b->renew[C2D_STATIC_TREE];
    size_t start = c2d_split_start(b->split, task);
    size_t end = c2d_split_start(b->split, task + 1);
    size_t count = 0;
    for (size_t first = start; first < end; first += POSE_BLOCK) {
        uint32_t size = end - first < POSE_BLOCK ? (uint32_t)(end - first) : POSE_BLOCK;
        uint32_t others = quick ? store_quick_block(b, first, size) : first_entries(size);
        for (; others; others &= others - 1) {
            size_t i = first + c2d_lowest_bit(others);
            uint32_t slot = c2d_slot_of_id(b->ids[i]);
            bool renew = b->renew[c2d_tree_of(world->proxies[slot].flags)];
            c2d_box_change change =
                c2d_store_pose(world, slot, c2d_canonical_lanes(c2d_f4_load(&b->poses[i])), renew);
            if (change != C2D_BOX_KEPT && !renew) {
                world->scratch.words[start + count++] = (uint64_t)change << 32 | slot;
            }
        }
    }
    b->escaped[task] = count;
}

/* Building one tree overwrites the list in the scratch, so the other is brought up to date from the
 * stale bits. */
static void reinsert_stale(c2d_world *world, uint32_t tree) {
    for (uint32_t slot = c2d_next_stale(world, 0); slot < world->counters.slot_count;
         slot = c2d_next_stale(world, slot + 1)) {
        uint32_t flags = world->proxies[slot].flags;
        if (c2d_is_enabled(flags) && c2d_tree_of(flags) == tree &&
            c2d_move_in_tree(world, slot, C2D_BOX_OUTGROWN)) {
            return;
        }
    }
}

/* If the batch has renewed most of the colliders that are due, they are repacked at once, which
 * spares them a visit to their old nodes. */
static void reinsert_escaped(const pose_batch *b) {
    c2d_world *world = b->world;
    uint64_t *changed = world->scratch.words;
    size_t count = 0;
    size_t renewed = 0;
    for (uint32_t task = 0; task < b->split.tasks; task++) {
        const uint64_t *own = changed + c2d_split_start(b->split, task);
        for (size_t i = 0; i < b->escaped[task]; i++) {
            c2d_note_new_box(world, (uint32_t)own[i], (c2d_box_change)(own[i] >> 32));
            C2D_PREFETCH(&world->links[(uint32_t)own[i]]);
            C2D_PREFETCH(&world->boxes[(uint32_t)own[i]]);
            renewed += own[i] >> 32 == C2D_BOX_RENEWED;
            changed[count++] = own[i];
        }
    }
    bool repack = 4 * renewed > 3 * (size_t)world->counters.wave.due_count;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)changed[i];
        c2d_box_change change = (c2d_box_change)(changed[i] >> 32);
        if (!(repack && change == C2D_BOX_RENEWED) && c2d_move_in_tree(world, slot, change)) {
            reinsert_stale(world, C2D_TREES - 1 - c2d_tree_of(world->proxies[slot].flags));
            break;
        }
    }
    if (repack) {
        c2d_repack_due(world);
    }
}

/* The batch must be no longer than the scratch. */
static void apply_batch(pose_batch *b) {
    c2d_world *world = b->world;
    c2d_motion_predictor *predictor = &world->counters.predictor;
    plan_renewals(b);
    c2d_run_tasks(&world->workers, store_batch, b, b->split.tasks);
    if (b->renew[C2D_MOVING_TREE]) {
        c2d_restart_wave(world);
    }
    reinsert_escaped(b);
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        if (b->renew[tree]) {
            c2d_build_tree(world, tree);
            predictor->moves[tree] = predictor->escapes[tree] = 0;
            predictor->renewals += b->split.count;
            predictor->has_guessed = true;
            world->counters.cache_is_valid = false;
        }
    }
}

bool c2d_world_set_poses(c2d_world *world, const c2d_id *ids, const c2d_pose *poses, size_t count) {
    if (!c2d_world_check_changeable(__func__, world) ||
        !c2d_check_list(__func__, "ids", ids, count) ||
        !c2d_check_list(__func__, "poses", poses, count)) {
        return false;
    }
    pose_batch b = {.world = world,
                    .ids = ids,
                    .poses = poses,
                    .split = c2d_split_work(&world->workers, count)};
    c2d_world_begin_callbacks(world);
    bool valid = check_batch(__func__, &b);
    /* Only a batch that repeats ids can be longer than the scratch. */
    for (size_t left = valid ? count : 0; left > 0; left -= b.split.count) {
        b.split.count = left < world->scratch.capacity ? left : world->scratch.capacity;
        apply_batch(&b);
        b.ids += b.split.count;
        b.poses += b.split.count;
    }
    for (size_t i = 0; valid && world->kin.count > 0 && i < count; i++) {
        if (world->proxies[c2d_slot_of_id(ids[i])].flags & C2D_PROXY_SPECIAL) {
            c2d_bring_children(world, c2d_slot_of_id(ids[i]), false);
        }
    }
    c2d_world_end_callbacks(world);
    return valid;
}
