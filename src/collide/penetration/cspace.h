/* The translations of A that make one pair of parts overlap: B minus A, a rounded convex polygon.
 *
 * Everything here is in doubles, measured from A's present place, so a far pair is as accurate as a
 * near one. Each obstacle has a tolerance, well above its rounding, within which a point touches.
 */
#ifndef C2D_COLLIDE_PENETRATION_CSPACE_H
#define C2D_COLLIDE_PENETRATION_CSPACE_H

#include "collide/penetration/tangent_cone.h"
#include "convex/pair.h"

/* A core's edges in order of angle. */
typedef struct c2d_edge_ring {
    c2d_dvec x_axis, y_axis;
    const c2d_vec2 *points;
    uint32_t count; /* of edges: 0 for a point */
    uint32_t first; /* the stored point where the edge of least angle starts */
    bool mirrored;
} c2d_edge_ring;

typedef struct c2d_cspace_obstacle {
    c2d_edge_ring a, b; /* A's is turned by half a turn */
    c2d_dvec start;     /* the core's first corner */
    c2d_dvec min, max;
    double radius;
    double tolerance;
    uint32_t side_count;
    /* If a part is a line, the core is the strip of this width to the left of a line. */
    bool is_strip;
    c2d_dvec strip_direction;
    double strip_width;
} c2d_cspace_obstacle;

/* The parts must not be two lines that cross. The obstacle borrows only their points. */
void c2d_cspace_init(c2d_cspace_obstacle *obstacle, const c2d_part *a, const c2d_part *b);

/* A side of the core, counterclockwise: start + s * direction, for s from `from` to `to`. */
typedef struct c2d_cspace_side {
    c2d_dvec start, direction;
    c2d_dvec previous; /* the direction of the side before */
    double from, to;
} c2d_cspace_side;

/* A walk round the core, which stores no sides, so parts may be of any size. */
typedef struct c2d_cspace_sides {
    const c2d_cspace_obstacle *obstacle;
    c2d_cspace_side side;
    c2d_dvec end, edge_a, edge_b;
    uint32_t done_a, done_b;
} c2d_cspace_sides;

c2d_cspace_sides c2d_cspace_sides_of(const c2d_cspace_obstacle *obstacle);
/* Steps to the next side, the first at first, or returns false. */
bool c2d_cspace_next_side(c2d_cspace_sides *walk);

/* How far inside a point is, or minus its distance. */
double c2d_cspace_depth(const c2d_cspace_obstacle *obstacle, c2d_dvec point);

C2D_INLINE bool c2d_cspace_bounds_hold(const c2d_cspace_obstacle *obstacle, c2d_dvec point,
                                       double margin) {
    return point.x >= obstacle->min.x - margin && point.x <= obstacle->max.x + margin &&
           point.y >= obstacle->min.y - margin && point.y <= obstacle->max.y + margin;
}

/* A half line from `origin`, or half a circle about it. Either sets off along `along`, with the
 * normal `normal`. The parameter is length on a line, and runs from 0 to 2 on a circle. */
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

/* What the obstacle looks like from a point within `tolerance` of its outline. */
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
