/* Events: the difference between the sorted pairs of two updates. */
#include "world/update.h"

typedef struct pair_diff {
    c2d_world *world;
    uint32_t tasks;
    /* Each task has a run of the new pairs, and the run of the old ones that spans the same ids. */
    size_t new_starts[C2D_MAX_TASKS + 1], old_starts[C2D_MAX_TASKS + 1];
    size_t began[C2D_MAX_TASKS + 1], ended[C2D_MAX_TASKS + 1];
} pair_diff;

C2D_INLINE bool pair_precedes(c2d_pair p, c2d_pair q) {
    return (p.a < q.a) | ((p.a == q.a) & (p.b < q.b));
}

static size_t count_preceding(const c2d_results *results, c2d_pair pair) {
    size_t low = 0;
    for (size_t high = results->pair_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (pair_precedes(results->pairs[middle], pair)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The scratch holds, as halves of its words, the indexes of the pairs that began and then of those
 * that ended, each task's from the start of its runs. */
static uint32_t *began_list(const pair_diff *c, uint32_t task) {
    return (uint32_t *)(void *)c->world->scratch.words + c->new_starts[task];
}

static uint32_t *ended_list(const pair_diff *c, uint32_t task) {
    return began_list(c, c->tasks) + c->old_starts[task];
}

static void diff_pairs(void *job, uint32_t task) {
    enum { DIFF_PREFETCH = 128 };
    pair_diff *c = job;
    const c2d_pair *now = c->world->spare_results.pairs;
    const c2d_pair *before = c->world->results.pairs;
    uint32_t *began = began_list(c, task);
    uint32_t *ended = ended_list(c, task);
    size_t i = c->new_starts[task];
    size_t k = c->old_starts[task];
    size_t new_end = c->new_starts[task + 1];
    size_t old_end = c->old_starts[task + 1];
    while (i < new_end && k < old_end) {
        if (now[i].a == before[k].a && now[i].b == before[k].b) {
            i++;
            k++;
            continue;
        }
        if (i + DIFF_PREFETCH < new_end && k + DIFF_PREFETCH < old_end) {
            C2D_PREFETCH(&now[i + DIFF_PREFETCH]);
            C2D_PREFETCH(&before[k + DIFF_PREFETCH]);
        }
        size_t is_new = pair_precedes(now[i], before[k]);
        *began = (uint32_t)i;
        *ended = (uint32_t)k;
        began += is_new;
        i += is_new;
        ended += 1 - is_new;
        k += 1 - is_new;
    }
    for (; i < new_end; i++) {
        *began++ = (uint32_t)i;
    }
    for (; k < old_end; k++) {
        *ended++ = (uint32_t)k;
    }
    c->began[task] = (size_t)(began - began_list(c, task));
    c->ended[task] = (size_t)(ended - ended_list(c, task));
}

static void write_events(const uint64_t *user_data, const c2d_pair *pairs, const uint32_t *indexes,
                         size_t count, c2d_event *events) {
    enum { AHEAD = 16 };
    for (size_t i = 0; i < count; i++) {
        c2d_pair pair = pairs[indexes[i]];
        c2d_pair later = pairs[indexes[i + AHEAD < count ? i + AHEAD : i]];
        C2D_PREFETCH(&user_data[c2d_slot_of_id(later.a)]);
        C2D_PREFETCH(&user_data[c2d_slot_of_id(later.b)]);
        events[i] = (c2d_event){pair.a, pair.b, user_data[c2d_slot_of_id(pair.a)],
                                user_data[c2d_slot_of_id(pair.b)]};
    }
}

static void fill_events(void *job, uint32_t task) {
    const pair_diff *c = job;
    const c2d_world *world = c->world;
    c2d_event *events = world->spare_results.events;
    write_events(world->user_data, world->spare_results.pairs, began_list(c, task),
                 c->began[task + 1] - c->began[task], events + c->began[task]);
    write_events(world->user_data, world->results.pairs, ended_list(c, task),
                 c->ended[task + 1] - c->ended[task], events + c->began[c->tasks] + c->ended[task]);
}

bool c2d_find_events(const char *function, c2d_world *world) {
    c2d_results *now = &world->spare_results;
    const c2d_results *before = &world->results;
    if (!c2d_reserve_words(function, &world->scratch,
                           (now->pair_count + before->pair_count) / 2 + 1)) {
        return false;
    }
    c2d_split split = c2d_split_work(&world->workers, now->pair_count);
    pair_diff c = {.world = world, .tasks = split.tasks};
    for (uint32_t task = 1; task <= c.tasks; task++) {
        c.new_starts[task] = c2d_split_start(split, task);
        c.old_starts[task] = task < c.tasks
                                 ? count_preceding(before, now->pairs[c.new_starts[task]])
                                 : before->pair_count;
    }
    c2d_run_tasks(&world->workers, diff_pairs, &c, c.tasks);
    now->began_count = c2d_counts_to_starts(c.began, c.tasks);
    now->ended_count = c2d_counts_to_starts(c.ended, c.tasks);
    size_t count = now->began_count + now->ended_count;
    if (!c2d_reserve_events(function, world, count)) {
        return false;
    }
    if (count > 0) {
        c2d_run_tasks(&world->workers, fill_events, &c, c.tasks);
    }
    return true;
}
