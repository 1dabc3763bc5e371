/* Clips the sides and arcs of a part that has a radius against another convex part.
 *
 * Their ends are irrational, so parameters are doubles. But each comes from a clearance that has
 * the exact sign and a small relative error. So coincident and tangent boundaries are recognised
 * exactly, and two that nearly coincide agree on where they cross. */
#ifndef C2D_COLLIDE_SEAMS_ROUND_CLIP_H
#define C2D_COLLIDE_SEAMS_ROUND_CLIP_H

#include "convex/part.h"

/* The side that leaves a vertex, whose parameter is length along `axis`; or an arc about it, whose
 * parameter is the tangent of half the angle from `axis`. */
typedef struct c2d_round_curve {
    const c2d_part *part;
    uint32_t vertex;
    bool is_arc;
    c2d_dvec axis; /* unit */
} c2d_round_curve;

/* An arc's parameter in a unit direction. */
double c2d_arc_parameter(c2d_dvec axis, c2d_dvec direction);

/* A curve is hidden, or is not, at least up to the parameter `until`. */
typedef struct c2d_clip_run {
    bool hidden;
    double until;
} c2d_clip_run;

/* The run that starts at `at`, and ends strictly later. `other` has area. Where its boundary runs
 * the same way as the curve, it hides the curve if it `wins_ties`. */
c2d_clip_run c2d_clip_round_curve(const c2d_round_curve *curve, double at, const c2d_part *other,
                                  bool wins_ties);

#endif
