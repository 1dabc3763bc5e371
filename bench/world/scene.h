/* Scenes of circles, and what a library must do to take part in them. */
#ifndef C2D_BENCH_WORLD_SCENE_H
#define C2D_BENCH_WORLD_SCENE_H

#include "support/random.h"

#include <collide2d/base.h>
#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum scene_kind {
    SCENE_EQUAL,     /* radius 1, in straight lines between walls */
    SCENE_MIXED,     /* radii log-uniform from 1 to 100 */
    SCENE_CLUSTERED, /* dense clusters, far apart */
    SCENE_ERRATIC,   /* a new direction every frame */
    SCENE_TELEPORTS, /* a new place every frame */
    SCENE_FEW_MOVE,  /* one in a hundred moves, and the rest are static */
    SCENE_HUGE,      /* with eight moving circles a fifth as wide as the scene */
    SCENE_LINES,     /* with four static infinite lines */
    SCENE_STILL,     /* nothing moves */
    SCENE_SHAPES,    /* circles, boxes, hexagons and capsules that spin, with all contacts */
    SCENE_BULLETS    /* 201 targets, and bullets that ignore each other and are fired again */
} scene_kind;

/* The first `moving` move. Those after the first `active` never pair with each other. The last
 * `lines` are lines along their poses' x axes. */
typedef struct scene {
    scene_kind kind;
    uint32_t count, moving, active, lines;
    float side;
    c2d_pose *poses;
    c2d_vec2 *velocities;
    float *radii;
    rng random;
} scene;

/* The same arguments give the same scene, and the same steps. */
scene *scene_new(scene_kind kind, uint32_t count);
void scene_free(scene *s);
void scene_step_one(scene *s, uint32_t i);
void scene_step(scene *s);

/* In SCENE_SHAPES, body i has the shape i % SCENE_SHAPE_COUNT, which lies within radius 1: the hull
 * of some points, grown by a radius. */
enum { SCENE_SHAPE_COUNT = 4 };

typedef struct scene_shape {
    int count;
    float radius;
    c2d_vec2 points[6];
} scene_shape;

extern const scene_shape scene_shapes[SCENE_SHAPE_COUNT];

/* A zeroed block. Running out of memory ends the program. */
void *scene_allocate(size_t count, size_t size);

/* The peers' own tests, in plain floats. */

static inline c2d_box scene_box(const scene *s, uint32_t i) {
    c2d_pose at = s->poses[i];
    float r = s->radii[i];
    c2d_box box = {{at.x - r, at.y - r}, {at.x + r, at.y + r}};
    c2d_box whole = {{0, 0}, {s->side, s->side}};
    return i < s->count - s->lines ? box : whole;
}

static inline bool scene_overlap(const scene *s, uint32_t i, uint32_t k) {
    float dx = s->poses[i].x - s->poses[k].x;
    float dy = s->poses[i].y - s->poses[k].y;
    float reach = s->radii[i] + s->radii[k];
    uint32_t last = i > k ? i : k;
    if (last >= s->count - s->lines) {
        return fabsf(dx * s->poses[last].s - dy * s->poses[last].c) <= reach;
    }
    return dx * dx + dy * dy <= reach * reach;
}

static inline bool scene_in_box(const scene *s, uint32_t i, const c2d_box *box) {
    float x = s->poses[i].x;
    float y = s->poses[i].y;
    float near_x = x < box->min.x ? box->min.x : x;
    float near_y = y < box->min.y ? box->min.y : y;
    float dx = x - (near_x > box->max.x ? box->max.x : near_x);
    float dy = y - (near_y > box->max.y ? box->max.y : near_y);
    return dx * dx + dy * dy <= s->radii[i] * s->radii[i];
}

typedef struct ray {
    c2d_vec2 start, motion;
} ray;

/* The fraction of the first hit, or more than 1. */
static inline float scene_ray(const scene *s, uint32_t i, const ray *r) {
    float x = s->poses[i].x - r->start.x;
    float y = s->poses[i].y - r->start.y;
    float square = s->radii[i] * s->radii[i];
    if (x * x + y * y <= square) {
        return 0;
    }
    float length = r->motion.x * r->motion.x + r->motion.y * r->motion.y;
    float along = x * r->motion.x + y * r->motion.y;
    float across = x * r->motion.y - y * r->motion.x;
    float room = square * length - across * across;
    return along < 0 || room < 0 ? 2 : (along - sqrtf(room)) / length;
}

typedef struct engine {
    const char *name;
    int tunings;
    int frames; /* how many it takes to average out its periodic work */
    /* NULL if the tuning does not suit the scene. It borrows the scene. */
    void *(*create)(const scene *s, int tuning);
    void (*destroy)(void *self);
    /* Takes all the new poses, finds the overlapping pairs, and returns how many there are. */
    size_t (*frame)(void *self);
    void (*move)(void *self, uint32_t i);
    size_t (*query_box)(void *self, const c2d_box *box);
    /* The fraction of the first hit, or more than 1. */
    float (*cast_ray)(void *self, const ray *r);
} engine;

extern const engine collide2d_engine, collide2d_two_threads_engine, box2d2_engine,
    box2d2_query_each_engine, box2d3_engine, chipmunk_engine, grid_engine;

#ifdef __cplusplus
}
#endif

#endif
