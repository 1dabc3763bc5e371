/* Splitting work into tasks for the user's parallel-for. */
#ifndef C2D_SPATIAL_WORKERS_H
#define C2D_SPATIAL_WORKERS_H

#include "base/compiler.h"

#include <stddef.h>

/* As in the public header of worlds, which this layer knows nothing of. C11 lets a typedef repeat
 * only if it agrees. */
typedef void (*c2d_task)(void *job, uint32_t index);
typedef void (*c2d_parallel_for)(void *context, c2d_task task, void *job, uint32_t count);

/* Zeroed, it runs everything on the calling thread. */
typedef struct c2d_workers {
    c2d_parallel_for parallel_for;
    void *context;
} c2d_workers;

enum {
    C2D_MAX_TASKS = 16,
    /* Tens of microseconds of the lightest work, which is about what waking a thread costs. */
    C2D_ITEMS_PER_TASK = 4096
};

/* Items 0 to count - 1, dealt to `tasks` tasks in equal runs. */
typedef struct c2d_split {
    size_t count;
    uint32_t tasks;
} c2d_split;

/* The number of tasks is a power of two, which common thread counts divide. */
C2D_INLINE c2d_split c2d_split_work(const c2d_workers *workers, size_t count) {
    uint32_t tasks = 1;
    while (workers->parallel_for && tasks < C2D_MAX_TASKS &&
           count / C2D_ITEMS_PER_TASK >= 2 * (size_t)tasks) {
        tasks *= 2;
    }
    return (c2d_split){count, tasks};
}

/* Where a task's run starts. That of the task after the last is the count. */
C2D_INLINE size_t c2d_split_start(c2d_split split, uint32_t task) {
    return (size_t)((uint64_t)split.count * task / split.tasks);
}

C2D_INLINE void c2d_run_tasks(const c2d_workers *workers, c2d_task task, void *job,
                              uint32_t count) {
    if (count > 1) {
        workers->parallel_for(workers->context, task, job, count);
    } else {
        task(job, 0);
    }
}

/* Turns each task's count of results into the place where they start, and appends the total, which
 * it returns. */
C2D_INLINE size_t c2d_counts_to_starts(size_t counts[C2D_MAX_TASKS + 1], uint32_t tasks) {
    size_t total = 0;
    for (uint32_t i = 0; i < tasks; i++) {
        size_t count = counts[i];
        counts[i] = total;
        total += count;
    }
    counts[tasks] = total;
    return total;
}

#endif
