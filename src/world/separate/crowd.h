/* One call's view of a crowd. Each body may move a short way, and each overlap or near miss becomes
 * a linear constraint on those moves. The solver looks for the least moves that meet them all.
 * Nothing here is exact but the last step, which checks each move against the walls. */
#ifndef C2D_WORLD_SEPARATE_CROWD_H
#define C2D_WORLD_SEPARATE_CROWD_H

#include "convex/pair.h"
#include "world/state.h"

typedef struct c2d_crowd_body {
    c2d_dvec centre;
    double radius;   /* about the centre, it holds the shape */
    double reach;    /* how far it may move */
    double mobility; /* one over its weight */
    c2d_box range;   /* once walls are sought: all that it can touch, or empty if it stays put */
    uint64_t group;
    uint32_t slot;
    bool is_disc;
    bool is_crowded; /* some contact names it */
} c2d_crowd_body;

/* Two bodies are apart while gap + normal . (move of b - move of a) is at least 0. */
typedef struct c2d_crowd_contact {
    c2d_dvec normal;
    double gap;
    double share; /* of a push, the part that a takes */
    double push;  /* how far it has pushed the two so far */
    uint32_t a, b;
} c2d_crowd_contact;

/* A body is clear of a wall while gap + normal . move is at least 0. */
typedef struct c2d_crowd_plane {
    c2d_dvec normal;
    double gap, push;
    uint32_t body;
} c2d_crowd_plane;

/* A convex part of a collider that is not in the crowd. */
typedef struct c2d_crowd_wall {
    c2d_part part;
    c2d_dvec one_way; /* a unit vector, or zero */
    double size;      /* the longer side of its box */
} c2d_crowd_wall;

/* A wall within a body's reach. */
typedef struct c2d_near_wall {
    c2d_dvec normal; /* from the wall toward the body */
    double gap;      /* negative if the body starts in it */
    uint32_t wall, body;
} c2d_near_wall;

/* An array that grows. */
typedef struct c2d_crowd_list {
    void *items;
    size_t count, capacity;
} c2d_crowd_list;

typedef struct c2d_crowd {
    const char *function;
    const c2d_world *world;
    uint32_t count;
    c2d_crowd_body *bodies; /* once they are sorted, by row of the grid and then by column */
    c2d_dvec *moves;
    uint32_t *members; /* a bit for each slot of the world */
    double cell_size;
    c2d_crowd_list contacts, planes, walls, near_walls;
    bool failed; /* memory ran out, and that has been reported */
} c2d_crowd;

/* Returns a new last item, or NULL if the crowd has failed. */
void *c2d_crowd_append(c2d_crowd *crowd, c2d_crowd_list *list, size_t item_size);

c2d_part c2d_crowd_part(const c2d_crowd *crowd, uint32_t body);

/* The steps of a call, in order. */
void c2d_crowd_find_contacts(c2d_crowd *crowd);
void c2d_crowd_find_walls(c2d_crowd *crowd);
void c2d_crowd_solve(c2d_crowd *crowd, uint32_t passes);
void c2d_crowd_stop_at_walls(c2d_crowd *crowd);

/* Where a body's move takes it, in floats and within the coordinate range. */
c2d_vec2 c2d_crowd_goal(const c2d_crowd *crowd, uint32_t body);

#endif
