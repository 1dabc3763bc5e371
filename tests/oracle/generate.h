/* Random shapes of every kind. They are drawn on a lattice, so that ties can be arranged. */
#ifndef C2D_TESTS_ORACLE_GENERATE_H
#define C2D_TESTS_ORACLE_GENERATE_H

#include "oracle/oracle.h"
#include "support/random.h"

/* Finer than c2d_kind, so that each of the library's paths gets its turn. */
typedef enum oracle_kind {
    ORACLE_POINT,
    ORACLE_LINE,
    ORACLE_SEGMENT,
    ORACLE_CIRCLE,
    ORACLE_CAPSULE,
    ORACLE_RECT,
    ORACLE_SMALL_CONVEX,  /* 3 to 8 vertices */
    ORACLE_ROUNDED,       /* 3 to 10, and a radius */
    ORACLE_MEDIUM_CONVEX, /* 9 to 16 */
    ORACLE_LARGE_CONVEX,  /* 17 to 80 */
    ORACLE_CONCAVE,
    ORACLE_HOLED,
    ORACLE_SELF_TOUCHING,
    ORACLE_POLYLINE,
    ORACLE_COMPOUND,
    ORACLE_BITMAP,
    ORACLE_TILEMAP,
    ORACLE_KIND_COUNT,
    ORACLE_CONVEX_KIND_COUNT = ORACLE_CONCAVE,
    ORACLE_RAY_START = ORACLE_KIND_COUNT /* the point (0, 0), whatever the style */
} oracle_kind;

const char *oracle_kind_name(oracle_kind kind);

typedef struct oracle_style {
    double unit;         /* the lattice's step; a shape is some ten steps across */
    double radius_scale; /* what radii are multiplied by: the length of (c, s), for a tie */
    oracle_vec offset;   /* of the lattice from the shape's origin */
    bool irregular;      /* off the lattice */
    bool crowded;        /* on few lattice points, so that features coincide */
    bool degenerate;     /* often with no length, area, radius or parts */
} oracle_style;

/* Rounding to float may have spoilt it, in which case the library refuses to build it. */
oracle_shape *oracle_random_shape(rng *random, oracle_kind kind, const oracle_style *style);

#endif
