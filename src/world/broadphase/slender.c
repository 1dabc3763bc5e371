/* The slabs of colliders, and the tests that thin a pinned collider's cached pairs. */
#include "world/broadphase/slender.h"

#include "base/error.h"
#include "shape/composite.h"

/* The slab of an outline with more points than this is taken from its extent. */
enum { MAX_SLAB_POINTS = 32 };

/* Points whose hull, grown by a radius, holds a shape. */
typedef struct hull_points {
    const c2d_vec2 *points;
    uint32_t count;
    float radius;
    c2d_dvec along; /* the way in which they stretch furthest, roughly */
} hull_points;

static c2d_dvec furthest_from(const hull_points *hull, c2d_dvec from) {
    c2d_dvec furthest = from;
    double most = 0;
    for (uint32_t i = 0; i < hull->count; i++) {
        c2d_dvec gap = c2d_sub(c2d_widen(hull->points[i]), from);
        if (c2d_dot(gap, gap) > most) {
            most = c2d_dot(gap, gap);
            furthest = c2d_widen(hull->points[i]);
        }
    }
    return furthest;
}

static hull_points hull_points_of(const c2d_shape *shape, c2d_vec2 corners[4]) {
    const c2d_convex *convex = &shape->convex;
    hull_points hull = {.radius = convex->radius};
    if (c2d_shape_is_convex(shape)) {
        hull.points = c2d_convex_points(convex);
        hull.count = c2d_convex_count(convex);
    } else if (convex->tag == C2D_TAG_CONCAVE || convex->tag == C2D_TAG_POLYLINE) {
        hull.points = c2d_composite_of(shape)->input.points;
        hull.count = c2d_composite_of(shape)->input.point_count;
    }
    if (hull.count == 2) {
        hull.along = c2d_sub(c2d_widen(hull.points[1]), c2d_widen(hull.points[0]));
    } else if (hull.count > 2 && hull.count <= MAX_SLAB_POINTS) {
        c2d_dvec end = furthest_from(&hull, c2d_widen(hull.points[0]));
        hull.along = c2d_sub(furthest_from(&hull, end), end);
    } else {
        c2d_box box = c2d_shape_extent(shape);
        corners[0] = box.min;
        corners[1] = (c2d_vec2){box.max.x, box.min.y};
        corners[2] = box.max;
        corners[3] = (c2d_vec2){box.min.x, box.max.y};
        bool wide = box.max.x - box.min.x > box.max.y - box.min.y;
        /* An extent includes radii, which a pose does not scale as it does the rest, by 5e-5. */
        float shorter = c2d_minf(box.max.x - box.min.x, box.max.y - box.min.y);
        hull =
            (hull_points){corners, c2d_box_is_empty(box) ? 0 : 4, 1e-4F * shorter, {wide, !wide}};
    }
    return hull;
}

/* Any normal will do, since the points are measured against the rounded one. Doubles place them to
 * within 2^-50 of the numbers involved. Along a line, the normal's rounding adds under 2^-23 of the
 * way from its first point, which the slab allows for but for that point's own coordinates. */
static c2d_slab slab_around(const c2d_shape *shape, const c2d_pose *pose) {
    c2d_vec2 corners[4];
    hull_points hull = hull_points_of(shape, corners);
    if (hull.count == 0 || c2d_norm1(hull.along) == 0) {
        return (c2d_slab){{0, 0}, 0, 0};
    }
    c2d_frame frame = c2d_frame_of(pose);
    c2d_vec2 normal = c2d_narrow(c2d_unit(c2d_left(c2d_frame_turn(&frame, hull.along))));
    double low = INFINITY;
    double high = -INFINITY;
    double magnitude = 0;
    for (uint32_t i = 0; i < hull.count; i++) {
        double side = c2d_dot(c2d_widen(normal), c2d_frame_place(&frame, hull.points[i]));
        low = c2d_min(low, side);
        high = c2d_max(high, side);
        magnitude = c2d_max(magnitude, c2d_norm1(c2d_widen(hull.points[i])));
    }
    magnitude += c2d_norm1(c2d_frame_position(&frame));
    double offset = (low + high) / 2;
    double half_width = (high - low) / 2 + hull.radius +
                        magnitude * (shape->convex.tag == C2D_TAG_LINE ? 0x1p-22 : 0x1p-48);
    return (c2d_slab){normal, (float)offset,
                      c2d_float_beyond(half_width + 0x1p-20 * (half_width + fabs(offset)))};
}

static c2d_slab slab_of_slot(const c2d_world *world, uint32_t slot) {
    c2d_pose pose = c2d_pose_of(world, slot);
    return slab_around(world->shapes[slot], &pose);
}

c2d_slab c2d_pinned_slab(c2d_slab_memo *memo, uint32_t slot) {
    if (memo->slot != slot) {
        bool pinned = memo->world->proxies[slot].flags & C2D_PROXY_PINNED;
        memo->slot = slot;
        memo->slab = pinned ? slab_of_slot(memo->world, slot) : (c2d_slab){{0, 0}, 0, 0};
    }
    return memo->slab;
}

bool c2d_fills_little_of(const c2d_world *world, uint32_t slot, c2d_box box) {
    c2d_slab slab = slab_of_slot(world, slot);
    float across = fabsf(slab.normal.x) * (box.max.x - box.min.x) +
                   fabsf(slab.normal.y) * (box.max.y - box.min.y);
    return across > 8 * (slab.half_width + world->trees[C2D_MOVING_TREE].typical_size);
}

/* Whether a shape's slab is quicker to find than an exact test is to make. */
static bool has_cheap_slab(const c2d_shape *shape) {
    return c2d_shape_is_convex(shape) && shape->convex.short_count >= 2 &&
           shape->convex.short_count <= 4;
}

/* Whether a bounded shape with a cheap slab lies wholly to one side of a slab. The width takes in
 * the slab's allowance at the furthest that a point can be, which also dwarfs the doubles'
 * rounding. */
static bool is_beside_slab(c2d_slab slab, const c2d_convex *convex, const c2d_pose *pose) {
    c2d_dvec normal = c2d_widen(slab.normal);
    c2d_dvec rotation = {pose->c, pose->s};
    c2d_dvec position = {pose->x, pose->y};
    c2d_dvec local = {c2d_dot(normal, rotation), c2d_cross(rotation, normal)};
    double centre = slab.offset - c2d_dot(normal, position);
    double width = (double)slab.half_width + convex->radius +
                   0x1p-20 * (c2d_norm1(position) + c2d_convex_magnitude(convex));
    const c2d_vec2 *points = c2d_convex_points(convex);
    bool above = true;
    bool below = true;
    for (uint32_t i = 0; i < convex->short_count; i++) {
        double side = c2d_dot(local, c2d_widen(points[i])) - centre;
        above &= side > width;
        below &= side < -width;
    }
    return above | below;
}

static bool long_shapes_miss(c2d_slab_memo *memo, uint32_t a, uint32_t b) {
    const c2d_shape *shape_a = memo->world->shapes[a];
    const c2d_shape *shape_b = memo->world->shapes[b];
    c2d_pose pose_b = c2d_pose_of(memo->world, b);
    if (has_cheap_slab(shape_a) && has_cheap_slab(shape_b) && shape_b->convex.tag != C2D_TAG_LINE &&
        is_beside_slab(c2d_pinned_slab(memo, a), &shape_b->convex, &pose_b)) {
        return true;
    }
    c2d_pose pose_a = c2d_pose_of(memo->world, a);
    return !c2d_overlap(shape_a, &pose_a, shape_b, &pose_b);
}

/* Whether a pinned shape misses a far smaller box. A slab no wider than the box says all that is
 * worth knowing. A wide or hollow shape is tested against a circle around the box. */
static bool misses_box(c2d_slab_memo *memo, uint32_t pinned, c2d_box box) {
    const c2d_shape *shape = memo->world->shapes[pinned];
    float size = c2d_box_longer_side(box);
    if (has_cheap_slab(shape)) {
        c2d_slab slab = c2d_pinned_slab(memo, pinned);
        bool meets = c2d_slab_meets_box(slab, box);
        if (!meets || slab.half_width <= size) {
            return !meets;
        }
    }
    c2d_pose pose = c2d_pose_of(memo->world, pinned);
    c2d_vec2 centre = c2d_box_centre(box);
    float radius = 0.71F * size + 0x1p-22F * (fabsf(centre.x) + fabsf(centre.y)) + FLT_MIN;
    if (!c2d_in_range(centre.x) || !c2d_in_range(centre.y) || !c2d_in_range(radius)) {
        return false;
    }
    c2d_shape circle = {.references = 1};
    c2d_convex_init(&circle.convex, C2D_KIND_CIRCLE, &(c2d_vec2){0, 0}, 1, radius);
    return !c2d_overlap(shape, &pose, &circle, &(c2d_pose){centre.x, centre.y, 1, 0});
}

bool c2d_stay_apart(c2d_slab_memo *memo, uint32_t a, uint32_t b) {
    const c2d_world *world = memo->world;
    float size_a = c2d_box_longer_side(world->boxes[a]);
    float size_b = c2d_box_longer_side(world->boxes[b]);
    uint32_t larger = size_a > size_b ? a : b;
    uint32_t smaller = size_a > size_b ? b : a;
    float least = c2d_minf(size_a, size_b);
    if (!(world->proxies[larger].flags & C2D_PROXY_PINNED)) {
        return false;
    }
    if ((world->proxies[smaller].flags & C2D_PROXY_PINNED) &&
        least > C2D_LONG_BOX * world->trees[C2D_MOVING_TREE].typical_size) {
        return long_shapes_miss(memo, a, b);
    }
    return c2d_maxf(size_a, size_b) > C2D_LONG_BOX * least &&
           misses_box(memo, larger, world->boxes[smaller]);
}
