/* The handle behind c2d_shape. */
#ifndef C2D_SHAPE_SHAPE_H
#define C2D_SHAPE_SHAPE_H

#include "convex/convex.h"

#include <collide2d/shape.h>

struct c2d_shape {
    c2d_convex convex; /* first, so that a query on convex shapes reads one cache line of each */
    volatile int32_t references;
    int32_t kind;
};

C2D_INLINE bool c2d_shape_is_convex(const c2d_shape *shape) {
    return shape->convex.form != C2D_FORM_COMPOSITE;
}

#endif
