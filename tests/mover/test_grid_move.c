/* The shortcuts on tile maps against the general move, bit for bit. Each level is in two worlds. In
 * the second, a sensor that covers the map keeps them from answering. */
#include "mover/grid_move.h"
#include "support/test.h"

enum { SIDE = 24, LEVELS = 150, MOVES = 800, LIST = 8, SOLID_IDS = 3, RAMP = 4, WATER = 5 };
enum { LEDGE = 6, GATE = 7 }; /* one-way, along y and along x */
enum {
    LOW_RAMP = 8,
    HIGH_RAMP,
    HALF_BLOCK,
    POST,
    ODD_RAMP,
    ROOF,
    BELT,
    UNSEEN_RAMP,
    LAST_TILE = UNSEEN_RAMP
};

typedef struct outcome {
    c2d_move_result result;
    c2d_move_contact contacts[LIST];
    c2d_vec2 path[LIST];
} outcome;

typedef struct level {
    c2d_world *worlds[2];
    c2d_id mover;
    c2d_vec2 tile;
    c2d_pose place;
    c2d_move_options options;
    float unit;  /* half the positions and motions are multiples of it, so that they tie */
    float hills; /* the y of up if the level is hills for a box to run over, or 0 */
} level;

static float one_of(rng *r, const float *values, size_t count) {
    return values[rng_int(r, 0, (int32_t)count - 1)];
}

static uint32_t one_way_tile(rng *r) {
    uint32_t flips = rng_int(r, 0, 1) ? 0 : (uint32_t)C2D_FLIP_HORIZONTAL | C2D_FLIP_VERTICAL;
    flips |= rng_int(r, 0, 7) ? 0 : (uint32_t)C2D_FLIP_DIAGONAL;
    return flips | (rng_int(r, 0, 2) ? LEDGE : GATE);
}

/* The points are in cells. */
static void define_polygon(c2d_shape *map, const level *l, uint32_t id, const c2d_vec2 points[4],
                           const c2d_tile_options *options) {
    c2d_vec2 scaled[4];
    for (int i = 0; i < 4; i++) {
        scaled[i] = (c2d_vec2){points[i].x * l->tile.x, points[i].y * l->tile.y};
    }
    c2d_shape *shape = c2d_polygon_new(scaled, 4);
    assert_true(c2d_tilemap_define(map, id, shape, options));
    c2d_shape_release(shape);
}

static void define_hill_tiles(c2d_shape *map, const level *l, rng *r) {
    float low = rng_int(r, 0, 3) ? rng_float(r, 0, 0.5) : 1e-9F;
    float right = rng_float(r, 0.5, 1);
    const c2d_vec2 outlines[][4] = {{{0, 0}, {1, 0}, {1, 0.5F}, {0, 0}},
                                    {{0, 0}, {1, 0}, {1, 1}, {0, 0.5F}},
                                    {{0, 0}, {1, 0}, {1, 0.5F}, {0, 0.5F}},
                                    {{0.25F, 0}, {0.5F, 0}, {0.5F, 0.125F}, {0.25F, 0.125F}},
                                    {{0, 0}, {1, 0}, {1, low}, {right, low}},
                                    {{0, 0}, {1, 0}, {0.5F, 0.25F}, {0, 0}}};
    for (uint32_t i = 0; i < COUNT_OF(outlines); i++) {
        define_polygon(map, l, LOW_RAMP + i, outlines[i], NULL);
    }
    c2d_tile_options options = {.size = sizeof options, .category = 2};
    define_polygon(map, l, UNSEEN_RAMP, outlines[1], &options);
    options.category = 1;
    options.conveyor.x = l->unit;
    define_polygon(map, l, BELT, outlines[0], &options);
}

/* Rows count from the foot of the hills. */
static void set_hill_tile(c2d_shape *map, const level *l, int32_t col, int32_t row, uint32_t tile) {
    c2d_tilemap_set(map, col, l->hills > 0 ? row : SIDE - 1 - row,
                    l->hills > 0 || !tile ? tile : tile ^ C2D_FLIP_VERTICAL);
}

/* Mostly ramps that join. A steep one is as often made by a diagonal flip. */
static void raise_hills(c2d_shape *map, const level *l, rng *r) {
    const uint32_t back = (uint32_t)C2D_FLIP_HORIZONTAL;
    const uint32_t steep =
        RAMP | (rng_int(r, 0, 1) ? 0 : back | C2D_FLIP_VERTICAL | C2D_FLIP_DIAGONAL);
    int32_t halves = SIDE;
    for (int32_t col = 0; col < SIDE; col++) {
        int32_t rise = halves % 2 ? rng_int(r, -1, 1) : rng_int(r, -2, 2);
        rise = halves + rise < 2 || halves + rise > 2 * SIDE - 8 ? 0 : rise;
        int32_t low = rise < 0 ? halves + rise : halves;
        uint32_t tile = low % 2 ? HALF_BLOCK : 0;
        if (rise != 0) {
            tile = rise % 2 == 0 ? steep : low % 2 ? HIGH_RAMP : LOW_RAMP;
            tile ^= rise < 0 ? back : 0;
        }
        if (rng_int(r, 0, 7) == 0) {
            tile = (uint32_t)rng_int(r, 1, LAST_TILE) | (rng_int(r, 0, 1) ? back : 0);
        }
        for (int32_t row = 0; row < low / 2; row++) {
            set_hill_tile(map, l, col, row, (uint32_t)rng_int(r, 1, 2));
        }
        set_hill_tile(map, l, col, low / 2, tile);
        halves += rise;
    }
}

static c2d_shape *random_map(const level *l, rng *r, int32_t percent) {
    c2d_shape *map = c2d_tilemap_new(SIDE, SIDE, l->tile.x, l->tile.y);
    c2d_shape *ramp = c2d_polygon_new((c2d_vec2[]){{0, 0}, {l->tile.x, 0}, l->tile}, 3);
    c2d_tilemap_define(map, RAMP, ramp, NULL);
    c2d_tilemap_define(
        map, WATER, NULL,
        &(c2d_tile_options){sizeof(c2d_tile_options), C2D_TILE_SENSOR, .category = 1});
    c2d_shape_release(ramp);
    c2d_tile_options one_way = {.size = sizeof one_way, .category = 1, .one_way.y = 1};
    c2d_tilemap_define(map, LEDGE, NULL, &one_way);
    one_way.one_way = (c2d_vec2){-2, 0};
    c2d_shape *cell = c2d_rect_new(0, 0, l->tile.x, l->tile.y);
    c2d_tilemap_define(map, GATE, cell, &one_way);
    c2d_shape_release(cell);
    if (l->hills != 0) {
        define_hill_tiles(map, l, r);
    }
    if (l->hills != 0 && percent > 10) {
        raise_hills(map, l, r);
        percent = 1;
    }
    int32_t one_way_percent = 45 * rng_int(r, -1, 2);
    for (int32_t blocks = SIDE * SIDE * percent / 600; blocks > 0; blocks--) {
        int32_t col = rng_int(r, 0, SIDE - 1);
        int32_t row = rng_int(r, 0, SIDE - 1);
        int32_t cols = rng_int(r, 1, 4);
        for (int32_t i = cols * rng_int(r, 1, 4) - 1; i >= 0; i--) {
            int32_t id = rng_int(r, 0, 60) ? rng_int(r, 1, SOLID_IDS) : rng_int(r, RAMP, WATER);
            uint32_t tile = rng_int(r, 0, 99) < one_way_percent ? one_way_tile(r) : (uint32_t)id;
            c2d_tilemap_set(map, (col + i % cols) % SIDE, (row + i / cols) % SIDE, tile);
        }
    }
    return map;
}

static c2d_shape *random_mover(const level *l, rng *r) {
    float width = l->unit * (float)rng_int(r, 1, 12) * 2;
    float height = l->unit * (float)rng_int(r, 1, 16) * 2;
    float x = rng_int(r, 0, 1) ? 0 : -width / 2;
    if (l->hills != 0) {
        return c2d_rect_new(x, rng_int(r, 0, 1) ? 0 : -height / 2, width, height);
    }
    switch (rng_int(r, 0, 5)) {
    case 0:
        return c2d_circle_new(x, 0, width / 2);
    case 1:
        return c2d_capsule_new(x, 0, x, height / 2, width / 2);
    case 2:
        return c2d_capsule_new(x, 0, x + width, 0, height / 4);
    default:
        return c2d_rect_new(x, 0, width, height);
    }
}

/* It releases the shapes. */
static void make_worlds(level *l, c2d_shape *maps[2], int32_t map_count, c2d_shape *mover,
                        uint64_t mask) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.mask = mask;
    for (int i = 0; i < 2; i++) {
        l->worlds[i] = c2d_world_new(NULL);
        for (int32_t j = 0; j < map_count; j++) {
            c2d_world_add(l->worlds[i], maps[j], &l->place, NULL);
        }
        l->mover = c2d_world_add(l->worlds[i], mover, &l->place, &options);
    }
    float reach = 4000 * l->tile.x;
    c2d_shape *veil = c2d_rect_new(-reach, -reach, 2 * reach, 2 * reach);
    c2d_collider_options sensor;
    c2d_collider_options_init(&sensor, sizeof sensor);
    sensor.flags = C2D_COLLIDER_SENSOR;
    c2d_world_add(l->worlds[1], veil, &l->place, &sensor);
    c2d_shape *made[] = {maps[0], maps[1], mover, veil};
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        c2d_shape_release(made[i]);
    }
}

static void make_level(level *l, rng *r, float hills) {
    static const float sizes[] = {16, 16, 8, 4, 13.7F, 0.1F, 1000};
    static const float offsets[] = {0, 0, -7, 313.3F, -9000};
    float size = one_of(r, sizes, COUNT_OF(sizes));
    l->hills = hills;
    l->tile = (c2d_vec2){size, rng_int(r, 0, 3) ? size : size * 0.75F};
    l->unit = size / (rng_int(r, 0, 3) ? 16 : 4);
    l->place = (c2d_pose){size * one_of(r, offsets, COUNT_OF(offsets)), 0, 1, 0};
    l->place.y = size * one_of(r, offsets, COUNT_OF(offsets));
    c2d_shape *maps[2] = {random_map(l, r, 25), NULL};
    maps[1] = random_map(l, r, 3);
    c2d_shape *mover = random_mover(l, r);
    int32_t map_count = rng_int(r, 1, 2);
    make_worlds(l, maps, map_count, mover, hills != 0 && rng_int(r, 0, 1) ? 1 : UINT64_MAX);
}

static float random_length(const level *l, rng *r, int32_t low, int32_t high) {
    return l->unit * (rng_int(r, 0, 1) ? (float)rng_int(r, low, high) : rng_float(r, low, high));
}

static c2d_vec2 random_motion(const level *l, rng *r) {
    static const float scales[] = {1, 1, 1, 1, 1, 0, 8, 1e-3F, 1e-6F};
    float x = random_length(l, r, -4, 4);
    float y = random_length(l, r, -4, 4);
    x *= one_of(r, scales, COUNT_OF(scales));
    return (c2d_vec2){x, y * one_of(r, scales, COUNT_OF(scales))};
}

static int32_t pass_one_id(void *context, c2d_id mover, c2d_id other, uint32_t tile) {
    (void)context, (void)mover, (void)other;
    return tile == SOLID_IDS ? C2D_RESPONSE_IGNORE : C2D_RESPONSE_SLIDE;
}

static void choose_options(level *l, rng *r) {
    static const c2d_vec2 ups[] = {{0, 0}, {0, 0}, {0, 0}, {0, 1}, {0, -3}, {1, 0}, {-1, 0}};
    c2d_move_options *options = &l->options;
    c2d_move_options_init(options, sizeof *options);
    options->up = ups[rng_int(r, 0, COUNT_OF(ups) - 1)];
    options->up = l->hills != 0 ? (c2d_vec2){0, l->hills} : options->up;
    options->velocity = random_motion(l, r);
    options->filter = rng_int(r, 0, 9) ? NULL : pass_one_id;
    if (rng_int(r, 0, 2) == 0) {
        options->flags = (uint32_t)rng_int(r, 0, 7) << 1;
        options->enter_gaps = rng_int(r, 0, 1);
        options->step_height = l->unit * 4 * (float)rng_int(r, 0, 4);
        options->snap_distance = l->unit * 4 * (float)rng_int(r, 0, 1);
        options->corner_correction = l->unit * 4 * (float)rng_int(r, 0, 1);
        options->max_slope = rng_int(r, 0, 1) ? options->max_slope : rng_float(r, 0, 1.5);
    }
}

static void start_outcome(outcome *o) {
    memset(o, 0, sizeof *o);
    c2d_move_result_init(&o->result, sizeof o->result);
    o->result.contacts = o->contacts;
    o->result.path = o->path;
    o->result.contact_capacity = o->result.path_capacity = LIST;
}

static bool shortcut_answers(const level *l, c2d_vec2 motion) {
    c2d_transaction transaction;
    c2d_collider self;
    c2d_move_result result = {.size = sizeof result};
    assert_true(c2d_transaction_init(&transaction, __func__, l->worlds[0], &l->options));
    c2d_world_read(l->worlds[0], l->mover, &self);
    return c2d_move_on_grid(&transaction, &self, motion, &result);
}

static size_t listed(uint32_t count) { return count < LIST ? count : LIST; }

static bool same_outcome(const outcome *a, const outcome *b) {
    const c2d_move_result *p = &a->result;
    const c2d_move_result *q = &b->result;
    return memcmp(p, q, offsetof(c2d_move_result, contacts)) == 0 &&
           p->contact_count == q->contact_count && p->path_count == q->path_count &&
           p->crossing_count + 1 == q->crossing_count &&
           memcmp(a->contacts, b->contacts, listed(p->contact_count) * sizeof *a->contacts) == 0 &&
           memcmp(a->path, b->path, listed(p->path_count) * sizeof *a->path) == 0;
}

static void print_outcome(const outcome *o) {
    const c2d_move_result *r = &o->result;
    print_error("state %u, velocity %g %g, floor %u\n", r->state, r->velocity.x, r->velocity.y,
                r->floor.part);
    for (size_t i = 0; i < listed(r->path_count); i++) {
        print_error("  at %.9g %.9g\n", o->path[i].x, o->path[i].y);
    }
    for (size_t i = 0; i < listed(r->contact_count); i++) {
        const c2d_move_contact *c = &o->contacts[i];
        print_error("  cell %u, normal %.9g %.9g at %.9g\n", c->part, c->normal.x, c->normal.y,
                    c->fraction);
    }
}

static c2d_move_result move_both_ways(level *l, c2d_vec2 motion) {
    outcome outcomes[2];
    for (int i = 0; i < 2; i++) {
        start_outcome(&outcomes[i]);
        assert_true(c2d_world_move(l->worlds[i], l->mover, motion.x, motion.y, &l->options,
                                   &outcomes[i].result));
    }
    if (!same_outcome(&outcomes[0], &outcomes[1])) {
        print_error("kind %d, tile %g, up %g %g, by %.9g %.9g\n",
                    c2d_shape_kind(c2d_world_get_shape(l->worlds[0], l->mover)), l->tile.x,
                    l->options.up.x, l->options.up.y, motion.x, motion.y);
        print_outcome(&outcomes[0]);
        print_outcome(&outcomes[1]);
        fail();
    }
    return outcomes[0].result;
}

static void respawn(level *l, rng *r) {
    c2d_pose pose = l->place;
    int32_t units = (int32_t)(l->tile.x / l->unit);
    pose.x += random_length(l, r, -units, SIDE * units);
    pose.y += random_length(l, r, -units, SIDE * units);
    for (int i = 0; i < 2; i++) {
        c2d_world_set_pose(l->worlds[i], l->mover, &pose);
    }
}

static void the_shortcut_gives_the_bits_of_the_general_move(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    uint32_t answered[C2D_ON_CEILING + 1] = {0};
    for (int i = 0; i < LEVELS; i++) {
        level l;
        make_level(&l, &r, 0);
        c2d_vec2 motion = {0, 0};
        uint32_t met = C2D_CRUSHED;
        for (int j = 0; j < MOVES; j++) {
            if (j % 40 == 0 || (met & C2D_CRUSHED)) {
                respawn(&l, &r);
                choose_options(&l, &r);
            }
            motion = rng_int(&r, 0, 5) ? motion : random_motion(&l, &r);
            bool answers = shortcut_answers(&l, motion);
            met = move_both_ways(&l, motion).state;
            answered[met <= C2D_ON_CEILING ? met : 0] += answers;
        }
        c2d_world_free(l.worlds[0]);
        c2d_world_free(l.worlds[1]);
    }
    for (size_t i = 0; i < COUNT_OF(answered); i++) {
        assert_in_range(answered[i], 20, UINT32_MAX);
    }
}

static void a_box_runs_over_hills_as_in_the_general_move(void **state) {
    (void)state;
    rng r = rng_seeded(2);
    uint32_t on_ramps = 0;
    uint32_t answered = 0;
    for (int i = 0; i < LEVELS; i++) {
        level l;
        make_level(&l, &r, i % 2 ? 1 : -2);
        c2d_vec2 motion = {0, 0};
        c2d_move_result last = {.state = C2D_CRUSHED};
        for (int j = 0; j < 2 * MOVES; j++) {
            if (j % 80 == 0 || (last.state & C2D_CRUSHED)) {
                respawn(&l, &r);
                choose_options(&l, &r);
                move_both_ways(&l, (c2d_vec2){0, -l.hills * SIDE * l.tile.y});
            }
            if (rng_int(&r, 0, 9) == 0 || (last.state & C2D_ON_WALL)) {
                motion = random_motion(&l, &r);
            } else {
                motion.y = -copysignf(motion.y, l.hills);
            }
            bool answers = shortcut_answers(&l, motion);
            last = move_both_ways(&l, motion);
            on_ramps += last.floor.normal.x != 0;
            answered += last.floor.normal.x != 0 && answers;
        }
        c2d_world_free(l.worlds[0]);
        c2d_world_free(l.worlds[1]);
    }
    assert_in_range(answered, on_ramps / 4 + 1000, on_ramps);
}

/* The box lands with one corner on each, at heights that tie exactly. */
static void a_box_bridges_a_ramp_and_a_half_block(void **state) {
    (void)state;
    rng r = rng_seeded(3);
    for (int32_t side = 0; side < 2; side++) {
        level l = {.tile = {16, 16}, .place = {0, 0, 1, 0}, .unit = 1, .hills = 1};
        c2d_shape *maps[2] = {random_map(&l, &r, 0), NULL};
        c2d_tilemap_set(maps[0], side, 0, HALF_BLOCK);
        c2d_tilemap_set(maps[0], 1 - side, 0, side ? RAMP | (uint32_t)C2D_FLIP_HORIZONTAL : RAMP);
        make_worlds(&l, maps, 1, c2d_rect_new(-6, 0, 12, 24), UINT64_MAX);
        c2d_move_options_init(&l.options, sizeof l.options);
        l.options.up.y = 1;
        for (int32_t run = -3; run <= 3; run++) {
            for (int i = 0; i < 2; i++) {
                c2d_world_set_pose(l.worlds[i], l.mover, &(c2d_pose){side ? 14 : 18, 8, 1, 0});
            }
            assert_true(move_both_ways(&l, (c2d_vec2){(float)run, -1}).state & C2D_ON_FLOOR);
        }
        c2d_world_free(l.worlds[0]);
        c2d_world_free(l.worlds[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortcut_gives_the_bits_of_the_general_move),
        cmocka_unit_test(a_box_runs_over_hills_as_in_the_general_move),
        cmocka_unit_test(a_box_bridges_a_ramp_and_a_half_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
