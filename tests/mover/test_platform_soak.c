/* Random platforms that travel and turn among movers and walls, each played beside its mirror
 * image. The invariants are judged by the exact pair queries, which know nothing of the mover. */
#include "support/test.h"

enum { MAX_WALLS = 4, MAX_MOVERS = 6, FRAMES = 40, LONG_SIDE = 600, PLAYING_FIELD = 120 };

typedef struct body {
    c2d_id id; /* the same in both worlds */
    const c2d_shape *shape;
    c2d_pose pose;
} body;

typedef struct tally {
    uint32_t calls, carried, stacked, pushed, crushed, guarded, asymmetric;
} tally;

typedef struct stage {
    rng random;
    uint64_t level;
    int frame;
    c2d_world *world, *mirror;
    c2d_move_options options;
    c2d_pose home; /* the whole scene's place and slant */

    body platform;
    float angle;
    bool one_way;
    c2d_shape *wrong_side; /* in the platform's frame, or NULL if movers can go round it */
    body walls[MAX_WALLS], movers[MAX_MOVERS];
    int wall_count, mover_count;
    tally *seen;
} stage;

static void require(const stage *s, bool holds, const char *invariant) {
    if (!holds) {
        fail_msg("level %u, frame %d: not so that %s", (unsigned)s->level, s->frame, invariant);
    }
}

static c2d_pose mirrored(c2d_pose pose) { return (c2d_pose){-pose.x, pose.y, pose.c, -pose.s}; }

static c2d_pose staged(const stage *s, float x, float y, float radians) {
    const c2d_pose *home = &s->home;
    c2d_pose pose;
    c2d_pose_set(&pose, home->x + home->c * x - home->s * y, home->y + home->s * x + home->c * y,
                 atan2f(home->s, home->c) + radians);
    return pose;
}

/* Takes the caller's reference to the shape. */
static body add_body(stage *s, c2d_shape *shape, c2d_pose pose, uint32_t flags, bool one_way) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    options.one_way.y = one_way;
    c2d_shape *image = c2d_shape_transformed(shape, &(c2d_affine){-1, 0, 0, 1, 0, 0}, 1);
    c2d_pose image_pose = mirrored(pose);
    body added = {c2d_world_add(s->world, shape, &pose, &options), shape, pose};
    assert_int_equal(c2d_world_add(s->mirror, image, &image_pose, &options), added.id);
    c2d_shape_release(shape);
    c2d_shape_release(image);
    return added;
}

static c2d_shape *compound_of(c2d_shape **children, size_t count) {
    c2d_shape *shape = c2d_compound_new(children, count);
    for (size_t i = 0; i < count; i++) {
        c2d_shape_release(children[i]);
    }
    return shape;
}

/* A platform too long to go round: a plank, a wire, a row of slabs, or hills. */
static c2d_shape *long_platform(stage *s) {
    enum { POINTS = 11 };
    int kind = rng_int(&s->random, 0, 4);
    c2d_vec2 outline[POINTS + 2] = {[POINTS] = {LONG_SIDE, -LONG_SIDE}, {-LONG_SIDE, -LONG_SIDE}};
    c2d_shape *slabs[POINTS - 1];
    for (int i = 0; i < POINTS; i++) {
        float x = i == 0 || i == POINTS - 1 ? LONG_SIDE / 5.0F : 24;
        outline[i] = (c2d_vec2){x * (float)(i - 5), kind > 2 ? rng_float(&s->random, -8, 8) : 0};
    }
    s->wrong_side = c2d_polygon_new(outline, POINTS + 2);
    if (kind == 0) {
        return c2d_rect_new(-LONG_SIDE, -4, 2 * LONG_SIDE, 4);
    }
    for (int i = 0; kind == 1 && i < POINTS - 1; i++) {
        slabs[i] = c2d_rect_new(outline[i].x, -2, outline[i + 1].x - outline[i].x, 2);
    }
    return kind == 1   ? compound_of(slabs, POINTS - 1)
           : kind == 4 ? c2d_shape_retain(s->wrong_side)
                       : c2d_polyline_new(outline, POINTS, 0, false);
}

static c2d_shape *cage(stage *s) {
    static const c2d_vec2 rings[] = {{-900, -900}, {900, -900}, {900, 900}, {-900, 900},
                                     {-60, -40},   {60, -40},   {60, 60},   {-60, 60}};
    s->wrong_side = c2d_polygon_with_holes(rings, (size_t[]){4, 4}, 2);
    return c2d_polyline_new(rings + 4, 4, 0, true);
}

/* A door, a flipper or a paddle wheel. */
static c2d_shape *short_platform(stage *s) {
    switch (rng_int(&s->random, 0, 3)) {
    case 0:
        return c2d_segment_new(0, 0, 70, 0);
    case 1:
        return c2d_capsule_new(0, 0, 60, 0, 4);
    case 2:
        return c2d_rect_new(-40, -8, 80, 8);
    default:
        return compound_of(
            (c2d_shape *[]){c2d_rect_new(-60, -2, 120, 4), c2d_rect_new(-2, -60, 4, 120)}, 2);
    }
}

static c2d_shape *random_mover(rng *r) {
    float w = (float)rng_int(r, 2, 7);
    float h = (float)rng_int(r, 2, 9);
    switch (rng_int(r, 0, 6)) {
    case 5:
        return compound_of((c2d_shape *[]){c2d_circle_new(-w, 0, 3), c2d_rect_new(-w, 0, 2 * w, h),
                                           c2d_circle_new(w, 0, 3)},
                           3);
    case 6:
        return c2d_polygon_new((c2d_vec2[]){{-w, 0}, {0, h}, {w, 0}, {w, 2 * h}, {-w, 2 * h}}, 5);
    case 0:
        return c2d_circle_new(0, 0, w);
    case 1:
        return c2d_capsule_new(0, 0, 0, h, w);
    case 2:
        return c2d_polygon_new((c2d_vec2[]){{-w, 0}, {0, -h}, {w, -2}, {w / 2, h}}, 4);
    default:
        return c2d_rect_new(-w, 0, 2 * w, 2 * h);
    }
}

static bool is_on_wrong_side(const stage *s, const body *mover, const c2d_pose *platform) {
    return s->wrong_side && c2d_penetrates(mover->shape, &mover->pose, s->wrong_side, platform);
}

/* Puts a mover where it fits, often over another, and lets it drop. */
static void respawn(stage *s, body *mover) {
    for (int attempt = 0; attempt < 100; attempt++) {
        float x = rng_int(&s->random, 0, 1) ? 30 : rng_float(&s->random, -70, 70);
        mover->pose = staged(s, x, rng_float(&s->random, -50, 70), 0);
        if (c2d_world_fits(s->world, mover->id, NULL, &mover->pose, NULL) &&
            !is_on_wrong_side(s, mover, &s->platform.pose)) {
            c2d_world_set_pose(s->world, mover->id, &mover->pose);
            c2d_world_move(s->world, mover->id, -40 * s->options.up.x, -40 * s->options.up.y,
                           &s->options, NULL);
            return;
        }
    }
    mover->pose = staged(s, 0, 5000 + 50 * (float)(mover - s->movers), 0);
    c2d_world_set_pose(s->world, mover->id, &mover->pose);
}

static void set_stage(stage *s) {
    rng *r = &s->random;
    float far = rng_int(r, 0, 4) ? 0 : 20000;
    c2d_pose_set(&s->home, far, -far / 2, rng_int(r, 0, 1) ? 0 : rng_float(r, -3, 3));
    c2d_move_options_init(&s->options, sizeof s->options);
    if (rng_int(r, 0, 3)) {
        s->options.up = (c2d_vec2){-s->home.s, s->home.c};
    }
    int kind = rng_int(r, 0, 4);
    s->one_way = kind < 3 && rng_int(r, 0, 1);
    c2d_shape *shape = kind < 2 ? long_platform(s) : kind < 4 ? short_platform(s) : cage(s);
    s->platform = add_body(s, shape, staged(s, 0, 0, 0), 0, s->one_way);
    s->wall_count = rng_int(r, 0, 1) ? 0 : rng_int(r, 1, MAX_WALLS);
    for (int i = 0; i < s->wall_count; i++) {
        float x = rng_float(r, -70, 70);
        float y = rng_float(r, -70, 70);
        c2d_pose pose = staged(s, x, y, rng_int(r, 0, 1) ? 0 : rng_float(r, -1, 1));
        s->walls[i] = add_body(s, c2d_rect_new(-30, -10, 60, 20), pose, C2D_COLLIDER_STATIC, false);
    }
    s->mover_count = rng_int(r, 0, 2) ? rng_int(r, 2, MAX_MOVERS) : 1;
    for (int i = 0; i < s->mover_count; i++) {
        c2d_shape *mover = random_mover(r);
        s->movers[i] = add_body(s, mover, staged(s, 0, 0, 0),
                                i % 2 ? C2D_COLLIDER_PUSHABLE : C2D_COLLIDER_RIDER, false);
        respawn(s, &s->movers[i]);
    }
}

/* Near its home: mostly a little way on, and now and then far, or up to half a turn round. */
static c2d_pose next_platform_pose(stage *s, float *turn) {
    static const float turns[] = {0, 0, 0, 0.02F, 0.02F, 0.02F, 0.2F, 3.1F};
    static const float speeds[] = {0, 0.5F, 2, 2, 30};
    rng *r = &s->random;
    float most = turns[rng_int(r, 0, COUNT_OF(turns) - 1)];
    float speed = speeds[rng_int(r, 0, COUNT_OF(speeds) - 1)];
    *turn = fabsf(s->angle) > 1 && most > 1 ? -s->angle : rng_float(r, -most, most);
    *turn = fminf(fmaxf(*turn, -3.1F), 3.1F);
    s->angle += *turn;
    c2d_pose pose = most > 0 ? staged(s, 0, 0, s->angle) : s->platform.pose;
    c2d_vec2 back = {s->home.x - s->platform.pose.x, s->home.y - s->platform.pose.y};
    pose.x = s->platform.pose.x + speed * (rng_float(r, -1, 1) + back.x / 60);
    pose.y = s->platform.pose.y + speed * (rng_float(r, -1, 1) + back.y / 60);
    return pose;
}

static void read_poses(stage *s) {
    for (int i = 0; i < s->mover_count; i++) {
        c2d_world_get_pose(s->world, s->movers[i].id, &s->movers[i].pose);
    }
}

/* The distance to the nearest wall or other mover, or -1 if it penetrates one. */
static float clearance(const stage *s, const body *mover) {
    float least = INFINITY;
    for (int i = 0; i < s->wall_count + s->mover_count; i++) {
        const body *other = i < s->wall_count ? &s->walls[i] : &s->movers[i - s->wall_count];
        if (other->id != mover->id) {
            bool inside = c2d_penetrates(mover->shape, &mover->pose, other->shape, &other->pose);
            float gap = c2d_distance(mover->shape, &mover->pose, other->shape, &other->pose, NULL);
            least = fminf(least, inside ? -1 : gap);
        }
    }
    return least;
}

/* Whether a short, straight way leads a mover out of the platform, to its proper side. */
static bool has_room(const stage *s, const body *mover, float reach) {
    for (int i = 0; i < 32; i++) {
        body moved = *mover;
        bool open = true;
        for (int step = 1; open && step <= 4; step++) {
            moved.pose.x = mover->pose.x + reach * (float)step / 4 * cosf((float)i * 0.19635F);
            moved.pose.y = mover->pose.y + reach * (float)step / 4 * sinf((float)i * 0.19635F);
            open = clearance(s, &moved) > 0.02F;
        }
        if (open && c2d_distance(mover->shape, &moved.pose, s->wrong_side, &s->platform.pose,
                                 NULL) > 0.02F) {
            return true;
        }
    }
    return false;
}

/* The platform may graze a mover's corner by what the mover seems to turn in one step. */
static bool is_skipped(const stage *s, const body *mover, const c2d_pose *from, float turn) {
    const c2d_pose *to = &s->platform.pose;
    for (int i = 1; i < 100; i++) {
        float t = (float)i / 100;
        c2d_pose pose;
        c2d_contact contact;
        c2d_pose_set(&pose, from->x + t * (to->x - from->x), from->y + t * (to->y - from->y),
                     atan2f(from->s, from->c) + t * turn);
        if (c2d_collide(mover->shape, &mover->pose, s->platform.shape, &pose, &contact) &&
            contact.depth > (turn == 0 ? 0.01F : 0.6F)) {
            return true;
        }
    }
    return false;
}

/* A one-way platform passes a mover that has no room, and later in that turn another of its edges
 * may push the mover off the wall. So this makes the call again, a step at a time, and looks at the
 * step in which the platform passes. */
static bool was_passed_at_a_wall(const stage *s, const body *before, const body *after,
                                 const c2d_pose *from, float turn) {
    const c2d_pose *to = &s->platform.pose;
    body mover = *before;
    c2d_pose pose = *from;
    c2d_world_set_pose(s->world, mover.id, &mover.pose);
    c2d_world_set_pose(s->world, s->platform.id, from);
    int steps = 1 + (int)(32 * fabsf(turn));
    for (int i = 1; i <= steps && !is_on_wrong_side(s, &mover, &pose); i++) {
        float t = (float)i / (float)steps;
        c2d_pose_set(&pose, from->x + t * (to->x - from->x), from->y + t * (to->y - from->y),
                     atan2f(from->s, from->c) + t * turn);
        c2d_world_move_platform(s->world, s->platform.id, &pose, &s->options, NULL, 0);
        c2d_world_get_pose(s->world, mover.id, &mover.pose);
    }
    c2d_world_set_pose(s->world, mover.id, &after->pose);
    c2d_world_set_pose(s->world, s->platform.id, to);
    return is_on_wrong_side(s, &mover, &pose) && clearance(s, &mover) < 0.05F;
}

/* Returns whether the mover may play on. */
static bool check_mover(stage *s, const body *before, const body *mover, uint32_t state,
                        const c2d_pose *from, float turn) {
    const c2d_pose *to = &s->platform.pose;
    float gap = clearance(s, mover);
    /* Another mover that held it up may have been moved since: a little, or in later steps, far. */
    bool is_hemmed_in = gap < 0.05F || (s->mover_count > 1 && (gap < 5 || fabsf(turn) > 0.03F));
    require(s, gap >= 0, "a mover ends clear of walls and movers");
    require(s, state || (before->pose.x == mover->pose.x && before->pose.y == mover->pose.y),
            "all who move are listed");
    if (state & C2D_CRUSHED) {
        require(s, !s->one_way, "a one-way platform crushes nothing");
        require(s, is_hemmed_in, "what is crushed has something behind it");
        float travel = hypotf(to->x - from->x, to->y - from->y);
        require(s, turn != 0 || !s->wrong_side || !has_room(s, mover, fminf(travel, 2) / 2),
                "what is crushed has no room");
        return false;
    }
    require(s, s->one_way || !c2d_penetrates(mover->shape, &mover->pose, s->platform.shape, to),
            "a mover ends clear of the platform");
    require(s, state || s->one_way || !is_skipped(s, mover, from, turn), "no mover is skipped");
    float strayed = hypotf(mover->pose.x - s->home.x, mover->pose.y - s->home.y);
    if (s->wrong_side && !is_on_wrong_side(s, before, from) && strayed < LONG_SIDE - 100) {
        require(s,
                !is_on_wrong_side(s, mover, to) ||
                    (s->one_way &&
                     (is_hemmed_in ||
                      (s->mover_count == 1 && was_passed_at_a_wall(s, before, mover, from, turn)))),
                "nothing passes a side that blocks");
        s->seen->guarded += s->one_way && state;
    }
    return strayed < PLAYING_FIELD && !is_on_wrong_side(s, mover, to);
}

/* The mirror starts each call from the very image of the scene, so differences cannot pile up. */
static bool mirror_agrees(stage *s, const body *before, const c2d_passenger *listed, size_t count) {
    for (int i = 0; i < s->mover_count; i++) {
        c2d_pose pose = mirrored(before[i].pose);
        c2d_world_set_pose(s->mirror, before[i].id, &pose);
    }
    c2d_move_options options = s->options;
    options.up.x = -options.up.x;
    c2d_pose pose = mirrored(s->platform.pose);
    c2d_passenger images[MAX_MOVERS];
    bool agrees = c2d_world_move_platform(s->mirror, s->platform.id, &pose, &options, images,
                                          MAX_MOVERS) == count;
    for (size_t i = 0; agrees && i < count; i++) {
        agrees = images[i].collider == listed[i].collider &&
                 !((images[i].state ^ listed[i].state) & (C2D_CRUSHED | C2D_ON_FLOOR)) &&
                 hypotf(images[i].motion.x + listed[i].motion.x,
                        images[i].motion.y - listed[i].motion.y) < 0.1F;
    }
    return agrees;
}

static void move_platform(stage *s) {
    body before[MAX_MOVERS];
    read_poses(s);
    memcpy(before, s->movers, sizeof before);
    c2d_pose from = s->platform.pose;
    float turn;
    s->platform.pose = next_platform_pose(s, &turn);
    c2d_passenger listed[MAX_MOVERS];
    size_t count = c2d_world_move_platform(s->world, s->platform.id, &s->platform.pose, &s->options,
                                           listed, MAX_MOVERS);
    read_poses(s);
    s->seen->calls++;
    s->seen->asymmetric += !mirror_agrees(s, before, listed, count);
    bool plays_on[MAX_MOVERS] = {0};
    for (size_t i = 0, next = 0; i < (size_t)s->mover_count; i++) {
        bool is_listed = next < count && listed[next].collider == s->movers[i].id;
        uint32_t state = is_listed ? listed[next++].state : 0;
        plays_on[i] = check_mover(s, &before[i], &s->movers[i], state, &from, turn);
        s->seen->carried += (state & C2D_ON_FLOOR) != 0;
        s->seen->stacked +=
            (state & C2D_ON_FLOOR) &&
            c2d_distance(before[i].shape, &before[i].pose, s->platform.shape, &from, NULL) > 1;
        s->seen->pushed += state == C2D_PUSHED;
        s->seen->crushed += (state & C2D_CRUSHED) != 0;
    }
    for (int i = 0; i < s->mover_count; i++) {
        if (!plays_on[i]) {
            respawn(s, &s->movers[i]);
        }
    }
}

static void move_movers(stage *s) {
    c2d_vec2 up = {-s->home.s, s->home.c};
    for (int i = 0; i < s->mover_count; i++) {
        float run = rng_int(&s->random, 0, 2) ? 0 : rng_float(&s->random, -3, 3);
        float fall = rng_float(&s->random, -1, 6);
        c2d_world_move(s->world, s->movers[i].id, run * up.y - fall * up.x,
                       -run * up.x - fall * up.y, &s->options, NULL);
    }
}

static void play_level(uint64_t level, tally *seen) {
    stage s = {rng_seeded(1404 + (level << 16)), level, .world = c2d_world_new(NULL),
               .mirror = c2d_world_new(NULL), .seen = seen};
    set_stage(&s);
    for (s.frame = 0; s.frame < FRAMES; s.frame++) {
        move_platform(&s);
        move_movers(&s);
        require(&s, !c2d_last_error(), c2d_last_error_message());
    }
    c2d_shape_release(s.wrong_side);
    c2d_world_free(s.world);
    c2d_world_free(s.mirror);
}

static void platforms_keep_their_promises(void **state) {
    (void)state;
    uint32_t levels = getenv("COLLIDE2D_LONG") ? 5000 : 120;
    tally seen = {0};
    for (uint32_t level = 0; level < levels; level++) {
        play_level(level, &seen);
    }
    print_message("%u calls: %u carried, %u on others, %u pushed, %u crushed, %u on one-way sides, "
                  "%u unlike their mirror\n",
                  seen.calls, seen.carried, seen.stacked, seen.pushed, seen.crushed, seen.guarded,
                  seen.asymmetric);
    assert_true(seen.carried > 10 * levels && seen.stacked > levels / 2 &&
                seen.pushed > 3 * levels && seen.crushed > levels / 40 &&
                seen.guarded > 2 * levels);
    /* A head-on tie has no mirror image of an answer, and a jam magnifies rounding. */
    assert_true(seen.asymmetric <= seen.calls / 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(platforms_keep_their_promises)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
