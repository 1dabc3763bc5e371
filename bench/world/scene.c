#include "scene.h"

#include "harness/bench.h"

#include <stdlib.h>

#define PI 3.14159265358979323846

enum { TARGETS = 201, EMITTERS = 20, CLUSTERS = 50, HUGE_CIRCLES = 8, LINES = 4 };

const scene_shape scene_shapes[SCENE_SHAPE_COUNT] = {
    {1, 1, {{0, 0}}},
    {4, 0, {{-0.75F, -0.625F}, {0.75F, -0.625F}, {0.75F, 0.625F}, {-0.75F, 0.625F}}},
    {6, 0, {{1, 0}, {0.5F, 0.86F}, {-0.5F, 0.86F}, {-1, 0}, {-0.5F, -0.86F}, {0.5F, -0.86F}}},
    {2, 0.5F, {{-0.5F, 0}, {0.5F, 0}}}};

void *scene_allocate(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    bench_require(block != NULL, "out of memory");
    return block;
}

static c2d_vec2 random_vector(scene *s, double length) {
    double angle = rng_float(&s->random, 0, 2 * PI);
    return (c2d_vec2){(float)(length * cos(angle)), (float)(length * sin(angle))};
}

static void scatter(scene *s, uint32_t i) {
    s->poses[i].x = rng_float(&s->random, 0, s->side);
    s->poses[i].y = rng_float(&s->random, 0, s->side);
}

/* Each cluster is a disc that is densest at its centre. */
static void gather_in_clusters(scene *s) {
    double radius = 2.5 * sqrt((double)s->count / CLUSTERS);
    s->side *= 30;
    for (uint32_t i = 0; i < s->count; i++) {
        rng centre = {(uint64_t)rng_int(&s->random, 1, CLUSTERS)};
        c2d_vec2 offset = random_vector(s, radius * rng_float(&s->random, 0, 1));
        s->poses[i].x = rng_float(&centre, 0.1, 0.9) * s->side + offset.x;
        s->poses[i].y = rng_float(&centre, 0.1, 0.9) * s->side + offset.y;
    }
}

/* Bullets cross a screen in a few hundred frames, at about their own radius a frame. */
static void arm(scene *s) {
    s->side = 2000;
    s->active = TARGETS;
    for (uint32_t i = 0; i < s->count; i++) {
        scatter(s, i);
        s->radii[i] = i < TARGETS ? 12 : 3;
        s->velocities[i] = random_vector(s, i < TARGETS ? 1.5 : 3);
    }
}

static void give_character(scene *s) {
    switch (s->kind) {
    case SCENE_CLUSTERED:
        gather_in_clusters(s);
        break;
    case SCENE_FEW_MOVE:
        s->moving = s->active = s->count / 100;
        break;
    case SCENE_HUGE:
        for (uint32_t i = 0; i < HUGE_CIRCLES; i++) {
            s->radii[i * (s->count / HUGE_CIRCLES)] = s->side / 10;
        }
        break;
    case SCENE_LINES:
        s->lines = LINES;
        s->moving = s->active = s->count - LINES;
        for (uint32_t i = s->moving; i < s->count; i++) {
            c2d_vec2 direction = random_vector(s, 1);
            s->poses[i] = (c2d_pose){s->poses[i].x, s->poses[i].y, direction.x, direction.y};
            s->radii[i] = 0;
        }
        break;
    case SCENE_STILL:
        s->moving = s->active = 0;
        break;
    case SCENE_BULLETS:
        arm(s);
        break;
    default:
        break;
    }
}

/* The side gives each circle one neighbour on average. */
scene *scene_new(scene_kind kind, uint32_t count) {
    scene *s = scene_allocate(1, sizeof *s);
    *s = (scene){.kind = kind, .count = count, .moving = count, .active = count, .random = {count}};
    s->poses = scene_allocate(count, sizeof *s->poses);
    s->velocities = scene_allocate(count, sizeof *s->velocities);
    s->radii = scene_allocate(count, sizeof *s->radii);
    double mean = 0;
    double mean_square = 0;
    for (uint32_t i = 0; i < count; i++) {
        s->radii[i] = kind == SCENE_MIXED ? (float)pow(100, rng_float(&s->random, 0, 1)) : 1;
        mean += (double)s->radii[i] / count;
        mean_square += (double)s->radii[i] * s->radii[i] / count;
    }
    s->side = (float)sqrt(count * 2 * PI * (mean_square + mean * mean));
    for (uint32_t i = 0; i < count; i++) {
        scatter(s, i);
        s->poses[i].c = 1;
        s->velocities[i] = random_vector(s, 0.2 * s->radii[i]);
    }
    give_character(s);
    return s;
}

void scene_free(scene *s) {
    free(s->poses);
    free(s->velocities);
    free(s->radii);
    free(s);
}

static void fire_again(scene *s, uint32_t i) {
    c2d_pose emitter = s->poses[rng_int(&s->random, 0, EMITTERS - 1)];
    c2d_vec2 velocity = s->velocities[i] = random_vector(s, 3);
    s->poses[i] = (c2d_pose){emitter.x + 6 * velocity.x, emitter.y + 6 * velocity.y, 1, 0};
}

void scene_step_one(scene *s, uint32_t i) {
    c2d_pose *pose = &s->poses[i];
    c2d_vec2 *velocity = &s->velocities[i];
    if (s->kind == SCENE_TELEPORTS) {
        scatter(s, i);
        return;
    }
    if (s->kind == SCENE_ERRATIC) {
        *velocity = random_vector(s, 0.2);
    }
    if (s->kind == SCENE_SHAPES) {
        double angle = atan2f(pose->s, pose->c) + 0.01 * (i % 9) - 0.045;
        pose->c = (float)cos(angle);
        pose->s = (float)sin(angle);
    }
    pose->x += velocity->x;
    pose->y += velocity->y;
    bool leaving_x = velocity->x < 0 ? pose->x < 0 : pose->x > s->side;
    bool leaving_y = velocity->y < 0 ? pose->y < 0 : pose->y > s->side;
    if (s->kind == SCENE_BULLETS && i >= TARGETS && (leaving_x || leaving_y)) {
        fire_again(s, i);
    } else {
        velocity->x *= leaving_x ? -1 : 1;
        velocity->y *= leaving_y ? -1 : 1;
    }
}

void scene_step(scene *s) {
    for (uint32_t i = 0; i < s->moving; i++) {
        scene_step_one(s, i);
    }
}
