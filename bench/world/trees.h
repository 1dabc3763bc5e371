/* A broad phase over either version of Box2D's dynamic tree. */
#ifndef C2D_BENCH_WORLD_TREES_H
#define C2D_BENCH_WORLD_TREES_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A list that grows. */
typedef struct numbers {
    uint32_t *items;
    size_t count, capacity;
} numbers;

void numbers_grow(numbers *list);

static inline void numbers_add(numbers *list, uint32_t item) {
    if (list->count == list->capacity) {
        numbers_grow(list);
    }
    list->items[list->count++] = item;
}

typedef struct tree_calls {
    void *(*create)(void);
    void (*destroy)(void *tree);
    int (*insert)(void *tree, const c2d_box *box, uint32_t item);
    void (*move)(void *tree, int proxy, const c2d_box *box);
    /* NULL, or a cheaper move that leaves the tree to be rebuilt, wholly or in part. */
    void (*enlarge)(void *tree, int proxy, const c2d_box *box);
    void (*rebuild)(void *tree, bool wholly);
    void (*query)(const void *tree, const c2d_box *box, numbers *found);
    float (*cast_ray)(const void *tree, const scene *s, const ray *r);
    /* NULL, or whether the manifold of two bodies of SCENE_SHAPES has a point. */
    bool (*collide)(const scene *s, uint32_t i, uint32_t k);
} tree_calls;

extern const tree_calls box2d2_calls, box2d3_calls;

#ifdef __cplusplus
}
#endif

#endif
