/* Pairs of shapes, placed so as to be hard to call. */
#ifndef C2D_TESTS_ORACLE_CASES_H
#define C2D_TESTS_ORACLE_CASES_H

#include "oracle/generate.h"

typedef enum oracle_regime {
    ORACLE_RANDOM,
    ORACLE_TIED,         /* on one lattice, turned by quarters */
    ORACLE_TIED_ROTATED, /* on one lattice, which is turned by any angle */
    ORACLE_CROWDED,      /* on so few lattice points that seams, pinches and edges coincide */
    ORACLE_NUDGED,       /* a tie, with one number then moved by an ulp or two */
    ORACLE_GRAZING,      /* irregular shapes, as near to touching as floats can put them */
    ORACLE_DEGENERATE,
    ORACLE_TINY, /* down to denormals */
    ORACLE_FAR_BY_POSE,
    ORACLE_FAR_BY_POINTS,
    ORACLE_MIXED_SCALES,
    ORACLE_STRETCHED, /* c c + s s is up to 1e-4 from 1 */
    ORACLE_UNPOSED,   /* NULL poses, and c = s = 0 */
    ORACLE_REGIME_COUNT
} oracle_regime;

const char *oracle_regime_name(oracle_regime regime);

/* One shape, as the library and the oracle each hold it. */
typedef struct oracle_operand {
    oracle_kind kind;
    oracle_style style;
    oracle_shape *description;
    c2d_shape *shape;
    oracle_body *body;
    const c2d_pose *pose; /* NULL or `storage` */
    c2d_pose storage;
} oracle_operand;

/* Takes over a description and builds both forms, unposed. Returns false, having freed the
 * description, if the library refuses it. */
bool oracle_operand_init(oracle_operand *operand, oracle_shape *description);
void oracle_operand_place(oracle_operand *operand, const c2d_pose *pose);
void oracle_operand_free(oracle_operand *operand);

/* It points into itself, so it must not be copied. */
typedef struct oracle_case {
    oracle_operand a, b;
    c2d_vec2 motion; /* of A */
    oracle_regime regime;
    bool upright; /* set it to have no rotations */
    rng *random;
    oracle_vec turn; /* the rotation of the lattice that both shapes are on */
} oracle_case;

/* Builds two shapes. That costs far more than placing them, so place each pair many times. */
void oracle_case_init(oracle_case *c, rng *random, oracle_kind a, oracle_kind b,
                      oracle_regime regime);
void oracle_case_free(oracle_case *c);

/* Draws new poses and, if `moving`, a motion that starts at, passes or ends at the hard place. */
void oracle_case_place(oracle_case *c, bool moving);

/* Writes to standard error C that declares a, pa, b, pb, dx and dy, in hexadecimal floats. */
void oracle_case_print(const oracle_case *c);

#endif
