/* As in a game's job system, the worker spins for a while between jobs before it sleeps. */
#include "pool.h"

#include "harness/bench.h"
#include "scene.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SPINS = 20000 };

struct pool {
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    c2d_task task;
    void *job;
    int count;
    atomic_int unclaimed, unfinished;
    atomic_bool closing;
};

static void work(pool *p) {
    for (int left = atomic_load(&p->unclaimed); left > 0;) {
        if (atomic_compare_exchange_weak(&p->unclaimed, &left, left - 1)) {
            p->task(p->job, (uint32_t)(p->count - left));
            atomic_fetch_sub(&p->unfinished, 1);
            left = atomic_load(&p->unclaimed);
        }
    }
}

static bool is_idle(pool *p) {
    return atomic_load(&p->unclaimed) == 0 && !atomic_load(&p->closing);
}

static void *serve(void *context) {
    pool *p = context;
    while (!atomic_load(&p->closing)) {
        for (int i = 0; i < SPINS && is_idle(p); i++) {
            sched_yield();
        }
        if (is_idle(p)) {
            pthread_mutex_lock(&p->mutex);
            while (is_idle(p)) {
                pthread_cond_wait(&p->wake, &p->mutex);
            }
            pthread_mutex_unlock(&p->mutex);
        }
        work(p);
    }
    return NULL;
}

static void wake(pool *p) {
    pthread_mutex_lock(&p->mutex);
    pthread_cond_signal(&p->wake);
    pthread_mutex_unlock(&p->mutex);
}

pool *pool_new(void) {
    pool *p = scene_allocate(1, sizeof *p);
    bench_require(pthread_mutex_init(&p->mutex, NULL) == 0 &&
                      pthread_cond_init(&p->wake, NULL) == 0 &&
                      pthread_create(&p->thread, NULL, serve, p) == 0,
                  "cannot start a thread");
    return p;
}

void pool_free(pool *p) {
    if (p) {
        atomic_store(&p->closing, true);
        wake(p);
        pthread_join(p->thread, NULL);
        pthread_cond_destroy(&p->wake);
        pthread_mutex_destroy(&p->mutex);
        free(p);
    }
}

void pool_run(void *context, c2d_task task, void *job, uint32_t count) {
    pool *p = context;
    p->task = task;
    p->job = job;
    p->count = (int)count;
    atomic_store(&p->unfinished, p->count);
    atomic_store(&p->unclaimed, p->count);
    wake(p);
    work(p);
    while (atomic_load(&p->unfinished) > 0) {
        sched_yield();
    }
}
