/* The shortcut on full tiles against the general move, bit for bit. Each level is in two worlds. In
 * the second, a sensor that covers the map keeps the shortcut from answering. */
#include "mover/grid_move.h"
#include "support/test.h"

enum { SIDE = 24, LEVELS = 150, MOVES = 800, LIST = 8, SOLID_IDS = 3, RAMP = 4, WATER = 5 };
enum { LEDGE = 6, GATE = 7 }; /* one-way, along y and along x */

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
    float unit; /* half the positions and motions are multiples of it, so that they tie */
} level;

static float one_of(rng *r, const float *values, size_t count) {
    return values[rng_int(r, 0, (int32_t)count - 1)];
}

static uint32_t one_way_tile(rng *r) {
    uint32_t flips = rng_int(r, 0, 1) ? 0 : (uint32_t)C2D_FLIP_HORIZONTAL | C2D_FLIP_VERTICAL;
    flips |= rng_int(r, 0, 7) ? 0 : (uint32_t)C2D_FLIP_DIAGONAL;
    return flips | (rng_int(r, 0, 2) ? LEDGE : GATE);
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

static void make_level(level *l, rng *r) {
    static const float sizes[] = {16, 16, 8, 4, 13.7F, 0.1F, 1000};
    static const float offsets[] = {0, 0, -7, 313.3F, -9000};
    float size = one_of(r, sizes, COUNT_OF(sizes));
    l->tile = (c2d_vec2){size, rng_int(r, 0, 3) ? size : size * 0.75F};
    l->unit = size / (rng_int(r, 0, 3) ? 16 : 4);
    l->place = (c2d_pose){size * one_of(r, offsets, COUNT_OF(offsets)), 0, 1, 0};
    l->place.y = size * one_of(r, offsets, COUNT_OF(offsets));
    c2d_shape *maps[2] = {random_map(l, r, 25), NULL};
    maps[1] = random_map(l, r, 3);
    c2d_shape *mover = random_mover(l, r);
    int32_t map_count = rng_int(r, 1, 2);
    for (int i = 0; i < 2; i++) {
        l->worlds[i] = c2d_world_new(NULL);
        for (int32_t j = 0; j < map_count; j++) {
            c2d_world_add(l->worlds[i], maps[j], &l->place, NULL);
        }
        l->mover = c2d_world_add(l->worlds[i], mover, &l->place, NULL);
    }
    c2d_shape *veil = c2d_rect_new(-500 * size, -500 * size, 1000 * size, 1000 * size);
    c2d_collider_options sensor;
    c2d_collider_options_init(&sensor, sizeof sensor);
    sensor.flags = C2D_COLLIDER_SENSOR;
    c2d_world_add(l->worlds[1], veil, &l->place, &sensor);
    c2d_shape *made[] = {maps[0], maps[1], mover, veil};
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        c2d_shape_release(made[i]);
    }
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
    options->velocity = random_motion(l, r);
    options->filter = rng_int(r, 0, 9) ? NULL : pass_one_id;
    if (rng_int(r, 0, 2) == 0) {
        options->flags = (uint32_t)rng_int(r, 0, 7) << 1;
        options->enter_gaps = rng_int(r, 0, 1);
        options->step_height = l->unit * 4 * (float)rng_int(r, 0, 4);
        options->snap_distance = l->unit * 4 * (float)rng_int(r, 0, 1);
        options->corner_correction = l->unit * 4 * (float)rng_int(r, 0, 1);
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

/* Returns the state. */
static uint32_t move_both_ways(level *l, c2d_vec2 motion) {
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
    return outcomes[0].result.state;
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
        make_level(&l, &r);
        c2d_vec2 motion = {0, 0};
        uint32_t met = C2D_CRUSHED;
        for (int j = 0; j < MOVES; j++) {
            if (j % 40 == 0 || (met & C2D_CRUSHED)) {
                respawn(&l, &r);
                choose_options(&l, &r);
            }
            motion = rng_int(&r, 0, 5) ? motion : random_motion(&l, &r);
            bool answers = shortcut_answers(&l, motion);
            met = move_both_ways(&l, motion);
            answered[met <= C2D_ON_CEILING ? met : 0] += answers;
        }
        c2d_world_free(l.worlds[0]);
        c2d_world_free(l.worlds[1]);
    }
    for (size_t i = 0; i < COUNT_OF(answered); i++) {
        assert_in_range(answered[i], 20, UINT32_MAX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortcut_gives_the_bits_of_the_general_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
