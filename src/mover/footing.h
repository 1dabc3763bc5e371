/* What a mover stands on. It may stand on several colliders or tiles at once, but only one of them
 * bears it, and only that one's sideways motion carries it. */
#ifndef C2D_MOVER_FOOTING_H
#define C2D_MOVER_FOOTING_H

#include "mover/mover.h"

/* Whether the mover stands on one collider, were there no other. It stays where it is. */
bool c2d_stands_on(c2d_mover *m, c2d_id collider, c2d_move_contact *floor);

/* More floors than this under one mover are not told apart. */
enum { C2D_MAX_FOOTINGS = 8 };

/* The floors under a mover, one for each collider. The first bears it, and if it is a tile map, its
 * `tile` is the one nearest the middle of the mover's feet. */
typedef struct c2d_footings {
    uint32_t count;
    c2d_move_contact floors[C2D_MAX_FOOTINGS];
} c2d_footings;

void c2d_find_footings(c2d_mover *m, c2d_footings *out);

/* A motion, plus what a conveyor that bears the mover adds to it. */
c2d_dvec c2d_ride_conveyor(c2d_mover *m, c2d_dvec motion);

#endif
