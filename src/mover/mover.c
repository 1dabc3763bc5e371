/* Setting up a move from the caller's options, and recording what it meets. */
#include "mover/mover.h"

#include "base/angle.h"
#include "base/error.h"
#include "base/options.h"

enum {
    KNOWN_FLAGS = C2D_MOVE_DRY_RUN | C2D_MOVE_DROP_THROUGH | C2D_MOVE_NO_PUSHING |
                  C2D_MOVE_LEVEL_SPEED | C2D_MOVE_SLIPPERY
};

static const c2d_move_options default_options = {.size = sizeof default_options,
                                                 .bounciness = 1,
                                                 .max_slope = (float)(C2D_PI / 4),
                                                 .step_height = C2D_MOVE_AUTO,
                                                 .snap_distance = C2D_MOVE_AUTO,
                                                 .corner_correction = C2D_MOVE_AUTO,
                                                 .max_push_out = C2D_MOVE_AUTO,
                                                 .enter_gaps = C2D_MOVE_AUTO};

bool c2d_move_options_init(c2d_move_options *options, size_t size) {
    return c2d_options_init(__func__, options, size, &default_options, sizeof default_options);
}

C2D_INLINE bool check_between(const char *function, const char *name, float value, float high) {
    return (value >= 0 && value <= high) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "options->%s is %g, and must be from 0 to %g",
                    name, (double)value, (double)high);
}

C2D_INLINE bool check_length(const char *function, const char *name, float value) {
    return value == C2D_MOVE_AUTO || check_between(function, name, value, C2D_MAX_COORDINATE);
}

C2D_INLINE bool check_finite(const char *function, const char *name, c2d_vec2 v) {
    return (fabsf(v.x) <= FLT_MAX && fabsf(v.y) <= FLT_MAX) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "options->%s is not finite", name);
}

C2D_INLINE bool check_choice(const char *function, const char *name, int32_t value, int32_t low,
                             int32_t high) {
    return (value >= low && value <= high) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "options->%s is %d, which means nothing", name,
                    (int)value);
}

static bool check_options(const char *function, const c2d_move_options *o) {
    if (o->flags & ~(uint32_t)KNOWN_FLAGS) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "options->flags has unknown bits 0x%x",
                        (unsigned)(o->flags & ~(uint32_t)KNOWN_FLAGS));
    }
    return check_choice(function, "response", o->response, 0, C2D_RESPONSE_IGNORE) &&
           check_between(function, "bounciness", o->bounciness, 1) &&
           check_finite(function, "velocity", o->velocity) && check_finite(function, "up", o->up) &&
           check_between(function, "max_slope", o->max_slope, 1.5F) &&
           check_length(function, "step_height", o->step_height) &&
           check_length(function, "snap_distance", o->snap_distance) &&
           check_length(function, "corner_correction", o->corner_correction) &&
           check_length(function, "max_push_out", o->max_push_out) &&
           check_choice(function, "enter_gaps", o->enter_gaps, C2D_MOVE_AUTO, 1);
}

static void set_gravity(c2d_stage *stage) {
    /* A floor at the limit must pass, though its angle, its points and the limit are rounded. */
    const double slack = 2e-6;
    c2d_dvec limit = stage->options.max_slope == default_options.max_slope
                         ? (c2d_dvec){sqrt(0.5), sqrt(0.5)}
                         : c2d_direction(stage->options.max_slope);
    stage->up = c2d_unit(c2d_widen(stage->options.up));
    stage->floor_cosine = limit.x - slack * (limit.y + slack);
    stage->floor_tangent = limit.y / limit.x;
}

bool c2d_stage_init(c2d_stage *stage, const char *function, const c2d_world *world,
                    const c2d_move_options *options) {
    if (options && options->size == sizeof *options) {
        stage->options = *options;
    } else {
        stage->options = default_options;
        if (!c2d_options_read(function, "options", options, &stage->options, sizeof *options)) {
            return false;
        }
    }
    if (!check_options(function, &stage->options)) {
        return false;
    }
    stage->function = function;
    stage->world = world;
    stage->up = (c2d_dvec){0, 0};
    stage->floor_cosine = 1;
    stage->floor_tangent = 0;
    if (stage->options.up.x != 0 || stage->options.up.y != 0) {
        set_gravity(stage);
    }
    if (stage->options.enter_gaps == C2D_MOVE_AUTO) {
        stage->options.enter_gaps = c2d_stage_has_up(stage);
    }
    stage->pushable = stage->options.flags & C2D_MOVE_NO_PUSHING ? 0 : C2D_COLLIDER_PUSHABLE;
    stage->ignored = 0;
    stage->failed = false;
    stage->moved_count = 0;
    return true;
}

static double breadth(const c2d_body *body, c2d_dvec direction) {
    if (direction.x == 0 || direction.y == 0) {
        return fabs(c2d_dot(c2d_sub(body->bounds.max, body->bounds.min), direction));
    }
    return c2d_part_reach(&body->part, direction) + c2d_part_reach(&body->part, c2d_neg(direction));
}

static double length_option(float value, double automatic) {
    return value == C2D_MOVE_AUTO ? automatic : value;
}

void c2d_mover_init(c2d_mover *m, c2d_stage *stage, const c2d_collider *self,
                    c2d_move_result *result) {
    const c2d_move_options *options = &stage->options;
    c2d_vicinity_init(&m->around, stage, self);
    c2d_mover_place(m, (c2d_vec2){self->pose.x, self->pose.y});
    m->elapsed = 0;
    m->bounced = false;
    m->velocity = c2d_widen(options->velocity);
    m->upright = c2d_stage_has_up(stage);
    m->persistent = false;
    m->depth = 0;
    double height = breadth(&m->around.body, stage->up);
    m->width = breadth(&m->around.body, c2d_left(stage->up));
    bool grips = m->upright && !(options->flags & C2D_MOVE_SLIPPERY);
    m->step_height = grips ? length_option(options->step_height, height / 4) : 0;
    m->snap_distance = grips ? length_option(options->snap_distance, height / 4) : 0;
    m->corner_correction = length_option(options->corner_correction, m->width / 4);
    m->result = result;
    m->recent[0].collider = m->recent[1].collider = 0;
    m->last_pushed = 0;
    m->tile_push.map = 0;
}

/* A slide stays within the circle that has the motion as its diameter. A walk goes no further than
 * its run, and feels below for the ground. Whatever else it does finds its barriers afresh. */
void c2d_mover_look_ahead(c2d_mover *m, c2d_dvec motion) {
    const c2d_stage *stage = m->around.stage;
    c2d_dvec at = c2d_widen(m->at);
    double run = fabs(c2d_cross(stage->up, motion));
    double spread = (m->upright ? 0.25 : 0.5) * c2d_norm1(motion) + 8 * c2d_grain(m);
    c2d_zone region = c2d_zone_around(at, c2d_add(at, motion), spread);
    if (m->upright) {
        double drop = c2d_rises(motion, stage->up) ? 0 : m->snap_distance + 2 * run;
        c2d_dvec below = c2d_scale(stage->up, -drop);
        c2d_dvec above = c2d_scale(stage->up, m->step_height + run);
        region.min = c2d_add(region.min, c2d_least(below, above));
        region.max = c2d_add(region.max, c2d_greatest(below, above));
    }
    c2d_vicinity_keep(&m->around, &region);
}

double c2d_mover_push_limit(const c2d_mover *m) {
    return length_option(m->around.stage->options.max_push_out, m->around.body.size);
}

c2d_move_contact c2d_describe_contact(const c2d_mover *m, const c2d_surface *surface,
                                      uint32_t state) {
    const c2d_piece *piece = &surface->piece;
    c2d_move_contact contact = {piece->collider,
                                piece->user_data,
                                c2d_narrow(surface->normal),
                                m->at,
                                (float)m->elapsed,
                                piece->part.ids[0],
                                piece->part.ids[1],
                                piece->tile,
                                piece->response,
                                state};
    if (piece->part.labels) {
        c2d_feature feature = c2d_part_facing(&piece->part, surface->normal);
        c2d_part_feature_ids(&piece->part, feature, &contact.part, &contact.subpart);
    }
    return contact;
}

void c2d_report_contact(c2d_mover *m, const c2d_surface *surface, uint32_t state) {
    c2d_move_result *result = m->result;
    c2d_vec2 normal = c2d_narrow(surface->normal);
    result->state |= state;
    for (int i = 0; i < 2; i++) {
        if (m->recent[i].collider == surface->piece.collider && m->recent[i].normal.x == normal.x &&
            m->recent[i].normal.y == normal.y && surface->piece.response != C2D_RESPONSE_BOUNCE) {
            return;
        }
    }
    m->recent[1] = m->recent[0];
    m->recent[0].collider = surface->piece.collider;
    m->recent[0].normal = normal;
    if (result->contact_count < result->contact_capacity) {
        result->contacts[result->contact_count] = c2d_describe_contact(m, surface, state);
    }
    result->contact_count++;
}
