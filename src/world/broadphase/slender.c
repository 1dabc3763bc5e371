/* The slabs of colliders, and the tests that thin a pinned collider's cached pairs. */
#include "world/broadphase/slender.h"

#include "base/error.h"
#include "shape/composite.h"
#include "world/update.h"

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
    } else if ((convex->tag == C2D_TAG_CONCAVE || convex->tag == C2D_TAG_POLYLINE) &&
               c2d_composite_of(shape)->input.fill == C2D_RINGS_OUTLINE_AND_HOLES) {
        /* Rounding may take a filled polygon outside the points that it was given. */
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
static c2d_slab slab_around(const c2d_shape *shape, const c2d_pose *pose, float margin) {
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
    double half_width = (high - low) / 2 + hull.radius + margin +
                        magnitude * (shape->convex.tag == C2D_TAG_LINE ? 0x1p-22 : 0x1p-48);
    return (c2d_slab){normal, (float)offset,
                      c2d_float_beyond(half_width + 0x1p-20 * (half_width + fabs(offset)))};
}

static c2d_slab slab_of_slot(const c2d_world *world, uint32_t slot) {
    c2d_pose pose = c2d_pose_of(world, slot);
    return slab_around(world->shapes[slot], &pose, c2d_settings_of(world, slot)->margin);
}

/* Work is split only where each task has hundreds of slots, and so of words. */
c2d_slab_memo c2d_slab_memo_for(const c2d_world *world, c2d_split work, uint32_t task) {
    size_t room = world->scratch.capacity * sizeof(uint64_t) / sizeof(c2d_known_slab) / work.tasks;
    uint32_t size = (uint32_t)(room < work.count / 2 + 64 ? room : work.count / 2 + 64);
    c2d_known_slab *all = (void *)world->scratch.words;
    return (c2d_slab_memo){world, all + (size_t)task * size, size, false};
}

static C2D_NOINLINE void learn_slab(c2d_slab_memo *memo, c2d_known_slab *place, uint32_t slot) {
    for (uint32_t i = 0; !memo->is_ready && i < memo->size; i++) {
        memo->known[i].slot = C2D_DYNAMIC_BVH_NONE;
    }
    memo->is_ready = true;
    *place = (c2d_known_slab){slot, slab_of_slot(memo->world, slot)};
}

/* The collider must be pinned. */
C2D_INLINE c2d_slab known_slab(c2d_slab_memo *memo, uint32_t slot) {
    c2d_known_slab *place =
        &memo->known[(uint64_t)(uint32_t)(slot * 0x9E3779B9U) * memo->size >> 32];
    if (!memo->is_ready || place->slot != slot) {
        learn_slab(memo, place, slot);
    }
    return place->slab;
}

c2d_slab c2d_pinned_slab(c2d_slab_memo *memo, uint32_t slot) {
    return memo->world->proxies[slot].flags & C2D_PROXY_PINNED ? known_slab(memo, slot)
                                                               : (c2d_slab){{0, 0}, 0, 0};
}

bool c2d_fills_little_of(const c2d_world *world, uint32_t slot, c2d_box box) {
    c2d_slab slab = slab_of_slot(world, slot);
    float across = fabsf(slab.normal.x) * (box.max.x - box.min.x) +
                   fabsf(slab.normal.y) * (box.max.y - box.min.y);
    return across > 8 * (slab.half_width + world->trees[C2D_MOVING_TREE].typical_size);
}

/* Rounding the sum of a radius and a margin adds no more than the margin again. */
static C2D_NOINLINE bool misses_circle_around(const c2d_world *world, uint32_t slot, c2d_box box) {
    c2d_vec2 centre = c2d_box_centre(box);
    float radius =
        0.71F * c2d_box_longer_side(box) + 0x1p-22F * (fabsf(centre.x) + fabsf(centre.y)) + FLT_MIN;
    radius += 2 * c2d_settings_of(world, slot)->margin;
    if (!c2d_in_range(centre.x) || !c2d_in_range(centre.y) || !c2d_in_range(radius)) {
        return false;
    }
    c2d_pose pose = c2d_pose_of(world, slot);
    c2d_shape circle;
    c2d_convex_init(&circle.convex, C2D_KIND_CIRCLE, &(c2d_vec2){0, 0}, 1, radius);
    return !c2d_overlap(world->shapes[slot], &pose, &circle, &(c2d_pose){centre.x, centre.y, 1, 0});
}

/* Two long shapes that are both pinned are apart for as long as they are now. Against a far smaller
 * box, a slab no wider than that says all that is worth knowing, and only a wide or hollow shape is
 * tested itself. */
bool c2d_stay_apart(c2d_slab_memo *memo, uint32_t a, uint32_t b) {
    const c2d_world *world = memo->world;
    float size_a = c2d_box_longer_side(world->boxes[a]);
    float size_b = c2d_box_longer_side(world->boxes[b]);
    float least = c2d_minf(size_a, size_b);
    if ((world->proxies[a].flags & world->proxies[b].flags & C2D_PROXY_PINNED) &&
        least > C2D_LONG_BOX * world->trees[C2D_MOVING_TREE].typical_size) {
        c2d_slab slab_a = known_slab(memo, a);
        return !c2d_slabs_meet_in_box(slab_a, known_slab(memo, b), world->boxes[b]) ||
               !c2d_colliders_overlap(world, a, b);
    }
    uint32_t larger = size_a > size_b ? a : b;
    if (c2d_maxf(size_a, size_b) <= C2D_LONG_BOX * least ||
        !(world->proxies[larger].flags & C2D_PROXY_PINNED)) {
        return false;
    }
    c2d_box box = world->boxes[a ^ b ^ larger];
    c2d_slab slab = known_slab(memo, larger);
    bool is_narrow = slab.half_width > 0 && slab.half_width <= least;
    return !c2d_slab_meets_box(slab, box) ||
           (!is_narrow && misses_circle_around(world, larger, box));
}
