/* The directions in which a shape leaves a point of its outline. Everything here is exact. */
#ifndef C2D_COLLIDE_SEAMS_VERTEX_FAN_H
#define C2D_COLLIDE_SEAMS_VERTEX_FAN_H

#include "collide/seams/collinear.h"

/* A direction that owns its frame: from `from`, or from the star's centre, to `to`, and then turned
 * left by some quarter turns. */
typedef struct c2d_heading {
    c2d_frame frame;
    c2d_vec2 from, to;
    bool from_centre;
    uint8_t quarter_turns;
} c2d_heading;

/* The directions of one part: counterclockwise from start to end, at most half a turn. Where the
 * outline curves away, that end is left out. */
typedef struct c2d_arc {
    c2d_heading start, end;
    bool solid; /* otherwise it is one ray, along a segment to its end `start.to` */
    bool curved_start, curved_end;
} c2d_arc;

/* The arcs of a bounded part at a point that is not in its interior. Returns their count. */
uint32_t c2d_part_arcs(const c2d_part *part, c2d_exact_point centre, c2d_arc arcs[2]);

enum { C2D_STAR_CAPACITY = 12 };

/* If there are more arcs than it holds, the star finds them afresh each time. */
typedef struct c2d_star {
    const c2d_posed_shape *shape;
    c2d_exact_point centre;
    uint32_t count;
    c2d_arc arcs[C2D_STAR_CAPACITY];
} c2d_star;

/* The centre must be in the interior of no part. */
void c2d_star_init(c2d_star *star, const c2d_posed_shape *shape, c2d_exact_point centre);

/* Whether the centre is in the shape's interior. */
bool c2d_star_is_full(const c2d_star *star);

/* Whether two stars about one centre have four directions that alternate between them. */
bool c2d_stars_interleave(const c2d_star *a, const c2d_star *b);

/* Whether, turning left from a ray and short of a full turn, a direction of `first` comes strictly
 * before one of `second`. */
bool c2d_star_precedes(const c2d_star *first, const c2d_star *second, const c2d_heading *ray);

/* Finds a ray of the star that runs along `heading`, or if `along` is false one that does not. */
bool c2d_star_find_ray(const c2d_star *star, const c2d_heading *heading, bool along,
                       c2d_heading *out);

#endif
