/* Sine and cosine that give the same bits on every platform. */
#ifndef C2D_BASE_ANGLE_H
#define C2D_BASE_ANGLE_H

#include "base/vec.h"

#define C2D_PI 3.14159265358979323846

/* (cos, sin) of an angle of at most about 1e9, to within 1e-15. */
c2d_dvec c2d_direction(double radians);

/* The same, but exactly on an axis for the float nearest a whole number of quarter turns. */
c2d_dvec c2d_direction_snapped(float radians);

/* The angle of a vector that is not zero, from -pi to pi and to within 1e-15. */
double c2d_angle_of(c2d_dvec v);

/* A vector turned by a rotation (cos, sin). */
C2D_INLINE c2d_dvec c2d_rotate(c2d_dvec v, c2d_dvec rotation) {
    return c2d_add_scaled(c2d_scale(v, rotation.x), c2d_left(v), rotation.y);
}

#endif
