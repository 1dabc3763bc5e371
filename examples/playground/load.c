/* Sets a level up for play. It needs nothing but something solid, and may also have objects of the
 * classes "player", "crate", "spring", "coin", "label", "conveyor" (with the property speed), and
 * "platform" and "flipper" (with dx, dy, degrees, frames and stroke). */
#include "game.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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

/* A collider turns about its shape's origin, so that is moved to the object's own position. */
static void add_platform(game *g, const c2d_level_item *o) {
    c2d_shape *shape = c2d_shape_transformed(
        o->shape, &(c2d_affine){1, 0, 0, 1, -o->position.x, -o->position.y}, 1);
    if (shape && g->platform_count < MAX_ACTORS) {
        float frames = fmaxf(number(o, "frames", 240), 1);
        g->platforms[g->platform_count++] =
            (platform){.id = c2d_world_add(g->world, shape,
                                           &(c2d_pose){o->position.x, o->position.y, 1, 0}, NULL),
                       .hinge = o->position,
                       .travel = {number(o, "dx", 0), number(o, "dy", 0)},
                       .swing = number(o, "degrees", 0) * 3.14159265F / 180,
                       .frames = (int)frames,
                       .stroke = fmaxf(number(o, "stroke", frames / 3), 1),
                       .throws = strcmp(o->class_name, "flipper") == 0};
    }
    c2d_shape_release(shape);
}

static void add_conveyor(game *g, const c2d_level_item *o) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.conveyor.x = number(o, "speed", 1);
    c2d_world_add(g->world, o->shape, NULL, &options);
}

static void add_crate(game *g, const c2d_level_item *o) {
    if (c2d_shape_kind(o->shape) == C2D_KIND_RECT && c2d_shape_area(o->shape) > 0) {
        g->crates[g->crate_count++] = (crate){add_actor(g, o->shape, C2D_COLLIDER_PUSHABLE), 0};
    }
}

/* Objects that the level has made solid itself stay as they are. */
static void add_each(game *g, const char *class_name, void (*add)(game *, const c2d_level_item *)) {
    const c2d_level_item *objects[MAX_ACTORS];
    size_t count = c2d_level_objects(g->level, class_name, objects, MAX_ACTORS);
    for (size_t i = 0; i < count && i < MAX_ACTORS; i++) {
        if (objects[i]->shape && objects[i]->role == C2D_ROLE_NONE) {
            add(g, objects[i]);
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
    add_each(g, "platform", add_platform);
    add_each(g, "flipper", add_platform);
    add_each(g, "conveyor", add_conveyor);
    add_each(g, "crate", add_crate);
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
