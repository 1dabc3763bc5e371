/* A parallel-for over the calling thread and one more. */
#ifndef C2D_BENCH_WORLD_POOL_H
#define C2D_BENCH_WORLD_POOL_H

#include <collide2d/world.h>

typedef struct pool pool;

pool *pool_new(void);
void pool_free(pool *p);

/* A c2d_parallel_for, whose context is a pool. */
void pool_run(void *context, c2d_task task, void *job, uint32_t count);

#endif
