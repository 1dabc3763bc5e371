/* The tuned numbers of the smoothed normal. docs/numerics.md lists them. */
#ifndef C2D_MEASURE_TOLERANCES_H
#define C2D_MEASURE_TOLERANCES_H

/* An arc is cut into chords of at most this share of the radius, or of its own. */
#define C2D_SMOOTHING_CHORD 0x1p-4

/* A sum of normals has cancelled out if it is less than this share of their lengths. */
#define C2D_LEAST_NET_NORMAL 0x1p-20

#endif
