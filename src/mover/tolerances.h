/* The mover's tuned tolerances. Each chooses a normal, a response or where to aim. None decides
 * whether a position or a path is clear, which is exact. docs/numerics.md lists them. */
#ifndef C2D_MOVER_TOLERANCES_H
#define C2D_MOVER_TOLERANCES_H

/* A normal faces a direction (a one-way side, or up) if their cosine is above this. Directions that
 * were square before their floats were rounded are off by about 1e-7. */
#define C2D_LEAST_FACING 1e-6

/* Added to the slope limit, in radians. A floor at the limit must pass, though its points, its
 * rotation and the limit are each rounded to floats. */
#define C2D_SLOPE_SLACK 2e-6

/* A normal is an edge's, rather than a vertex's, if the sine between them is below this: one float
 * rounding. */
#define C2D_EDGE_NORMAL_SINE 1e-7

/* A motion that heads into a surface by less than this sine meets it only through the rounding of
 * doubles, so the surface lifts the mover rather than blocks it. The same holds for a slide. */
#define C2D_GRAZING_SINE 1e-9

/* A slide of less than this share of the motion is the rounding of a head-on hit. */
#define C2D_LEAST_SLIDE 0x1p-40

/* Beside a seam, a round corner is hit within epsilon of the flat surface that covers it, with a
 * normal that is off by the root of epsilon. This penalty, a sine, lets the flat one win. */
#define C2D_CURVE_PENALTY 1e-4

/* A corner that is hit before this fraction of a segment is at its start. */
#define C2D_START_FRACTION 0x1p-20

/* A normal is nearer x than y only by this ratio, so that all 45-degree slopes round alike. */
#define C2D_DIAGONAL_BIAS (1 + 0x1p-20)

/* A ledge's corner is a floor only if its normal rises by more than this. Walking along a steeper
 * one would be climbing. */
#define C2D_LEAST_LEDGE_RISE 0.05

/* How far past a corner a steep slope is looked for, in heights of the ray over that corner. That
 * finds one that is a degree too steep. */
#define C2D_STEEP_SLOPE_REACH 64

/* In radians. A mover backs off from a surface only for a turn this short, so that it stays close.
 */
#define C2D_LONGEST_FORCED_TURN 0.25

/* In fractions of a push out, which is cast in floats: a piece comes before the next if it is
 * entered this much sooner, and joins it if the gap between them is below the second. */
#define C2D_PUSH_OUT_LEAD 1e-6
#define C2D_PUSH_OUT_GAP 1e-4

/* A map's cells are fine, to a mover that is sunk in it, if it is more than this many across. */
#define C2D_FINE_CELLS 6

/* In ulps of the mover's position. A rounded position is within one of its goal on each axis, and
 * a lift off a surface adds one more. */
enum {
    C2D_TOUCHING_ULPS = 2, /* a surface this near is touched */
    C2D_STATIONARY_ULPS =
        4,               /* one advance of no more has got nowhere; also a micro-step's height */
    C2D_JITTER_ULPS = 8, /* the same for a whole move */
    /* Along a slanted up both coordinates round, and the steepest corner that is a floor magnifies
     * the gap 20 times. */
    C2D_SLANTED_TOUCHING_ULPS = 32,
    C2D_STRAY_ULPS = 16 /* lifts may take a position this far from its goal */
};

#endif
