/* The tolerances of boundary code that are chosen rather than derived from an error bound. Each
 * bears only on parts with a radius. */
#ifndef C2D_COLLIDE_SEAMS_TOLERANCES_H
#define C2D_COLLIDE_SEAMS_TOLERANCES_H

/* An exposed stretch of a smaller share of its side or arc is dropped: it is what rounding leaves
 * where the curve passes from one hiding part into the next. */
#define C2D_LEAST_EXPOSED_SHARE 0x1p-36

/* An arc of a smaller half-angle, in radians, is too short for rounding to keep its ends in order,
 * and counts as empty. */
#define C2D_LEAST_HALF_ANGLE 0x1p-44

/* How far c2d_contains() insets the inner part, in C-space tolerances: enough that a boundary which
 * only runs along that part's outline is not taken to enter it. */
enum { C2D_INSET_TOLERANCES = 64 };

#endif
