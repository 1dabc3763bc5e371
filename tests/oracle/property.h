/* Runs a check on every ordered pair of kinds in every regime.
 *
 * COLLIDE2D_LONG=1 runs the long number of cases, and COLLIDE2D_LONG_SHARE=0.05 then runs that
 * share of them. COLLIDE2D_SEED draws other cases. */
#ifndef C2D_TESTS_ORACLE_PROPERTY_H
#define C2D_TESTS_ORACLE_PROPERTY_H

#include "oracle/cases.h"

typedef struct oracle_property {
    const char *name;
    /* Returns NULL, or a string literal that says what is wrong. */
    const char *(*check)(oracle_case *c);
    /* The least that are run. Each pair of kinds gets some, and cheap pairs get the most. */
    double quick_cases, long_cases;
    uint32_t kinds_a, kinds_b; /* a bit for each oracle_kind; 0 is all but ORACLE_RAY_START */
    uint32_t regimes;          /* a bit for each oracle_regime; 0 is all */
    bool moving, upright;
    /* NULL, or what to call for oracle_case_init() and oracle_case_place(). */
    void (*init)(oracle_case *c, rng *random, oracle_kind a, oracle_kind b, oracle_regime regime);
    void (*place)(oracle_case *c, bool moving);
} oracle_property;

enum {
    ORACLE_CONVEX_KINDS = (1 << ORACLE_CONVEX_KIND_COUNT) - 1,
    ORACLE_COMPOSITE_KINDS = (1 << ORACLE_KIND_COUNT) - 1 - ORACLE_CONVEX_KINDS,
    ORACLE_LATTICE_REGIMES = 1 << ORACLE_TIED | 1 << ORACLE_CROWDED | 1 << ORACLE_DEGENERATE
};

/* Prints a reproduction of the first few faults of each sort, and returns how many there were. An
 * error that the library reports during a check is a fault too. */
size_t oracle_check_property(const oracle_property *property);

/* Keeps, as printf() would write them, details to print if the present check fails. */
void oracle_note(const char *format, ...);

/* What a length may be off by, when the shapes are `gap` apart or move that far. */
double oracle_length_tolerance(const oracle_case *c, double gap);

/* The same for a point, which is also rounded to float. */
double oracle_point_tolerance(const oracle_case *c, double gap, c2d_vec2 point);

#endif
