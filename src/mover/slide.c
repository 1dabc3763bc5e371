/* The responses to a surface: slide, stop and bounce.
 *
 * A slide follows the projection of the motion that was asked for, never of the slide before it.
 * So the mover always gains in that motion's direction, and cannot swing to and fro in a corner. */
#include "mover/mover.h"

/* Walking along a surface steeper than this cosine would be climbing. */
static const double steepest_perch = 0.05;

typedef struct course {
    c2d_dvec wish;    /* what is left of the motion asked for */
    c2d_dvec heading; /* what the surface leaves of that */
    c2d_dvec normal;  /* of the latest surface, or zero */
    bool following;   /* the heading runs along that surface */
} course;

/* Whether a surface is the corner of a ledge low enough to step onto. A round or bevelled foot
 * meets one at a steep angle, and would otherwise slide off it rather than walk up. */
static bool is_perch(const c2d_mover *m, const c2d_surface *surface) {
    const c2d_part *part = &surface->piece.part;
    c2d_feature corner = c2d_part_facing(part, surface->normal);
    if (corner.is_edge || part->infinite) {
        return false;
    }
    c2d_dvec up = m->around.stage->up;
    double top = c2d_dot(c2d_part_vertex(part, corner.index), up) + part->radius;
    double foot = c2d_dot(c2d_widen(m->at), up) - c2d_part_reach(&m->around.body.part, c2d_neg(up));
    if (top - foot > m->step_height + c2d_grain_along(m, up)) {
        return false;
    }
    /* The edge beyond the corner must be a floor, or fall away. */
    double turn = c2d_cross(surface->normal, up);
    c2d_dvec beyond = c2d_right(
        c2d_part_edge(part, turn > 0 ? corner.index : c2d_part_previous(part, corner.index)));
    return c2d_cross(beyond, up) * turn <= 0 ||
           c2d_dot(beyond, up) >= m->around.stage->floor_cosine * c2d_length(beyond);
}

uint32_t c2d_surface_kind(const c2d_mover *m, const c2d_surface *surface) {
    const c2d_stage *stage = m->around.stage;
    double height = c2d_dot(surface->normal, stage->up);
    if (fabs(height) >= stage->floor_cosine) {
        return height > 0 ? C2D_ON_FLOOR : C2D_ON_CEILING;
    }
    bool perched = height > steepest_perch && m->step_height > 0 && is_perch(m, surface);
    return perched ? C2D_ON_FLOOR : C2D_ON_WALL;
}

c2d_dvec c2d_reflect(const c2d_mover *m, c2d_dvec v, c2d_dvec normal) {
    double into = c2d_min(c2d_dot(v, normal), 0);
    return c2d_add_scaled(v, normal, -(1 + (double)m->around.stage->options.bounciness) * into);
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
    } else if (m->upright && kind == C2D_ON_WALL && c2d_dot(normal, m->around.stage->up) > 0) {
        along = slide_on_steep(v, normal, m->around.stage->up);
    }
    return c2d_scale(tangent, fabs(along) > 0x1p-40 * c2d_norm1(v) ? along : 0);
}

/* The same, for a mover that also touches a surface with the normal `beside`, which may be zero. */
static c2d_dvec steer(const c2d_mover *m, c2d_dvec v, c2d_dvec normal, uint32_t kind,
                      c2d_dvec beside) {
    c2d_dvec deflected = deflect(m, v, normal, kind);
    bool wedged = c2d_dot(deflected, beside) < -0x1p-30 * c2d_norm1(deflected);
    return wedged ? (c2d_dvec){0, 0} : deflected;
}

/* Whether the mover got round what blocked it, or moved that out of the way. */
static bool evade(c2d_mover *m, course *c, const c2d_block *block, uint32_t kind) {
    const c2d_piece *piece = &block->surface.piece;
    if (piece->response != C2D_RESPONSE_SLIDE) {
        return false;
    }
    if (c->following && c2d_hop_flaw(m, piece, c->heading, c->normal)) {
        return true;
    }
    if (m->upright && kind == C2D_ON_CEILING && c2d_correct_corner(m, &block->surface, c->wish)) {
        return true;
    }
    if (!piece->pushable || (m->upright && kind != C2D_ON_WALL)) {
        return false;
    }
    c2d_yield yield = c2d_push_surface(m, &block->surface, c->heading);
    if (yield == C2D_KEPT_PACE) {
        c->normal = block->surface.normal;
        c->wish = c->heading = deflect(m, c->heading, c->normal, kind);
        c->following = true;
    }
    return yield != C2D_HELD;
}

static bool lands_on(const c2d_mover *m, const course *c, const c2d_surface *surface,
                     uint32_t kind) {
    const c2d_stage *stage = m->around.stage;
    return m->upright && kind == C2D_ON_FLOOR && surface->piece.response == C2D_RESPONSE_SLIDE &&
           !(stage->options.flags & C2D_MOVE_SLIPPERY) && !c2d_rises(c->wish, stage->up);
}

/* `beside` is the normal of another surface that the mover touches, or zero. */
static void respond(c2d_mover *m, course *c, const c2d_surface *surface, uint32_t kind,
                    c2d_dvec beside) {
    c2d_dvec normal = surface->normal;
    c->normal = normal;
    c->following = false;
    if (surface->piece.response == C2D_RESPONSE_STOP) {
        c->heading = m->velocity = (c2d_dvec){0, 0};
    } else if (surface->piece.response == C2D_RESPONSE_BOUNCE) {
        c->wish = c->heading = c2d_reflect(m, c->heading, normal);
        m->velocity = c2d_reflect(m, m->velocity, normal);
        m->bounced = true;
    } else {
        c->heading = steer(m, c->wish, normal, kind, beside);
        c->following = c2d_dot(c->wish, normal) < 0;
        if (kind != C2D_ON_FLOOR || (m->around.stage->options.flags & C2D_MOVE_SLIPPERY)) {
            m->velocity = steer(m, m->velocity, normal, kind, beside);
        }
    }
}

/* Whether sliding along a surface would get the mover anywhere. */
static bool leads_on(c2d_mover *m, const course *c, const c2d_surface *surface) {
    uint32_t kind = c2d_surface_kind(m, surface);
    c2d_mark start = c2d_mover_mark(m);
    c2d_block block;
    c2d_advance(m, deflect(m, c->wish, surface->normal, kind), &surface->normal, &block);
    bool moved = c2d_norm1(c2d_moved_since(m, &start)) > 4 * c2d_grain(m);
    c2d_mover_return(m, &start);
    return moved || lands_on(m, c, surface, kind);
}

/* One way round a corner may be shut by something that the leg only grazed. And the very end of a
 * one-way surface seems to pinch a mover against a wall that it is free to slide down. */
static void take_open_fork(c2d_mover *m, const course *c, c2d_block *block) {
    if (!block->forked && !(block->pinched && (c2d_is_one_way(&block->surface.piece) ||
                                               c2d_is_one_way(&block->other.piece)))) {
        return;
    }
    if (leads_on(m, c, &block->surface)) {
        block->pinched = false;
    } else if (leads_on(m, c, &block->other)) {
        block->surface = block->other;
        block->pinched = false;
    }
}

/* Deals with a block at the end of a leg from `start`. Returns the floor landed on, or NULL. */
static const c2d_surface *meet(c2d_mover *m, course *c, const c2d_mark *start,
                               const c2d_block *block) {
    uint32_t kind = c2d_surface_kind(m, &block->surface);
    if (evade(m, c, block, kind)) {
        return NULL;
    }
    c2d_report_contact(m, &block->surface, kind);
    c2d_dvec beside = {0, 0};
    if (block->pinched) {
        uint32_t other_kind = c2d_surface_kind(m, &block->other);
        c2d_report_contact(m, &block->other, other_kind);
        if (block->surface.piece.response == C2D_RESPONSE_SLIDE &&
            lands_on(m, c, &block->other, other_kind)) {
            return &block->other;
        }
        beside = block->other.normal;
    } else if (m->path_count == start->path_count ||
               c2d_norm1(c2d_sub(m->ideal, start->ideal)) <= 4 * c2d_grain(m)) {
        beside = c->normal;
    }
    if (lands_on(m, c, &block->surface, kind)) {
        return &block->surface;
    }
    respond(m, c, &block->surface, kind, beside);
    return NULL;
}

static void shorten(c2d_mover *m, course *c, double share) {
    c->wish = c2d_scale(c->wish, 1 - share);
    c->heading = c2d_scale(c->heading, 1 - share);
    c2d_spend(m, share);
}

bool c2d_slide(c2d_mover *m, c2d_dvec *motion, c2d_surface *floor) {
    course c = {*motion, *motion, {0, 0}, false};

    for (int turn = 0; turn < C2D_MAX_TURNS && !c2d_is_zero(c.heading); turn++) {
        c2d_mark start = c2d_mover_mark(m);
        c2d_block block;
        bool blocked = c2d_advance(m, c.heading, c.following ? &c.normal : NULL, &block);
        double share = 0;
        if (c.following &&
            c2d_enter_gap(m, &start, c.heading, c.normal, -c2d_dot(c.wish, c.normal), &share)) {
            c = (course){c.heading, c.heading, {0, 0}, false};
            shorten(m, &c, share);
            continue;
        }
        if (!blocked) {
            break;
        }
        shorten(m, &c, block.fraction);
        take_open_fork(m, &c, &block);
        const c2d_surface *landed = meet(m, &c, &start, &block);
        if (landed) {
            *floor = *landed;
            *motion = c.wish;
            return true;
        }
    }
    return false;
}
