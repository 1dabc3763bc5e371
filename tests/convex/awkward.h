/* Convex pairs that strain error bounds, for oracle_property's `init` and `place`: needles, edges
 * that barely bend, tiny chamfers, and sizes, radii, gaps and motions of unrelated magnitudes. */
#ifndef C2D_TESTS_CONVEX_AWKWARD_H
#define C2D_TESTS_CONVEX_AWKWARD_H

#include "oracle/cases.h"

void awkward_init(oracle_case *c, rng *random, oracle_kind a, oracle_kind b, oracle_regime regime);
void awkward_place(oracle_case *c, bool moving);

#endif
