/* A tour of collide2d: shapes of every kind, rays and a sweep in a level, printed and drawn. */
#ifndef DEMO_H
#define DEMO_H

#include <collide2d/level.h>

enum { ACTOR_COUNT = 11 };

typedef struct actor {
    const char *name;
    c2d_shape *shape;
    c2d_pose pose;
} actor;

typedef struct stage {
    c2d_level *level;
    c2d_world *world; /* the level's colliders */
    c2d_svg *picture;
    c2d_box bounds;
    float unit; /* about half the size of an actor */
    actor actors[ACTOR_COUNT];
    c2d_vec2 eye; /* a place in the open */
} stage;

/* Makes the actors and finds places where they dip into the level, whatever it looks like. */
void place_actors(stage *scene);

/* Prints and draws the level and all that happens in it. */
void report(const stage *scene);

#endif
