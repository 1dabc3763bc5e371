/* The images of shapes that other layers make for themselves. */
#ifndef C2D_SHAPE_TRANSFORM_H
#define C2D_SHAPE_TRANSFORM_H

#include <collide2d/shape.h>

/* A new shape with every x negated, which is exact, or NULL with a report against `function`. */
c2d_shape *c2d_shape_mirrored(const char *function, const c2d_shape *shape);

#endif
