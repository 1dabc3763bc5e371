/* Where a line is inside parts and whole shapes. Everything here is exact, as marks are. */
#ifndef C2D_COLLIDE_SEAMS_LINE_CLIP_H
#define C2D_COLLIDE_SEAMS_LINE_CLIP_H

#include "collide/general/posed_shape.h"
#include "exact/line_parameter.h"

typedef struct c2d_chord {
    c2d_line_parameter in, out;
    bool left, right; /* the part has points strictly on that side of the line */
} c2d_chord;

/* False if the line misses the part, which is bounded. */
bool c2d_part_chord(const c2d_parametric_line *ruler, const c2d_part *part, c2d_chord *out);

/* Which parts count as covering a line. */
typedef enum c2d_cover {
    C2D_COVER_ANY,
    C2D_COVER_RIGHT /* only those with area and no radius that cover its right side */
} c2d_cover;

/* Moves `cursor` on for as long as the shape covers the line without a break, but no further once
 * its estimate is surely past `enough`. */
void c2d_skip_cover(const c2d_parametric_line *ruler, const c2d_posed_shape *shape, c2d_cover cover,
                    double enough, c2d_line_parameter *cursor);

/* A mark in the world, and a bound on the error of that. */
c2d_dvec c2d_line_parameter_position(const c2d_parametric_line *ruler,
                                     const c2d_line_parameter *mark, double *error);

#endif
