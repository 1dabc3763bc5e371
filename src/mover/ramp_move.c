/* Most moves in a platformer are one stride along the ground, or a flight that meets nothing. This
 * follows advance.c and walk.c step for step through those two, and gives up on all else.
 *
 * Vectors here have the y of height_field.h. */
#include "mover/ramp_move.h"

#include "mover/height_field.h"
#include "mover/mover.h"
#include "mover/rounding.h"

/* The start, a snap to the floor, a stride and another snap. */
enum { MAX_RAMP_PATH = 4 };

typedef struct ramp_mover {
    c2d_height_field field;
    const c2d_transaction *transaction;
    const c2d_collider *map;
    double size; /* its width plus its height */
    c2d_vec2 at;
    c2d_dvec ideal;
    c2d_ground_hit floor;
    c2d_dvec normal; /* of that floor */
    uint32_t contact_count, path_count;
    c2d_vec2 path[MAX_RAMP_PATH + 1];
} ramp_mover;

/* To the world, or from it. Snapping to an epsilon is not symmetric, so it is done in the world. */
C2D_INLINE c2d_dvec mirror_y(const ramp_mover *r, c2d_dvec v) {
    return (c2d_dvec){v.x, r->field.up * v.y};
}

C2D_INLINE c2d_vec2 mirror_position(const ramp_mover *r, c2d_vec2 v) {
    return (c2d_vec2){v.x, (float)r->field.up * v.y + 0.0F};
}

/* As c2d_touching_depth(). */
C2D_INLINE double ramp_touching_depth(const ramp_mover *r) {
    return C2D_TOUCHING_ULPS * 0x1p-23 * c2d_max(fabsf(r->at.y), r->size);
}

C2D_INLINE void extend_ramp_path(ramp_mover *r, c2d_vec2 position) {
    r->path[r->path_count] = position;
    r->path_count += (uint32_t)((position.x != r->at.x) | (position.y != r->at.y));
    r->at = position;
}

/* As c2d_snap_to_floor(). With no depth, a miss means that the mover is clear. */
static c2d_clip_answer snap_to_ground(ramp_mover *r, double depth) {
    c2d_dvec at = c2d_widen(r->at);
    float to = (float)(at.y - depth);
    c2d_clip_answer answer = c2d_cast_to_ground(&r->field, r->at, to, &r->floor);
    if (answer != C2D_CLIP_HIT) {
        return answer;
    }
    if (!r->floor.on_ramp) {
        double top = r->floor.cell->outline[1].y;
        r->normal = (c2d_dvec){0, 1};
        r->ideal = (c2d_dvec){at.x, top};
        extend_ramp_path(r, (c2d_vec2){r->at.x, c2d_least_float_from(top)});
        return C2D_CLIP_HIT;
    }
    const c2d_slanted_side *side = &r->floor.cell->ramp;
    double fraction = r->floor.before / (r->floor.before - r->floor.after);
    r->normal = c2d_unit(c2d_right(side->direction));
    r->ideal = (c2d_dvec){at.x, at.y + (to - at.y) * fraction};
    if (fraction > 0) {
        double epsilon = c2d_cast_epsilon(r->size, at, (c2d_dvec){0, depth});
        double level = r->field.up * c2d_snap_to_epsilon(r->field.up * r->ideal.y, epsilon);
        c2d_vec2 flush = {r->at.x, c2d_least_float_from(level)};
        if (C2D_UNLIKELY(flush.y > r->at.y || !c2d_is_on_or_over(side, c2d_widen(flush)))) {
            return C2D_CLIP_UNSURE;
        }
        extend_ramp_path(r, flush);
    }
    return r->normal.y >= r->transaction->floor_cosine ? C2D_CLIP_HIT : C2D_CLIP_UNSURE;
}

/* As stride_motion(), and the first position that c2d_advance() tries for it. */
C2D_INLINE c2d_vec2 end_of_stride(const ramp_mover *r, double run) {
    if (!r->floor.on_ramp) {
        return (c2d_vec2){(float)(r->ideal.x + run) + 0.0F, r->at.y};
    }
    c2d_dvec motion = c2d_scale(c2d_right(r->normal), run);
    if (r->transaction->options.flags & C2D_MOVE_LEVEL_SPEED) {
        motion = c2d_scale(motion, 1 / r->normal.y);
    }
    c2d_dvec target = mirror_y(r, c2d_add(r->ideal, motion));
    double epsilon = c2d_cast_epsilon(r->size, r->ideal, motion);
    return mirror_position(r, c2d_round_outward(target, mirror_y(r, r->normal), epsilon));
}

/* As walk_on_floor(), for one stride that nothing blocks and that ends on the ground. */
C2D_INLINE bool stride_on_ground(ramp_mover *r, double run) {
    const c2d_transaction *transaction = r->transaction;
    c2d_dvec extent = c2d_sub(r->field.box.high, r->field.box.low);
    float option = transaction->options.snap_distance;
    double snap = option == C2D_MOVE_AUTO ? extent.y / 4 : option;
    if (C2D_UNLIKELY(fabs(run) > extent.x || snap == 0 || snap > 512 * r->size)) {
        return false;
    }
    c2d_vec2 from = r->at;
    c2d_vec2 to = end_of_stride(r, run);
    const c2d_dvec *first = r->floor.cell->outline;
    bool may_enter_gap = !r->floor.on_ramp;
    extend_ramp_path(r, to);
    double allowed = snap + ramp_touching_depth(r) + c2d_max((double)to.y - from.y, 0);
    double level = fabs((double)to.x - from.x);
    if (C2D_UNLIKELY(!c2d_clears_ground(&r->field, from, to) ||
                     snap_to_ground(r, allowed + level * transaction->floor_tangent) !=
                         C2D_CLIP_HIT)) {
        return false;
    }
    const c2d_dvec *last = r->floor.cell->outline;
    /* c2d_enter_gap() finds none between two cells with one top that overlap. */
    bool is_unbroken =
        (last[1].y == first[1].y) & (last[0].x < first[2].x) & (first[0].x < last[2].x);
    return ((double)to.y - r->at.y <= allowed) & (is_unbroken | !may_enter_gap);
}

C2D_INLINE uint32_t ground_tile(const ramp_mover *r, const c2d_ground_cell *cell) {
    return c2d_tilemap_cell(c2d_tilemap_of(r->map->shape), cell->index);
}

C2D_INLINE c2d_move_contact describe_ground(const ramp_mover *r, float fraction) {
    return (c2d_move_contact){.collider = r->map->id,
                              .user_data = r->map->options.user_data,
                              .normal = c2d_narrow(mirror_y(r, r->normal)),
                              .position = mirror_position(r, r->at),
                              .fraction = fraction,
                              .part = r->floor.cell->index,
                              .subpart = C2D_NO_PART,
                              .tile = ground_tile(r, r->floor.cell),
                              .response = C2D_RESPONSE_SLIDE,
                              .state = C2D_ON_FLOOR};
}

/* As c2d_travel(). A hit means that it ends on the floor. */
C2D_INLINE c2d_clip_answer travel_on_ramps(ramp_mover *r, c2d_dvec motion,
                                           c2d_move_result *result) {
    bool rises = motion.y > 0;
    c2d_vec2 start = r->at;
    c2d_clip_answer standing = snap_to_ground(r, rises ? 0 : ramp_touching_depth(r));
    if (standing == C2D_CLIP_HIT) {
        r->contact_count = motion.y < 0;
        if (result->contact_capacity > 0 && motion.y < 0) {
            result->contacts[0] = describe_ground(r, 0);
        }
        standing = motion.x == 0 || stride_on_ground(r, motion.x) ? standing : C2D_CLIP_UNSURE;
    } else if (standing == C2D_CLIP_MISS) {
        extend_ramp_path(r, c2d_narrow(c2d_add(c2d_widen(start), motion)));
        standing = c2d_clears_ground(&r->field, start, r->at)
                       ? snap_to_ground(r, rises ? 0 : ramp_touching_depth(r))
                       : C2D_CLIP_UNSURE;
    }
    double ulp = 0x1p-23 * c2d_max(c2d_maxf(fabsf(r->at.x), fabsf(r->at.y)), r->size);
    double moved = c2d_norm1(c2d_sub(c2d_widen(r->at), c2d_widen(start)));
    return moved <= C2D_JITTER_ULPS * ulp && r->path_count > 1 ? C2D_CLIP_UNSURE : standing;
}

static bool filter_slides_on_ground(const ramp_mover *r, c2d_id self) {
    const c2d_move_options *options = &r->transaction->options;
    uint32_t asked = 0;
    bool slides = true;
    c2d_transaction_open(r->transaction);
    for (uint32_t i = 0; slides && i < r->field.count; i++) {
        uint32_t tile = ground_tile(r, &r->field.cells[i]);
        slides = tile == asked || options->filter(options->filter_context, self, r->map->id,
                                                  tile) == C2D_RESPONSE_SLIDE;
        asked = tile;
    }
    c2d_transaction_close(r->transaction);
    return slides;
}

/* False unless the cells near the move are plain ground, in one map and well within range. */
C2D_INLINE bool survey_ground(ramp_mover *r, const c2d_collider *self, c2d_vec2 motion,
                              const c2d_near_maps *nearby) {
    c2d_height_field *field = &r->field;
    const c2d_convex *convex = &self->shape->convex;
    r->map = nearby->maps;
    field->count = 0;
    field->top = -INFINITY;
    field->magnitude = 0;
    for (uint32_t i = 0; i < nearby->count; i++) {
        uint32_t found = field->count;
        const c2d_collider *collider = &nearby->maps[i];
        r->map = found ? r->map : collider;
        const c2d_tilemap *map = c2d_tilemap_of(collider->shape);
        double magnitude = c2d_grid_magnitude(map, &collider->pose, &self->pose,
                                              c2d_move_reach(convex, c2d_widen(motion)));
        field->magnitude = c2d_max(field->magnitude, magnitude);
        if (map->has_overhang || magnitude > C2D_MAX_COORDINATE ||
            !c2d_grid_is_exact(map, &collider->pose, convex, magnitude) ||
            !c2d_load_ground(field, map, (c2d_dvec){collider->pose.x, collider->pose.y},
                             &nearby->region, self->options.mask) ||
            (found && field->count > found)) {
            return false;
        }
    }
    return c2d_is_plain_map(r->map, self->options.mask) &&
           (!r->transaction->options.filter || filter_slides_on_ground(r, self->id));
}

bool c2d_move_on_ramps(const c2d_transaction *transaction, const c2d_collider *self,
                       c2d_vec2 motion, const c2d_near_maps *nearby, c2d_move_result *result) {
    const c2d_box *core = &self->shape->convex.core;
    double up = transaction->up.y;
    ramp_mover r;
    r.transaction = transaction;
    r.field.up = up;
    r.field.box = (c2d_dbox){{core->min.x, c2d_min(up * core->min.y, up * core->max.y)},
                             {core->max.x, c2d_max(up * core->min.y, up * core->max.y)}};
    r.field.bottom =
        c2d_min(up * nearby->region.min.y, up * nearby->region.max.y) - r.field.box.low.y;
    r.size = c2d_norm1(c2d_sub(r.field.box.high, r.field.box.low));
    c2d_vec2 start = mirror_position(&r, (c2d_vec2){self->pose.x + 0.0F, self->pose.y});
    r.at = start;
    r.path[0] = start;
    r.path_count = 1;
    r.contact_count = 0;
    /* Among subnormal floats, rounding goes further than an ulp is taken to be. */
    if (C2D_UNLIKELY(r.size < 0x1p-100 || !survey_ground(&r, self, motion, nearby))) {
        return false;
    }
    c2d_clip_answer standing = travel_on_ramps(&r, (c2d_dvec){motion.x, up * motion.y}, result);
    if (C2D_UNLIKELY(standing == C2D_CLIP_UNSURE)) {
        return false;
    }
    c2d_empty_move_result(result);
    result->contact_count = r.contact_count;
    c2d_dvec velocity = {transaction->options.velocity.x, up * transaction->options.velocity.y};
    if (standing == C2D_CLIP_HIT) {
        result->state = C2D_ON_FLOOR;
        result->floor = describe_ground(&r, 1);
        velocity.y = c2d_max(velocity.y, 0);
    }
    result->position = mirror_position(&r, r.at);
    result->velocity = c2d_narrow(mirror_y(&r, velocity));
    result->path_count = r.path_count;
    for (uint32_t i = 0; i < result->path_capacity && i < r.path_count; i++) {
        result->path[i] = mirror_position(&r, r.path[i]);
    }
    return true;
}
