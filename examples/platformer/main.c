/* A platformer on a Tiled level, played by a script: run right, jump once, and drop once.
 *
 * It shows loading a level, gravity with the mover, slopes, a one-way ledge, sensors, and the way
 * from a contact back to the tile or object in the editor. It takes the path of level.tmx. */
#include <collide2d/level.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES = 200, JUMP_FRAME = 56, DROP_FRAME = 100, MAX_CROSSINGS = 16 };
enum { HERO = 32 }; /* a category clear of the level's own five bits */

static const float dt = 1.0F / 60;
static const float run_speed = 90;
static const float jump_speed = 280;
static const float gravity = 900; /* y points down, as in the editor */

typedef struct game {
    c2d_level *level;
    c2d_world *world;
    c2d_id hero;
    int frame;
    const char *ground; /* the class of the tile last stood on */
    bool swimming;
} game;

static c2d_id add_hero(c2d_world *world, c2d_vec2 feet) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.category = HERO;
    c2d_shape *body = c2d_rect_new(-5, -14, 10, 14);
    c2d_id id = c2d_world_add(world, body, &(c2d_pose){.x = feet.x, .y = feet.y}, &options);
    c2d_shape_release(body);
    return id;
}

static bool identify(const game *g, const c2d_move_contact *contact, c2d_level_source *source) {
    return c2d_level_identify(g->level, contact->collider, contact->part, contact->subpart, source);
}

static void notice_ground(game *g, const c2d_move_result *result) {
    c2d_level_source source;
    if ((result->state & C2D_ON_FLOOR) && identify(g, &result->floor, &source) && source.tile &&
        strcmp(source.tile->class_name, g->ground) != 0) {
        g->ground = source.tile->class_name;
        printf("frame %d: on %s at cell (%d, %d)\n", g->frame, g->ground, (int)source.col,
               (int)source.row);
    }
}

static void notice_sensors(game *g, const c2d_move_result *result) {
    bool in_water = false;
    for (uint32_t i = 0; i < result->crossing_count && i < MAX_CROSSINGS; i++) {
        c2d_level_source source;
        if (!identify(g, &result->crossings[i], &source)) {
            continue;
        }
        in_water = in_water || source.role == C2D_ROLE_WATER;
        const c2d_property *worth =
            source.object ? c2d_level_property(source.object, "worth") : NULL;
        if (worth) {
            printf("frame %d: a %s worth %g\n", g->frame, source.object->class_name, worth->number);
            c2d_world_remove(g->world, result->crossings[i].collider);
        }
    }
    if (in_water && !g->swimming) {
        printf("frame %d: splash\n", g->frame);
    }
    g->swimming = in_water;
}

static void play(game *g) {
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up = (c2d_vec2){0, -1};
    c2d_move_contact crossings[MAX_CROSSINGS];
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    result.crossings = crossings;
    result.crossing_capacity = MAX_CROSSINGS;

    for (g->frame = 1; g->frame <= FRAMES; g->frame++) {
        c2d_vec2 velocity = {run_speed, result.velocity.y + gravity * dt};
        if (g->frame == JUMP_FRAME && (result.state & C2D_ON_FLOOR)) {
            velocity.y = -jump_speed;
        }
        options.velocity = velocity; /* It comes back less what floors and walls took. */
        options.flags = g->frame == DROP_FRAME ? C2D_MOVE_DROP_THROUGH : 0;
        c2d_world_move(g->world, g->hero, velocity.x * dt, velocity.y * dt, &options, &result);
        notice_ground(g, &result);
        notice_sensors(g, &result);
    }
    printf("ends at (%g, %g)%s\n", result.position.x, result.position.y,
           result.state & C2D_ON_WALL ? ", against a wall" : "");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: platformer LEVEL\n");
        return 2;
    }
    c2d_level_file *file = c2d_level_file_load(argv[1], NULL);
    if (!file) {
        fprintf(stderr, "%s\n", c2d_last_error_message());
        return 1;
    }
    game g = {.level = c2d_level_at(file, 0), .world = c2d_world_new(NULL), .ground = ""};
    const c2d_level_item *start = NULL;
    c2d_level_objects(g.level, "start", &start, 1);
    if (start && c2d_level_add_to_world(g.level, g.world)) {
        g.hero = add_hero(g.world, start->position);
        play(&g);
    }

    c2d_world_free(g.world);
    c2d_level_file_free(file);
    if (c2d_last_error() || !g.hero) {
        fprintf(stderr, "%s\n",
                c2d_last_error() ? c2d_last_error_message() : "no object is called \"start\"");
        return 1;
    }
    return 0;
}
