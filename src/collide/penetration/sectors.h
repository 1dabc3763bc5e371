/* The plane of translations, cut into sectors about zero, each searched out to its own distance. */
#ifndef C2D_COLLIDE_PENETRATION_SECTORS_H
#define C2D_COLLIDE_PENETRATION_SECTORS_H

#include "collide/penetration/nearest_free.h"

/* Angles are in 2^-32 of a turn, measured round a square, and a sector is less than half a turn. */
typedef struct c2d_sector {
    uint32_t start, width;
    double cleared; /* no nearer point in it is free */
} c2d_sector;

enum { C2D_MAX_SECTORS = 64 };

typedef struct c2d_sectors {
    uint32_t count;
    c2d_sector list[C2D_MAX_SECTORS];
} c2d_sectors;

/* Covers the plane. */
void c2d_sectors_init(c2d_sectors *sectors, double cleared);

/* The one that is cleared least far. */
c2d_sector *c2d_sectors_nearest(c2d_sectors *sectors);

/* Halves a sector, or returns false if it is too narrow or there is no room. */
bool c2d_sectors_split(c2d_sectors *sectors, c2d_sector *sector);

/* Makes a set hold just three obstacles, which cover all but the part of a sector that is still to
 * be searched. */
void c2d_sector_fence(const c2d_sector *sector, c2d_obstacle_set *set);

#endif
