/* A seeded concave outline that is rough at every scale, as a coast is. */
#ifndef C2D_TESTS_SUPPORT_COASTLINE_H
#define C2D_TESTS_SUPPORT_COASTLINE_H

#include "support/random.h"

#include <collide2d/base.h>
#include <math.h>

static inline double coastline_noise(uint64_t seed, uint64_t knots, uint64_t knot) {
    rng random = {(seed * 0x1000003U + knots) * 0x10000019U + knot % knots};
    return rng_float(&random, -1, 1);
}

/* Points at even angles around zero, about 1000 away, so the outline never crosses itself. Each
 * octave of noise in the distance is `roughness` times as tall as the last: 0.6 makes a coast. */
static inline void coastline(c2d_vec2 *points, size_t count, uint64_t seed, double roughness) {
    for (size_t i = 0; i < count; i++) {
        double share = (double)i / (double)count;
        double height = 0;
        double amplitude = 0.3;
        for (uint64_t knots = 8; knots <= count; knots *= 2) {
            double along = share * (double)knots;
            uint64_t knot = (uint64_t)along;
            double blend = along - (double)knot;
            height += amplitude * ((1 - blend) * coastline_noise(seed, knots, knot) +
                                   blend * coastline_noise(seed, knots, knot + 1));
            amplitude *= roughness;
        }
        double distance = 1000 * exp(height);
        points[i] = (c2d_vec2){(float)(distance * cos(share * 6.283185307179586)),
                               (float)(distance * sin(share * 6.283185307179586))};
    }
}

#endif
