/* Configuration space (C-space): the mover is a point, its position, and each convex part near it
 * is an obstacle, the Minkowski difference of that part and the mover's shape. */
#ifndef C2D_MOVER_OBSTACLE_H
#define C2D_MOVER_OBSTACLE_H

#include "collide/traversal/parts.h"
#include "mover/tolerances.h"

#include <collide2d/mover.h>

/* An AABB in doubles. If `exact`, nothing was rounded, and each side touches what it bounds. */
typedef struct c2d_mover_aabb {
    c2d_dvec min, max;
    bool exact;
} c2d_mover_aabb;

/* A mover's shape, turned, with its position at zero. */
typedef struct c2d_mover_shape {
    c2d_part part;              /* all of a convex shape, or a rectangle that holds a composite */
    const c2d_shape *composite; /* NULL if it is convex */
    c2d_vec2 corners[4];        /* of that rectangle */
    c2d_mover_aabb bounds;
    double size; /* its width plus its height */
    bool is_box; /* it is exactly its bounds, but for corners rounded by its radius */
} c2d_mover_shape;

/* A *limb* is one convex part of a mover. This is what sets it apart from the mover's others. */
typedef struct c2d_limb {
    const c2d_vec2 *points;
    const uint32_t *labels;
    uint32_t count;
    float radius, magnitude;
    bool has_support_table;
} c2d_limb;

/* A convex part of another collider, and how it treats the mover. */
typedef struct c2d_collider_piece {
    c2d_part part;
    c2d_limb limb; /* the one that meets it, if the mover is a composite */
    c2d_id collider;
    uint64_t user_data;
    c2d_dvec one_way; /* a unit vector in the world, or zero */
    uint32_t tile;
    uint8_t response;
    bool pushable;
} c2d_collider_piece;

/* What lies left of a slanted edge of an obstacle. Both vectors are exact. */
typedef struct c2d_slanted_side {
    c2d_dvec start, direction;
} c2d_slanted_side;

enum { C2D_MAX_HALF_PLANES = 2 };

/* The positions at which a mover penetrates a piece: an open convex set within `aabb`. If `simple`,
 * it is exactly what lies inside the AABB and left of each half-plane. If it has a
 * `corner_radius`, it is exactly the AABB with its corners so rounded. */
typedef struct c2d_mover_obstacle {
    c2d_mover_aabb aabb;
    float corner_radius;
    bool simple;
    uint8_t plane_count;
    c2d_slanted_side planes[C2D_MAX_HALF_PLANES];
    c2d_collider_piece piece;
} c2d_mover_obstacle;

/* Whether it is bounded, is no tile map, and has area in every part. */
bool c2d_shape_can_move(const c2d_shape *shape);

/* The shape must be able to move. */
void c2d_mover_shape_init(c2d_mover_shape *shape, const c2d_shape *source, const c2d_pose *pose);

/* A part that holds the whole mover. */
C2D_INLINE c2d_part c2d_mover_part_at(const c2d_mover_shape *shape, c2d_vec2 position) {
    c2d_part part = shape->part;
    part.frame.pose.x = position.x;
    part.frame.pose.y = position.y;
    return part;
}

/* The part of the mover that meets a piece. */
C2D_INLINE c2d_part c2d_limb_at(const c2d_mover_shape *shape, const c2d_collider_piece *piece,
                                c2d_vec2 position) {
    c2d_part part = c2d_mover_part_at(shape, position);
    if (shape->composite) {
        const c2d_limb *limb = &piece->limb;
        part.points = limb->points;
        part.labels = limb->labels;
        part.count = limb->count;
        part.radius = limb->radius;
        part.magnitude = limb->magnitude;
        part.has_support_table = limb->has_support_table;
    }
    return part;
}

/* Returns false to stop. */
typedef bool (*c2d_limb_visitor)(void *context, const c2d_part *limb);

/* Visits at least the limbs that come within a scope of a part, as the mover goes from a position,
 * or all if `part` and `scope` are NULL. Returns false if stopped. */
bool c2d_visit_limbs(const c2d_mover_shape *shape, c2d_vec2 from, const c2d_scope *scope,
                     const c2d_part *part, c2d_limb_visitor visit, void *context);

/* How far the mover reaches from its position along a unit direction. */
double c2d_mover_extent_along(const c2d_mover_shape *shape, c2d_dvec direction);

/* Derives the rest of an obstacle from its piece. */
void c2d_mover_obstacle_init(c2d_mover_obstacle *obstacle, const c2d_mover_shape *shape);

/* Bounds the terms that go into placing a part's vertices. */
C2D_INLINE double c2d_part_error_scale(const c2d_part *part) {
    return part->magnitude + part->radius + c2d_norm1(part->frame.origin) +
           c2d_norm1(c2d_frame_position(&part->frame));
}

/* How far a part reaches along a unit direction. */
double c2d_part_extent_along(const c2d_part *part, c2d_dvec direction);

/* How far along a unit direction a mover's position must be for it to pass a piece. */
double c2d_clearance(const c2d_mover_shape *shape, const c2d_collider_piece *piece,
                     c2d_dvec direction);

/* How far the limb that meets a piece reaches from the mover's position along a unit direction. */
double c2d_limb_extent_along(const c2d_mover_shape *shape, const c2d_collider_piece *piece,
                             c2d_dvec direction);

/* The feature of a part that has this outward normal. */
c2d_feature c2d_part_facing(const c2d_part *part, c2d_dvec normal);

C2D_INLINE bool c2d_is_one_way(const c2d_collider_piece *piece) {
    return piece->one_way.x != 0 || piece->one_way.y != 0;
}

/* a + b. Clears `exact` if that rounds: taking the larger operand from the sum never does. */
C2D_INLINE double c2d_checked_sum(double a, double b, bool *exact) {
    double sum = a + b;
    *exact &= (sum - a == b) & (sum - b == a);
    return sum;
}

C2D_INLINE c2d_dvec c2d_checked_add(c2d_dvec a, c2d_dvec b, bool *exact) {
    double x = c2d_checked_sum(a.x, b.x, exact);
    return (c2d_dvec){x, c2d_checked_sum(a.y, b.y, exact)};
}

C2D_INLINE c2d_dvec c2d_dvec_min(c2d_dvec a, c2d_dvec b) {
    return (c2d_dvec){c2d_min(a.x, b.x), c2d_min(a.y, b.y)};
}

C2D_INLINE c2d_dvec c2d_dvec_max(c2d_dvec a, c2d_dvec b) {
    return (c2d_dvec){c2d_max(a.x, b.x), c2d_max(a.y, b.y)};
}

/* Holds both points, and all within `margin` of them along each axis. */
C2D_INLINE c2d_mover_aabb c2d_mover_aabb_around(c2d_dvec a, c2d_dvec b, double margin) {
    c2d_dvec spare = {margin, margin};
    return (c2d_mover_aabb){c2d_sub(c2d_dvec_min(a, b), spare), c2d_add(c2d_dvec_max(a, b), spare),
                            false};
}

/* Whether a closed box reaches into an open one. */
C2D_INLINE bool c2d_mover_aabb_enters(const c2d_mover_aabb *closed, const c2d_mover_aabb *open) {
    return (closed->max.x > open->min.x) & (closed->min.x < open->max.x) &
           (closed->max.y > open->min.y) & (closed->min.y < open->max.y);
}

#endif
