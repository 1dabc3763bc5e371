/* Whole character moves on tile maps, beside the loop that a game would write for itself.
 *
 * In the cave, seen from above, a box is set down near a wall and moved 4 pixels into it. Both
 * calls are timed.
 *
 * In the platformer, 1,000 characters run, jump and turn round at walls, with every default:
 * snapping, steps, corner correction and gaps. A pass is one frame in a shuffled order, with the
 * game's own arithmetic, and reads each result. The level is cut into storeys, over which the
 * characters are spread evenly. With slopes, its ground is level, 45-degree and 1-in-2 ramps in
 * equal shares. The baseline's characters pass through each other, so ours do too, except in the
 * rows that say "crowd". Those stand beside Box2D's cast of the pairs benchmark's octagons. */
#include "mover/grid.h"
#include "pairs/scene.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

#define BASELINE "x, then y"

enum { CAVE_SIDE = 256, SLIDES = 4096 };
enum { CHARACTERS = 1000, STOREY_ROWS = 16, WARM_UP_FRAMES = 60 };

static const c2d_vec2 box_size = {12, 24};

/* What the grid's steep ramps stand for. */
typedef enum odd_tile { RAMPS, HALF_BLOCKS, ONE_WAY_BLOCKS } odd_tile;

static void define_odd_tile(c2d_shape *map, float size, odd_tile kind) {
    c2d_tile_options options;
    c2d_tile_options_init(&options, sizeof options);
    options.one_way.y = kind == ONE_WAY_BLOCKS ? 1 : 0;
    c2d_shape *block = c2d_rect_new(0, 0, size, kind == HALF_BLOCKS ? size / 2 : size);
    c2d_tilemap_define(map, STEEP_RAMP, block, &options);
    c2d_shape_release(block);
}

static c2d_world *world_of(const grid *g, c2d_vec2 place, odd_tile odd) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *map = grid_to_tilemap(g);
    if (odd != RAMPS) {
        define_odd_tile(map, g->tile, odd);
    }
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = C2D_COLLIDER_STATIC;
    c2d_world_add(world, map, &(c2d_pose){place.x, place.y, 1, 0}, &options);
    c2d_shape_release(map);
    return world;
}

typedef struct cave_recipe {
    const char *name;
    float tile;
    c2d_vec2 place;
    bool filtered; /* a callback chooses each response */
    bool flush;    /* each slide starts where an earlier one ended */
    /* One solid cell in this many is a ramp, which the baseline passes through; 0 for none. */
    int32_t ramp_period;
    odd_tile odd;
} cave_recipe;

typedef struct cave {
    grid grid;
    c2d_world *world;
    c2d_id hero;
    const c2d_move_options *options;
    struct {
        c2d_pose pose;
        c2d_vec2 in_grid, motion;
    } slides[SLIDES];
} cave;

static uint64_t slide_in_world(void *context, const uint32_t *order, size_t count) {
    cave *c = context;
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_vec2 motion = c->slides[order[i]].motion;
        c2d_world_set_pose(c->world, c->hero, &c->slides[order[i]].pose);
        c2d_world_move(c->world, c->hero, motion.x, motion.y, c->options, &result);
        hits += result.state != 0;
    }
    return hits;
}

static uint64_t slide_in_grid(void *context, const uint32_t *order, size_t count) {
    cave *c = context;
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        c2d_vec2 at = c->slides[order[i]].in_grid;
        hits += grid_move(&c->grid, &at, c->slides[order[i]].motion) != 0;
    }
    return hits;
}

static int32_t slide_on_tiles(void *context, c2d_id mover, c2d_id other, uint32_t tile) {
    (void)context, (void)mover, (void)other;
    return tile ? C2D_RESPONSE_SLIDE : C2D_RESPONSE_IGNORE;
}

static void choose_slides(cave *c, const cave_recipe *how, rng *r) {
    for (size_t i = 0; i < SLIDES;) {
        float angle = rng_float(r, 0, 6.283);
        c2d_vec2 motion = {4 * cosf(angle), 4 * sinf(angle)};
        float x = rng_float(r, 8, CAVE_SIDE - 8) * how->tile;
        c2d_vec2 at = {x, rng_float(r, 8, CAVE_SIDE - 8) * how->tile};
        c2d_pose pose = {at.x + how->place.x, at.y + how->place.y, 1, 0};
        if (!grid_blocks(&c->grid, at.x + motion.x, at.y + motion.y) ||
            grid_blocks(&c->grid, at.x, at.y) ||
            !c2d_world_fits(c->world, c->hero, NULL, &pose, NULL)) {
            continue;
        }
        if (how->flush) {
            grid_move(&c->grid, &at, motion);
            c2d_world_set_pose(c->world, c->hero, &pose);
            c2d_world_move(c->world, c->hero, motion.x, motion.y, NULL, NULL);
            c2d_world_get_pose(c->world, c->hero, &pose);
        }
        c->slides[i].pose = pose;
        c->slides[i].in_grid = at;
        c->slides[i++].motion = motion;
    }
}

static void measure_cave(const cave_recipe *how) {
    if (!bench_wanted(how->name)) {
        return;
    }
    rng r = {3};
    cave *c = must_allocate(1, sizeof *c);
    c->grid =
        (grid){CAVE_SIDE, CAVE_SIDE, how->tile, box_size, must_allocate(CAVE_SIDE, CAVE_SIDE)};
    for (int32_t row = 0; row < CAVE_SIDE; row++) {
        for (int32_t col = 0; col < CAVE_SIDE; col++) {
            double rock =
                cos(0.29 * col + 2 * cos(0.15 * row)) + cos(0.4 * row + 2 * cos(0.19 * col));
            uint8_t filled =
                how->ramp_period && rng_int(&r, 1, how->ramp_period) == 1 ? STEEP_RAMP : SOLID;
            c->grid.cells[row * CAVE_SIDE + col] = rock > 0.5 ? filled : EMPTY;
        }
    }
    c->world = world_of(&c->grid, how->place, how->odd);
    c2d_shape *box = c2d_rect_new(0, 0, box_size.x, box_size.y);
    c->hero = c2d_world_add(c->world, box, NULL, NULL);
    c2d_shape_release(box);
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.filter = slide_on_tiles;
    c->options = how->filtered ? &options : NULL;
    choose_slides(c, how, &r);
    bench_run(&(bench_row){.name = how->name,
                           .inputs = SLIDES,
                           .passes = 40,
                           .target = how->ramp_period == 2 ? 0.125 : 0.25,
                           .contestants = {{"collide2d", slide_in_world, c, NULL},
                                           {BASELINE, slide_in_grid, c, NULL}}});
    c2d_world_free(c->world);
    free(c->grid.cells);
    free(c);
}

typedef struct character {
    c2d_id id;
    c2d_vec2 at; /* for the baseline */
    float run, rise;
    uint32_t frames_to_jump;
} character;

typedef struct level_recipe {
    const char *name;
    int32_t cols, storeys;
    bool slopes, capsule, crowd;
    double target;
} level_recipe;

typedef struct level {
    const level_recipe *how;
    grid grid;
    c2d_world *world; /* NULL for the baseline */
    c2d_move_options options;
    character characters[CHARACTERS];
    uint64_t moves, grounded, sloped, crushed;
} level;

static void fill_column(grid *g, int32_t col, int32_t base, int32_t height, int32_t top) {
    for (int32_t row = 0; row < height; row++) {
        g->cells[(base + row) * g->cols + col] = SOLID;
    }
    if (top) {
        g->cells[(base + height) * g->cols + col] = (uint8_t)top;
    }
}

/* Each stretch is two columns wide. Without slopes, one in six changes the height by a tile. */
static void build_storey(grid *g, int32_t base, bool slopes, rng *r) {
    int32_t height = 3;
    for (int32_t col = 0; col < g->cols; col += 2) {
        int32_t kind = rng_int(r, 0, slopes ? 2 : 5);
        bool rising = height < 4 || (height < 6 && rng_int(r, 0, 1));
        bool end = col == 0 || col == g->cols - 2;
        if (end || kind == 0 || !slopes) {
            height += slopes || kind > 0 ? 0 : rising ? 1 : -1;
            fill_column(g, col, base, end ? STOREY_ROWS : height, EMPTY);
            fill_column(g, col + 1, base, end ? STOREY_ROWS : height, EMPTY);
        } else if (kind == 1) {
            int32_t ramp = STEEP_RAMP | (rising ? 0 : FLIPPED);
            fill_column(g, col, base, rising ? height : height - 1, ramp);
            fill_column(g, col + 1, base, rising ? height + 1 : height - 2, ramp);
            height += rising ? 2 : -2;
        } else {
            height -= !rising;
            fill_column(g, col, base, height, rising ? LOW_RAMP : HIGH_RAMP | FLIPPED);
            fill_column(g, col + 1, base, height, rising ? HIGH_RAMP : LOW_RAMP | FLIPPED);
            height += rising;
        }
    }
}

static uint32_t move_character(level *l, character *c, c2d_move_result *result) {
    c2d_vec2 velocity = {c->run, c->rise - 0.35F};
    if (!l->world) {
        uint32_t state = l->how->slopes ? grid_move_on_ramps(&l->grid, &c->at, velocity)
                                        : grid_move(&l->grid, &c->at, velocity);
        c->rise = state & (C2D_ON_FLOOR | C2D_ON_CEILING) ? 0 : velocity.y;
        return state;
    }
    l->options.velocity = velocity;
    c2d_world_move(l->world, c->id, velocity.x, velocity.y, &l->options, result);
    c->rise = result->velocity.y;
    l->sloped += result->floor.normal.x != 0;
    return result->state;
}

static uint64_t play_frame(void *context, const uint32_t *order, size_t count) {
    level *l = context;
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    for (size_t i = 0; i < count; i++) {
        character *c = &l->characters[order ? order[i] : i];
        uint32_t state = move_character(l, c, &result);
        bool grounded = state & C2D_ON_FLOOR;
        c->run = state & C2D_ON_WALL ? -c->run : c->run;
        if (grounded && --c->frames_to_jump == 0) {
            c->frames_to_jump = 240;
            c->rise = 5;
        }
        l->grounded += grounded;
        l->crushed += (state & C2D_STARTED_OVERLAPPING) != 0;
    }
    l->moves += count;
    return l->grounded;
}

static level *level_new(const level_recipe *how, bool baseline) {
    const float tile = 16;
    rng r = {5};
    level *l = must_allocate(1, sizeof *l);
    int32_t rows = how->storeys * STOREY_ROWS;
    l->how = how;
    l->grid =
        (grid){how->cols, rows, tile, box_size, must_allocate((size_t)how->cols, (size_t)rows)};
    for (int32_t storey = 0; storey < how->storeys; storey++) {
        build_storey(&l->grid, storey * STOREY_ROWS, how->slopes, &r);
    }
    l->world = baseline ? NULL : world_of(&l->grid, (c2d_vec2){0, 0}, RAMPS);
    c2d_move_options_init(&l->options, sizeof l->options);
    l->options.up.y = 1;
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.group = !how->crowd;
    c2d_shape *shape = how->capsule ? c2d_capsule_new(6, 6, 6, 18, 6) : c2d_rect_new(0, 0, 12, 24);
    int32_t places = (CHARACTERS + how->storeys - 1) / how->storeys;
    float spacing = (float)(how->cols - 8) * tile / (float)places;
    for (int32_t i = 0; i < CHARACTERS; i++) {
        int32_t place = i / how->storeys;
        c2d_pose pose = {4 * tile + spacing * (float)place,
                         (float)(i % how->storeys * STOREY_ROWS + 9) * tile, 1, 0};
        float run = rng_float(&r, 1.5, 3);
        l->characters[i] =
            (character){baseline ? 0 : c2d_world_add(l->world, shape, &pose, &options),
                        {pose.x, pose.y},
                        i % 2 ? run : -run,
                        0,
                        (uint32_t)rng_int(&r, 1, 240)};
    }
    c2d_shape_release(shape);
    for (int frame = 0; frame < WARM_UP_FRAMES; frame++) {
        play_frame(l, NULL, CHARACTERS);
    }
    l->moves = l->grounded = l->sloped = 0;
    return l;
}

static void level_free(level *l) {
    bench_require(l->crushed == 0 && l->grounded >= l->moves * 3 / 4 &&
                      (!l->world || !l->how->slopes || l->sloped >= l->moves / 3),
                  "%s: the characters are not running on the ground", l->how->name);
    c2d_world_free(l->world);
    free(l->grid.cells);
    free(l);
}

static void measure_platformer(const level_recipe *how) {
    if (!bench_wanted(how->name)) {
        return;
    }
    level_recipe boxes = *how;
    boxes.capsule = false;
    level *ours = level_new(how, false);
    level *other = level_new(&boxes, !how->capsule);
    const char *other_name = how->capsule ? "a box" : BASELINE;
    bench_run(&(bench_row){.name = how->name,
                           .inputs = CHARACTERS,
                           .target = how->target,
                           .contestants = {{"collide2d", play_frame, ours, NULL},
                                           {other_name, play_frame, other, NULL}}});
    level_free(ours);
    level_free(other);
}

static void measure_crowd(const level_recipe *how, const scene *casts) {
    if (!bench_wanted(how->name)) {
        return;
    }
    level *l = level_new(how, false);
    entrant peers[2] = {box2d2_entrant(casts, false)};
#ifdef BENCH_HAVE_BOX2D3
    peers[1] = box2d3_entrant(casts, false);
#endif
    bench_run(&(bench_row){.name = how->name,
                           .inputs = CHARACTERS,
                           .target = how->target,
                           .against = BENCH_BOX2D2,
                           .contestants = {{"collide2d", play_frame, l, NULL},
                                           peers[0].contestant,
                                           peers[1].contestant}});
    for (int i = 0; i < 2 && peers[i].contestant.run; i++) {
        peers[i].release(peers[i].contestant.context);
    }
    level_free(l);
}

int main(int argc, char **argv) {
    static const cave_recipe caves[] = {
        {.name = "cave: box slides on a wall", .tile = 16},
        {.name = "cave: from resting flush", .tile = 16, .flush = true},
        {.name = "cave: tiles of 13.7, map placed", .tile = 13.7F, .place = {-5021.3F, 777.7F}},
        {.name = "cave: with a filter", .tile = 16, .filtered = true},
        {.name = "cave: with a few ramps", .tile = 16, .ramp_period = 100},
        {.name = "cave: half of it ramps", .tile = 16, .ramp_period = 2},
        {.name = "cave: half of it half blocks", .tile = 16, .ramp_period = 2, .odd = HALF_BLOCKS},
        {.name = "cave: half of it one-way", .tile = 16, .ramp_period = 2, .odd = ONE_WAY_BLOCKS},
        {.name = "cave: tiles of 4", .tile = 4}};
    static const level_recipe platformers[] = {
        {"platformer: box on full tiles", 512, 16, .target = 0.25},
        {"platformer: box on slopes", 512, 16, .slopes = true, .target = 0.125},
        {"platformer: capsule on full tiles", 512, 16, .capsule = true, .target = 0.5},
        {"platformer: capsule on slopes", 512, 16, .slopes = true, .capsule = true, .target = 0.5}};
    static const level_recipe crowds[] = {
        {"crowd of boxes, 512 x 256 tiles", 512, 16, true, false, true, 1.0 / 6},
        {"crowd of capsules, 512 x 256 tiles", 512, 16, true, true, true, 0},
        {"crowd of boxes, 4096 x 4096 tiles", 4096, 256, true, false, true, 1.0 / 6}};
    bench_start(argc, argv);
    for (size_t i = 0; i < sizeof caves / sizeof *caves; i++) {
        measure_cave(&caves[i]);
    }
    for (size_t i = 0; i < sizeof platformers / sizeof *platformers; i++) {
        measure_platformer(&platformers[i]);
    }
    scene *casts = scene_new(&(recipe){.asked = SWEEP, .vertices_a = 8, .vertices_b = 8}, 1);
    for (size_t i = 0; i < sizeof crowds / sizeof *crowds - bench_quick(); i++) {
        measure_crowd(&crowds[i], casts);
    }
    scene_free(casts);
    return bench_finish();
}
