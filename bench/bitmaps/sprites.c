/* Two 48 by 48 sprites, at offsets where their boxes overlap. */
#include "bitmaps/rows.h"

enum { SIDE = 48, PLACES = 4096 };

typedef struct sprite_scene {
    uint64_t rows[2][SIDE];
    c2d_shape *sprites[2];
    c2d_pose poses[PLACES];
} sprite_scene;

/* A disc, or a star with five arms. */
static c2d_shape *draw_sprite(double arms, uint64_t rows[SIDE]) {
    uint8_t alpha[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++) {
        rows[y] = 0;
        for (int x = 0; x < SIDE; x++) {
            double reach = 24 - arms * (1 + sin(5 * atan2(y - 23.5, x - 23.5)));
            alpha[y][x] = hypot(x - 23.5, y - 23.5) < reach;
            rows[y] |= (uint64_t)alpha[y][x] << x;
        }
    }
    return c2d_bitmap_new(SIDE, SIDE, alpha[0], 1, SIDE, 1);
}

static bool rows_meet(const uint64_t *a, const uint64_t *b, int dx, int dy) {
    if (abs(dx) >= SIDE) {
        return false;
    }
    for (int y = dy > 0 ? dy : 0; y < (dy > 0 ? SIDE : SIDE + dy); y++) {
        if (b[y] & (dx >= 0 ? a[y - dy] << dx : a[y - dy] >> -dx)) {
            return true;
        }
    }
    return false;
}

/* It drops the fractions of the offsets. */
static uint64_t run_row_loop(void *context, const uint32_t *order, size_t count) {
    const sprite_scene *s = context;
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        const c2d_pose *pose = &s->poses[order[i]];
        hits += rows_meet(s->rows[0], s->rows[1], (int)pose->x, (int)pose->y);
    }
    return hits;
}

static uint64_t run_penetrates(void *context, const uint32_t *order, size_t count) {
    const sprite_scene *s = context;
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        hits += c2d_penetrates(s->sprites[0], &s->poses[order[i]], s->sprites[1], NULL);
    }
    return hits;
}

static uint64_t run_collide(void *context, const uint32_t *order, size_t count) {
    const sprite_scene *s = context;
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_contact contact;
        hits += c2d_collide(s->sprites[0], &s->poses[order[i]], s->sprites[1], NULL, &contact);
    }
    return hits;
}

/* The first sprite is turned about its middle. */
static void scatter(sprite_scene *s, bool whole, bool turned) {
    rng random = {1};
    for (int i = 0; i < PLACES; i++) {
        c2d_pose *pose = &s->poses[i];
        c2d_pose_set(pose, 0, 0, turned ? rng_float(&random, 0, 6.28) : 0);
        pose->x = rng_float(&random, 1 - SIDE, SIDE) + 24 * (1 - pose->c + pose->s);
        pose->y = rng_float(&random, 1 - SIDE, SIDE) + 24 * (1 - pose->c - pose->s);
        pose->x = whole ? floorf(pose->x) : pose->x;
        pose->y = whole ? floorf(pose->y) : pose->y;
    }
}

static void time_sprites(const char *name, sprite_scene *s, double target) {
    bench_run(&(bench_row){
        .name = name,
        .inputs = PLACES,
        .passes = 40,
        .target = target,
        .contestants = {{"collide2d", run_penetrates, s, NULL},
                        {"loop over rows", target > 0 ? run_row_loop : NULL, s, NULL}}});
}

void sprite_rows(void) {
    static sprite_scene s;
    s.sprites[0] = draw_sprite(6, s.rows[0]);
    s.sprites[1] = draw_sprite(0, s.rows[1]);
    scatter(&s, true, false);
    for (uint32_t i = 0; i < PLACES; i++) {
        bench_require(run_penetrates(&s, &i, 1) == run_row_loop(&s, &i, 1), "the loop disagrees");
    }
    time_sprites("sprites: whole offsets", &s, 1 / 1.5);
    scatter(&s, false, false);
    time_sprites("sprites: fractional offsets", &s, 1 / 3.0);
    bench_run(&(bench_row){.name = "sprites: push",
                           .inputs = 32,
                           .passes = 3,
                           .contestants = {{"collide2d", run_collide, &s, NULL}}});
    scatter(&s, false, true);
    time_sprites("sprites: rotated", &s, 0);
    c2d_shape_release(s.sprites[0]);
    c2d_shape_release(s.sprites[1]);
}
