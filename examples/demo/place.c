/* Making a shape of every kind, and finding each a place where something happens. */
#include "demo.h"

#include <math.h>

enum { TRIES = 400, POINT = 9, LINE = 10 };

static c2d_shape *make_hammer(float u) {
    c2d_shape *parts[] = {c2d_capsule_new(-u, 0, u, 0, 0.15F * u),
                          c2d_rect_new(0.5F * u, -0.7F * u, 0.7F * u, 1.4F * u)};
    c2d_shape *hammer = c2d_compound_new(parts, 2);
    c2d_shape_release(parts[0]);
    c2d_shape_release(parts[1]);
    return hammer;
}

static c2d_shape *make_tetromino(float u) {
    static const uint32_t cells[] = {1, 1, 1, 0, 1, 0};
    c2d_shape *map = c2d_tilemap_new(3, 2, 0.6F * u, 0.6F * u);
    c2d_tilemap_write(map, 0, 0, 3, 2, cells);
    return map;
}

static void make_actors(actor *actors, float u) {
    const c2d_vec2 kite[] = {{-u, 0}, {0.4F * u, -0.7F * u}, {u, 0}, {0.4F * u, 0.7F * u}};
    const c2d_vec2 dart[] = {{-u, -u}, {1.2F * u, 0}, {-u, u}, {-0.2F * u, 0}};
    const c2d_vec2 zigzag[] = {{-u, u / 2}, {-u / 3, -u / 2}, {u / 3, u / 2}, {u, -u / 2}};
    actors[0] = (actor){"circle", .shape = c2d_circle_new(0, 0, 0.9F * u)};
    actors[1] = (actor){"capsule", .shape = c2d_capsule_new(-0.7F * u, 0, 0.7F * u, 0, u / 2)};
    actors[2] = (actor){"rect", .shape = c2d_rect_new(-u, -0.6F * u, 2 * u, 1.2F * u)};
    actors[3] = (actor){"polygon", .shape = c2d_polygon_new(kite, 4)};
    actors[4] = (actor){"concave polygon", .shape = c2d_polygon_new(dart, 4)};
    actors[5] = (actor){"polyline", .shape = c2d_polyline_new(zigzag, 4, u / 8, false)};
    actors[6] = (actor){"compound", .shape = make_hammer(u)};
    actors[7] = (actor){"tile map", .shape = make_tetromino(u)};
    actors[8] = (actor){"segment", .shape = c2d_segment_new(-1.2F * u, 0, 1.2F * u, 0)};
    actors[POINT] = (actor){"point", .shape = c2d_point_new(0, 0)};
    actors[LINE] = (actor){"line", .shape = c2d_line_new(0, 0, u, -u)};
}

/* From 0 up to 1, and the same on every run. */
static float next_random(uint32_t *seed) {
    *seed = *seed * 1664525U + 1013904223U;
    return (float)(*seed >> 8) * 0x1p-24F;
}

static c2d_pose random_pose(const stage *scene, uint32_t *seed) {
    const c2d_box *bounds = &scene->bounds;
    float x = bounds->min.x + (bounds->max.x - bounds->min.x) * next_random(seed);
    float y = bounds->min.y + (bounds->max.y - bounds->min.y) * next_random(seed);
    c2d_pose pose;
    c2d_pose_set(&pose, x, y, 6.28F * next_random(seed));
    return pose;
}

/* The distance to the first `count` actors, or thrice that to the picture's edge. */
static float elbow_room(const stage *scene, int count, c2d_pose at) {
    const c2d_box *bounds = &scene->bounds;
    float room = 3 * fminf(fminf(at.x - bounds->min.x, bounds->max.x - at.x),
                           fminf(at.y - bounds->min.y, bounds->max.y - at.y));
    for (int i = 0; i < count; i++) {
        const c2d_pose *other = &scene->actors[i].pose;
        room = fminf(room, hypotf(at.x - other->x, at.y - other->y));
    }
    return room;
}

/* Throws the actor about, from open space to a little past its first touch, and keeps the roomiest
 * landing. One that hits nothing counts for less. */
static void place(stage *scene, int index, uint32_t *seed) {
    actor *placed = &scene->actors[index];
    float best = -INFINITY;
    for (int i = 0; i < TRIES; i++) {
        c2d_pose at = random_pose(scene, seed);
        c2d_pose heading = random_pose(scene, seed);
        float reach = 6 * scene->unit;
        float worth = 0.01F;
        c2d_world_hit first;
        if (c2d_world_sweep(scene->world, placed->shape, &at, reach * heading.c, reach * heading.s,
                            0, NULL, &first) &&
            !first.hit.started_overlapping) {
            at.x += first.hit.fraction * reach * heading.c - first.hit.normal.x * scene->unit / 2;
            at.y += first.hit.fraction * reach * heading.s - first.hit.normal.y * scene->unit / 2;
            worth += c2d_world_query_shape(scene->world, placed->shape, &at, NULL, NULL, 0) ? 1 : 0;
        }
        worth *= elbow_room(scene, index, at);
        if (worth > best) {
            best = worth;
            placed->pose = at;
        }
    }
}

/* A spot far from the level and the actors, but with walls in sight for the rays to hit. */
static c2d_vec2 find_clearing(const stage *scene, uint32_t *seed) {
    c2d_vec2 clearing = scene->bounds.min;
    float best = 0;
    for (int i = 0; i < TRIES; i++) {
        c2d_pose at = random_pose(scene, seed);
        c2d_world_nearest nearest = {.distance = elbow_room(scene, LINE, at) / 2};
        c2d_world_query_nearest(scene->world, scene->actors[POINT].shape, &at, nearest.distance,
                                NULL, &nearest);
        float walls = 1;
        for (int quarter = 0; quarter < 4; quarter++) {
            c2d_pose way;
            c2d_pose_set(&way, 0, 0, 1.57F * (float)quarter);
            float reach = 12 * scene->unit;
            walls += c2d_world_raycast(scene->world, at.x, at.y, reach * way.c, reach * way.s, NULL,
                                       NULL);
        }
        if (nearest.distance * walls > best) {
            best = nearest.distance * walls;
            clearing = (c2d_vec2){at.x, at.y};
        }
    }
    return clearing;
}

void place_actors(stage *scene) {
    uint32_t seed = 1;
    make_actors(scene->actors, scene->unit);
    for (int i = 0; i < LINE; i++) {
        place(scene, i, &seed);
    }
    /* The line cuts off a corner, where it hides little. */
    scene->actors[LINE].pose = (c2d_pose){.x = scene->bounds.max.x - 1.7F * scene->unit,
                                          .y = scene->bounds.max.y - 1.4F * scene->unit};
    scene->eye = find_clearing(scene, &seed);
}
