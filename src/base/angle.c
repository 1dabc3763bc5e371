/* Sine and cosine by range reduction and polynomials, in plain arithmetic. */
#include "base/angle.h"

#include "base/error.h"

static double nearest_quarter_turns(double radians) { return floor(radians * (2 / C2D_PI) + 0.5); }

static c2d_dvec turn_by_quarters(c2d_dvec direction, double quarters) {
    int64_t count = (int64_t)quarters;
    if (count & 1) {
        direction = c2d_left(direction);
    }
    return (count & 2) ? c2d_neg(direction) : direction;
}

/* Taylor's series in Horner's form. Within an eighth of a turn the rest is below 1e-17. */
C2D_INLINE c2d_dvec direction_by_series(double radians) {
    /* 1 / n! and 1 / (n + 1)!, for even n from 16 down. */
    static const c2d_dvec coefficients[] = {{1 / 20922789888000.0, 1 / 355687428096000.0},
                                            {1 / 87178291200.0, 1 / 1307674368000.0},
                                            {1 / 479001600.0, 1 / 6227020800.0},
                                            {1 / 3628800.0, 1 / 39916800.0},
                                            {1 / 40320.0, 1 / 362880.0},
                                            {1 / 720.0, 1 / 5040.0},
                                            {1 / 24.0, 1 / 120.0},
                                            {1 / 2.0, 1 / 6.0},
                                            {1, 1}};
    double square = radians * radians;
    c2d_dvec sum = coefficients[0];
    for (size_t i = 1; i < sizeof coefficients / sizeof *coefficients; i++) {
        sum = c2d_add_scaled(coefficients[i], sum, -square);
    }
    return (c2d_dvec){sum.x, sum.y * radians};
}

c2d_dvec c2d_direction(double radians) {
    if (fabs(radians) < C2D_PI / 4) {
        return direction_by_series(radians);
    }
    /* A quarter turn in three pieces. The first two have at most 23 bits, so their products with a
     * count below 2^30 are exact. */
    double quarters = nearest_quarter_turns(radians);
    double rest = radians - quarters * 0x1.921fb4p+0;
    rest -= quarters * 0x1.4442dp-24;
    rest -= quarters * 0x1.8469898cc517p-48;
    return turn_by_quarters(direction_by_series(rest), quarters);
}

c2d_dvec c2d_direction_snapped(float radians) {
    /* Past 1024 turns floats are too sparse to have meant a quarter turn. */
    double quarters = nearest_quarter_turns(radians);
    if (fabs(quarters) <= 4096 && (float)(quarters * (C2D_PI / 2)) == radians) {
        return turn_by_quarters((c2d_dvec){1, 0}, quarters);
    }
    return c2d_direction(radians);
}

/* Newton's method, from the nearest axis. Each step cubes the error, which starts within pi / 4. */
double c2d_angle_of(c2d_dvec v) {
    c2d_dvec upper = {v.x, fabs(v.y)};
    double angle = v.x < 0 ? C2D_PI : 0;
    if (v.y == 0) {
        return angle;
    }
    angle = upper.y > fabs(v.x) ? C2D_PI / 2 : angle;
    for (int step = 0; step < 4; step++) {
        c2d_dvec direction = c2d_direction(angle);
        angle += c2d_cross(direction, upper) / c2d_dot(direction, upper);
    }
    return v.y < 0 ? -angle : angle;
}

bool c2d_pose_set(c2d_pose *out, float x, float y, float radians) {
    if (!c2d_check_pointer(__func__, "out", out) || !c2d_check_coordinate(__func__, "x", x) ||
        !c2d_check_coordinate(__func__, "y", y) ||
        !c2d_check_coordinate(__func__, "radians", radians)) {
        return false;
    }
    c2d_vec2 direction = c2d_narrow(c2d_direction_snapped(radians));
    *out = (c2d_pose){x, y, direction.x, direction.y};
    return true;
}
