#include "trees.h"

#include <box2d/collision.h>
#include <stdlib.h>

static b2AABB converted(const c2d_box *box) {
    return (b2AABB){{box->min.x, box->min.y}, {box->max.x, box->max.y}};
}

static void *create(void) {
    b2DynamicTree *tree = scene_allocate(1, sizeof *tree);
    *tree = b2DynamicTree_Create();
    return tree;
}

static void destroy(void *tree) {
    b2DynamicTree_Destroy(tree);
    free(tree);
}

static int insert(void *tree, const c2d_box *box, uint32_t item) {
    return b2DynamicTree_CreateProxy(tree, converted(box), 1, item);
}

static void move(void *tree, int proxy, const c2d_box *box) {
    b2DynamicTree_MoveProxy(tree, proxy, converted(box));
}

static void enlarge(void *tree, int proxy, const c2d_box *box) {
    b2DynamicTree_EnlargeProxy(tree, proxy, converted(box));
}

static void rebuild(void *tree, bool wholly) { b2DynamicTree_Rebuild(tree, wholly); }

static bool list(int proxy, uint64_t item, void *found) {
    (void)proxy;
    numbers_add(found, (uint32_t)item);
    return true;
}

static void query(const void *tree, const c2d_box *box, numbers *found) {
    b2DynamicTree_Query(tree, converted(box), 1, list, found);
}

typedef struct caster {
    const scene *scene;
    const ray *ray;
    float first;
} caster;

static float clip(const b2RayCastInput *input, int proxy, uint64_t item, void *context) {
    (void)proxy;
    caster *c = context;
    float fraction = scene_ray(c->scene, (uint32_t)item, c->ray);
    if (fraction > input->maxFraction) {
        return input->maxFraction;
    }
    return c->first = fraction;
}

static float cast_ray(const void *tree, const scene *s, const ray *r) {
    caster c = {s, r, 2};
    b2RayCastInput input = {{r->start.x, r->start.y}, {r->motion.x, r->motion.y}, 1};
    b2DynamicTree_RayCast(tree, &input, 1, clip, &c);
    return c.first;
}

const tree_calls box2d3_calls = {create,  destroy, insert,   move, enlarge,
                                 rebuild, query,   cast_ray, NULL};
