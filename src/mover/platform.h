/* A moving platform and its passengers in the course of one call.
 *
 * The platform goes in steps that turn it so little that, seen from it, a passenger comes in a
 * straight line. A step has four stages:
 *
 * 1. Find who rides it (platform_riders.c). Then it takes its new pose.
 * 2. Give each mover near it a *ghost*: where the mover would be, had it been fixed to the
 * platform. Drag the ghost toward the mover, against the platform alone. If it gets there the mover
 * was not in the way, and otherwise the mover must go to where it stops (platform_ghost.c).
 * 3. Move the passengers, against all but the platform. The ghost follows one that is turned aside,
 *    and so on until they agree (platform_carry.c).
 * 4. Set them down. One that cannot join its ghost is crushed.
 *
 * A ghost never passes through the platform, so neither does a passenger that has joined it. */
#ifndef C2D_MOVER_PLATFORM_H
#define C2D_MOVER_PLATFORM_H

#include "mover/mover.h"
#include "mover/surface.h"

enum {
    C2D_LOCAL_PASSENGERS = 64,
    C2D_PASSENGER_FLAGS = C2D_COLLIDER_RIDER | C2D_COLLIDER_PUSHABLE
};

typedef enum c2d_passenger_task {
    C2D_TASK_NONE,  /* the step has not touched it */
    C2D_TASK_CARRY, /* to go to its goal, if it can */
    C2D_TASK_JOIN,  /* to come together with its ghost */
    C2D_TASK_DONE
} c2d_passenger_task;

/* What a passenger has for one step. */
typedef struct c2d_passenger_step {
    c2d_vec2 start, goal, ghost;
    c2d_vec2 grip;  /* the point of the platform whose motion carries it, before the step */
    c2d_vec2 floor; /* the normal of what it rides */
    c2d_id host;    /* what it rides: the platform, another passenger, or 0 */
    float lead;     /* how far to the front it stands */
    uint32_t tier;  /* 1 on the platform, one more on each passenger; 0 if it rides nothing */
    uint8_t task;
    uint8_t round;  /* the latest in which it had a turn */
    uint8_t pushes; /* how often it has gone toward its ghost */
    bool has_ghost;
    bool in_the_way;
    bool one_way; /* what last stopped its ghost is */
} c2d_passenger_step;

typedef struct c2d_platform_passenger {
    c2d_passenger report;
    c2d_surface surface;
    c2d_vec2 origin;
    c2d_passenger_step step;
} c2d_platform_passenger;

typedef struct c2d_platform_move {
    c2d_world *world;
    c2d_transaction transaction;
    c2d_collider platform;  /* at the pose that it has in the world */
    c2d_rigid_motion whole; /* of the call */
    c2d_pose from, to;      /* of the step */
    double turn;            /* of the step, in radians */

    c2d_platform_passenger *list;
    size_t count, capacity;
    uint32_t tiers;       /* the highest of any rider in the step */
    uint32_t shoves_left; /* in the step: the bound on the work of moving crowds */
    c2d_platform_passenger local[C2D_LOCAL_PASSENGERS];

    c2d_move_result result;
    c2d_mover mover; /* the current passenger, or its ghost */
} c2d_platform_move;

/* platform.c */

bool c2d_can_be_passenger(const c2d_platform_move *move, const c2d_collider *collider);

/* One that is not yet listed, and that this step has not touched. */
c2d_platform_passenger c2d_new_passenger(const c2d_collider *collider);

/* NULL if it is not listed. */
c2d_platform_passenger *c2d_find_passenger(const c2d_platform_move *move, c2d_id id);

/* Lists a passenger, which may move the list. If memory runs out, the transaction fails. */
bool c2d_add_passenger(c2d_platform_move *move, const c2d_platform_passenger *passenger);

/* Makes a passenger the current mover. It meets only the collider `only`, unless that is 0. */
c2d_mover *c2d_load_passenger(c2d_platform_move *move, c2d_id id, c2d_id only);

/* Visit, with the move as context, the colliders that may touch the platform in the step, and those
 * that may touch a box. */
void c2d_visit_platform_path(c2d_platform_move *move, c2d_collider_visitor visit);
void c2d_visit_box_neighbours(c2d_platform_move *move, c2d_box box, c2d_collider_visitor visit,
                              void *context);

/* Notes the platform's surface at a contact of the current mover as the one that moves it. */
void c2d_note_platform_surface(const c2d_platform_move *move, c2d_platform_passenger *passenger,
                               const c2d_move_contact *contact);

/* The same for a contact with another passenger, which passes its own surface's motion on. */
void c2d_pass_on_surface(const c2d_platform_move *move, const c2d_platform_passenger *source,
                         const c2d_move_contact *contact, c2d_platform_passenger *passenger);

/* platform_riders.c */

/* With the platform at the start of the step, gives a host to each mover that it will carry. */
void c2d_find_riders(c2d_platform_move *move);

/* platform_ghost.c */

/* What the step adds to a point that is fixed to the platform. */
c2d_dvec c2d_platform_drift(const c2d_platform_move *move, c2d_dvec point);

/* How far the step may leave the current mover from where it belongs, by turning and by rounding.
 */
double c2d_platform_slack(const c2d_platform_move *move);

/* With the platform at the end of the step, gives each rider its goal, and lists those in the way.
 */
void c2d_place_ghosts(c2d_platform_move *move);

/* Drags a passenger's ghost toward a position, and returns whether it got there. */
bool c2d_drag_ghost(c2d_platform_move *move, c2d_platform_passenger *passenger, c2d_vec2 to);

/* platform_carry.c */

void c2d_move_passengers(c2d_platform_move *move);

#endif
