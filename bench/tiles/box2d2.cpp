// Box2D 2.4.1 on each filled cell. Its polygons' skin is zero, so that the shapes are the same.
#include "tiles/terrain.h"

#include <box2d/b2_distance.h>
#include <box2d/box2d.h>

namespace {

struct shapes {
    b2PolygonShape tiles[CELL_KINDS];
    b2PolygonShape polygon;
    b2CircleShape circle;
    b2DistanceProxy proxy;
};

shapes &loaded() {
    static shapes all;
    return all;
}

b2Transform transform_of(float x, float y, float c, float s) {
    b2Transform transform;
    transform.p.Set(x, y);
    transform.q.c = c;
    transform.q.s = s;
    return transform;
}

template <class visitor>
int for_each_tile(const terrain *t, const trial *p, c2d_vec2 motion, visitor visit) {
    const cell_range range = cells_on_way(t, &p->in_grid, motion);
    const b2Transform at = transform_of(p->in_grid.x, p->in_grid.y, p->in_grid.c, p->in_grid.s);
    const shapes &all = loaded();
    int hits = 0;
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t col = range.first_col; col <= range.last_col; col++) {
            if (t->cells[row][col] != CELL_EMPTY) {
                hits += visit(all, all.tiles[t->cells[row][col]],
                              transform_of(float(col) * t->tile, float(row) * t->tile, 1, 0), at);
            }
        }
    }
    return hits;
}

} // namespace

void box2d2_load_terrain(const terrain *t) {
    shapes &all = loaded();
    for (int kind = CELL_SOLID; kind < CELL_KINDS; kind++) {
        const b2Vec2 points[] = {{0, 0},
                                 {t->tile, 0},
                                 {t->tile, cell_heights[kind][1] * t->tile},
                                 {0, cell_heights[kind][0] * t->tile}};
        all.tiles[kind].Set(points, 4);
        all.tiles[kind].m_radius = 0;
    }
    const auto *points = reinterpret_cast<const b2Vec2 *>(t->body.points);
    if (t->body.count > 2) {
        all.polygon.Set(points, t->body.count);
        all.polygon.m_radius = 0;
    }
    all.circle.m_radius = t->body.radius;
    all.proxy.Set(points, t->body.count, t->body.radius);
}

bool box2d2_manifolds(const terrain *t, const trial *p) {
    return for_each_tile(t, p, {0, 0},
                         [t](const shapes &all, const b2PolygonShape &tile, const b2Transform &cell,
                             const b2Transform &at) {
                             b2Manifold manifold;
                             if (t->body.count == 1) {
                                 b2CollidePolygonAndCircle(&manifold, &tile, cell, &all.circle, at);
                             } else {
                                 b2CollidePolygons(&manifold, &all.polygon, at, &tile, cell);
                             }
                             return manifold.pointCount;
                         }) > 0;
}

bool box2d2_shape_casts(const terrain *t, const trial *p) {
    return for_each_tile(
               t, p, p->motion,
               [p](const shapes &all, const b2PolygonShape &tile, const b2Transform &cell,
                   const b2Transform &at) {
                   b2ShapeCastInput input = {{}, all.proxy, cell, at, {p->motion.x, p->motion.y}};
                   input.proxyA.Set(tile.m_vertices, tile.m_count, 0);
                   b2ShapeCastOutput output;
                   return int(b2ShapeCast(&output, &input));
               }) > 0;
}
