/* LSD radix sort. Each task counts and scatters its own run of the keys. */
#include "spatial/radix.h"

#include <string.h>

/* A pass keeps one cache line open for each value of its digit, and that many must fit. */
enum { MIN_DIGIT = 4, MAX_DIGIT = 10, MAX_BUCKETS = 1 << MAX_DIGIT, MAX_SORT_TASKS = 8 };

typedef struct radix_pass {
    const c2d_keys *list;
    c2d_split split;
    uint32_t shift, buckets;
    /* For each task, first how many of its keys have each digit, then where the next one goes. */
    uint32_t (*places)[MAX_BUCKETS];
} radix_pass;

/* Keys are read several at a time, before any store whose address depends on them. A processor that
 * will not let a load pass such a store would otherwise take them strictly one by one. */
enum { RADIX_BLOCK = 4 };

C2D_INLINE uint32_t digit_of(const radix_pass *p, uint64_t key) {
    return (uint32_t)(key >> p->shift) & (p->buckets - 1);
}

static void count_digits(void *job, uint32_t task) {
    const radix_pass p = *(const radix_pass *)job;
    const uint64_t *keys = p.list->keys;
    uint32_t *counts = p.places[task];
    memset(counts, 0, p.buckets * sizeof *counts);
    size_t end = c2d_split_start(p.split, task + 1);
    size_t i = c2d_split_start(p.split, task);
    for (; i + RADIX_BLOCK <= end; i += RADIX_BLOCK) {
        uint32_t digits[RADIX_BLOCK];
        for (size_t k = 0; k < RADIX_BLOCK; k++) {
            digits[k] = digit_of(&p, keys[i + k]);
        }
        for (size_t k = 0; k < RADIX_BLOCK; k++) {
            counts[digits[k]]++;
        }
    }
    for (; i < end; i++) {
        counts[digit_of(&p, keys[i])]++;
    }
}

static void deal_keys(void *job, uint32_t task) {
    const radix_pass p = *(const radix_pass *)job;
    const uint64_t *keys = p.list->keys;
    uint64_t *spare = p.list->spare;
    uint32_t *places = p.places[task];
    size_t end = c2d_split_start(p.split, task + 1);
    size_t i = c2d_split_start(p.split, task);
    for (; i + RADIX_BLOCK <= end; i += RADIX_BLOCK) {
        uint64_t block[RADIX_BLOCK];
        uint32_t targets[RADIX_BLOCK];
        for (size_t k = 0; k < RADIX_BLOCK; k++) {
            block[k] = keys[i + k];
        }
        for (size_t k = 0; k < RADIX_BLOCK; k++) {
            targets[k] = places[digit_of(&p, block[k])]++;
        }
        for (size_t k = 0; k < RADIX_BLOCK; k++) {
            spare[targets[k]] = block[k];
        }
    }
    for (; i < end; i++) {
        spare[places[digit_of(&p, keys[i])]++] = keys[i];
    }
}

static void counts_to_places(radix_pass p) {
    uint32_t total = 0;
    for (uint32_t digit = 0; digit < p.buckets; digit++) {
        uint32_t task = 0;
        do {
            uint32_t count = p.places[task][digit];
            p.places[task][digit] = total;
            total += count;
        } while (++task != p.split.tasks);
    }
}

static void run_pass(radix_pass *p, const c2d_workers *workers) {
    c2d_run_tasks(workers, count_digits, p, p->split.tasks);
    counts_to_places(*p);
    c2d_run_tasks(workers, deal_keys, p, p->split.tasks);
}

/* The two are kept apart so that only a parallel sort needs the larger stack frame. */
static C2D_NOINLINE void run_serial_pass(radix_pass p, const c2d_workers *workers) {
    uint32_t places[1][MAX_BUCKETS];
    p.places = places;
    run_pass(&p, workers);
}

static C2D_NOINLINE void run_parallel_pass(radix_pass p, const c2d_workers *workers) {
    uint32_t places[MAX_SORT_TASKS][MAX_BUCKETS];
    p.places = places;
    p.split.tasks = p.split.tasks < MAX_SORT_TASKS ? p.split.tasks : MAX_SORT_TASKS;
    run_pass(&p, workers);
}

void c2d_radix_sort(c2d_keys *list, uint32_t low, uint32_t bits, const c2d_workers *workers) {
    if (list->count < 2) {
        return;
    }
    uint32_t widest = c2d_bit_length(list->count);
    widest = widest < MIN_DIGIT ? MIN_DIGIT : widest > MAX_DIGIT ? MAX_DIGIT : widest;
    for (uint32_t passes = (bits + widest - 1) / widest; passes > 0; passes--) {
        uint32_t width = (bits + passes - 1) / passes;
        radix_pass p = {list, c2d_split_work(workers, list->count), low, 1U << width, NULL};
        (p.split.tasks > 1 ? run_parallel_pass : run_serial_pass)(p, workers);
        *list = (c2d_keys){list->spare, list->keys, list->count};
        low += width;
        bits -= width;
    }
}
