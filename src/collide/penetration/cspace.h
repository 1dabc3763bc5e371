/* The configuration-space obstacle of a pair of parts: the translations of A that make them
 * overlap. It is their Minkowski difference B - A, a convex core grown by a radius.
 *
 * Everything here is in doubles, measured from A's present place, so a far pair is as accurate as a
 * near one. Each obstacle has a tolerance, well above its rounding, within which a point touches.
 */
#ifndef C2D_COLLIDE_PENETRATION_CSPACE_H
#define C2D_COLLIDE_PENETRATION_CSPACE_H

#include "collide/penetration/tangent_cone.h"
#include "convex/minkowski.h"
#include "convex/pair.h"

#include <stddef.h>

enum { C2D_STORED_SIDES = 12, C2D_COPIED_POINTS = 4 };

/* A part with more is searched in logarithmic time, rather than walked round, where that will do.
 */
enum { C2D_MANY_POINTS = 32 };

typedef struct c2d_cspace_obstacle {
    c2d_dvec start; /* the core's first corner */
    c2d_dvec min, max;
    double radius;
    double tolerance;
    uint32_t side_count;
    bool is_strip; /* a part is a line, so the core has two sides without ends */
    union {
        struct {
            c2d_dvec start, direction;
        } sides[C2D_STORED_SIDES];
        /* More sides than that are merged afresh each time, so parts may be of any size. */
        struct {
            c2d_part a, b;
            c2d_dvec last_direction;
            c2d_vec2 copied[C2D_COPIED_POINTS]; /* for a part whose `points` is NULL */
        } large;
    };
} c2d_cspace_obstacle;

/* The parts must not be two lines that cross. The obstacle borrows only the points of a part that
 * has more than C2D_COPIED_POINTS. */
void c2d_cspace_init(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b);

/* Two that stand for no parts: a disc about zero, and all that is left of a line through zero. */
void c2d_cspace_init_disc(c2d_cspace_obstacle *obstacle, double radius);
void c2d_cspace_init_half_plane(c2d_cspace_obstacle *obstacle, c2d_dvec direction);

/* An assignment that leaves out the unused sides. */
C2D_INLINE void c2d_cspace_copy(c2d_cspace_obstacle *to, const c2d_cspace_obstacle *from) {
    size_t sides = from->side_count > C2D_STORED_SIDES ? sizeof from->large
                                                       : from->side_count * sizeof *from->sides;
    memcpy(to, from, offsetof(c2d_cspace_obstacle, sides) + sides);
}

/* About what it costs to make an obstacle or to walk round it, in sides. */
C2D_INLINE uint64_t c2d_cost_of_sides(uint32_t sides) { return (uint64_t)sides + 4; }

/* Whether two were made from the same geometry. */
bool c2d_cspace_equal(const c2d_cspace_obstacle *p, const c2d_cspace_obstacle *q);

/* A side of the core, counterclockwise: start + s * direction, for s from `from` to `to`. */
typedef struct c2d_cspace_side {
    c2d_dvec start, direction;
    c2d_dvec previous; /* the direction of the side before */
    double from, to;
} c2d_cspace_side;

/* The merge of a large obstacle, with the one part whose points it copied. */
typedef struct c2d_cspace_merge {
    c2d_minkowski edges;
    c2d_part small;
} c2d_cspace_merge;

/* An iterator over the sides. */
typedef struct c2d_cspace_sides {
    const c2d_cspace_obstacle *obstacle;
    c2d_cspace_side side;
    uint32_t done;
    c2d_cspace_merge merge;
} c2d_cspace_sides;

C2D_INLINE c2d_cspace_sides c2d_cspace_sides_of(const c2d_cspace_obstacle *obstacle) {
    c2d_cspace_sides sides;
    sides.obstacle = obstacle;
    sides.done = 0;
    return sides;
}

/* Steps to the next side, the first at first, or returns false. */
bool c2d_cspace_next_side(c2d_cspace_sides *sides);

/* A translation on some obstacle's outline. */
typedef struct c2d_translation {
    c2d_dvec point;
    c2d_dvec direction; /* unit, from zero; accurate even if the point is very near */
    double distance;    /* infinite if there is no such place */
    double tolerance;
} c2d_translation;

/* How far inside a point is, or minus its distance. */
double c2d_cspace_depth(const c2d_cspace_obstacle *obstacle, c2d_dvec point);

C2D_INLINE bool c2d_cspace_bounds_hold(const c2d_cspace_obstacle *obstacle, c2d_dvec point,
                                       double margin) {
    return point.x >= obstacle->min.x - margin && point.x <= obstacle->max.x + margin &&
           point.y >= obstacle->min.y - margin && point.y <= obstacle->max.y + margin;
}

/* Whether a point known to within a tolerance is inside, with room to spare. */
C2D_INLINE bool c2d_cspace_surely_covers(const c2d_cspace_obstacle *obstacle, c2d_dvec point,
                                         double tolerance) {
    return c2d_cspace_depth(obstacle, point) > 2 * (obstacle->tolerance + tolerance);
}

/* A parametric curve: a half line from `origin`, or half a circle about it. Either sets off along
 * `along`, with the normal `normal`. The parameter is length on a line, and runs from 0 to 2 on a
 * circle. */
typedef struct c2d_path {
    c2d_dvec origin, normal, along;
    double radius; /* 0 for a line */
} c2d_path;

c2d_dvec c2d_path_point(const c2d_path *path, double parameter);

/* Where a circular path has this normal; negative on the circle's other half. */
double c2d_path_parameter(const c2d_path *path, c2d_dvec normal);

/* Where a path that is inside at `after` leaves the obstacle grown by `growth`, or infinity. */
double c2d_cspace_exit(const c2d_cspace_obstacle *obstacle, double growth, const c2d_path *path,
                       double after);

/* The tangent cone at a point within `tolerance` of its outline. */
c2d_cone c2d_cspace_tangent_cone(const c2d_cspace_obstacle *obstacle, c2d_dvec point,
                                 double tolerance);

/* How far left of an edge's line a point is, to within 2^-45 of that. */
double c2d_height_above_line(const c2d_exact_vec *line, c2d_exact_point point);

/* Whether a part is all of a convex shape. */
C2D_INLINE bool c2d_part_is_whole(const c2d_part *part) {
    return part->ids[0] == C2D_NO_PART && !part->labels;
}

/* The axis of two parts that have been moved until they touch along a unit normal. */
c2d_axis c2d_axis_along(const c2d_part *a, const c2d_part *b, c2d_dvec normal);

#endif
