#include "trees.h"

#include <box2d/b2_circle_shape.h>
#include <box2d/b2_dynamic_tree.h>
#include <box2d/b2_polygon_shape.h>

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

// This version has no capsule, so a polygon of two vertices and a radius stands for one.
struct Shapes {
    b2CircleShape circle;
    b2PolygonShape polygons[SCENE_SHAPE_COUNT];

    Shapes() {
        circle.m_radius = scene_shapes[0].radius;
        for (int i = 1; i < SCENE_SHAPE_COUNT; i++) {
            const scene_shape &from = scene_shapes[i];
            polygons[i].m_count = from.count;
            polygons[i].m_radius = from.radius;
            for (int k = 0; k < from.count; k++) {
                c2d_vec2 start = from.points[k];
                c2d_vec2 end = from.points[(k + 1) % from.count];
                polygons[i].m_vertices[k].Set(start.x, start.y);
                polygons[i].m_normals[k].Set(end.y - start.y, start.x - end.x);
                polygons[i].m_normals[k].Normalize();
            }
        }
    }
};

b2Transform transform_of(const c2d_pose &pose) {
    b2Transform transform;
    transform.p.Set(pose.x, pose.y);
    transform.q.c = pose.c;
    transform.q.s = pose.s;
    return transform;
}

// The manifold is put in the world's frame, which is what a game reads.
bool collide(const scene *s, uint32_t i, uint32_t k) {
    static const Shapes shapes;
    uint32_t first = i % SCENE_SHAPE_COUNT < k % SCENE_SHAPE_COUNT ? k : i;
    uint32_t a = first % SCENE_SHAPE_COUNT;
    uint32_t b = (i ^ k ^ first) % SCENE_SHAPE_COUNT;
    b2Transform pa = transform_of(s->poses[first]);
    b2Transform pb = transform_of(s->poses[i ^ k ^ first]);
    b2Manifold manifold;
    if (a == 0) {
        b2CollideCircles(&manifold, &shapes.circle, pa, &shapes.circle, pb);
    } else if (b == 0) {
        b2CollidePolygonAndCircle(&manifold, &shapes.polygons[a], pa, &shapes.circle, pb);
    } else {
        b2CollidePolygons(&manifold, &shapes.polygons[a], pa, &shapes.polygons[b], pb);
    }
    b2WorldManifold placed;
    placed.Initialize(&manifold, pa, scene_shapes[a].radius, pb, scene_shapes[b].radius);
    return manifold.pointCount > 0;
}

} // namespace

const tree_calls box2d2_calls = {create,  destroy, insert,   move,   nullptr,
                                 nullptr, query,   cast_ray, collide};
