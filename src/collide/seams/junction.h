/* Penetration that no single pair of parts shows, because it happens where parts meet: along a
 * seam, at a vertex, or over a stretch that two outlines share. It cannot arise if either shape is
 * convex and has area, or if both are convex. */
#ifndef C2D_COLLIDE_SEAMS_JUNCTION_H
#define C2D_COLLIDE_SEAMS_JUNCTION_H

#include "collide/general/operands.h"

/* For shapes whose parts touch, with no pair of them penetrating. */
bool c2d_junctions_penetrate(const c2d_operands *pair);

/* For shapes that do not penetrate at the start: offers `first` the earliest impact, if there is
 * one before its own, at which a path without area enters a seam or crosses at a junction. */
void c2d_junctions_sweep(const c2d_operands *pair, c2d_vec2 motion, c2d_earliest_hit *first);

#endif
