#include "stalls/hunted_calls.h"

#include <math.h>

enum { LIST_ROOM = 256 };

/* Shapes */

#define SHAPES_OF(s) (s)->a, &(s)->pose, (s)->b, NULL

static void call_overlap(const hunt_scene *s) { c2d_overlap(SHAPES_OF(s)); }
static void call_penetrates(const hunt_scene *s) { c2d_penetrates(SHAPES_OF(s)); }
static void call_contains(const hunt_scene *s) { c2d_contains(SHAPES_OF(s)); }
static void call_collide(const hunt_scene *s) { c2d_collide(SHAPES_OF(s), &(c2d_contact){0}); }
static void call_distance(const hunt_scene *s) { c2d_distance(SHAPES_OF(s), &(c2d_nearest){0}); }

static void call_contacts(const hunt_scene *s) {
    static c2d_contact contacts[LIST_ROOM];
    c2d_contacts(SHAPES_OF(s), contacts, LIST_ROOM);
}

static void call_crossings(const hunt_scene *s) {
    static c2d_vec2 points[LIST_ROOM];
    c2d_crossings(SHAPES_OF(s), points, LIST_ROOM);
}

/* Sweeps come from afar, and end at the pose. */
static c2d_pose start_of(const hunt_scene *s) {
    return (c2d_pose){s->pose.x - s->motion.x, s->pose.y - s->motion.y, s->pose.c, s->pose.s};
}

static void call_sweep(const hunt_scene *s) {
    c2d_pose start = start_of(s);
    c2d_sweep(s->a, &start, s->motion.x, s->motion.y, s->b, NULL, 0, &(c2d_hit){0});
}

static void call_penetrating_sweep(const hunt_scene *s) {
    c2d_pose start = start_of(s);
    c2d_sweep(s->a, &start, s->motion.x, s->motion.y, s->b, NULL, C2D_SWEEP_PENETRATING,
              &(c2d_hit){0});
}

static void call_turning_sweep(const hunt_scene *s) {
    c2d_pose start = start_of(s);
    c2d_sweep_turning(s->a, &start, s->motion.x, s->motion.y, 1, s->b, NULL, &(c2d_hit){0});
}

static void call_raycast_all(const hunt_scene *s) {
    static c2d_hit hits[LIST_ROOM];
    c2d_pose start = start_of(s);
    c2d_raycast_all(s->b, NULL, start.x, start.y, 2 * s->motion.x, 2 * s->motion.y, hits,
                    LIST_ROOM);
}

static void call_constructor(const hunt_scene *s) {
    rng random = rng_seeded(0);
    c2d_shape_release(s->content->make(&random, s->size));
}

/* A tile map cannot be scaled, and a shape without area has no centroid. */
static void call_scaled(const hunt_scene *s) {
    c2d_shape_release(c2d_shape_scaled(s->b, 2, -3, 0.1F));
    c2d_clear_error();
}

static void call_measures(const hunt_scene *s) {
    c2d_shape_bounds(s->b, &s->pose, &(c2d_box){0});
    c2d_shape_centroid(s->b, &s->pose, &(c2d_vec2){0});
    c2d_clear_error();
}

static void draw_nothing(void *context, float x1, float y1, float x2, float y2, uint32_t color) {
    (void)context, (void)x1, (void)y1, (void)x2, (void)y2, (void)color;
}

static void call_draw(const hunt_scene *s) {
    c2d_renderer renderer;
    c2d_renderer_init(&renderer, sizeof renderer);
    renderer.segment = draw_nothing;
    c2d_draw_shape(&renderer, s->b, &s->pose, 0);
}

/* Worlds */

static void place_scenery(hunt_scene *s) {
    s->world = c2d_world_new(NULL);
    c2d_world_add(s->world, s->b, NULL, NULL);
}

static void place_mover(hunt_scene *s) {
    c2d_pose start = start_of(s);
    place_scenery(s);
    s->mover = c2d_world_add(s->world, s->a, &start, NULL);
}

/* Some shapes cannot be movers. */
static void call_move(const hunt_scene *s) {
    c2d_world_move(s->world, s->mover, s->motion.x, s->motion.y, NULL, NULL);
    c2d_clear_error();
}

static void call_visibility(const hunt_scene *s) {
    static c2d_vec2 points[LIST_ROOM];
    c2d_world_visibility(s->world, s->pose.x + 0.5F, s->pose.y + 0.5F, (float)s->size, 0.5F, NULL,
                         points, LIST_ROOM);
}

/* As many balls as B has parts appear all over it, in one frame. */
static void call_spawn(const hunt_scene *s) {
    rng random = rng_seeded(3);
    c2d_shape *ball = c2d_circle_new(0, 0, 1);
    float reach = 2 * sqrtf((float)s->size);
    for (uint32_t i = 0; i < s->size; i++) {
        c2d_pose pose = {.x = s->pose.x + rng_float(&random, -reach, reach)};
        pose.y = s->pose.y + rng_float(&random, -reach, reach);
        c2d_world_add(s->world, ball, &pose, NULL);
    }
    c2d_world_update(s->world);
    c2d_shape_release(ball);
}

const hunted_call hunted_calls[] = {{"hunt: overlap", call_overlap, true, NULL},
                                    {"hunt: penetrates", call_penetrates, true, NULL},
                                    {"hunt: contains", call_contains, true, NULL},
                                    {"hunt: collide", call_collide, true, NULL},
                                    {"hunt: contacts", call_contacts, true, NULL},
                                    {"hunt: crossings", call_crossings, true, NULL},
                                    {"hunt: distance", call_distance, true, NULL},
                                    {"hunt: sweep", call_sweep, true, NULL},
                                    {"hunt: penetrating sweep", call_penetrating_sweep, true, NULL},
                                    {"hunt: turning sweep", call_turning_sweep, true, NULL},
                                    {"hunt: all hits", call_raycast_all, false, NULL},
                                    {"hunt: constructor", call_constructor, false, NULL},
                                    {"hunt: scaled", call_scaled, false, NULL},
                                    {"hunt: measures", call_measures, false, NULL},
                                    {"hunt: draw", call_draw, false, NULL},
                                    {"hunt: move", call_move, true, place_mover},
                                    {"hunt: visibility", call_visibility, false, place_scenery},
                                    {"hunt: mass spawn", call_spawn, false, place_scenery}};
const size_t hunted_call_count = sizeof hunted_calls / sizeof *hunted_calls;
