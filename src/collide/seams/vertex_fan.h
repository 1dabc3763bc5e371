/* The tangent cone of a shape at a point of its boundary, as a fan of one sector or ray for each
 * incident part. Everything here is exact. */
#ifndef C2D_COLLIDE_SEAMS_VERTEX_FAN_H
#define C2D_COLLIDE_SEAMS_VERTEX_FAN_H

#include "collide/seams/collinear.h"

/* A direction that owns its frame: from `from`, or from the fan's centre, to `to`, and then turned
 * left by some quarter turns. */
typedef struct c2d_fan_direction {
    c2d_frame frame;
    c2d_vec2 from, to;
    bool from_centre;
    uint8_t quarter_turns;
} c2d_fan_direction;

/* The directions of one part: counterclockwise from start to end, at most half a turn. Where the
 * outline curves away, that end is left out. */
typedef struct c2d_fan_sector {
    c2d_fan_direction start, end;
    bool solid; /* otherwise it is one ray, along a segment to its end `start.to` */
    bool curved_start, curved_end;
} c2d_fan_sector;

/* The sectors of a bounded part at a point that is not in its interior. Returns their count. */
uint32_t c2d_part_sectors(const c2d_part *part, c2d_exact_point centre, c2d_fan_sector sectors[2]);

enum { C2D_FAN_CAPACITY = 12 };

/* If there are more sectors than it holds, the fan finds them afresh each time. */
typedef struct c2d_vertex_fan {
    const c2d_posed_shape *shape;
    c2d_exact_point centre;
    uint32_t count;
    c2d_fan_sector sectors[C2D_FAN_CAPACITY];
} c2d_vertex_fan;

/* The centre must be in the interior of no part. */
void c2d_fan_init(c2d_vertex_fan *fan, const c2d_posed_shape *shape, c2d_exact_point centre);

/* Whether the centre is in the shape's interior. */
bool c2d_fan_is_full(const c2d_vertex_fan *fan);

/* Whether two fans about one centre have four directions that alternate between them. */
bool c2d_fans_interleave(const c2d_vertex_fan *a, const c2d_vertex_fan *b);

/* Whether, turning left from a ray and short of a full turn, a direction of `first` comes strictly
 * before one of `second`. */
bool c2d_fan_precedes(const c2d_vertex_fan *first, const c2d_vertex_fan *second,
                      const c2d_fan_direction *ray);

/* Finds a ray of the fan that runs along `direction`, or if `along` is false one that does not. */
bool c2d_fan_find_ray(const c2d_vertex_fan *fan, const c2d_fan_direction *direction, bool along,
                      c2d_fan_direction *out);

#endif
