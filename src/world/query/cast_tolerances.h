/* The tuned tolerances of filtered casts, which docs/numerics.md also lists. None decides whether a
 * position or a path is clear, which is exact. */
#ifndef C2D_WORLD_QUERY_CAST_TOLERANCES_H
#define C2D_WORLD_QUERY_CAST_TOLERANCES_H

/* A normal faces a one-way side if their cosine is above this, as for a mover. */
#define C2D_CAST_LEAST_FACING 1e-6

/* A start is on a surface if it is freed by one of this many lifts. Lift k, from 0, is k + 1 ulps
 * of the position plus 4^k ulps of the size of the two parts, so the last is 3e-5 of that. */
enum { C2D_CAST_LIFTS = 5 };

/* A ray's hit is lifted off its surface by at most 2 to this power ulps. Failing that, it only goes
 * back along the ray. */
enum { C2D_CAST_LIFT_DOUBLINGS = 8 };

#endif
