/* The inputs of one row, and how a contestant is asked to answer them. */
#ifndef C2D_BENCH_PAIRS_SCENE_H
#define C2D_BENCH_PAIRS_SCENE_H

#include "harness/bench.h"

#include <collide2d/collide2d.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PAIR_COUNT = 4096 };

typedef enum query { OVERLAP, CONTACT, DISTANCE, RAY, SWEEP, TURNING_SWEEP } query;

/* A convex core, counterclockwise, and a radius. */
typedef struct figure {
    c2d_vec2 *points;
    int count;
    float radius;
} figure;

/* A ray starts at A's position. */
typedef struct posed_pair {
    uint32_t a, b; /* figures */
    c2d_pose pa, pb;
    c2d_vec2 motion;
    float radians; /* by which A turns as it moves */
} posed_pair;

/* What each side is made of: 1 vertex is a circle, 2 a segment or a capsule, 4 a box. */
typedef struct recipe {
    query asked;
    int vertices_a, vertices_b;
    bool capsules;  /* two vertices get a radius */
    bool unrotated; /* poses only translate */
    bool distinct;  /* no two pairs share a shape */
    float turn;     /* the most that A turns, either way */
    float far;      /* added to every position */
} recipe;

typedef struct scene {
    recipe made_from;
    figure *figures;
    uint32_t figure_count;
    posed_pair pairs[PAIR_COUNT];
} scene;

/* The same recipe gives the same scene, with its figures scaled by `growth`. */
scene *scene_new(const recipe *r, float growth);
void scene_free(scene *s);

/* Zeroed memory; the program ends if there is none. */
void *must_allocate(size_t count, size_t size);

/* An answer as `run` returns it: bit 0 is the hit, and the rest a length in 64ths. */
static inline uint64_t answer(bool hit, float length) {
    return (uint64_t)hit + 2 * (uint64_t)(int32_t)(length * 64);
}

/* One way in which a library can answer a scene. `run` is NULL if it has none. */
typedef struct entrant {
    bench_contestant contestant;
    void (*release)(void *context);
} entrant;

entrant ours_with_handles(const scene *s);
entrant ours_without_handles(const scene *s);
/* Passes eight numbers to a function that only compares two: the least that a call can cost. */
entrant empty_call(const scene *s);
/* With `by_distance`, overlap is decided by GJK and not by a manifold. */
entrant box2d2_entrant(const scene *s, bool by_distance);
entrant box2d3_entrant(const scene *s, bool by_distance);
entrant chipmunk_entrant(const scene *s);

c2d_shape *shape_of(const figure *f);

void measure_ties(void);
void measure_mistakes(void);

/* Defines a timed pass, which sums `result` over the inputs, each as `const type *in`. */
#define PASS(name, type, declarations, result)                                                     \
    static uint64_t name(void *context, const uint32_t *order, size_t count) {                     \
        uint64_t total = 0;                                                                        \
        declarations;                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            const type *in = (const type *)context + order[i];                                     \
            total += (result);                                                                     \
        }                                                                                          \
        return total;                                                                              \
    }

#ifdef __cplusplus
}
#endif

#endif
