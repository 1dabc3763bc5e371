/* Sets a level up for play. It needs nothing but something solid, and may also have objects of the
 * classes "player", "crate", "platform" (with the properties dx, dy and frames), "spring", "coin"
 * and "label". */
#include "game.h"

#include <math.h>
#include <stdio.h>

enum { SPAWN_GRID = 64, MAX_MEASURED = 65536 };

static c2d_id add_actor(game *g, const c2d_shape *shape, uint32_t flags) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = flags;
    return c2d_world_add(g->world, shape, NULL, &options);
}

static float number(const c2d_level_item *object, const char *name, float otherwise) {
    const c2d_property *property = c2d_level_property(object, name);
    return property && fabs(property->number) < 1e6 ? (float)property->number : otherwise;
}

/* Objects that the level has made solid itself stay as they are. */
static void add_actors(game *g) {
    const c2d_level_item *objects[MAX_ACTORS];
    size_t count = c2d_level_objects(g->level, "platform", objects, MAX_ACTORS);
    for (size_t i = 0; i < count && i < MAX_ACTORS; i++) {
        const c2d_level_item *o = objects[i];
        if (o->shape && o->role == C2D_ROLE_NONE) {
            g->platforms[g->platform_count++] = (platform){add_actor(g, o->shape, 0),
                                                           {number(o, "dx", 0), number(o, "dy", 0)},
                                                           (int)fmaxf(number(o, "frames", 240), 1)};
        }
    }
    count = c2d_level_objects(g->level, "crate", objects, MAX_ACTORS);
    for (size_t i = 0; i < count && i < MAX_ACTORS; i++) {
        const c2d_level_item *o = objects[i];
        if (o->shape && o->role == C2D_ROLE_NONE && c2d_shape_kind(o->shape) == C2D_KIND_RECT &&
            c2d_shape_area(o->shape) > 0) {
            g->crates[g->crate_count++] = (crate){add_actor(g, o->shape, C2D_COLLIDER_PUSHABLE), 0};
        }
    }
}

/* That of the level's cells, or 16 if it has none. */
static float cell_size(const game *g) {
    const c2d_level_item *layers[MAX_ACTORS];
    size_t count = c2d_level_layers(g->level, NULL, layers, MAX_ACTORS);
    for (size_t i = 0; i < count && i < MAX_ACTORS; i++) {
        if (layers[i]->kind == C2D_ITEM_TILE_LAYER) {
            return fminf(layers[i]->extent.x, layers[i]->extent.y);
        }
    }
    return 16;
}

/* The player is one cell large, and its position is the middle of its feet. */
static void add_player(game *g) {
    float size = cell_size(g);
    g->unit = size / 16;
    g->standing = c2d_rect_new(-size / 2, -size, size, size);
    g->crouching = c2d_rect_new(-size / 2, -size / 2, size, size / 2);
    g->ball = c2d_circle_new(0, -size / 2, size / 2);
    g->player = add_actor(g, g->standing, C2D_COLLIDER_RIDER);
    c2d_move_result_init(&g->move, sizeof g->move);
    g->move.contacts = g->contacts;
    g->move.crossings = g->crossings;
    g->move.contact_capacity = g->move.crossing_capacity = MAX_CONTACTS;
}

/* Takes a place if the player fits there and, as a dry run shows, would fall onto a floor. */
static bool try_spawn(game *g, float x, float y) {
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.flags = C2D_MOVE_DRY_RUN;
    options.up.y = -1;
    g->spawn = (c2d_pose){.x = x, .y = y};
    return c2d_world_set_pose(g->world, g->player, &g->spawn) &&
           c2d_world_fits(g->world, g->player, NULL, NULL, NULL) &&
           c2d_world_move(g->world, g->player, 0, 1000 * g->unit, &options, &g->move) &&
           (g->move.state & C2D_ON_FLOOR);
}

static c2d_box solid_bounds(const game *g) {
    static const c2d_level_collider *colliders[MAX_MEASURED];
    size_t count = c2d_level_colliders(g->level, colliders, MAX_MEASURED);
    c2d_box all = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < count && i < MAX_MEASURED; i++) {
        c2d_box box;
        c2d_shape_bounds(colliders[i]->shape, &colliders[i]->pose, &box);
        all = (c2d_box){{fminf(all.min.x, box.min.x), fminf(all.min.y, box.min.y)},
                        {fmaxf(all.max.x, box.max.x), fmaxf(all.max.y, box.max.y)}};
    }
    return all;
}

/* At the level's own player if there is one, or else anywhere, and at worst on top of it all. */
static bool find_spawn(game *g) {
    const c2d_level_item *start = NULL;
    c2d_box box;
    if (c2d_level_objects(g->level, "player", &start, 1) && start->shape &&
        c2d_shape_bounds(start->shape, NULL, &box) &&
        try_spawn(g, (box.min.x + box.max.x) / 2, box.max.y)) {
        return true;
    }
    box = solid_bounds(g);
    for (int row = SPAWN_GRID; row >= 0 && box.min.x <= box.max.x; row--) {
        for (int i = 0; i < SPAWN_GRID; i++) {
            int col = (i + SPAWN_GRID / 2) % SPAWN_GRID;
            if (try_spawn(g, box.min.x + (box.max.x - box.min.x) * (float)col / SPAWN_GRID,
                          box.min.y + (box.max.y - box.min.y) * (float)row / SPAWN_GRID)) {
                return true;
            }
        }
    }
    return false;
}

static void print_warnings(const c2d_level_file *file) {
    const char *warnings[MAX_CONTACTS];
    size_t count = c2d_level_file_warnings(file, warnings, MAX_CONTACTS);
    for (size_t i = 0; i < count && i < MAX_CONTACTS; i++) {
        fprintf(stderr, "playground: warning: %s\n", warnings[i]);
    }
}

bool game_open(game *g, const char *path) {
    *g = (game){.file = c2d_level_file_load(path, NULL)};
    g->level = g->file ? c2d_level_at(g->file, 0) : NULL;
    g->world = g->level ? c2d_world_new(NULL) : NULL;
    if (!g->world || !c2d_level_add_to_world(g->level, g->world)) {
        fprintf(stderr, "playground: %s\n", c2d_last_error_message());
        return false;
    }
    print_warnings(g->file);
    c2d_clear_error();
    add_actors(g);
    add_player(g);
    g->abyss = solid_bounds(g).max.y + 256 * g->unit;
    if (!find_spawn(g)) {
        fprintf(stderr, "playground: %s has no floor to stand on\n", path);
        return false;
    }
    return true;
}

void game_close(game *g) {
    c2d_shape_release(g->standing);
    c2d_shape_release(g->crouching);
    c2d_shape_release(g->ball);
    c2d_world_free(g->world);
    c2d_level_file_free(g->file);
}
