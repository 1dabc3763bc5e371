/* Random movers on random levels, with the invariants checked after every move through the public
 * pair queries and the oracle. COLLIDE2D_LONG=1 makes ten million moves, and COLLIDE2D_REPLAY plays
 * the one level that a failure names, printing each move. */
#include "mover/terrain.h"

#include <stdlib.h>

enum { MOVES_PER_LEVEL = 2000, QUICK_LEVELS = 30, LONG_LEVELS = 5000, LONGEST_BOUT = 48 };

typedef struct soak {
    rng random;
    uint64_t seed;
    terrain terrain;
    thing *mover;
    c2d_vec2 motion;
    c2d_move_options options;
    c2d_move_result result;
    c2d_move_contact contacts[8];
    c2d_vec2 path[C2D_MAX_PATH];
    c2d_id pushed[C2D_MAX_PUSHED];
    uint32_t moves;
    bool verbose;
    /* How often each check had something to check. */
    uint64_t oracle_legs, free_moves, slides, stops, flushes, rests, rides, recoveries;
} soak;

static void require(const soak *s, bool holds, const char *invariant) {
    if (!holds) {
        print_error("level %u, move %u, mover at %.9g %.9g by %.9g %.9g: %s\n", (unsigned)s->seed,
                    s->moves, s->mover->pose.x, s->mover->pose.y, s->motion.x, s->motion.y,
                    invariant);
        fail();
    }
}

static c2d_pose pose_at(const thing *mover, c2d_vec2 position) {
    return (c2d_pose){position.x, position.y, mover->pose.c, mover->pose.s};
}

static double ulp(const soak *s) {
    c2d_vec2 at = s->result.position;
    return 0x1p-23 * (fabsf(at.x) + fabsf(at.y) + fabsf(s->motion.x) + fabsf(s->motion.y) +
                      3 * s->terrain.tile);
}

static bool is_clear(const soak *s, const thing *mover, const thing *except) {
    for (size_t i = 0; i < s->terrain.count; i++) {
        const thing *other = &s->terrain.things[i];
        if (other != mover && other != except && !other->one_way &&
            c2d_penetrates(mover->shape, &mover->pose, other->shape, &other->pose)) {
            return false;
        }
    }
    return true;
}

/* Whether the mover's path from a position penetrates nothing at all, one-way tiles included. */
static bool is_free(const soak *s, c2d_vec2 from, c2d_vec2 motion) {
    c2d_pose pose = pose_at(s->mover, from);
    for (size_t i = 0; i < s->terrain.count; i++) {
        const thing *other = &s->terrain.things[i];
        if (other != s->mover && c2d_sweep(s->mover->shape, &pose, motion.x, motion.y, other->shape,
                                           &other->pose, C2D_SWEEP_PENETRATING, NULL)) {
            return false;
        }
    }
    return true;
}

/* The sweep takes a float motion. Where the segment is not one, its hits are left to the oracle. */
static void check_segment(soak *s, c2d_vec2 from, c2d_vec2 to, thing *other) {
    oracle_vec exact = {(double)to.x - from.x, (double)to.y - from.y};
    c2d_vec2 motion = {(float)exact.x, (float)exact.y};
    c2d_pose pose = pose_at(s->mover, from);
    c2d_hit hit;
    bool blocked = c2d_sweep(s->mover->shape, &pose, motion.x, motion.y, other->shape, &other->pose,
                             C2D_SWEEP_PENETRATING, other->one_way ? &hit : NULL);
    if (other->one_way) {
        bool dropping = s->options.flags & C2D_MOVE_DROP_THROUGH;
        blocked = blocked && !dropping && !hit.started_overlapping && hit.fraction < 0.999 &&
                  hit.normal.x * s->terrain.up.x + hit.normal.y * s->terrain.up.y > 0.9999999;
        if (!blocked) {
            return;
        }
    }
    bool rounded = motion.x != exact.x || motion.y != exact.y;
    bool in_doubles = from.x + exact.x == to.x && to.x - exact.x == from.x &&
                      from.y + exact.y == to.y && to.y - exact.y == from.y;
    if (!in_doubles) {
        return;
    }
    if ((rounded && blocked) || rng_int(&s->random, 0, rounded ? 200 : 2000) == 0) {
        s->oracle_legs++;
        blocked = oracle_sweep(thing_body(s->mover, &pose), exact, 1,
                               thing_body(other, &other->pose), true);
    }
    require(s, !blocked || (other->one_way && rounded), "the path crosses nothing");
}

/* Reads the poses back, and checks the path against all that stood still. A collider that was
 * pushed may have been pushed back to where it began. */
static void check_path(soak *s) {
    const c2d_move_result *result = &s->result;
    bool moved[TERRAIN_THINGS];
    for (size_t i = 0; i < s->terrain.count; i++) {
        thing *other = &s->terrain.things[i];
        c2d_pose pose = other->pose;
        if (i >= s->terrain.first_mover) {
            c2d_world_get_pose(s->terrain.world, other->id, &other->pose);
        }
        moved[i] = other == s->mover;
        for (uint32_t j = 0; j < result->pushed_count; j++) {
            moved[i] |= s->pushed[j] == other->id;
        }
        require(s, moved[i] || (pose.x == other->pose.x && pose.y == other->pose.y),
                "all that it pushed is listed");
        for (uint32_t segment = 1; segment < result->path_count && !moved[i]; segment++) {
            check_segment(s, result->path[segment - 1], result->path[segment], other);
        }
    }
    for (size_t i = 0; i < s->terrain.count; i++) {
        require(s, !moved[i] || is_clear(s, &s->terrain.things[i], NULL), "it ends clear");
    }
}

static double miss(c2d_vec2 position, double x, double y) {
    return fabs(position.x - x) + fabs(position.y - y);
}

/* In a slanted gap of just the mover's size, floats that fit are few or none. */
static bool is_hemmed_in(const soak *s) {
    const c2d_move_contact *contact = &s->contacts[0];
    float room = (float)(32 * ulp(s));
    c2d_vec2 away = {room * contact->normal.x, room * contact->normal.y};
    return away.x != 0 && away.y != 0 &&
           !(is_free(s, contact->position, away) && is_free(s, s->result.position, away));
}

/* A move along such a gap is blocked by neither of its sides, so it can end with no contact. */
static bool ends_in_slanted_gap(const soak *s) {
    float scale = (float)(32 * ulp(s) / miss(s->motion, 0, 0));
    c2d_vec2 left = {-scale * s->motion.y, scale * s->motion.x};
    return left.x != 0 && left.y != 0 && !is_free(s, s->result.position, left) &&
           !is_free(s, s->result.position, (c2d_vec2){-left.x, -left.y});
}

/* A plain slide loses only the motion into a surface, and stops only where nothing leads on. */
static void check_progress(soak *s) {
    const c2d_move_result *result = &s->result;
    c2d_vec2 from = result->path[0];
    c2d_vec2 d = s->motion;
    double lost = 0;
    c2d_vec2 n = {0, 0};
    if (result->contact_count == 1) {
        n = s->contacts[0].normal;
        lost = (1 - s->contacts[0].fraction) * fmin((double)d.x * n.x + (double)d.y * n.y, 0);
    }
    if (result->contact_count == 0) {
        s->free_moves++;
        require(s,
                miss(result->position, from.x + d.x, from.y + d.y) <= 8 * ulp(s) ||
                    ends_in_slanted_gap(s),
                "a move that meets nothing is whole");
    } else if (result->contact_count == 1) {
        s->slides++;
        double x = (double)from.x + d.x - lost * n.x;
        double y = (double)from.y + d.y - lost * n.y;
        require(s, miss(result->position, x, y) <= 32 * ulp(s) || is_hemmed_in(s),
                "a slide is whole");
    } else if (miss(result->motion, 0, 0) == 0 && miss(d, 0, 0) > 1000 * ulp(s)) {
        s->stops++;
        c2d_pose turn;
        c2d_pose_set(&turn, 0, 0, rng_float(&s->random, -1.2, 1.2));
        float scale = (float)(500 * ulp(s) / miss(d, 0, 0));
        c2d_vec2 way = {scale * (turn.c * d.x - turn.s * d.y),
                        scale * (turn.s * d.x + turn.c * d.y)};
        require(s, !is_free(s, from, way), "it is stuck only in a corner");
    }
}

/* A stop along an axis leaves no float between the mover and what it met. Next to zero, floats are
 * finer than any arithmetic on the scene's sizes. */
static void check_flush(soak *s) {
    c2d_vec2 at = s->result.position;
    c2d_vec2 d = s->motion;
    c2d_vec2 step = {d.x == 0 ? 0 : nextafterf(at.x, d.x * INFINITY) - at.x,
                     d.y == 0 ? 0 : nextafterf(at.y, d.y * INFINITY) - at.y};
    if (s->result.contact_count > 0 && miss(step, 0, 0) > 0x1p-8 * ulp(s)) {
        s->flushes++;
        c2d_vec2 twice = {2 * step.x, 2 * step.y};
        c2d_vec2 n = s->contacts[0].normal;
        require(s, !is_free(s, at, n.x == 0 || n.y == 0 ? step : twice), "it rests flush");
    }
}

static void print_move(const soak *s) {
    const c2d_move_result *result = &s->result;
    print_message("move %u: kind %d, up %g %g, flags %u, response %d, state %u\n", s->moves,
                  c2d_shape_kind(s->mover->shape), s->options.up.x, s->options.up.y,
                  s->options.flags, s->options.response, result->state);
    for (uint32_t i = 0; i < result->path_count; i++) {
        print_message("  at %.9g %.9g\n", s->path[i].x, s->path[i].y);
    }
    for (uint32_t i = 0; i < result->contact_count && i < COUNT_OF(s->contacts); i++) {
        const c2d_move_contact *c = &s->contacts[i];
        print_message("  normal %.9g %.9g at %.9g\n", c->normal.x, c->normal.y, c->fraction);
    }
}

static void move(soak *s) {
    const c2d_move_options *options = &s->options;
    require(s,
            c2d_world_move(s->terrain.world, s->mover->id, s->motion.x, s->motion.y, options,
                           &s->result),
            c2d_last_error_message());
    if (s->verbose) {
        print_move(s);
    }
    require(s, !(s->result.state & C2D_STARTED_OVERLAPPING), "it starts clear");
    bool plain = options->up.x == 0 && options->up.y == 0 && !(s->result.state & C2D_PUSHED);
    if (plain && options->response == C2D_RESPONSE_SLIDE) {
        check_progress(s);
    } else if (plain && options->response == C2D_RESPONSE_STOP &&
               (s->motion.x == 0 || s->motion.y == 0)) {
        check_flush(s);
    }
    check_path(s);
    s->moves++;
}

static c2d_vec2 random_motion(soak *s) {
    rng *r = &s->random;
    static const float speeds[] = {0.001F, 0.02F, 0.125F, 0.125F, 0.5F, 0.5F, 3, 300};
    float speed = s->terrain.tile * speeds[rng_int(r, 0, COUNT_OF(speeds) - 1)];
    if (rng_int(r, 0, 1)) {
        float x = speed * (float)rng_int(r, -2, 2);
        return (c2d_vec2){x, speed * (float)rng_int(r, -2, 2)};
    }
    float x = speed * rng_float(r, -2, 2);
    return (c2d_vec2){x, speed * rng_float(r, -2, 2)};
}

static void choose_options(soak *s) {
    rng *r = &s->random;
    c2d_move_options *options = &s->options;
    c2d_move_options_init(options, sizeof *options);
    if (rng_int(r, 0, 1)) {
        options->up = s->terrain.up;
    }
    int32_t response = rng_int(r, -5, C2D_RESPONSE_BOUNCE);
    options->response = response < 0 ? C2D_RESPONSE_SLIDE : response;
    if (rng_int(r, 0, 3) == 0) {
        options->flags = (uint32_t)rng_int(r, 0, 15) << 1;
        options->bounciness = rng_float(r, 0, 1);
        options->max_slope = rng_float(r, 0, 1.5);
        options->step_height = (float)rng_int(r, 0, 4) * s->terrain.tile / 4;
        options->snap_distance = (float)rng_int(r, 0, 4) * s->terrain.tile / 4;
    }
}

/* Repeats one move. A mover that hovers about one place must not come back to where it has been. */
static void play_bout(soak *s) {
    choose_options(s);
    s->motion = random_motion(s);
    c2d_vec2 recent[LONGEST_BOUT];
    int32_t length = rng_int(&s->random, 0, 2) ? rng_int(&s->random, 1, 8) : LONGEST_BOUT;
    for (int32_t i = 0; i < length; i++) {
        move(s);
        recent[i] = s->result.position;
        if (miss(s->result.motion, 0, 0) == 0 && !(s->result.state & C2D_PUSHED)) {
            s->rests++;
            return;
        }
        bool settles =
            s->options.response != C2D_RESPONSE_BOUNCE && !(s->result.state & C2D_PUSHED);
        for (int32_t j = i > 4 ? i - 4 : 0; settles && j < i - 1; j++) {
            require(s, miss(recent[j], recent[i].x, recent[i].y) > 0, "it does not jitter");
        }
    }
}

/* Passengers end clear of all but the platform, and of that too unless they are crushed. */
static void move_platform(soak *s) {
    terrain *t = &s->terrain;
    thing *platform = &t->things[t->first_mover - 1];
    c2d_vec2 motion = random_motion(s);
    c2d_pose pose = platform->pose;
    bool near = miss(motion, 0, 0) < 20 * t->tile;
    pose.x = near ? pose.x + motion.x : s->mover->pose.x;
    pose.y = near ? pose.y + motion.y : s->mover->pose.y - t->tile;
    if (rng_int(&s->random, 0, 9) == 0) {
        c2d_pose_set(&pose, pose.x, pose.y, rng_float(&s->random, -0.3, 0.3));
    }
    c2d_passenger passengers[TERRAIN_THINGS];
    size_t count = c2d_world_move_platform(t->world, platform->id, &pose, &s->options, passengers,
                                           TERRAIN_THINGS);
    s->rides += count;
    platform->pose = pose;
    for (size_t i = t->first_mover; i < t->count; i++) {
        c2d_world_get_pose(t->world, t->things[i].id, &t->things[i].pose);
    }
    for (size_t i = t->first_mover; i < t->count; i++) {
        bool crushed = false;
        for (size_t j = 0; j < count; j++) {
            crushed |=
                passengers[j].collider == t->things[i].id && (passengers[j].state & C2D_CRUSHED);
        }
        require(s, is_clear(s, &t->things[i], crushed ? platform : NULL), "passengers end clear");
        if (crushed) {
            terrain_respawn(t, &t->things[i], &s->random);
        }
    }
}

/* Drops the mover into whatever is near: it is freed within the limit, or stays as it is. */
static void bury(soak *s) {
    terrain *t = &s->terrain;
    c2d_pose pose = s->mover->pose;
    pose.x += t->tile * rng_float(&s->random, -0.5, 0.5);
    pose.y += t->tile * rng_float(&s->random, -0.5, 0.5);
    c2d_world_set_pose(t->world, s->mover->id, &pose);
    s->mover->pose = pose;
    bool clear = is_clear(s, s->mover, NULL);
    s->motion = (c2d_vec2){0, 0};
    c2d_move_options_init(&s->options, sizeof s->options);
    s->options.max_push_out = t->tile;
    c2d_world_move(t->world, s->mover->id, 0, 0, &s->options, &s->result);
    c2d_vec2 push = s->result.motion;
    require(s, clear == !(s->result.state & C2D_STARTED_OVERLAPPING), "an overlap is reported");
    require(s, hypotf(push.x, push.y) <= t->tile + 64 * ulp(s), "a push out is bounded");
    if (s->result.state & C2D_CRUSHED) {
        require(s, miss(push, 0, 0) == 0, "a crushed mover stays");
        terrain_respawn(t, s->mover, &s->random);
    } else {
        s->recoveries += !clear;
        check_path(s);
    }
}

static void play_level(soak *s, uint64_t seed) {
    terrain *t = &s->terrain;
    s->random = rng_seeded(seed);
    s->seed = seed;
    terrain_make(t, &s->random);
    for (s->moves = 0; s->moves < MOVES_PER_LEVEL;) {
        s->mover = &t->things[rng_int(&s->random, (int32_t)t->first_mover, (int32_t)t->count - 1)];
        play_bout(s);
        int32_t event = rng_int(&s->random, 0, 19);
        if (event == 0) {
            terrain_respawn(t, s->mover, &s->random);
        } else if (event == 1) {
            bury(s);
        } else if (event < 6) {
            move_platform(s);
        }
    }
    assert_string_equal(c2d_last_error_message(), "");
    terrain_free(t);
}

static void the_invariants_hold_after_every_move(void **state) {
    (void)state;
    static soak s;
    c2d_move_result_init(&s.result, sizeof s.result);
    s.result.contacts = s.contacts;
    s.result.contact_capacity = COUNT_OF(s.contacts);
    s.result.pushed = s.pushed;
    s.result.pushed_capacity = C2D_MAX_PUSHED;
    s.result.path = s.path;
    s.result.path_capacity = C2D_MAX_PATH;
    const char *chosen = getenv("COLLIDE2D_REPLAY");
    if (chosen) {
        s.verbose = true;
        play_level(&s, strtoull(chosen, NULL, 10));
        return;
    }
    const char *mode = getenv("COLLIDE2D_LONG");
    uint64_t levels = mode && strcmp(mode, "1") == 0 ? LONG_LEVELS : QUICK_LEVELS;
    for (uint64_t seed = 1; seed <= levels; seed++) {
        play_level(&s, seed);
    }
    /* Far from the origin, a move threads an exact slanted gap and then hits a corner head on. */
    play_level(&s, 1842);
    const uint64_t counts[] = {s.oracle_legs, s.free_moves, s.slides, s.stops,
                               s.flushes,     s.rests,      s.rides,  s.recoveries};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_in_range(counts[i], levels, UINT32_MAX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_invariants_hold_after_every_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
