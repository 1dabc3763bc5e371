/* Setting up a mover. */
#include "mover/mover.h"

static double width_along(const c2d_mover_shape *shape, c2d_dvec direction) {
    if (direction.x == 0 || direction.y == 0) {
        return fabs(c2d_dot(c2d_sub(shape->bounds.max, shape->bounds.min), direction));
    }
    return c2d_mover_extent_along(shape, direction) +
           c2d_mover_extent_along(shape, c2d_neg(direction));
}

static double length_option(float value, double automatic) {
    return value == C2D_MOVE_AUTO ? automatic : value;
}

void c2d_mover_init(c2d_mover *m, c2d_transaction *transaction, const c2d_collider *self,
                    c2d_move_result *result) {
    const c2d_move_options *options = &transaction->options;
    c2d_neighbours_init(&m->neighbours, transaction, self);
    m->path = NULL;
    c2d_mover_place(m, (c2d_vec2){self->pose.x, self->pose.y});
    m->elapsed = 0;
    m->bounced = false;
    m->velocity = c2d_widen(options->velocity);
    m->upright = c2d_transaction_has_up(transaction);
    m->persistent = false;
    m->depth = 0;
    double height = width_along(&m->neighbours.shape, transaction->up);
    m->width = width_along(&m->neighbours.shape, c2d_left(transaction->up));
    bool grips = m->upright && !(options->flags & C2D_MOVE_SLIPPERY);
    m->step_height = grips ? length_option(options->step_height, height / 4) : 0;
    m->snap_distance = grips ? length_option(options->snap_distance, height / 4) : 0;
    m->corner_correction = length_option(options->corner_correction, m->width / 4);
    m->result = result;
    m->recent_count = m->hit_count = 0;
    m->last_pushed = 0;
    m->tile_push.map = 0;
}

/* A slide stays within the circle that has the motion as its diameter. A walk goes no further than
 * its run, and feels below for the ground. Whatever else it does finds its obstacles afresh. */
void c2d_mover_look_ahead(c2d_mover *m, c2d_dvec motion) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    c2d_dvec at = c2d_widen(m->at);
    double run = fabs(c2d_cross(transaction->up, motion));
    double spread =
        (m->upright ? 0.25 : 0.5) * c2d_norm1(motion) + C2D_JITTER_ULPS * c2d_mover_ulp(m);
    c2d_mover_aabb region = c2d_mover_aabb_around(at, c2d_add(at, motion), spread);
    if (m->upright) {
        double drop = c2d_rises(motion, transaction->up) ? 0 : m->snap_distance + 2 * run;
        c2d_dvec below = c2d_scale(transaction->up, -drop);
        c2d_dvec above = c2d_scale(transaction->up, m->step_height + run);
        region.min = c2d_add(region.min, c2d_dvec_min(below, above));
        region.max = c2d_add(region.max, c2d_dvec_max(below, above));
    }
    c2d_neighbours_cache(&m->neighbours, &region);
}

double c2d_mover_push_limit(const c2d_mover *m) {
    return length_option(m->neighbours.transaction->options.max_push_out, m->neighbours.shape.size);
}
