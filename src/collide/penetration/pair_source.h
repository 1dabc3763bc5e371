/* Two shapes as the source of a push. */
#ifndef C2D_COLLIDE_PENETRATION_PAIR_SOURCE_H
#define C2D_COLLIDE_PENETRATION_PAIR_SOURCE_H

#include "collide/general/operands.h"
#include "collide/penetration/source.h"

typedef struct c2d_pair_source {
    c2d_mtv_source source;
    const c2d_operands *pair;
} c2d_pair_source;

c2d_pair_source c2d_pair_source_of(const c2d_operands *pair);

#endif
