/* A whole character move, beside one of Box2D's shape casts.
 *
 * 1,000 characters run, jump and turn round at walls on a level of 16-pixel tiles, whose ground is
 * level, 45-degree and 1-in-2 ramps in equal shares. They block each other, and use every default
 * of a platformer: snapping, steps, corner correction and gaps. A pass is one frame in a shuffled
 * order, with the game's own arithmetic, and reads each result. The level is cut into storeys, over
 * which the characters are spread evenly. The casts are those of the pairs
 * benchmark's "sweep octagons" row. The target is to cost at most six of them. */
#include "pairs/scene.h"
#include "support/random.h"

#include <stdlib.h>

enum { CHARACTERS = 1000, TILE = 16, STOREY_ROWS = 16, WARM_UP_FRAMES = 60 };
enum { SOLID = 1, STEEP_RAMP, LOW_RAMP, HIGH_RAMP };

typedef struct character {
    c2d_id id;
    float run, rise;
    uint32_t frames_to_jump;
} character;

typedef struct level {
    c2d_world *world;
    c2d_move_options options;
    character characters[CHARACTERS];
    uint64_t moves, grounded, sloped, crushed;
} level;

static void define_ramp(c2d_shape *map, uint32_t id, float left, float right) {
    c2d_vec2 points[] = {{0, 0}, {TILE, 0}, {TILE, right}, {0, left}};
    c2d_shape *ramp = c2d_polygon_new(points, 4);
    c2d_tilemap_define(map, id, ramp, NULL);
    c2d_shape_release(ramp);
}

static void fill_column(c2d_shape *map, int32_t col, int32_t base, int32_t height, uint32_t top) {
    for (int32_t row = 0; row < height; row++) {
        c2d_tilemap_set(map, col, base + row, SOLID);
    }
    if (top) {
        c2d_tilemap_set(map, col, base + height, top);
    }
}

/* Each stretch is two columns wide. */
static void build_storey(c2d_shape *map, int32_t cols, int32_t base, rng *r) {
    const uint32_t flip = (uint32_t)C2D_FLIP_HORIZONTAL;
    int32_t height = 3;
    for (int32_t col = 0; col < cols; col += 2) {
        int32_t kind = rng_int(r, 0, 2);
        bool rising = height < 4 || (height < 6 && rng_int(r, 0, 1));
        if (col == 0 || col == cols - 2 || kind == 0) {
            int32_t top = col == 0 || col == cols - 2 ? STOREY_ROWS : height;
            fill_column(map, col, base, top, 0);
            fill_column(map, col + 1, base, top, 0);
        } else if (kind == 1) {
            fill_column(map, col, base, rising ? height : height - 1,
                        STEEP_RAMP | (rising ? 0 : flip));
            fill_column(map, col + 1, base, rising ? height + 1 : height - 2,
                        STEEP_RAMP | (rising ? 0 : flip));
            height += rising ? 2 : -2;
        } else {
            height -= !rising;
            fill_column(map, col, base, height, rising ? LOW_RAMP : HIGH_RAMP | flip);
            fill_column(map, col + 1, base, height, rising ? HIGH_RAMP : LOW_RAMP | flip);
            height += rising;
        }
    }
}

static level *level_new(int32_t cols, int32_t storeys, const c2d_shape *shape) {
    rng r = {5};
    level *l = must_allocate(1, sizeof *l);
    l->world = c2d_world_new(NULL);
    c2d_move_options_init(&l->options, sizeof l->options);
    l->options.up.y = 1;
    c2d_shape *map = c2d_tilemap_new(cols, storeys * STOREY_ROWS, TILE, TILE);
    define_ramp(map, STEEP_RAMP, 0, TILE);
    define_ramp(map, LOW_RAMP, 0, 0.5F * TILE);
    define_ramp(map, HIGH_RAMP, 0.5F * TILE, TILE);
    for (int32_t storey = 0; storey < storeys; storey++) {
        build_storey(map, cols, storey * STOREY_ROWS, &r);
    }
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = C2D_COLLIDER_STATIC;
    c2d_world_add(l->world, map, NULL, &options);
    c2d_shape_release(map);
    for (int32_t i = 0; i < CHARACTERS; i++) {
        int32_t place = i / storeys;
        int32_t places = (CHARACTERS + storeys - 1) / storeys;
        float spacing = (float)((cols - 8) * TILE) / (float)places;
        c2d_pose pose = {4 * TILE + spacing * (float)place,
                         (float)((i % storeys * STOREY_ROWS + 9) * TILE), 1, 0};
        float run = rng_float(&r, 1.5, 3);
        l->characters[i] = (character){c2d_world_add(l->world, shape, &pose, NULL),
                                       i % 2 ? run : -run, 0, (uint32_t)rng_int(&r, 1, 240)};
    }
    return l;
}

static uint64_t play_frame(void *context, const uint32_t *order, size_t count) {
    level *l = context;
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    for (size_t i = 0; i < count; i++) {
        character *c = &l->characters[order ? order[i] : i];
        l->options.velocity = (c2d_vec2){c->run, c->rise - 0.35F};
        c2d_world_move(l->world, c->id, c->run, l->options.velocity.y, &l->options, &result);
        bool grounded = result.state & C2D_ON_FLOOR;
        c->rise = result.velocity.y;
        c->run = result.state & C2D_ON_WALL ? -c->run : c->run;
        if (grounded && --c->frames_to_jump == 0) {
            c->frames_to_jump = 240;
            c->rise = 5;
        }
        l->grounded += grounded;
        l->sloped += result.floor.normal.x != 0;
        l->crushed += (result.state & C2D_STARTED_OVERLAPPING) != 0;
    }
    l->moves += count;
    return l->grounded;
}

static void measure(const char *name, int32_t cols, int32_t storeys, c2d_shape *shape,
                    double target, const scene *casts) {
    if (bench_wanted(name)) {
        level *l = level_new(cols, storeys, shape);
        for (int frame = 0; frame < WARM_UP_FRAMES; frame++) {
            play_frame(l, NULL, CHARACTERS);
        }
        l->moves = l->grounded = l->sloped = 0;
        entrant peers[2] = {box2d2_entrant(casts, false)};
#ifdef BENCH_HAVE_BOX2D3
        peers[1] = box2d3_entrant(casts, false);
#endif
        bench_run(&(bench_row){.name = name,
                               .inputs = CHARACTERS,
                               .target = target,
                               .against = BENCH_BOX2D2,
                               .contestants = {{"collide2d", play_frame, l, NULL},
                                               peers[0].contestant,
                                               peers[1].contestant}});
        bench_require(l->crushed == 0 && l->grounded > l->moves * 3 / 4 && l->sloped > l->moves / 3,
                      "%s: the characters are not running on slopes", name);
        for (int i = 0; i < 2 && peers[i].contestant.run; i++) {
            peers[i].release(peers[i].contestant.context);
        }
        c2d_world_free(l->world);
        free(l);
    }
    c2d_shape_release(shape);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    scene *casts = scene_new(&(recipe){.asked = SWEEP, .vertices_a = 8, .vertices_b = 8}, 1);
    const double six_casts = 1.0 / 6;
    measure("move a box, 512 x 256 tiles", 512, 16, c2d_rect_new(-6, 0, 12, 24), six_casts, casts);
    if (!bench_quick()) {
        measure("move a box, 4096 x 4096 tiles", 4096, 256, c2d_rect_new(-6, 0, 12, 24), six_casts,
                casts);
    }
    measure("move a capsule, 512 x 256 tiles", 512, 16, c2d_capsule_new(0, 6, 0, 18, 6), 0, casts);
    scene_free(casts);
    return bench_finish();
}
