/* Setting poses, one at a time or in bulk, and keeping the index true to them. */
#include "base/error.h"
#include "base/simd.h"
#include "world/broadphase/fat_aabb.h"

#include <stdio.h>

/* Whether a box holds c2d_disc_box() of a pose's position. Negating the upper sides makes the four
 * comparisons one. */
C2D_INLINE bool holds_disc(const c2d_box *box, c2d_f4 pose, float radius) {
    c2d_f4 upper = c2d_f4_set(0, 0, -0.0F, -0.0F);
    c2d_f4 position = c2d_f4_low_halves(pose, pose);
    c2d_f4 half = c2d_f4_add(c2d_f4_splat(radius * C2D_DISC_GROWTH),
                             c2d_f4_mul(c2d_f4_abs(position), c2d_f4_splat(C2D_POSITION_ROUNDING)));
    c2d_f4 sides = c2d_f4_sub(c2d_f4_xor(position, upper), half);
    return !c2d_f4_bits(c2d_f4_less(sides, c2d_f4_xor(c2d_f4_load(box), upper)));
}

/* The arrays that every change of pose touches. A loop keeps its own copy in registers. */
typedef struct pose_store {
    c2d_proxy *proxies;
    c2d_vec2 *rotations;
    c2d_motion_history *histories;
    const c2d_box *boxes;
    uint32_t frame;
} pose_store;

C2D_INLINE pose_store pose_store_of(const c2d_world *world) {
    return (pose_store){world->proxies, world->rotations, world->histories, world->boxes,
                        world->counters.frame};
}

C2D_INLINE c2d_f4 stored_pose(const pose_store *to, uint32_t slot) {
    return c2d_f4_low_halves(c2d_f4_load(&to->proxies[slot]),
                             c2d_f4_load_pair(&to->rotations[slot]));
}

C2D_INLINE void write_pose(const pose_store *to, uint32_t slot, c2d_f4 pose, c2d_f4 old) {
    uint32_t signs = c2d_f4_bits(c2d_f4_less(pose, old)) & 3;
    to->histories[slot] =
        (c2d_motion_history)((((uint32_t)to->histories[slot] >> 8) * 4 + signs) << 8 | to->frame);
    c2d_f4_store_pair(&to->proxies[slot], pose);
    c2d_f4_store_pair(&to->rotations[slot], c2d_f4_swap_halves(pose));
}

/* Stores a canonical pose if it is the commonest case: a plain disc that stays in its box. */
C2D_INLINE bool store_quickly(const pose_store *to, uint32_t slot, c2d_f4 pose) {
    const c2d_proxy *proxy = &to->proxies[slot];
    uint32_t kinds = C2D_PROXY_FAST | C2D_PROXY_PINNED | C2D_PROXY_DISABLED | C2D_PROXY_DISC;
    if ((proxy->flags & kinds) != C2D_PROXY_DISC ||
        !holds_disc(&to->boxes[slot], pose, proxy->radius)) {
        return false;
    }
    write_pose(to, slot, pose, c2d_f4_load(proxy));
    return true;
}

/* A long path leaves a box that the collider might never leave. */
C2D_INLINE bool box_serves(uint32_t flags, c2d_box box, c2d_box needed) {
    return !(flags & C2D_PROXY_PINNED) && c2d_box_holds(box, needed) &&
           !((flags & C2D_PROXY_FAST) &&
             c2d_box_longer_side(box) > 128 * c2d_box_longer_side(needed));
}

/* Stores any canonical pose. If it is a change, it renews the box where it must or is asked to, and
 * tells whether it did; the tree is left to update. It touches no other collider's data, so tasks
 * may run it side by side. */
static C2D_NOINLINE bool store_pose(c2d_world *world, uint32_t slot, c2d_f4 pose, bool renew) {
    pose_store to = pose_store_of(world);
    c2d_proxy *proxy = &to.proxies[slot];
    uint32_t flags = proxy->flags;
    c2d_f4 old = stored_pose(&to, slot);
    if (c2d_f4_bits(c2d_f4_equal(pose, old)) == 0xF) {
        return false;
    }
    if ((flags & C2D_PROXY_FAST) && !c2d_has_moved(world, slot)) {
        c2d_f4_store_pair(&world->starts[slot], old);
    }
    write_pose(&to, slot, pose, old);
    if (flags & C2D_PROXY_DISABLED) {
        return false;
    }
    c2d_box needed = c2d_needed_box(world, slot);
    if (!renew && box_serves(flags, to.boxes[slot], needed)) {
        return false;
    }
    if ((flags & C2D_PROXY_PINNED) && world->shapes[slot]->convex.tag != C2D_TAG_LINE) {
        proxy->flags = flags & ~(uint32_t)C2D_PROXY_PINNED;
    }
    c2d_pose change;
    c2d_f4_store(&change, c2d_f4_sub(pose, old));
    c2d_displacement moved = {{change.x, change.y}, fabsf(change.c) + fabsf(change.s)};
    world->boxes[slot] = c2d_fat_aabb(world, slot, needed, moved);
    return true;
}

static void note_new_box(c2d_world *world, uint32_t slot) {
    c2d_mark_stale(world, slot);
    world->counters.predictor.escapes[c2d_tree_of(world->proxies[slot].flags)]++;
    world->counters.predictor.renewals++;
}

/* Returns whether the tree was built again. */
static bool move_in_tree(c2d_world *world, uint32_t slot) {
    c2d_dynamic_bvh_items items = c2d_items_of(world);
    return c2d_dynamic_bvh_move(&world->trees[c2d_tree_of(world->proxies[slot].flags)], &items,
                                slot);
}

static C2D_NOINLINE void reinsert_one(c2d_world *world, uint32_t slot, c2d_vec2 from) {
    const c2d_proxy *proxy = &world->proxies[slot];
    c2d_note_escape(&world->counters.predictor, world->histories[slot], c2d_tight_box(world, slot),
                    (c2d_vec2){proxy->x - from.x, proxy->y - from.y});
    note_new_box(world, slot);
    move_in_tree(world, slot);
    c2d_check_map_boxes(world);
}

C2D_INLINE void place_slot(c2d_world *world, uint32_t slot, c2d_f4 pose) {
    pose_store to = pose_store_of(world);
    c2d_vec2 from = {to.proxies[slot].x, to.proxies[slot].y};
    if (!store_quickly(&to, slot, pose) && store_pose(world, slot, pose, false)) {
        reinsert_one(world, slot, from);
    }
}

/* The caller has likely just written the pose field by field, and a wide load would wait for it. */
C2D_INLINE c2d_f4 lanes_of(const c2d_pose *pose) {
    return c2d_f4_set(pose->x, pose->y, pose->c, pose->s);
}

void c2d_world_place(c2d_world *world, c2d_id id, const c2d_pose *pose) {
    place_slot(world, c2d_slot_of_id(id), lanes_of(pose));
}

/* Adding zero turns -0 into 0. */
C2D_INLINE c2d_f4 canonical_lanes(c2d_f4 pose) {
    c2d_f4 zero = c2d_f4_equal(pose, c2d_f4_splat(0));
    c2d_f4 unset = c2d_f4_and(zero, c2d_f4_swap_pairs(zero));
    return c2d_f4_add(pose, c2d_f4_and(unset, c2d_f4_set(0, 0, 1, 0)));
}

/* True for nearly every valid pose, and for no other: the sum of squares rounds by under 1e-6. */
C2D_INLINE bool is_plainly_valid(c2d_f4 pose) {
    const float range = (float)C2D_MAX_COORDINATE;
    c2d_f4 at = canonical_lanes(pose);
    c2d_f4 squares = c2d_f4_mul(at, at);
    c2d_f4 excess =
        c2d_f4_sub(c2d_f4_add(squares, c2d_f4_swap_pairs(squares)), c2d_f4_set(0, 0, 1, 1));
    c2d_f4 sizes = c2d_f4_abs(c2d_f4_low_halves(pose, c2d_f4_swap_halves(excess)));
    return c2d_f4_bits(c2d_f4_at_most(sizes, c2d_f4_set(range, range, 0.99e-4F, 0.99e-4F))) == 0xF;
}

static bool check_move(const char *function, const c2d_world *world, c2d_id id,
                       const c2d_pose *pose, c2d_pose *out) {
    return c2d_world_check_changeable(function, world) && world &&
           c2d_world_check_id(function, world, id) && c2d_check_pose(function, "pose", pose, out);
}

bool c2d_world_set_pose(c2d_world *world, c2d_id id, const c2d_pose *pose) {
    if (world && pose && !world->callbacks && c2d_is_live(world, id) &&
        is_plainly_valid(lanes_of(pose))) {
        place_slot(world, c2d_slot_of_id(id), canonical_lanes(lanes_of(pose)));
        return true;
    }
    c2d_pose at;
    if (!check_move(__func__, world, id, pose, &at)) {
        return false;
    }
    c2d_world_place(world, id, &at);
    return true;
}

bool c2d_world_teleport(c2d_world *world, c2d_id id, const c2d_pose *pose) {
    c2d_pose at;
    if (!check_move(__func__, world, id, pose, &at)) {
        return false;
    }
    uint32_t slot = c2d_slot_of_id(id);
    if (world->proxies[slot].flags & C2D_PROXY_FAST) {
        c2d_motion_history *history = &world->histories[slot];
        *history =
            (c2d_motion_history)((*history & ~(uint32_t)C2D_HISTORY_FRAME) | world->counters.frame);
        world->starts[slot] = (c2d_vec2){at.x, at.y};
    }
    c2d_world_place(world, id, &at);
    return true;
}

bool c2d_world_get_pose(const c2d_world *world, c2d_id id, c2d_pose *out) {
    if (!c2d_world_check_id(__func__, world, id) || !c2d_check_pointer(__func__, "out", out)) {
        return false;
    }
    *out = c2d_pose_of(world, c2d_slot_of_id(id));
    return true;
}

typedef struct pose_batch {
    c2d_world *world;
    const c2d_id *ids;
    const c2d_pose *poses;
    c2d_split split;
    /* The trees in which every box that moves is renewed. */
    bool renew[C2D_TREES];
    /* What each task found. */
    bool plain[C2D_MAX_TASKS], ascending[C2D_MAX_TASKS];
    size_t escaped[C2D_MAX_TASKS];
} pose_batch;

static void screen_batch(void *job, uint32_t task) {
    pose_batch *b = job;
    size_t start = c2d_split_start(b->split, task);
    size_t end = c2d_split_start(b->split, task + 1);
    const c2d_world *world = b->world;
    const c2d_id *ids = b->ids;
    const c2d_pose *poses = b->poses;
    c2d_id previous = start ? ids[start - 1] : 0;
    bool ascending = true;
    size_t i = start;
    for (; i < end && c2d_is_live(world, ids[i]) && is_plainly_valid(c2d_f4_load(&poses[i])); i++) {
        ascending &= ids[i] > previous;
        previous = ids[i];
    }
    b->plain[task] = i == end;
    b->ascending[task] = ascending && i == end;
}

static C2D_COLD bool check_each(const char *function, const pose_batch *b, size_t start,
                                size_t end) {
    for (size_t i = start; i < end; i++) {
        if (!c2d_is_live(b->world, b->ids[i])) {
            return c2d_fail(C2D_ERROR_STALE_ID, function,
                            "ids[%.0f] (%.0f) names no collider of this world", (double)i,
                            (double)b->ids[i]);
        }
        if (!is_plainly_valid(c2d_f4_load(&b->poses[i]))) {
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
        if (!b->plain[task] && !check_each(function, b, c2d_split_start(b->split, task),
                                           c2d_split_start(b->split, task + 1))) {
            return false;
        }
        ascending &= b->ascending[task];
    }
    if (b->split.tasks > 1 && !ascending && has_repeats(b)) {
        b->split.tasks = 1;
    }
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
        c2d_f4_store(&pose, canonical_lanes(c2d_f4_load(&b->poses[i])));
        c2d_box box = proxy->flags & C2D_PROXY_DISC ? c2d_disc_box(pose.x, pose.y, proxy->radius)
                                                    : c2d_posed_box(world->shapes[slot], &pose);
        if (c2d_is_enabled(proxy->flags) && !c2d_box_holds(world->boxes[slot], box)) {
            escapes[c2d_tree_of(proxy->flags)] += (double)stride;
            c2d_note_escape(&world->counters.predictor, world->histories[slot], box,
                            (c2d_vec2){pose.x - proxy->x, pose.y - proxy->y});
        }
    }
}

/* Renewing all of a tree's boxes at once costs each about a quarter of what reinserting one does,
 * and makes them last alike. It pays once reinserting this batch would cost more than the batches
 * since the last renewal have on average, that renewal included. */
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
        b->renew[tree] = 16 * escapes[tree] > size &&
                         REINSERT_COST * escapes[tree] > c2d_min(size, spent / batches);
    }
}

/* Returns the first entry from `i` on that is not the commonest case. With no call in it, the loop
 * keeps all it needs in registers. */
C2D_INLINE size_t store_quick_run(const pose_batch *b, size_t i, size_t end) {
    const pose_store to = pose_store_of(b->world);
    const c2d_id *ids = b->ids;
    const c2d_pose *poses = b->poses;
    while (i < end &&
           store_quickly(&to, c2d_slot_of_id(ids[i]), canonical_lanes(c2d_f4_load(&poses[i])))) {
        i++;
    }
    return i;
}

/* Each task lists, in its own stretch of the scratch, the colliders to update. */
static void store_batch(void *job, uint32_t task) {
    pose_batch *b = job;
    c2d_world *world = b->world;
    bool renew_any = b->renew[C2D_MOVING_TREE] || b->renew[C2D_STATIC_TREE];
    size_t start = c2d_split_start(b->split, task);
    size_t end = c2d_split_start(b->split, task + 1);
    size_t count = 0;
    for (size_t i = start; (i = renew_any ? i : store_quick_run(b, i, end)) < end; i++) {
        uint32_t slot = c2d_slot_of_id(b->ids[i]);
        bool renew = b->renew[c2d_tree_of(world->proxies[slot].flags)];
        if (store_pose(world, slot, canonical_lanes(c2d_f4_load(&b->poses[i])), renew) && !renew) {
            world->scratch.words[start + count++] = slot;
        }
    }
    b->escaped[task] = count;
}

/* The list is in the scratch, which building a tree overwrites. So it is first turned into stale
 * bits, and after a build whatever is stale in the other tree is reinserted from those. */
static void reinsert_escaped(const pose_batch *b) {
    c2d_world *world = b->world;
    uint64_t *escaped = world->scratch.words;
    size_t count = 0;
    for (uint32_t task = 0; task < b->split.tasks; task++) {
        const uint64_t *own = escaped + c2d_split_start(b->split, task);
        for (size_t i = 0; i < b->escaped[task]; i++) {
            note_new_box(world, (uint32_t)own[i]);
            C2D_PREFETCH(&world->links[own[i]]);
            escaped[count++] = own[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)escaped[i];
        if (move_in_tree(world, slot)) {
            uint32_t built = c2d_tree_of(world->proxies[slot].flags);
            for (slot = c2d_next_stale(world, 0); slot < world->counters.slot_count;
                 slot = c2d_next_stale(world, slot + 1)) {
                uint32_t flags = world->proxies[slot].flags;
                if (c2d_is_enabled(flags) && c2d_tree_of(flags) != built &&
                    move_in_tree(world, slot)) {
                    break;
                }
            }
            return;
        }
    }
}

/* The batch must be no longer than the scratch. */
static void apply_batch(pose_batch *b) {
    c2d_world *world = b->world;
    c2d_motion_predictor *predictor = &world->counters.predictor;
    plan_renewals(b);
    c2d_run_tasks(&world->workers, store_batch, b, b->split.tasks);
    reinsert_escaped(b);
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        if (b->renew[tree]) {
            c2d_build_tree(world, tree);
            predictor->moves[tree] = predictor->escapes[tree] = 0;
            predictor->renewals += b->split.count;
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
    c2d_world_end_callbacks(world);
    return valid;
}
