#include "outlines/baselines.h"

#include <box2d/box2d.h>
#include <vector>

struct fixture_body {
    std::vector<b2PolygonShape> polygons;
};

struct edge_terrain {
    std::vector<b2EdgeShape> edges;
    b2DynamicTree tree;
};

namespace {

b2Transform transform_of(const c2d_pose &pose) noexcept {
    b2Transform transform;
    transform.p.Set(pose.x, pose.y);
    transform.q.c = pose.c;
    transform.q.s = pose.s;
    return transform;
}

const b2Transform at_origin = transform_of({0, 0, 1, 0});

template <class Collide> struct edge_visitor {
    const edge_terrain &terrain;
    Collide collide;
    int points;

    bool QueryCallback(int32 proxy) {
        b2Manifold manifold;
        collide(&manifold, static_cast<const b2EdgeShape *>(terrain.tree.GetUserData(proxy)));
        points += manifold.pointCount;
        return true;
    }
};

template <class Collide>
bool touches_an_edge(const edge_terrain &terrain, const b2AABB &bounds, Collide collide) {
    edge_visitor<Collide> visitor = {terrain, collide, 0};
    terrain.tree.Query(&visitor, bounds);
    return visitor.points > 0;
}

} // namespace

fixture_body *fixture_body_new(void) { return new fixture_body; }

void fixture_body_add(fixture_body *body, const c2d_vec2 *points, int count) {
    b2Vec2 vertices[b2_maxPolygonVertices];
    for (int i = 0; i < count; i++) {
        vertices[i].Set(points[i].x, points[i].y);
    }
    b2PolygonShape polygon;
    polygon.Set(vertices, count);
    polygon.m_radius = 0;
    body->polygons.push_back(polygon);
}

void fixture_body_free(fixture_body *body) { delete body; }

bool fixture_bodies_touch(const fixture_body *a, const c2d_pose *pa, const fixture_body *b,
                          bool stop_at_first) {
    b2Transform place = transform_of(*pa);
    if (place.p.LengthSquared() > 4) {
        return false;
    }
    b2AABB bounds_of_b[MOST_FIXTURES];
    size_t count = b->polygons.size();
    for (size_t i = 0; i < count; i++) {
        b->polygons[i].ComputeAABB(&bounds_of_b[i], at_origin, 0);
    }
    bool touch = false;
    for (const b2PolygonShape &polygon : a->polygons) {
        b2AABB bounds;
        polygon.ComputeAABB(&bounds, place, 0);
        for (size_t i = 0; i < count; i++) {
            if (!b2TestOverlap(bounds, bounds_of_b[i])) {
                continue;
            }
            b2Manifold manifold;
            b2CollidePolygons(&manifold, &polygon, place, &b->polygons[i], at_origin);
            touch |= manifold.pointCount > 0;
            if (touch && stop_at_first) {
                return true;
            }
        }
    }
    return touch;
}

edge_terrain *edge_terrain_new(const c2d_vec2 *points, int count) {
    auto *terrain = new edge_terrain;
    terrain->edges.resize(static_cast<size_t>(count - 1));
    for (b2EdgeShape &edge : terrain->edges) {
        edge.SetTwoSided({points[0].x, points[0].y}, {points[1].x, points[1].y});
        edge.m_radius = 0;
        b2AABB bounds;
        edge.ComputeAABB(&bounds, at_origin, 0);
        terrain->tree.CreateProxy(bounds, &edge);
        points++;
    }
    return terrain;
}

void edge_terrain_free(edge_terrain *terrain) { delete terrain; }

bool circle_touches_terrain(float radius, const c2d_pose *pose, const edge_terrain *terrain) {
    b2CircleShape circle;
    circle.m_radius = radius;
    b2Transform place = transform_of(*pose);
    b2Vec2 half(radius, radius);
    return touches_an_edge(*terrain, {place.p - half, place.p + half},
                           [&](b2Manifold *manifold, const b2EdgeShape *edge) {
                               b2CollideEdgeAndCircle(manifold, edge, at_origin, &circle, place);
                           });
}

bool body_touches_terrain(const fixture_body *body, const c2d_pose *pose,
                          const edge_terrain *terrain) {
    const b2PolygonShape &polygon = body->polygons.front();
    b2Transform place = transform_of(*pose);
    b2AABB bounds;
    polygon.ComputeAABB(&bounds, place, 0);
    return touches_an_edge(*terrain, bounds, [&](b2Manifold *manifold, const b2EdgeShape *edge) {
        b2CollideEdgeAndPolygon(manifold, edge, at_origin, &polygon, place);
    });
}
