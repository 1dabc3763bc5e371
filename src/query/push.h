/* The push that parts two whole shapes of which at least one is a composite. */
#ifndef C2D_QUERY_PUSH_H
#define C2D_QUERY_PUSH_H

#include "query/shapes.h"

/* As c2d_collide(). `out` is not NULL. */
bool c2d_composites_collide(const c2d_operands *pair, c2d_contact *out);

#endif
