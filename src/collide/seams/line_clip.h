/* Clips a line against convex parts and whole shapes. The result is that of Cyrus-Beck clipping,
 * extended to radii, with parameters that are ordered exactly. */
#ifndef C2D_COLLIDE_SEAMS_LINE_CLIP_H
#define C2D_COLLIDE_SEAMS_LINE_CLIP_H

#include "collide/general/posed_shape.h"
#include "exact/line_parameter.h"

typedef struct c2d_line_interval {
    c2d_line_parameter in, out;
    bool left, right; /* the part has points strictly on that side of the line */
} c2d_line_interval;

/* False if the line misses the part, which is bounded. */
bool c2d_clip_line(const c2d_parametric_line *line, const c2d_part *part, c2d_line_interval *out);

/* Which parts count as covering a line. */
typedef enum c2d_inside_rule {
    C2D_INSIDE_ANY_PART,
    C2D_INSIDE_ON_RIGHT /* only those with area and no radius that cover its right side */
} c2d_inside_rule;

/* Moves `cursor` on for as long as the shape covers the line without a break, but no further once
 * its estimate is surely past `enough`. */
void c2d_skip_inside(const c2d_parametric_line *line, const c2d_posed_shape *shape,
                     c2d_inside_rule rule, double enough, c2d_line_parameter *cursor);

/* A parameter in the world, and a bound on the error of that. */
c2d_dvec c2d_line_parameter_position(const c2d_parametric_line *line,
                                     const c2d_line_parameter *parameter, double *error);

#endif
