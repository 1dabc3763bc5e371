/* Many equal circles that drift between walls, with about one neighbour each. */
#ifndef C2D_TESTS_WORLD_CROWD_H
#define C2D_TESTS_WORLD_CROWD_H

#include "fixture.h"

#include <stdlib.h>

typedef struct crowd {
    size_t count;
    float side;
    c2d_id *ids;
    c2d_pose *poses;
    c2d_vec2 *velocities;
} crowd;

static inline crowd crowd_new(c2d_world *world, size_t count, float radius) {
    crowd c = {count, sqrtf(12.6F * (float)count), calloc(count, sizeof *c.ids),
               calloc(count, sizeof *c.poses), calloc(count, sizeof *c.velocities)};
    assert_true(c.ids && c.poses && c.velocities);
    rng r = rng_seeded(count);
    c2d_shape *circle = c2d_circle_new(0, 0, radius);
    for (size_t i = 0; i < count; i++) {
        c.poses[i].x = rng_float(&r, 0, c.side);
        c.poses[i].y = rng_float(&r, 0, c.side);
        c.velocities[i].x = rng_float(&r, -0.25, 0.25);
        c.velocities[i].y = rng_float(&r, -0.25, 0.25);
        c.ids[i] = c2d_world_add(world, circle, &c.poses[i], NULL);
    }
    c2d_shape_release(circle);
    return c;
}

static inline void crowd_step(crowd *c) {
    for (size_t i = 0; i < c->count; i++) {
        c2d_pose *at = &c->poses[i];
        c2d_vec2 *v = &c->velocities[i];
        at->x += v->x;
        at->y += v->y;
        v->x = at->x < 0 || at->x > c->side ? -v->x : v->x;
        v->y = at->y < 0 || at->y > c->side ? -v->y : v->y;
    }
}

static inline void crowd_play(const crowd *c, c2d_world *world) {
    assert_true(c2d_world_set_poses(world, c->ids, c->poses, c->count));
    assert_true(c2d_world_update(world));
}

static inline void crowd_free(crowd *c) {
    free(c->ids);
    free(c->poses);
    free(c->velocities);
}

#endif
