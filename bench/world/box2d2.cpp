#include "trees.h"

#include <box2d/b2_dynamic_tree.h>

namespace {

// A proxy's user data is a pointer, so the items' numbers are kept beside the tree, by proxy.
struct Tree {
    b2DynamicTree tree;
    numbers items{};
};

b2AABB converted(const c2d_box *box) {
    return {{box->min.x, box->min.y}, {box->max.x, box->max.y}};
}

void *create() { return new Tree; }

void destroy(void *self) {
    free(static_cast<Tree *>(self)->items.items);
    delete static_cast<Tree *>(self);
}

int insert(void *self, const c2d_box *box, uint32_t item) {
    Tree *t = static_cast<Tree *>(self);
    int proxy = t->tree.CreateProxy(converted(box), nullptr);
    while (t->items.capacity <= static_cast<size_t>(proxy)) {
        numbers_grow(&t->items);
    }
    t->items.items[proxy] = item;
    return proxy;
}

void move(void *self, int proxy, const c2d_box *box) {
    static_cast<Tree *>(self)->tree.MoveProxy(proxy, converted(box), b2Vec2(0, 0));
}

struct Lister {
    const Tree *tree;
    numbers *found;

    bool QueryCallback(int proxy) const {
        numbers_add(found, tree->items.items[proxy]);
        return true;
    }
};

void query(const void *self, const c2d_box *box, numbers *found) {
    Lister lister{static_cast<const Tree *>(self), found};
    lister.tree->tree.Query(&lister, converted(box));
}

struct Caster {
    const Tree *tree;
    const scene *circles;
    const ray *cast;
    float first;

    float RayCastCallback(const b2RayCastInput &input, int proxy) {
        float fraction = scene_ray(circles, tree->items.items[proxy], cast);
        if (fraction > input.maxFraction) {
            return input.maxFraction;
        }
        return first = fraction;
    }
};

float cast_ray(const void *self, const scene *s, const ray *r) {
    Caster caster{static_cast<const Tree *>(self), s, r, 2};
    b2Vec2 start(r->start.x, r->start.y);
    caster.tree->tree.RayCast(&caster, {start, start + b2Vec2(r->motion.x, r->motion.y), 1});
    return caster.first;
}

} // namespace

const tree_calls box2d2_calls = {create, destroy, insert, move, nullptr, nullptr, query, cast_ray};
