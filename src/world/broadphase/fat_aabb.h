/* The boxes of colliders: tight ones, and the fat ones that the trees hold. */
#ifndef C2D_WORLD_BROADPHASE_FAT_AABB_H
#define C2D_WORLD_BROADPHASE_FAT_AABB_H

#include "base/simd.h"
#include "shape/tile_storage.h"
#include "world/paths.h"

/* Lengths in results are good to 1e-5 of a shape's size. A box is this much larger than its shape,
 * so that it holds a reported hit as well as the true one, and pruning by boxes changes no result.
 */
#define C2D_BOX_SLACK 0x1p-14F

/* For a disc, the slack is that of its diameter. */
#define C2D_DISC_GROWTH (1 + 2 * C2D_BOX_SLACK)
/* Adding a half size to a coordinate rounds by at most 2^-24 of the two together. */
#define C2D_POSITION_ROUNDING 0x1p-23F

C2D_INLINE c2d_box c2d_box_about(float x, float y, float half_x, float half_y) {
    half_x += fabsf(x) * C2D_POSITION_ROUNDING;
    half_y += fabsf(y) * C2D_POSITION_ROUNDING;
    return (c2d_box){{x - half_x, y - half_y}, {x + half_x, y + half_y}};
}

C2D_INLINE c2d_box c2d_disc_box(float x, float y, float radius) {
    return c2d_box_about(x, y, radius * C2D_DISC_GROWTH, radius * C2D_DISC_GROWTH);
}

/* A shape is stout if its half width is this share of its bounding radius. */
#define C2D_STOUT 0.45F

/* Holds c2d_posed_box() under any rotation, by the bound of c2d_holds_any_rotation(). */
C2D_INLINE c2d_box c2d_any_rotation_box(float x, float y, float radius) {
    return c2d_box_about(x, y, 1.001F * radius + 0x1p-21F * fabsf(x),
                         1.001F * radius + 0x1p-21F * fabsf(y));
}

C2D_INLINE bool c2d_is_centred_disc(const c2d_shape *shape) {
    const c2d_convex *convex = &shape->convex;
    return convex->tag <= C2D_TAG_CIRCLE && convex->centre_offset == C2D_AT_ZERO;
}

/* The radius for a proxy: exactly that of a centred disc, and otherwise with some to spare. */
float c2d_proxy_radius(const c2d_shape *shape);

/* The box of a bounded convex shape at an unrotated pose. Each side takes three roundings, each of
 * at most 2^-24 of its terms. */
C2D_INLINE c2d_f4 c2d_shifted_sides(const c2d_convex *convex, c2d_f4 pose) {
    const c2d_box *core = &convex->core;
    float size = (core->max.x - core->min.x) + (core->max.y - core->min.y) + 4 * convex->radius;
    c2d_f4 sides = c2d_f4_add(c2d_f4_load(core), c2d_f4_low_halves(pose, pose));
    c2d_f4 margin = c2d_f4_add(c2d_f4_splat(convex->radius + C2D_BOX_SLACK * size + FLT_MIN),
                               c2d_f4_mul(c2d_f4_abs(sides), c2d_f4_splat(0x1p-22F)));
    return c2d_f4_add(sides, c2d_f4_xor(margin, c2d_f4_set(-0.0F, -0.0F, 0, 0)));
}

C2D_INLINE c2d_box c2d_shifted_box(const c2d_convex *convex, c2d_f4 pose) {
    c2d_box box;
    c2d_f4_store(&box, c2d_shifted_sides(convex, pose));
    return box;
}

/* c2d_posed_box() of a collider. */
C2D_INLINE c2d_box c2d_tight_box(const c2d_world *world, uint32_t slot) {
    const c2d_proxy *proxy = &world->proxies[slot];
    if (proxy->flags & C2D_PROXY_DISC) {
        return c2d_disc_box(proxy->x, proxy->y, proxy->radius);
    }
    c2d_pose pose = c2d_pose_of(world, slot);
    const c2d_shape *shape = world->shapes[slot];
    return shape->convex.tag < C2D_TAG_LINE && pose.c == 1 && pose.s == 0
               ? c2d_shifted_box(&shape->convex, c2d_f4_load_pair(proxy))
               : c2d_posed_box(shape, &pose);
}

C2D_INLINE c2d_box c2d_box_clamped(c2d_box box) {
    return c2d_box_intersection(box, (c2d_box){{-C2D_DYNAMIC_BVH_EXTENT, -C2D_DYNAMIC_BVH_EXTENT},
                                               {C2D_DYNAMIC_BVH_EXTENT, C2D_DYNAMIC_BVH_EXTENT}});
}

/* A box that holds a shape all the way back to where it was `step` ago, given its box now. The
 * margin covers the rounding of the step, of a pair's relative step, and of the sums here. */
C2D_INLINE c2d_box c2d_path_box(c2d_box box, c2d_vec2 step) {
    float x = 0x1p-21F * (fabsf(step.x) + c2d_maxf(box.max.x, -box.min.x));
    float y = 0x1p-21F * (fabsf(step.y) + c2d_maxf(box.max.y, -box.min.y));
    c2d_box before = {{box.min.x - step.x, box.min.y - step.y},
                      {box.max.x - step.x, box.max.y - step.y}};
    box = c2d_box_union(box, before);
    return c2d_box_clamped(
        (c2d_box){{box.min.x - x, box.min.y - y}, {box.max.x + x, box.max.y + y}});
}

/* What a collider's fat AABB must hold: its shape, along its path if it has one. */
C2D_INLINE c2d_box c2d_needed_box(const c2d_world *world, uint32_t slot) {
    if (world->proxies[slot].flags & C2D_PROXY_SPECIAL) {
        return c2d_special_box(world, slot);
    }
    c2d_box box = c2d_tight_box(world, slot);
    if (c2d_has_path(world, slot)) {
        const c2d_proxy *proxy = &world->proxies[slot];
        c2d_vec2 start = world->starts[slot];
        box = c2d_path_box(box, (c2d_vec2){proxy->x - start.x, proxy->y - start.y});
    }
    return box;
}

C2D_INLINE c2d_motion_predictor c2d_first_predictor(void) {
    return (c2d_motion_predictor){.lookahead = 8, .stretch_limit = C2D_DYNAMIC_BVH_EXTENT};
}

/* Whether the last four steps went the same way along each axis. */
C2D_INLINE bool c2d_is_steady(c2d_motion_history history) {
    return history >> 10 == (history >> 8 & 0x3F);
}

/* A fat AABB around `needed`, for a collider that goes on as its pose has just changed. `with_all`
 * says that the whole tree is being renewed, as after a jump it will be again. */
c2d_box c2d_fat_aabb(const c2d_world *world, uint32_t slot, c2d_box needed, c2d_f4 change,
                     bool with_all);

/* Lets the predictor learn from a step that took a collider out of its box. */
void c2d_note_escape(c2d_motion_predictor *predictor, c2d_motion_history history, c2d_box box,
                     c2d_vec2 step);

/* How many cached pairs the boxes should make, given how many pairs overlap. */
size_t c2d_cache_budget(const c2d_world *world, size_t pair_count);

/* Steers the lookahead toward that, once an update has counted both. */
void c2d_tune_lookahead(c2d_world *world);

/* Lets the next frame's boxes profit from this one's steps. */
void c2d_update_predictor(c2d_world *world);

/* When more pairs of boxes meet than this, the guesses behind them cost more than they can save. */
size_t c2d_candidate_limit(const c2d_world *world);

/* Makes every box as small as it can be, builds the trees again, and pins the colliders that then
 * prove slender. Returns about how much too long the boxes were, or 0 if it was pins that they
 * lacked. Changes must be guarded against. */
float c2d_tighten_boxes(c2d_world *world);

/* Shortens the boxes to come, once boxes with that excess have been found to cost too much. */
void c2d_distrust_guesses(c2d_motion_predictor *predictor, float excess);

/* A tile's definition can make its map reach further, without the world being told. Until the boxes
 * of the maps have been checked, searches must not rely on them. */
C2D_INLINE bool c2d_maps_may_have_grown(const c2d_world *world) {
    return world->counters.map_count > 0 && world->counters.map_growth != c2d_tilemap_growth();
}
void c2d_check_map_boxes(c2d_world *world);

#endif
