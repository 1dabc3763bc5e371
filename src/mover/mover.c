/* Setting up a mover, and recording what it meets. */
#include "mover/mover.h"

static double width_along(const c2d_mover_shape *shape, c2d_dvec direction) {
    if (direction.x == 0 || direction.y == 0) {
        return fabs(c2d_dot(c2d_sub(shape->bounds.max, shape->bounds.min), direction));
    }
    return c2d_part_extent_along(&shape->part, direction) +
           c2d_part_extent_along(&shape->part, c2d_neg(direction));
}

static double length_option(float value, double automatic) {
    return value == C2D_MOVE_AUTO ? automatic : value;
}

void c2d_mover_init(c2d_mover *m, c2d_transaction *transaction, const c2d_collider *self,
                    c2d_move_result *result) {
    const c2d_move_options *options = &transaction->options;
    c2d_neighbours_init(&m->neighbours, transaction, self);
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
    m->recent[0].collider = m->recent[1].collider = 0;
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

c2d_move_contact c2d_describe_contact(const c2d_mover *m, const c2d_mover_surface *surface,
                                      uint32_t state) {
    const c2d_collider_piece *piece = &surface->piece;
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

void c2d_report_contact(c2d_mover *m, const c2d_mover_surface *surface, uint32_t state) {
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
