/* Fat AABBs as in a dynamic AABB tree. The margin is not fixed: it is predicted from each
 * collider's recent motion, and scaled to keep the pair cache within a budget. */
#include "world/broadphase/fat_aabb.h"

#include "base/simd.h"
#include "collide/traversal/parts.h"
#include "shape/tile_storage.h"

#include <string.h>

/* The radius of a proxy whose shape has no lasting bounds. Twice it can still be squared. */
#define UNBOUNDED 1e15F

/* The box of a core that lies within `half` of `centre` along the world's axes, in a shape whose
 * coordinates are at most `magnitude`. The centre, the half sizes and their images under the
 * rotation take under a dozen roundings, each of at most 2^-24 of that. */
static c2d_box placed_box(const c2d_pose *pose, c2d_vec2 centre, c2d_vec2 half, float magnitude) {
    float slack = 2 * C2D_BOX_SLACK * (half.x + half.y) + 0x1p-20F * magnitude + FLT_MIN;
    float x = pose->x + (pose->c * centre.x - pose->s * centre.y);
    float y = pose->y + (pose->s * centre.x + pose->c * centre.y);
    /* Those two sums round as well. */
    return c2d_box_about(x, y, half.x + slack + fabsf(x) * 0x1p-24F,
                         half.y + slack + fabsf(y) * 0x1p-24F);
}

static c2d_vec2 turned_half(const c2d_pose *pose, c2d_vec2 half) {
    float c = fabsf(pose->c);
    float s = fabsf(pose->s);
    return (c2d_vec2){c * half.x + s * half.y, s * half.x + c * half.y};
}

/* Without a rotation each side takes three roundings, each of at most 2^-24 of its terms. */
C2D_INLINE c2d_box shifted_box(const c2d_convex *convex, const c2d_pose *pose) {
    const c2d_box *core = &convex->core;
    float size = (core->max.x - core->min.x) + (core->max.y - core->min.y) + 4 * convex->radius;
    c2d_f4 sides = c2d_f4_add(c2d_f4_load(core), c2d_f4_set(pose->x, pose->y, pose->x, pose->y));
    c2d_f4 margin = c2d_f4_add(c2d_f4_splat(convex->radius + C2D_BOX_SLACK * size + FLT_MIN),
                               c2d_f4_mul(c2d_f4_abs(sides), c2d_f4_splat(0x1p-22F)));
    c2d_box box;
    c2d_f4_store(&box, c2d_f4_add(sides, c2d_f4_xor(margin, c2d_f4_set(-0.0F, -0.0F, 0, 0))));
    return box;
}

static c2d_box convex_box(const c2d_convex *convex, const c2d_pose *pose) {
    if (pose->c == 1 && pose->s == 0) {
        return shifted_box(convex, pose);
    }
    c2d_vec2 half;
    if (convex->tag == C2D_TAG_SEGMENT) {
        half = c2d_segment_half_vector(convex);
        half = (c2d_vec2){fabsf(pose->c * half.x - pose->s * half.y),
                          fabsf(pose->s * half.x + pose->c * half.y)};
    } else {
        half = turned_half(pose, c2d_convex_half_size(convex));
    }
    /* A pose scales by less than 1.0001. */
    float reach = 1.0001F * convex->bounding_radius;
    half = (c2d_vec2){c2d_minf(half.x + convex->radius, reach),
                      c2d_minf(half.y + convex->radius, reach)};
    return placed_box(pose, c2d_convex_rounded_centre(convex), half, c2d_convex_magnitude(convex));
}

static float magnitude_of(c2d_box box) {
    return c2d_maxf(box.max.x, -box.min.x) + c2d_maxf(box.max.y, -box.min.y);
}

/* An extent includes radii, which a pose does not scale as it does the rest: the slack covers it.
 */
static c2d_box composite_box(const c2d_shape *shape, const c2d_pose *pose) {
    c2d_box extent = c2d_shape_extent(shape);
    if (extent.min.x > extent.max.x) {
        return c2d_disc_box(pose->x, pose->y, 0);
    }
    c2d_vec2 half = {0.5F * (extent.max.x - extent.min.x), 0.5F * (extent.max.y - extent.min.y)};
    return placed_box(pose, c2d_box_centre(extent), turned_half(pose, half), magnitude_of(extent));
}

c2d_box c2d_posed_box(const c2d_shape *shape, const c2d_pose *pose) {
    c2d_box box = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    switch (shape->convex.tag) {
    case C2D_TAG_LINE:
        (void)c2d_shape_bounds(shape, pose, &box);
        return c2d_box_clamped(box);
    case C2D_TAG_CONCAVE:
    case C2D_TAG_POLYLINE:
    case C2D_TAG_COMPOUND:
    case C2D_TAG_TILEMAP:
        return c2d_box_clamped(composite_box(shape, pose));
    default:
        return c2d_is_centred_disc(shape) ? c2d_disc_box(pose->x, pose->y, shape->convex.radius)
                                          : convex_box(&shape->convex, pose);
    }
}

float c2d_bounding_radius(const c2d_shape *shape) {
    if (c2d_is_centred_disc(shape)) {
        return shape->convex.radius;
    }
    if (shape->convex.kind == C2D_KIND_TILEMAP || shape->convex.tag == C2D_TAG_LINE) {
        return UNBOUNDED;
    }
    double reach = 0;
    if (c2d_shape_is_convex(shape)) {
        reach = c2d_length(c2d_widen(c2d_convex_rounded_centre(&shape->convex))) +
                shape->convex.bounding_radius;
    } else {
        c2d_box box = c2d_shape_extent(shape);
        c2d_dvec corner = {c2d_maxf(box.max.x, -box.min.x), c2d_maxf(box.max.y, -box.min.y)};
        reach = box.min.x > box.max.x ? 0 : c2d_length(corner);
    }
    return (float)(1.0002 * reach) + FLT_MIN;
}

/* The last four steps went the same way along each axis. */
static bool is_steady(c2d_motion_history history) { return history >> 10 == (history >> 8 & 0x3F); }

static float step_length(c2d_vec2 step) { return c2d_maxf(fabsf(step.x), fabsf(step.y)); }

/* A shape that spins needs more room, but never more than its bounding circle. */
static c2d_box with_room_to_turn(const c2d_proxy *proxy, c2d_box box, float angle) {
    c2d_box any_angle = c2d_disc_box(proxy->x, proxy->y, 1.001F * proxy->radius);
    c2d_box swung = c2d_box_grown(box, c2d_minf(angle * proxy->radius, c2d_box_longer_side(box)));
    return c2d_box_union(box, c2d_box_intersection(swung, any_angle));
}

/* A steady collider's box is stretched ahead of it, and an erratic one's is widened all round by
 * about the reach of a random walk. A step that is long both for the collider and for the world is
 * a jump, which says nothing about the next, so it leaves room for a short one. */
c2d_box c2d_fat_aabb(const c2d_world *world, uint32_t slot, c2d_box needed,
                     c2d_displacement moved) {
    const c2d_motion_predictor *predictor = &world->counters.predictor;
    const c2d_proxy *proxy = &world->proxies[slot];
    float lookahead = predictor->lookahead;
    float length = step_length(moved.step);
    float size = c2d_minf(c2d_box_longer_side(needed), 2 * proxy->radius);
    c2d_box box = needed;
    if (moved.turn > 0 && !(proxy->flags & C2D_PROXY_DISC)) {
        box = with_room_to_turn(proxy, box, moved.turn * lookahead);
    }
    if (!is_steady(world->histories[slot])) {
        float margin = length > 4 * size ? size / 4 : c2d_minf(0.4F * lookahead * length, size);
        return c2d_box_clamped(c2d_box_grown(box, margin));
    }
    float mean_step;
    memcpy(&mean_step, &predictor->mean_step, sizeof mean_step);
    if (length > 4 * c2d_maxf(size, mean_step)) {
        return c2d_box_clamped(c2d_box_grown(box, size / 4));
    }
    c2d_vec2 ahead = {lookahead * moved.step.x, lookahead * moved.step.y};
    box = c2d_box_union(box, (c2d_box){{box.min.x + ahead.x, box.min.y + ahead.y},
                                       {box.max.x + ahead.x, box.max.y + ahead.y}});
    return c2d_box_clamped(c2d_box_grown(box, 0.03F * lookahead * length));
}

/* A float's bits are nearly its logarithm, so a few jumps hardly move their mean. */
void c2d_note_escape(c2d_motion_predictor *predictor, c2d_motion_history history, c2d_box box,
                     c2d_vec2 step) {
    float length = is_steady(history) ? step_length(step)
                                      : c2d_minf(step_length(step), c2d_box_longer_side(box));
    int32_t bits;
    memcpy(&bits, &length, sizeof bits);
    if (length > 0) {
        predictor->mean_step += (bits - predictor->mean_step) / 16;
    }
}

/* Testing a cached pair costs a thirtieth of renewing a box and finding its pairs, or less. The sum
 * of the two is flat around this many, and they fit in the memory allowed a collider. */
size_t c2d_cache_budget(const c2d_world *world, size_t pair_count) {
    size_t moving = world->trees[C2D_MOVING_TREE].item_count;
    return moving * 2 / 3 + pair_count + (2 * pair_count < moving ? 2 * pair_count : moving);
}

void c2d_tune_lookahead(c2d_world *world) {
    c2d_motion_predictor *predictor = &world->counters.predictor;
    predictor->updates++;
    if (predictor->renewals > world->trees[C2D_MOVING_TREE].item_count / 2) {
        double budget = (double)c2d_cache_budget(world, world->results.pair_count);
        /* Cached pairs grow no faster than the square of the lookahead, so this does not overshoot.
         */
        double ratio = (budget + 1) / ((double)world->counters.cached_count + 1);
        ratio = ratio > 1 ? sqrt(ratio) : ratio;
        /* Boxes that lasted one update were made for jumps, and say nothing of the lookahead. */
        ratio = c2d_clamp(ratio, 0.5, predictor->updates > 1 ? 1.3 : 1);
        predictor->lookahead = (float)c2d_clamp(predictor->lookahead * ratio, 3, 48);
        predictor->renewals = predictor->updates = 0;
    }
}

bool c2d_maps_may_have_grown(const c2d_world *world) {
    return world->counters.map_count > 0 && world->counters.map_growth != c2d_tilemap_growth();
}

void c2d_check_map_boxes(c2d_world *world) {
    if (!c2d_maps_may_have_grown(world)) {
        return;
    }
    world->counters.map_growth = c2d_tilemap_growth();
    for (uint32_t i = 0; i < world->counters.map_count; i++) {
        uint32_t slot = world->maps[i].slot;
        uint32_t flags = world->proxies[slot].flags;
        c2d_box needed = c2d_needed_box(world, slot);
        if (c2d_is_enabled(flags) && !c2d_box_holds(world->boxes[slot], needed)) {
            c2d_dynamic_bvh_items items = c2d_items_of(world);
            world->boxes[slot] = needed;
            c2d_mark_stale(world, slot);
            c2d_dynamic_bvh_move(&world->trees[c2d_tree_of(flags)], &items, slot);
        }
    }
}
