/* A horde game seen from above, played by a script. Slimes pour from one spot and crowd the hero,
 * who swings a sword and fires shots that ricochet. Water slows whoever wades in it.
 *
 * Halfway through, the game is saved. A second player loads it, and must see the same end. */
#include <collide2d/collide2d.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLS = 20, ROWS = 9, TILE = 16, MAX_SLIMES = 120, FRAMES = 600 };
enum {
    STONE = 1,
    WATER = 2,
    HERO = 4,
    SLIME = 8,
    SWORD = 16
}; /* categories, and the first tiles */

/* clang-format off */
static const char *const plan[ROWS] = {
    "####################",
    "#........#.........#",
    "#........#.........#",
    "#.....~~~~~........#",
    "#.....~~~~~....#...#",
    "#.....~~~~~........#",
    "#........#.........#",
    "#........#.........#",
    "####################",
};
/* clang-format on */

/* All that the world does not hold. A slime's user data is its number plus 1. */
typedef struct game {
    c2d_id hero, sword, slimes[MAX_SLIMES];
    bool is_wet[MAX_SLIMES];
    int frame, spawned, cut, sparks, shot, bounces, splashes, bites;
} game;

static c2d_id add(c2d_world *world, c2d_shape *shape, c2d_pose pose, c2d_collider_options options) {
    options.size = sizeof options;
    c2d_id id = c2d_world_add(world, shape, &pose, &options);
    c2d_shape_release(shape);
    return id;
}

static c2d_world *start(game *g) {
    c2d_world *world = c2d_world_new(NULL);
    c2d_shape *map = c2d_tilemap_new(COLS, ROWS, TILE, TILE);
    c2d_tile_options water = {.size = sizeof water, .flags = C2D_TILE_SENSOR, .category = WATER};
    c2d_tilemap_define(map, WATER, NULL, &water);
    for (int i = 0; i < COLS * ROWS; i++) {
        char cell = plan[i / COLS][i % COLS];
        c2d_tilemap_set(map, i % COLS, i / COLS, cell == '#' ? STONE : cell == '~' ? WATER : 0);
    }
    add(world, map, (c2d_pose){0},
        (c2d_collider_options){
            .flags = C2D_COLLIDER_STATIC, .category = STONE | WATER, .mask = SLIME});
    /* The crowd stops just short of the hero, so it is his margin that feels their bites. */
    g->hero = add(world, c2d_circle_new(0, 0, 6), (c2d_pose){.x = 264, .y = 88},
                  (c2d_collider_options){.category = HERO, .mask = SLIME, .margin = 0.5F});
    /* With a true path, the sword cuts all that it swings through between two frames. */
    g->sword = add(world, c2d_capsule_new(8, 0, 20, 0, 1), (c2d_pose){0},
                   (c2d_collider_options){.flags = C2D_COLLIDER_SENSOR | C2D_COLLIDER_FAST |
                                                   C2D_COLLIDER_TRUE_PATH,
                                          .category = SWORD,
                                          .mask = SLIME});
    c2d_world_attach(world, g->sword, g->hero, NULL, 0);
    return world;
}

/* Slimes do not block each other's moves. They are pushed apart afterwards. */
static void move_slimes(c2d_world *world, game *g) {
    for (int i = 0; i < 30 && g->frame % 100 == 0 && g->spawned < MAX_SLIMES; i++, g->spawned++) {
        g->slimes[g->spawned] = add(world, c2d_circle_new(0, 0, 4), (c2d_pose){.x = 24, .y = 72},
                                    (c2d_collider_options){.flags = C2D_COLLIDER_SEES_TILES,
                                                           .category = SLIME,
                                                           .mask = STONE | WATER | HERO | SWORD,
                                                           .user_data = (uint64_t)g->spawned + 1});
    }
    c2d_pose hero;
    c2d_pose at;
    c2d_id alive[MAX_SLIMES];
    size_t count = 0;
    c2d_world_get_pose(world, g->hero, &hero);
    for (int i = 0; i < g->spawned; i++) {
        if (c2d_world_has(world, g->slimes[i])) {
            c2d_world_get_pose(world, g->slimes[i], &at);
            c2d_vec2 way = {hero.x - at.x, hero.y - at.y};
            float speed = (g->is_wet[i] ? 0.5F : 1.5F) / sqrtf(way.x * way.x + way.y * way.y);
            c2d_world_move(world, g->slimes[i], speed * way.x, speed * way.y, NULL, NULL);
            alive[count++] = g->slimes[i];
        }
    }
    c2d_world_separate(world, alive, count, NULL);
}

/* A swing takes four frames, and every other one is to the left. */
static void swing(c2d_world *world, const game *g) {
    int step = g->frame % 40;
    c2d_pose grip;
    c2d_pose_set(&grip, 0, 0, 0.6F * (float)step - 1.2F);
    if (step <= 4) {
        c2d_world_attach(world, g->sword, g->hero, &grip,
                         g->frame / 40 % 2 ? C2D_ATTACH_MIRRORED : 0);
    }
}

/* Each leg starts at the last one's hit, with no epsilon. */
static void fire(c2d_world *world, game *g) {
    c2d_filter filter;
    c2d_filter_init(&filter, sizeof filter);
    filter.flags = C2D_FILTER_SKIP_START;
    filter.mask = STONE | SLIME;
    c2d_pose aim;
    c2d_world_get_pose(world, g->hero, &aim);
    c2d_pose_set(&aim, aim.x, aim.y, (float)g->frame);
    c2d_vec2 at = {aim.x, aim.y};
    c2d_vec2 way = {400 * aim.c, 400 * aim.s};
    c2d_world_hit first;
    for (int leg = 0;
         leg < 5 && c2d_world_raycast(world, at.x, at.y, way.x, way.y, &filter, &first); leg++) {
        if (c2d_world_get_user_data(world, first.id) != 0) {
            g->shot += c2d_world_remove(world, first.id);
            return;
        }
        c2d_vec2 normal = first.hit.normal;
        float into = way.x * normal.x + way.y * normal.y;
        way = (c2d_vec2){way.x - 2 * into * normal.x, way.y - 2 * into * normal.y};
        at = first.hit.point;
        g->bounces++;
    }
}

static void react(c2d_world *world, game *g) {
    size_t count;
    const c2d_tile_pair *tiles = c2d_world_tile_pairs(world, &count);
    for (size_t i = 0; i < count; i++) {
        g->is_wet[tiles[i].user_data - 1] = tiles[i].touching & WATER;
        g->splashes += (tiles[i].began & WATER) != 0;
    }
    /* The hero and the sword were added before any slime, so they come first in their pairs. */
    const c2d_event *began = c2d_world_began(world, &count);
    for (size_t i = 0; i < count; i++) {
        c2d_pair_contact touch;
        if (began[i].a == g->hero) {
            g->bites++;
        } else if (began[i].a == g->sword &&
                   c2d_world_contacts(world, &(c2d_pair){began[i].a, began[i].b}, 1, &touch)) {
            if (touch.fraction > 0 && touch.fraction < 1 && g->sparks++ < 3) {
                printf("frame %.1f: sparks at %.0f, %.0f\n", (double)g->frame + touch.fraction,
                       touch.contact.points[0].x, touch.contact.points[0].y);
            }
            g->cut += c2d_world_remove(world, began[i].b);
        }
    }
}

static void play_until(c2d_world *world, game *g, int last_frame) {
    for (; g->frame < last_frame; g->frame++) {
        move_slimes(world, g);
        swing(world, g);
        if (g->frame % 15 == 0) {
            fire(world, g);
        }
        c2d_world_update(world);
        react(world, g);
    }
}

static void *save(const c2d_world *world, size_t *size) {
    *size = c2d_world_save(world, NULL, 0);
    void *bytes = *size ? malloc(*size) : NULL;
    c2d_world_save(world, bytes, *size);
    return bytes;
}

int main(void) {
    game games[2] = {{0}};
    c2d_world *worlds[2] = {start(&games[0])};
    void *bytes[2];
    size_t sizes[2];
    play_until(worlds[0], &games[0], FRAMES / 2);

    bytes[0] = save(worlds[0], &sizes[0]);
    worlds[1] = c2d_world_load(bytes[0], sizes[0], NULL);
    games[1] = games[0];
    free(bytes[0]);

    for (int i = 0; i < 2; i++) {
        game *g = &games[i];
        play_until(worlds[i], g, FRAMES);
        printf("player %d: %d cut, %d shot, %d bounces, %d splashes, %d bites\n", i + 1, g->cut,
               g->shot, g->bounces, g->splashes, g->bites);
        bytes[i] = save(worlds[i], &sizes[i]);
        c2d_world_free(worlds[i]);
    }
    bool agree =
        bytes[0] && bytes[1] && sizes[0] == sizes[1] && !memcmp(bytes[0], bytes[1], sizes[0]);
    printf("their worlds %s\n", agree ? "are the same, bit for bit" : "differ");
    free(bytes[0]);
    free(bytes[1]);
    if (c2d_last_error()) { /* A failure stays set, so one check covers every call above. */
        fprintf(stderr, "%s\n", c2d_last_error_message());
        return 1;
    }
    return 0;
}
