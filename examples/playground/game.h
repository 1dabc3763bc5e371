/* A small platformer. game.c is the part to read; the rest loads, draws and replays it. */
#ifndef PLAYGROUND_GAME_H
#define PLAYGROUND_GAME_H

#include <collide2d/level.h>

enum { MAX_ACTORS = 64, MAX_CONTACTS = 16 };

enum button { LEFT = 1, RIGHT = 2, JUMP = 4, DOWN = 8, ROUND = 16 };

typedef struct platform {
    c2d_id id;
    c2d_vec2 hinge;  /* where its origin starts */
    c2d_vec2 travel; /* from one end of its track to the other */
    float swing;     /* the radians that it turns on the way */
    int frames;      /* there and back, with a rest at each end */
    float stroke;    /* the frames that one way takes */
    bool throws;     /* it passes its speed on to the player */
} platform;

typedef struct crate {
    c2d_id id;
    float fall;
} crate;

typedef struct game {
    c2d_level_file *file;
    c2d_level *level;
    c2d_world *world;
    float unit; /* a sixteenth of the player's height */

    c2d_id player;
    c2d_pose spawn;
    float abyss; /* falling past this y starts the player again */
    c2d_shape *standing, *crouching, *ball;
    c2d_vec2 velocity;
    float drift; /* the sideways speed of the floor that it jumped off */
    bool swimming;
    unsigned held; /* the buttons of the last frame */
    int frame, coins, crushes;

    /* The player's latest move, and the buffers that it borrows. */
    c2d_move_result move;
    c2d_move_contact contacts[MAX_CONTACTS], crossings[MAX_CONTACTS];

    platform platforms[MAX_ACTORS];
    crate crates[MAX_ACTORS];
    size_t platform_count, crate_count;
} game;

/* False, with the cause printed, if the level cannot be played. Call game_close() either way. */
bool game_open(game *g, const char *path);
void game_close(game *g);

/* Plays one frame, a 60th of a second, with these buttons down. */
void game_step(game *g, unsigned buttons);

/* Plays a script of buttons and checks, and tells whether all the checks held. */
bool game_replay(game *g, const char *path);

/* Whether a collider is an object of the level with this class. */
bool game_is_a(const game *g, c2d_id id, const char *class_name);

#endif
