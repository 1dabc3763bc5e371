/* The responses to a surface: slide, stop and bounce.
 *
 * A slide follows the projection of the motion that was asked for, never of the slide before it.
 * So the mover always gains in that motion's direction, and cannot swing to and fro in a corner. */
#include "mover/mover.h"

typedef struct slide_state {
    c2d_dvec wish;    /* what is left of the motion asked for */
    c2d_dvec heading; /* what the surface leaves of that */
    c2d_dvec normal;  /* of the latest surface, or zero */
    bool following;   /* the heading runs along that surface */
} slide_state;

uint32_t c2d_surface_kind(c2d_mover *m, const c2d_mover_surface *surface) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    double height = c2d_dot(surface->normal, transaction->up);
    if (fabs(height) >= transaction->floor_cosine) {
        return height > 0 ? C2D_ON_FLOOR : C2D_ON_CEILING;
    }
    bool on_corner =
        height > C2D_LEAST_LEDGE_RISE && m->step_height > 0 && c2d_is_step_corner(m, surface);
    return on_corner ? C2D_ON_FLOOR : C2D_ON_WALL;
}

c2d_dvec c2d_reflect(const c2d_mover *m, c2d_dvec v, c2d_dvec normal) {
    double into = c2d_min(c2d_dot(v, normal), 0);
    return c2d_add_scaled(v, normal,
                          -(1 + (double)m->neighbours.transaction->options.bounciness) * into);
}

/* Pressing on a slope that is too steep neither lifts the mover nor slows its fall. */
static double slide_on_steep(c2d_dvec v, c2d_dvec normal, c2d_dvec up) {
    c2d_dvec tangent = c2d_left(normal);
    double rise = c2d_dot(v, up);
    if (rise > 0) {
        return rise / c2d_dot(tangent, up);
    }
    c2d_dvec fall = c2d_scale(up, rise);
    return c2d_dot(c2d_dot(c2d_sub(v, fall), normal) < 0 ? fall : v, tangent);
}

/* What a surface leaves of a motion. */
static c2d_dvec deflect(const c2d_mover *m, c2d_dvec v, c2d_dvec normal, uint32_t kind) {
    if (c2d_dot(v, normal) >= 0) {
        return v;
    }
    c2d_dvec tangent = c2d_left(normal);
    double along = c2d_dot(v, tangent);
    if (m->persistent) {
        double length2 = c2d_dot(v, v);
        along = 16 * along * along > length2 ? length2 / along : 0;
    } else if (m->upright && kind == C2D_ON_WALL &&
               c2d_dot(normal, m->neighbours.transaction->up) > 0) {
        along = slide_on_steep(v, normal, m->neighbours.transaction->up);
    }
    return c2d_scale(tangent, fabs(along) > C2D_LEAST_SLIDE * c2d_norm1(v) ? along : 0);
}

/* The same, for a mover that also touches a surface with the normal `beside`, which may be zero. */
static c2d_dvec deflect_in_crease(const c2d_mover *m, c2d_dvec v, c2d_dvec normal, uint32_t kind,
                                  c2d_dvec beside) {
    c2d_dvec deflected = deflect(m, v, normal, kind);
    bool wedged = c2d_dot(deflected, beside) < -C2D_GRAZING_SINE * c2d_norm1(deflected);
    return wedged ? (c2d_dvec){0, 0} : deflected;
}

/* Whether the mover got round what blocked it, or moved that out of the way. */
static bool get_past(c2d_mover *m, slide_state *c, const c2d_mover_hit *hit, uint32_t kind) {
    const c2d_collider_piece *piece = &hit->surface.piece;
    if (piece->response != C2D_RESPONSE_SLIDE) {
        return false;
    }
    if (c->following && c2d_take_micro_step(m, piece, c->heading, c->normal)) {
        return true;
    }
    if (m->upright && kind == C2D_ON_CEILING && c2d_correct_corner(m, &hit->surface, c->wish)) {
        return true;
    }
    if (!piece->pushable || (m->upright && kind != C2D_ON_WALL)) {
        return false;
    }
    c2d_yield yield = c2d_push_surface(m, &hit->surface, c->heading);
    if (yield == C2D_KEPT_PACE) {
        c->normal = hit->surface.normal;
        c->wish = c->heading = deflect(m, c->heading, c->normal, kind);
        c->following = true;
    }
    return yield != C2D_HELD;
}

static bool lands_on(const c2d_mover *m, const slide_state *c, const c2d_mover_surface *surface,
                     uint32_t kind) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    return m->upright && kind == C2D_ON_FLOOR && surface->piece.response == C2D_RESPONSE_SLIDE &&
           !(transaction->options.flags & C2D_MOVE_SLIPPERY) &&
           !c2d_rises(c->wish, transaction->up);
}

static c2d_dvec without_rise(const c2d_mover *m, c2d_dvec v) {
    c2d_dvec up = m->neighbours.transaction->up;
    return c2d_dot(v, up) > 0 ? c2d_scale(c2d_left(up), c2d_dot(v, c2d_left(up))) : v;
}

/* `beside` is the normal of another surface that the mover touches, or zero. */
static void apply_response(c2d_mover *m, slide_state *c, const c2d_mover_surface *surface,
                           uint32_t kind, c2d_dvec beside) {
    c2d_dvec normal = surface->normal;
    c->normal = normal;
    c->following = false;
    if (surface->piece.response == C2D_RESPONSE_STOP) {
        c->heading = m->velocity = (c2d_dvec){0, 0};
    } else if (surface->piece.response == C2D_RESPONSE_BOUNCE) {
        c->wish = c->heading = c2d_reflect(m, c->heading, normal);
        m->velocity = c2d_reflect(m, m->velocity, normal);
        m->bounced = true;
        c2d_note_bounce(m);
    } else {
        if (kind == C2D_ON_CEILING &&
            (m->neighbours.transaction->options.flags & C2D_MOVE_STOP_AT_CEILINGS)) {
            c->wish = without_rise(m, c->wish);
            m->velocity = without_rise(m, m->velocity);
        }
        c->heading = deflect_in_crease(m, c->wish, normal, kind, beside);
        c->following = c2d_dot(c->wish, normal) < 0;
        if (kind != C2D_ON_FLOOR ||
            (m->neighbours.transaction->options.flags & C2D_MOVE_SLIPPERY)) {
            m->velocity = deflect_in_crease(m, m->velocity, normal, kind, beside);
        }
    }
}

/* Whether sliding along a surface would get the mover anywhere. */
static C2D_NOINLINE bool leads_on(c2d_mover *m, const slide_state *c,
                                  const c2d_mover_surface *surface) {
    uint32_t kind = c2d_surface_kind(m, surface);
    c2d_checkpoint start = c2d_mover_save(m);
    c2d_mover_hit hit;
    c2d_advance(m, deflect(m, c->wish, surface->normal, kind), &surface->normal, &hit);
    bool moved = c2d_norm1(c2d_moved_since(m, &start)) > C2D_STATIONARY_ULPS * c2d_mover_ulp(m);
    c2d_mover_restore(m, &start);
    return moved || lands_on(m, c, surface, kind);
}

/* Of a hit's two surfaces, picks one that the mover can slide along. One way round a corner may be
 * shut by something that the segment only grazed, and the end of a one-way surface seems to pinch a
 * mover against a wall that it is free to slide down. */
static void take_open_fork(c2d_mover *m, const slide_state *c, c2d_mover_hit *hit) {
    if (!hit->forked && !(hit->pinched && (c2d_is_one_way(&hit->surface.piece) ||
                                           c2d_is_one_way(&hit->other.piece)))) {
        return;
    }
    if (leads_on(m, c, &hit->surface)) {
        hit->pinched = false;
    } else if (leads_on(m, c, &hit->other)) {
        hit->surface = hit->other;
        hit->pinched = false;
    }
}

/* Whether the mover slid along one surface into another that meets it at an obtuse angle, and so
 * little that it still touches both. Rounding blurs where they meet by an ulp over their sine. */
static bool is_in_shallow_hollow(const c2d_mover *m, const slide_state *c, double travelled,
                                 c2d_dvec normal) {
    return c->following && c2d_dot(c->normal, normal) > 0 &&
           fabs(c2d_cross(c->normal, normal)) * travelled <= C2D_STATIONARY_ULPS * c2d_mover_ulp(m);
}

/* Deals with a hit at the end of a segment from `start`. Returns the floor landed on, or NULL. */
static const c2d_mover_surface *handle_slide_hit(c2d_mover *m, slide_state *c,
                                                 const c2d_checkpoint *start,
                                                 const c2d_mover_hit *hit) {
    uint32_t kind = c2d_surface_kind(m, &hit->surface);
    if (get_past(m, c, hit, kind)) {
        return NULL;
    }
    c2d_report_hit(m, &hit->surface, kind, hit->pinched ? &hit->other : NULL);
    double travelled = c2d_norm1(c2d_sub(m->ideal, start->ideal));
    bool in_hollow = is_in_shallow_hollow(m, c, travelled, hit->surface.normal);
    c2d_dvec beside = {0, 0};
    if (hit->pinched) {
        uint32_t other_kind = c2d_surface_kind(m, &hit->other);
        if (hit->surface.piece.response == C2D_RESPONSE_SLIDE &&
            lands_on(m, c, &hit->other, other_kind)) {
            return &hit->other;
        }
        beside = hit->other.normal;
    } else if (m->path_count == start->path_count || in_hollow ||
               travelled <= C2D_STATIONARY_ULPS * c2d_mover_ulp(m)) {
        beside = c->normal;
    }
    if (lands_on(m, c, &hit->surface, kind)) {
        return &hit->surface;
    }
    apply_response(m, c, &hit->surface, kind, beside);
    /* A slide within that blur that gains nothing would be made in reverse by the next move. */
    if (in_hollow && c2d_dvec_is_zero(c->heading) &&
        c2d_dot(c2d_moved_since(m, start), c->wish) <= 0) {
        c2d_mover_fall_back(m, start);
    }
    return NULL;
}

static void consume_slide(c2d_mover *m, slide_state *c, double share) {
    c->wish = c2d_scale(c->wish, 1 - share);
    c->heading = c2d_scale(c->heading, 1 - share);
    c2d_mover_elapse(m, share);
}

bool c2d_slide(c2d_mover *m, c2d_dvec *motion, c2d_mover_surface *floor) {
    slide_state c = {*motion, *motion, {0, 0}, false};

    for (int turn = 0; turn < C2D_MAX_TURNS && !c2d_dvec_is_zero(c.heading); turn++) {
        c2d_checkpoint start = c2d_mover_save(m);
        c2d_mover_hit hit;
        bool blocked = c2d_advance(m, c.heading, c.following ? &c.normal : NULL, &hit);
        double share = 0;
        if (c.following &&
            c2d_enter_gap(m, &start, c.heading, c.normal, -c2d_dot(c.wish, c.normal), &share)) {
            c = (slide_state){c.heading, c.heading, {0, 0}, false};
            consume_slide(m, &c, share);
            continue;
        }
        if (!blocked) {
            break;
        }
        consume_slide(m, &c, hit.fraction);
        take_open_fork(m, &c, &hit);
        const c2d_mover_surface *landed = handle_slide_hit(m, &c, &start, &hit);
        if (landed) {
            *floor = *landed;
            *motion = c.wish;
            return true;
        }
    }
    return false;
}
