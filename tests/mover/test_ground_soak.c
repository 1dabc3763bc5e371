/* Walkers of every shape on random walkable ground, each beside its mirror image. COLLIDE2D_LONG=1
 * makes far more walks, and COLLIDE2D_REPLAY plays the one that a failure names. */
#include "mover/ground.h"

#include <stdlib.h>

enum { QUICK_WALKS = 150, LONG_WALKS = 20000, WALKER_KINDS = 7, DROPS = 12 };

typedef struct walk {
    uint64_t seed;
    bool verbose;
    ground ground;
    int32_t kind;
    c2d_shape *shape;
    c2d_world *worlds[2]; /* the second is the mirror image */
    c2d_id ids[2];
    c2d_move_options options;
    c2d_move_result result;
    c2d_pose pose;
} walk;

static void require(const walk *w, bool holds, const char *invariant) {
    if (!holds) {
        print_error("walk %u, walker %d, build %d, one-way %d, turn %g: %s\n", (unsigned)w->seed,
                    w->kind, w->ground.build, w->ground.one_way, w->ground.pose.s, invariant);
        fail();
    }
}

static c2d_shape *body_on_wheel(void) {
    c2d_shape *parts[] = {c2d_circle_new(0, 6, 6), c2d_rect_new(-4, 10, 8, 14)};
    c2d_shape *both = c2d_compound_new(parts, 2);
    c2d_shape_release(parts[0]);
    c2d_shape_release(parts[1]);
    return both;
}

/* Each is its own mirror image, stands on its position, and is 24 or 32 high. */
static c2d_shape *new_walker(int32_t kind) {
    static const c2d_vec2 bevelled[] = {{-3, 0}, {3, 0}, {6, 2}, {6, 24}, {-6, 24}, {-6, 2}};
    static const c2d_vec2 legs[] = {{-7, 0}, {-3, 0}, {0, 9}, {3, 0}, {7, 0}, {7, 24}, {-7, 24}};
    switch (kind) {
    case 0:
        return c2d_rect_new(-6, 0, 12, 24);
    case 1:
        return c2d_circle_new(0, 16, 16);
    case 2:
        return c2d_capsule_new(0, 6, 0, 18, 6);
    case 3:
        return c2d_capsule_new(0, 11, 0, 13, 11);
    case 4:
        return c2d_polygon_new(bevelled, COUNT_OF(bevelled));
    case 5:
        return body_on_wheel();
    default:
        return c2d_polygon_new(legs, COUNT_OF(legs));
    }
}

static c2d_vec2 in_ground_frame(const walk *w) {
    const c2d_pose *p = &w->ground.pose;
    c2d_vec2 d = {w->pose.x - p->x, w->pose.y - p->y};
    return (c2d_vec2){p->c * d.x + p->s * d.y, p->c * d.y - p->s * d.x};
}

static void place_walker(walk *w, float x, float y) {
    w->pose = ground_place(&w->ground, 1, x, y);
    c2d_world_set_pose(w->worlds[0], w->ids[0], &w->pose);
}

/* One-way ground counts as well. */
static bool is_above_ground(const walk *w) {
    c2d_id near[2 * GROUND_POINTS];
    size_t count = c2d_world_colliders(w->worlds[0], near, COUNT_OF(near));
    for (size_t i = 0; i + 1 < count; i++) {
        c2d_pose pose;
        c2d_world_get_pose(w->worlds[0], near[i], &pose);
        if (c2d_penetrates(w->shape, &w->pose, c2d_world_get_shape(w->worlds[0], near[i]), &pose)) {
            return false;
        }
    }
    return true;
}

/* Makes the move in both worlds, from the same place. */
static uint32_t move_with_image(walk *w, float run, float rise) {
    const c2d_pose *p = &w->ground.pose;
    c2d_vec2 motion = {p->c * run - p->s * rise, p->s * run + p->c * rise};
    c2d_move_result image;
    c2d_move_result_init(&image, sizeof image);
    c2d_world_set_pose(w->worlds[1], w->ids[1], &(c2d_pose){-w->pose.x, w->pose.y, p->c, -p->s});
    w->options.up = (c2d_vec2){p->s, p->c};
    assert_true(c2d_world_move(w->worlds[1], w->ids[1], -motion.x, motion.y, &w->options, &image));
    w->options.up = (c2d_vec2){-p->s, p->c};
    assert_true(
        c2d_world_move(w->worlds[0], w->ids[0], motion.x, motion.y, &w->options, &w->result));
    c2d_world_get_pose(w->worlds[0], w->ids[0], &w->pose);
    if (w->verbose) {
        c2d_vec2 at = in_ground_frame(w);
        print_message("by %g %g to %.9g %.9g, state %u; image off by %g %g, state %u\n", run, rise,
                      at.x, at.y, w->result.state, image.position.x + w->pose.x,
                      image.position.y - w->pose.y, image.state);
    }
    double rounding = 0x1p-23 * (fabsf(w->pose.x) + fabsf(w->pose.y) + 500);
    bool is_exact_image = w->ground.build < GROUND_PIXELS || p->s == 0;
    require(w,
            !is_exact_image ||
                fabsf(image.position.x + w->pose.x) + fabsf(image.position.y - w->pose.y) <=
                    64 * rounding,
            "a mirrored scene gives the mirrored result");
    require(w, is_above_ground(w), "it stays out of the ground");
    return w->result.state;
}

static void cross_ground(walk *w, float speed) {
    const ground *g = &w->ground;
    c2d_vec2 end = g->points[g->count - 1];
    place_walker(w, speed > 0 ? 20 : end.x - 20, (speed > 0 ? g->points[0].y : end.y) + 1);
    require(w, move_with_image(w, 0, -2) == C2D_ON_FLOOR, "it lands");
    for (bool arrived = false; !arrived;) {
        c2d_vec2 before = in_ground_frame(w);
        uint32_t state = move_with_image(w, speed, -0.25F);
        c2d_vec2 after = in_ground_frame(w);
        require(w, (state & (C2D_ON_FLOOR | C2D_ON_WALL)) == C2D_ON_FLOOR, "it keeps its floor");
        require(w, (after.x - before.x) / speed > 0.03, "it makes progress");
        arrived = speed > 0 ? after.x > end.x - GROUND_RUN_UP + 10 : after.x < GROUND_RUN_UP - 10;
    }
}

/* However it comes down, it lands and then stays put. */
static void drop_on_ground(walk *w, rng *r) {
    const ground *g = &w->ground;
    /* Often flush with a corner. Were it turned, it would hang there or not by a rounding. */
    float x = rng_int(r, 0, 1) && g->pose.s == 0
                  ? g->points[rng_int(r, 1, (int32_t)g->count - 2)].x + (float)rng_int(r, -1, 1) * 6
                  : rng_float(r, GROUND_RUN_UP, g->points[g->count - 2].x);
    place_walker(w, x, GROUND_DEPTH);
    float run = rng_int(r, 0, 1) ? 0 : rng_float(r, -0.1, 0.1);
    float fall = rng_int(r, 0, 1) ? 300 : rng_float(r, 10, 40);
    for (int frame = 0; !(move_with_image(w, run * fminf(fall, 100), -fall) & C2D_ON_FLOOR);
         frame++) {
        require(w, in_ground_frame(w).y > 0 && frame < 30, "it does not pass the side that blocks");
    }
    c2d_pose rest = w->pose;
    require(w, move_with_image(w, 0, -1) & C2D_ON_FLOOR, "it stands where it landed");
    require(w, hypotf(w->pose.x - rest.x, w->pose.y - rest.y) < 0.02, "it does not drift");
}

static void play_walk(uint64_t seed, bool verbose) {
    static const float speeds[] = {0.7F, 2, 2, 3, 6, 6, 11, 20};
    rng r = rng_seeded(seed);
    walk w = {.seed = seed, .verbose = verbose, .kind = rng_int(&r, 0, WALKER_KINDS - 1)};
    w.shape = new_walker(w.kind);
    c2d_move_options_init(&w.options, sizeof w.options);
    c2d_move_result_init(&w.result, sizeof w.result);
    w.options.flags = rng_int(&r, 0, 3) ? 0 : C2D_MOVE_LEVEL_SPEED;
    w.options.step_height = w.options.snap_distance = (float)rng_int(&r, 2, 8);
    w.options.enter_gaps = 0;
    ground_choose(&w.ground, &r, w.options.step_height);
    for (uint32_t i = 0; verbose && i < w.ground.count; i++) {
        print_message("ground %.9g %.9g, step %g\n", w.ground.points[i].x, w.ground.points[i].y,
                      w.options.step_height);
    }
    for (int i = 0; i < 2; i++) {
        w.worlds[i] = ground_world(&w.ground, i ? -1 : 1);
        w.ids[i] = c2d_world_add(w.worlds[i], w.shape, NULL, NULL);
    }
    float speed = speeds[rng_int(&r, 0, COUNT_OF(speeds) - 1)];
    speed *= rng_int(&r, 0, 1) ? 1 : rng_float(&r, 0.8, 1);
    cross_ground(&w, rng_int(&r, 0, 1) ? speed : -speed);
    for (int i = 0; i < DROPS; i++) {
        drop_on_ground(&w, &r);
    }
    c2d_world_free(w.worlds[0]);
    c2d_world_free(w.worlds[1]);
    c2d_shape_release(w.shape);
}

static void walkers_cross_walkable_ground(void **state) {
    (void)state;
    const char *chosen = getenv("COLLIDE2D_REPLAY");
    if (chosen) {
        play_walk(strtoull(chosen, NULL, 10), true);
        return;
    }
    const char *mode = getenv("COLLIDE2D_LONG");
    uint64_t walks = mode && strcmp(mode, "1") == 0 ? LONG_WALKS : QUICK_WALKS;
    for (uint64_t seed = 1; seed <= walks; seed++) {
        play_walk(seed, false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walkers_cross_walkable_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
