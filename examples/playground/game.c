/* The rules of the game. Speeds are per frame, in units, and y points down as it does in Tiled. */
#include "game.h"

#include <math.h>
#include <string.h>

static const float run_speed = 2;
static const float run_gain = 0.25F;
static const float gravity = 0.25F;
static const float jump_speed = 5.25F;
static const float spring_speed = 8.5F;
static const float top_fall = 8;

/* Giving an up is all it takes to get floors, slopes, stairs and the rest. */
static c2d_move_options platformer(void) {
    c2d_move_options options;
    c2d_move_options_init(&options, sizeof options);
    options.up = (c2d_vec2){0, -1};
    return options;
}

bool game_is_a(const game *g, c2d_id id, const char *class_name) {
    c2d_level_source source;
    return c2d_level_identify(g->level, id, C2D_NO_PART, C2D_NO_PART, &source) && source.object &&
           strcmp(source.object->class_name, class_name) == 0;
}

static c2d_pose platform_pose(const platform *p, int frame) {
    float from_middle = fabsf((float)(frame % p->frames) - (float)p->frames / 2);
    float along = fminf(fmaxf(0.5F + ((float)p->frames / 4 - from_middle) / p->stroke, 0), 1);
    c2d_pose pose;
    c2d_pose_set(&pose, p->hinge.x + p->travel.x * along, p->hinge.y + p->travel.y * along,
                 p->swing * along);
    return pose;
}

/* The player leaves the surface no slower than it moves. */
static void throw_player(game *g, const c2d_surface *surface) {
    c2d_vec2 n = surface->normal;
    float closing =
        (surface->motion.x - g->velocity.x) * n.x + (surface->motion.y - g->velocity.y) * n.y;
    g->velocity.x += fmaxf(closing, 0) * n.x;
    g->velocity.y += fmaxf(closing, 0) * n.y;
}

/* Platforms move first. Each carries its riders, pushes what is in its way, and may crush it. */
static void move_platforms(game *g) {
    c2d_passenger passengers[MAX_ACTORS];
    c2d_surface surfaces[MAX_ACTORS];
    c2d_move_options options = platformer();
    options.surfaces = surfaces;
    for (size_t i = 0; i < g->platform_count; i++) {
        const platform *p = &g->platforms[i];
        c2d_pose pose = platform_pose(p, g->frame);
        size_t count =
            c2d_world_move_platform(g->world, p->id, &pose, &options, passengers, MAX_ACTORS);
        for (size_t j = 0; j < count && j < MAX_ACTORS; j++) {
            uint32_t state = passengers[j].collider == g->player ? passengers[j].state : 0;
            if (state & C2D_CRUSHED) {
                g->crushes++;
                c2d_world_teleport(g->world, g->player, &g->spawn);
            } else if ((state & C2D_PUSHED) && p->throws) {
                throw_player(g, &surfaces[j]);
            }
        }
    }
}

/* The player pushes crates by walking into them. All that is left to do is to let them fall. */
static void drop_crates(game *g) {
    c2d_move_options options = platformer();
    c2d_move_result result;
    c2d_move_result_init(&result, sizeof result);
    for (size_t i = 0; i < g->crate_count; i++) {
        crate *c = &g->crates[i];
        options.velocity.y = fminf(c->fall + gravity * g->unit, top_fall * g->unit);
        c2d_world_move(g->world, c->id, 0, options.velocity.y, &options, &result);
        c->fall = result.velocity.y;
    }
}

/* A change of shape waits until there is room for it. */
static void choose_shape(game *g, unsigned buttons) {
    c2d_shape *wanted = buttons & ROUND ? g->ball : g->standing;
    wanted = buttons & DOWN ? g->crouching : wanted;
    if (c2d_world_fits(g->world, g->player, wanted, NULL, NULL)) {
        c2d_world_set_shape(g->world, g->player, wanted);
    }
}

/* A jump keeps the speed of the floor, be that a platform or a conveyor. */
static void jump_off_floor(game *g) {
    c2d_pose last_pose;
    const c2d_pose *from = NULL;
    for (size_t i = 0; i < g->platform_count; i++) {
        if (g->platforms[i].id == g->move.floor.collider) {
            last_pose = platform_pose(&g->platforms[i], g->frame - 1);
            from = &last_pose;
        }
    }
    c2d_surface floor;
    c2d_world_surface_motion(g->world, g->player, &g->move.floor, from, NULL, &floor);
    g->drift = floor.motion.x;
    g->velocity.x += g->drift;
    g->velocity.y += fminf(floor.motion.y, 0);
}

static void accelerate(game *g, unsigned buttons, bool jumping) {
    float unit = g->swimming ? 0.7F * g->unit : g->unit;
    bool on_floor = g->move.state & C2D_ON_FLOOR;
    g->drift = on_floor || g->swimming ? 0 : g->drift;
    float wanted = g->drift + run_speed * unit * (float)(!!(buttons & RIGHT) - !!(buttons & LEFT));
    g->velocity.x += fminf(fmaxf(wanted - g->velocity.x, -run_gain * unit), run_gain * unit);
    g->velocity.y = fminf(g->velocity.y + gravity * unit, (g->swimming ? 1 : top_fall) * unit);
    if (on_floor && game_is_a(g, g->move.floor.collider, "spring")) {
        g->velocity.y = -spring_speed * unit;
    } else if (jumping && (on_floor || g->swimming)) {
        g->velocity.y = -jump_speed * unit;
        if (on_floor) {
            jump_off_floor(g);
        }
    }
}

/* Sensors never block. The move lists those that its path met, however fast it was. */
static void visit_sensors(game *g) {
    g->swimming = false;
    for (uint32_t i = 0; i < g->move.crossing_count && i < MAX_CONTACTS; i++) {
        const c2d_move_contact *crossed = &g->crossings[i];
        c2d_level_source source;
        if (game_is_a(g, crossed->collider, "coin")) {
            g->coins++;
            c2d_world_remove(g->world, crossed->collider);
        } else if (c2d_level_identify(g->level, crossed->collider, crossed->part, crossed->subpart,
                                      &source)) {
            g->swimming |= source.role == C2D_ROLE_WATER || source.role == C2D_ROLE_LADDER;
        }
    }
}

static void move_player(game *g, unsigned buttons) {
    bool jump_pressed = buttons & ~g->held & JUMP;
    c2d_move_options options = platformer();
    if (jump_pressed && (buttons & DOWN)) {
        options.flags = C2D_MOVE_DROP_THROUGH;
    }
    choose_shape(g, buttons);
    accelerate(g, buttons, jump_pressed && !(buttons & DOWN));
    options.velocity = g->velocity;
    c2d_world_move(g->world, g->player, g->velocity.x, g->velocity.y, &options, &g->move);
    g->velocity = g->move.velocity; /* less what floors, walls and ceilings took from it */
    visit_sensors(g);
    if (g->move.position.y > g->abyss) {
        c2d_world_teleport(g->world, g->player, &g->spawn);
    }
}

void game_step(game *g, unsigned buttons) {
    g->frame++;
    move_platforms(g);
    drop_crates(g);
    move_player(g, buttons);
    g->held = buttons;
}
