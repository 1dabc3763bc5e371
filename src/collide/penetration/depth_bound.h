/* A SAT filter that saves making the obstacle of a pair which cannot matter. */
#ifndef C2D_COLLIDE_PENETRATION_DEPTH_BOUND_H
#define C2D_COLLIDE_PENETRATION_DEPTH_BOUND_H

#include "convex/part.h"

/* True only if a translation is less than `depth` inside the pair's obstacle, by more than that
 * obstacle's tolerance. */
bool c2d_is_surely_shallower(const c2d_part *a, const c2d_part *b, c2d_dvec translation,
                             double depth);

/* For a part of many vertices, which moves by a translation: a stored edge along whose normal the
 * overlap is about the least. It takes logarithmic time. */
uint32_t c2d_shallow_stored_edge(const c2d_part *part, c2d_dvec translation, const c2d_part *other);

#endif
