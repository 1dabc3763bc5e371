/* Fat AABBs as in a dynamic AABB tree. The margin is not fixed: it is predicted from each
 * collider's recent motion, and scaled to keep the pair cache within a budget. */
#include "world/broadphase/fat_aabb.h"

#include "base/simd.h"
#include "collide/simd/edges.h"
#include "collide/traversal/parts.h"
#include "world/broadphase/renewal_wave.h"
#include "world/broadphase/slender.h"

/* The radius of a proxy whose shape has no lasting bounds. Twice it can still be squared. */
#define UNBOUNDED 1e15F

/* A box that lasts fewer steps than this does not repay the pairs that it adds. */
#define MIN_LOOKAHEAD 3.0F
#define MAX_LOOKAHEAD 48.0F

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

static c2d_box convex_box(const c2d_convex *convex, const c2d_pose *pose) {
    if (pose->c == 1 && pose->s == 0) {
        return c2d_shifted_box(convex, c2d_f4_set(pose->x, pose->y, 1, 0));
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
    case C2D_TAG_SHIFTED_BITMAP:
        return c2d_box_clamped(composite_box(shape, pose));
    default:
        return c2d_is_centred_disc(shape) ? c2d_disc_box(pose->x, pose->y, shape->convex.radius)
                                          : convex_box(&shape->convex, pose);
    }
}

static float outer_radius(const c2d_shape *shape) {
    if (c2d_shape_is_grid(shape) || shape->convex.tag == C2D_TAG_LINE) {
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

/* The radius of a disc about the position that surely lies in the shape, or one so far below zero
 * that no other makes up for it. A pose changes the distance to the core's outline by under 2^-14
 * of the outer radius, and the floats here by far less. The margin is 2^-10. */
static float inner_radius(const c2d_convex *convex, float outer) {
    if (convex->tag < C2D_TAG_SEGMENT || convex->tag > C2D_TAG_POLYGON || outer < 0x1p-40F) {
        return -UNBOUNDED;
    }
    c2d_vec2 centre = c2d_convex_rounded_centre(convex);
    c2d_edges edges = c2d_edges_from(convex, 0, (c2d_vec2){-centre.x, -centre.y});
    float margin = 0x1p-10F * outer;
    float separation = c2d_f8_greatest(edges.separation);
    if (separation > -margin) {
        separation = sqrtf(c2d_f8_least(
            c2d_edges_squared_distances(edges.separation, edges.tangential, edges.length)));
    }
    float inner = convex->radius - separation - margin;
    return inner > 0 ? inner : -UNBOUNDED;
}

/* The inner radius is rounded down to its half, and the outer up to the next float that ends so. */
float c2d_proxy_radius(const c2d_shape *shape) {
    if (c2d_is_centred_disc(shape)) {
        return shape->convex.radius;
    }
    float outer = outer_radius(shape);
    uint32_t bits = c2d_bits_of_float(outer);
    uint32_t inner = c2d_bits_of_float(inner_radius(&shape->convex, outer)) >> 16;
    return c2d_float_of_bits(bits + (uint16_t)(inner - bits));
}

static float step_length(c2d_vec2 step) { return c2d_maxf(fabsf(step.x), fabsf(step.y)); }

/* A shape that spins needs more room, but never more than its bounding circle. A stout one
 * gets all of that, so that its poses can be stored without a look at its shape. */
static c2d_box with_room_to_turn(const c2d_proxy *proxy, c2d_box box, float angle) {
    c2d_box any_angle = c2d_any_rotation_box(proxy->x, proxy->y, proxy->radius);
    if (c2d_minf(box.max.x - box.min.x, box.max.y - box.min.y) >= 2 * C2D_STOUT * proxy->radius) {
        return c2d_box_union(box, any_angle);
    }
    c2d_box swung = c2d_box_grown(box, c2d_minf(angle * proxy->radius, c2d_box_longer_side(box)));
    return c2d_box_union(box, c2d_box_intersection(swung, any_angle));
}

/* A steady collider's box is stretched ahead of it, and an erratic one's is widened all round by
 * about the reach of a random walk. A step that is long both for the collider and for the world is
 * a jump, which says nothing about the next, so it leaves room for a short one. */
c2d_box c2d_fat_aabb(const c2d_world *world, uint32_t slot, c2d_box needed, c2d_f4 change,
                     bool with_all) {
    const c2d_motion_predictor *predictor = &world->counters.predictor;
    const c2d_proxy *proxy = &world->proxies[slot];
    float lookahead = predictor->lookahead;
    c2d_vec2 step = {c2d_f4_lane(change, 0), c2d_f4_lane(change, 1)};
    float length = step_length(step);
    float size = c2d_minf(c2d_box_longer_side(needed), 2 * proxy->radius);
    c2d_box box = needed;
    if (!(proxy->flags & C2D_PROXY_DISC)) {
        /* This is about the angle. */
        float turn = fabsf(c2d_f4_lane(change, 2)) + fabsf(c2d_f4_lane(change, 3));
        box = turn > 0 ? with_room_to_turn(proxy, box, turn * lookahead) : box;
    }
    float limit = predictor->stretch_limit;
    float after_jump = with_all ? 0 : c2d_minf(size, limit) / 4;
    bool steady = c2d_is_steady(world->histories[slot]);
    if (length > 4 * size && (!steady || length > predictor->jump)) {
        return c2d_box_clamped(c2d_box_grown(box, after_jump));
    }
    if (!steady) {
        float margin = c2d_minf(0.4F * c2d_minf(lookahead * length, limit), size);
        return c2d_box_clamped(c2d_box_grown(box, margin));
    }
    if (MIN_LOOKAHEAD * length > limit) {
        return c2d_box_clamped(c2d_box_grown(box, after_jump));
    }
    lookahead = lookahead * length > limit ? limit / length : lookahead;
    c2d_vec2 ahead = {lookahead * step.x, lookahead * step.y};
    box = c2d_box_union(box, (c2d_box){{box.min.x + ahead.x, box.min.y + ahead.y},
                                       {box.max.x + ahead.x, box.max.y + ahead.y}});
    return c2d_box_clamped(c2d_box_grown(box, 0.03F * lookahead * length));
}

/* A float's bits are nearly its logarithm, so a few jumps hardly move their mean. Many do not
 * either, since none counts for more than the least jump. */
void c2d_note_escape(c2d_motion_predictor *predictor, c2d_motion_history history, c2d_box box,
                     c2d_vec2 step) {
    float size = c2d_box_longer_side(box);
    float most = c2d_is_steady(history) ? c2d_maxf(size, predictor->jump) : size;
    float length = c2d_minf(step_length(step), most);
    if (length > 0) {
        predictor->mean_step += ((int32_t)c2d_bits_of_float(length) - predictor->mean_step) / 16;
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
    if (predictor->renewals > world->trees[C2D_MOVING_TREE].item_count / 2) {
        double budget = (double)c2d_cache_budget(world, world->results.pair_count);
        /* Cached pairs grow no faster than the square of the lookahead, so this does not overshoot.
         */
        double ratio = (budget + 1) / ((double)world->counters.cached_count + 1);
        ratio = ratio > 1 ? sqrt(ratio) : ratio;
        /* Boxes that lasted one update were made for jumps, and say nothing of the lookahead. */
        ratio = c2d_clamp(ratio, 0.5, predictor->updates > 1 ? 1.3 : 1);
        predictor->lookahead =
            (float)c2d_clamp(predictor->lookahead * ratio, MIN_LOOKAHEAD, MAX_LOOKAHEAD);
        predictor->renewals = predictor->updates = 0;
    }
}

/* A limit on the stretch reflects how crowded the world is, so it is eased only slowly: it doubles
 * in 700 updates with few cached pairs. */
void c2d_update_predictor(c2d_world *world) {
    c2d_motion_predictor *predictor = &world->counters.predictor;
    predictor->updates++;
    predictor->jump = 4 * c2d_float_of_bits((uint32_t)predictor->mean_step);
    if (world->counters.cached_count <= c2d_cache_budget(world, world->results.pair_count)) {
        predictor->stretch_limit =
            c2d_minf(1.001F * predictor->stretch_limit, C2D_DYNAMIC_BVH_EXTENT);
    }
}

/* Tight boxes in every frame cost about as much as keeping this many pairs, with 3 for each item.
 * There is more patience while the lookahead can still be shortened. */
size_t c2d_candidate_limit(const c2d_world *world) {
    const c2d_motion_predictor *predictor = &world->counters.predictor;
    size_t pairs = world->results.pair_count + world->results.pair_count / 2;
    size_t tight = pairs > predictor->tight_candidates ? pairs : predictor->tight_candidates;
    size_t each = predictor->lookahead > MIN_LOOKAHEAD ? 4 : 3;
    return predictor->has_guessed
               ? each * world->trees[C2D_MOVING_TREE].item_count + 2 * tight + 1024
               : SIZE_MAX;
}

static bool pin_slender(c2d_world *world) {
    bool pinned_any = false;
    for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
        uint32_t *flags = &world->proxies[slot].flags;
        if (c2d_is_enabled(*flags) && !(*flags & C2D_PROXY_PINNED) &&
            c2d_is_slender(world, slot, world->boxes[slot])) {
            *flags |= C2D_PROXY_PINNED;
            pinned_any = true;
        }
    }
    return pinned_any;
}

/* Each box's excess is weighted by itself, since the longest make most of the pairs. */
float c2d_tighten_boxes(c2d_world *world) {
    double sum = 0;
    double squares = 0;
    for (uint32_t slot = 0; slot < world->counters.slot_count; slot++) {
        if (c2d_is_enabled(world->proxies[slot].flags)) {
            c2d_box needed = c2d_needed_box(world, slot);
            double excess = c2d_box_longer_side(world->boxes[slot]) - c2d_box_longer_side(needed);
            world->boxes[slot] = needed;
            sum += excess;
            squares += excess * excess;
        }
    }
    for (uint32_t tree = 0; tree < C2D_TREES; tree++) {
        c2d_build_tree(world, tree);
    }
    c2d_restart_wave(world);
    world->counters.predictor.has_guessed = false;
    world->counters.cache_is_valid = false;
    return !pin_slender(world) && sum > 0 ? (float)(squares / sum) : 0;
}

void c2d_distrust_guesses(c2d_motion_predictor *predictor, float excess) {
    predictor->lookahead = c2d_maxf(predictor->lookahead / 2, MIN_LOOKAHEAD);
    predictor->stretch_limit = c2d_minf(predictor->stretch_limit, excess) / 2;
}

void c2d_check_map_boxes(c2d_world *world) {
    if (!c2d_maps_may_have_grown(world)) {
        return;
    }
    world->counters.map_growth = c2d_tilemap_growth();
    for (uint32_t i = 0; i < world->counters.map_count; i++) {
        c2d_refit_box(world, world->maps[i].slot);
    }
}
