/* Movers that have an up. On a floor the sideways motion follows the ground, a stride at a time,
 * and the downward motion does nothing, so there is no drift. In the air the mover slides. */
#include "mover/mover.h"

enum { MAX_STRIDES = 48, MAX_LANDINGS = 16, SINK_TURNS = 3 };

typedef struct gait {
    c2d_dvec ahead; /* the level unit vector that the mover walks toward */
    double run;     /* how far it has yet to go */
    double fall;    /* the downward motion, which applies once it leaves the floor */
    c2d_surface *floor;
} gait;

/* A floor this near is touched, but for rounding. */
static double touching_depth(const c2d_mover *m) {
    return 2 * c2d_grain_along(m, m->around.stage->up);
}

/* Two walls that both hold the mover up are as good as a level floor. */
static bool is_cradle(c2d_dvec a, c2d_dvec b, c2d_dvec up) {
    return c2d_cross(a, up) * c2d_cross(b, up) < 0 && c2d_dot(c2d_add(a, b), up) > 1e-6;
}

bool c2d_sink(c2d_mover *m, double depth, c2d_surface *floor) {
    c2d_dvec up = m->around.stage->up;
    c2d_mark start = c2d_mover_mark(m);
    c2d_dvec motion = c2d_scale(up, -depth);
    c2d_dvec wall = {0, 0};
    c2d_block block;
    m->ideal = c2d_widen(m->at);
    for (int turn = 0; turn < SINK_TURNS && c2d_advance(m, motion, turn ? &wall : NULL, &block);
         turn++) {
        c2d_dvec normal = block.surface.normal;
        if (c2d_surface_kind(m, &block.surface) == C2D_ON_FLOOR) {
            *floor = block.surface;
            return true;
        }
        if (block.pinched && c2d_surface_kind(m, &block.other) == C2D_ON_FLOOR) {
            *floor = block.other;
            return true;
        }
        if (is_cradle(normal, block.pinched ? block.other.normal : wall, up)) {
            /* Sliding to and fro between the two would only stir the rounding. */
            if (c2d_norm1(c2d_moved_since(m, &start)) <= 4 * c2d_grain(m)) {
                c2d_mover_return(m, &start);
            }
            *floor = (c2d_surface){up, block.surface.piece};
            return true;
        }
        depth *= 1 - block.fraction;
        wall = normal;
        c2d_dvec tangent = c2d_left(wall);
        double steepness = c2d_dot(tangent, up);
        if (fabs(steepness) < 0.5) {
            break;
        }
        motion = c2d_scale(tangent, -depth / steepness);
    }
    c2d_mover_return(m, &start);
    return false;
}

static void cover(c2d_mover *m, gait *g, double distance) {
    c2d_spend(m, distance < g->run ? distance / g->run : 1);
    g->run = c2d_max(g->run - distance, 0);
}

/* How far above the mover's lowest point it is supported: by a corner, not at all on an edge. */
static double support_height(const c2d_mover *m, const c2d_surface *floor) {
    const c2d_part *part = &floor->piece.part;
    c2d_feature feature = c2d_part_facing(part, floor->normal);
    if (feature.is_edge || part->infinite) {
        return 0;
    }
    c2d_dvec up = m->around.stage->up;
    c2d_dvec point =
        c2d_add_scaled(c2d_part_vertex(part, feature.index), floor->normal, part->radius);
    return c2d_dot(c2d_sub(point, c2d_widen(m->at)), up) +
           c2d_part_reach(&m->around.body.part, c2d_neg(up));
}

/* Goes up by `height`, on by `stride`, and down onto a floor that is within a step. */
static bool try_step(c2d_mover *m, gait *g, double height, double stride) {
    c2d_dvec up = m->around.stage->up;
    c2d_mark start = c2d_mover_mark(m);
    double slack = touching_depth(m);
    c2d_block block;
    c2d_advance(m, c2d_scale(up, height), &up, &block);
    if (c2d_advance(m, c2d_scale(g->ahead, stride), &up, &block)) {
        stride *= block.fraction;
    }
    c2d_dvec moved = c2d_moved_since(m, &start);
    if (c2d_dot(moved, g->ahead) > c2d_grain_along(m, g->ahead) / 2 &&
        c2d_advance(m, c2d_scale(up, -fabs(c2d_dot(moved, up)) - slack), NULL, &block) &&
        c2d_surface_kind(m, &block.surface) == C2D_ON_FLOOR &&
        c2d_dot(c2d_moved_since(m, &start), up) + support_height(m, &block.surface) <=
            m->step_height + slack) {
        *g->floor = block.surface;
        cover(m, g, stride);
        m->result->state |= C2D_STEPPED;
        return true;
    }
    c2d_mover_return(m, &start);
    return false;
}

/* Tries first just the height of what is in the way, and that of the corner it may be perched on,
 * which also fit under a low ceiling. */
static bool step_up(c2d_mover *m, gait *g, const c2d_piece *wall, double stride) {
    if (m->step_height == 0 || m->depth > 0) {
        return false;
    }
    c2d_dvec up = m->around.stage->up;
    const c2d_part *ledges[] = {&wall->part, &g->floor->piece.part};
    for (int i = 0; i < 2; i++) {
        double height = c2d_clearance(&m->around.body, ledges[i], up) - c2d_dot(m->ideal, up);
        bool perched = c2d_dot(g->floor->normal, up) < 1;
        if ((i == 0 ? height > 0 : perched) && height <= m->step_height + touching_depth(m) &&
            try_step(m, g, height, stride)) {
            return true;
        }
    }
    return try_step(m, g, m->step_height, stride);
}

/* The wall ends the run, or sends it back. */
static void meet_wall(c2d_mover *m, gait *g, const c2d_surface *wall) {
    const c2d_stage *stage = m->around.stage;
    double bounciness = wall->piece.response == C2D_RESPONSE_BOUNCE ? stage->options.bounciness : 0;
    double speed = c2d_max(c2d_dot(m->velocity, g->ahead), 0);
    m->velocity = c2d_add_scaled(m->velocity, g->ahead, -(1 + bounciness) * speed);
    if (wall->piece.response == C2D_RESPONSE_STOP) {
        m->velocity = (c2d_dvec){0, 0};
        g->fall = 0;
    }
    m->bounced |= bounciness > 0;
    g->run *= bounciness;
    g->ahead = c2d_neg(g->ahead);
}

/* Deals with what blocks a stride, of which `rest` remains. */
static void meet(c2d_mover *m, gait *g, const c2d_surface *surface, c2d_dvec rest, double stride) {
    uint32_t kind = c2d_surface_kind(m, surface);
    const c2d_piece *piece = &surface->piece;
    if (piece->response == C2D_RESPONSE_SLIDE) {
        if (kind == C2D_ON_FLOOR) {
            *g->floor = *surface;
            c2d_report_contact(m, surface, kind);
            return;
        }
        if (c2d_hop_flaw(m, piece, rest, g->floor->normal)) {
            return;
        }
        c2d_yield yield = piece->pushable ? c2d_push_surface(m, surface, rest) : C2D_HELD;
        if (yield == C2D_KEPT_PACE) {
            cover(m, g, stride);
        }
        if (yield != C2D_HELD || step_up(m, g, piece, stride)) {
            return;
        }
    }
    c2d_report_contact(m, surface, kind);
    meet_wall(m, g, surface);
}

/* The motion along the floor that a stride makes. */
static c2d_dvec stride_motion(const c2d_mover *m, const gait *g, double stride) {
    const c2d_stage *stage = m->around.stage;
    c2d_dvec tangent = c2d_left(g->floor->normal);
    double level = c2d_dot(tangent, g->ahead);
    c2d_dvec along = c2d_scale(tangent, level < 0 ? -stride : stride);
    if (m->snap_distance == 0 && c2d_dot(along, stage->up) < 0) {
        return c2d_scale(g->ahead, stride);
    }
    bool keep_level = (stage->options.flags & C2D_MOVE_LEVEL_SPEED) || m->depth > 0;
    return keep_level && fabs(level) >= stage->floor_cosine ? c2d_scale(along, 1 / fabs(level))
                                                            : along;
}

/* Brings the mover back down to the ground after a stride that moved it so. Besides the snap
 * distance, it may lose the height that it gained, and what a slope that it finds accounts for. */
static bool follow_ground(c2d_mover *m, gait *g, c2d_dvec moved) {
    const c2d_stage *stage = m->around.stage;
    if (m->snap_distance == 0) {
        return c2d_sink(m, touching_depth(m), g->floor);
    }
    double level = fabs(c2d_dot(moved, g->ahead));
    double allowed = m->snap_distance + touching_depth(m) + c2d_max(c2d_dot(moved, stage->up), 0);
    c2d_mark start = c2d_mover_mark(m);
    if (!c2d_sink(m, allowed + level * stage->floor_tangent, g->floor)) {
        return false;
    }
    double descent = c2d_dot(g->floor->normal, g->ahead) / c2d_dot(g->floor->normal, stage->up);
    if (-c2d_dot(c2d_moved_since(m, &start), stage->up) > allowed + level * c2d_max(descent, 0)) {
        c2d_mover_return(m, &start);
        return false;
    }
    return true;
}

/* Returns whether the mover is still on a floor that it can walk on. */
static bool walk(c2d_mover *m, gait *g) {
    double longest = c2d_max(c2d_max(m->width, g->run / MAX_STRIDES), 64 * c2d_grain(m));
    bool grounded = true;
    for (int turn = 0; turn < C2D_MAX_TURNS && g->run > 0; turn++) {
        double stride = c2d_min(g->run, longest);
        c2d_dvec motion = stride_motion(m, g, stride);
        c2d_dvec normal = g->floor->normal;
        c2d_mark start = c2d_mover_mark(m);
        c2d_block block;
        bool blocked = c2d_advance(m, motion, &normal, &block);
        double share = blocked ? block.fraction : 1;
        /* What is being pushed has no fall of its own in this move, but should not skip a hole. */
        double press = m->depth > 0 ? c2d_grain(m) : g->fall * stride / g->run;
        if (c2d_enter_gap(m, &start, motion, normal, press, &share)) {
            cover(m, g, stride * share);
            g->fall = 0;
            return false;
        }
        cover(m, g, stride * share);
        if (blocked) {
            meet(m, g, &block.surface, c2d_scale(motion, 1 - share), stride * (1 - share));
        }
        if (!blocked || g->run == 0) {
            grounded = follow_ground(m, g, c2d_moved_since(m, &start));
            if (!grounded || g->floor->piece.response != C2D_RESPONSE_SLIDE) {
                return false;
            }
        }
    }
    return grounded;
}

static gait gait_of(c2d_dvec motion, c2d_dvec up, c2d_surface *floor) {
    double run = c2d_dot(motion, c2d_left(up));
    /* Rounding a fall along a slanted up to floats leaves it a trace of a run. */
    double trace = 0x1p-22 * (fabs(motion.x * up.y) + fabs(motion.y * up.x));
    return (gait){run < 0 ? c2d_right(up) : c2d_left(up), fabs(run) > trace ? fabs(run) : 0,
                  c2d_max(-c2d_dot(motion, up), 0), floor};
}

/* Takes turns at walking and at sliding through the air. True if it ends by walking. */
static bool walk_and_fly(c2d_mover *m, c2d_dvec motion, c2d_surface *floor) {
    c2d_dvec up = m->around.stage->up;
    bool grounded = !c2d_rises(motion, up) && c2d_sink(m, touching_depth(m), floor) &&
                    floor->piece.response == C2D_RESPONSE_SLIDE;
    if (grounded && c2d_dot(motion, up) < 0) {
        c2d_report_contact(m, floor, C2D_ON_FLOOR);
    }
    c2d_mark takeoff = c2d_mover_mark(m);
    for (int landing = 0; landing < MAX_LANDINGS; landing++) {
        if (!grounded && !c2d_slide(m, &motion, floor)) {
            return false;
        }
        gait g = gait_of(motion, up, floor);
        /* A walk from which it fell back to where it began would be taken again for ever. */
        if (landing > 0 && !m->bounced && g.run > 0 &&
            c2d_dot(c2d_moved_since(m, &takeoff), g.ahead) <= 0 &&
            c2d_dot(c2d_moved_since(m, &takeoff), up) >= -m->snap_distance) {
            return true;
        }
        takeoff = c2d_mover_mark(m);
        if (walk(m, &g)) {
            return true;
        }
        motion = c2d_add_scaled(c2d_scale(g.ahead, g.run), up, -g.fall);
        grounded = false;
    }
    return false;
}

/* Rounding alone may take a mover onward, or else down, and no other way. Otherwise it could never
 * come to rest. */
static void undo_stirring(c2d_mover *m, const c2d_mark *start, c2d_dvec onward) {
    c2d_dvec moved = c2d_moved_since(m, start);
    double gain = c2d_dot(moved, onward);
    if (c2d_norm1(moved) <= 8 * c2d_grain(m) && !m->bounced &&
        (gain < 0 || (gain == 0 && c2d_dot(moved, m->around.stage->up) >= 0))) {
        c2d_mover_return(m, start);
    }
}

static void stand_on(c2d_mover *m, const c2d_surface *floor) {
    const c2d_stage *stage = m->around.stage;
    m->elapsed = 1;
    m->result->state |= C2D_ON_FLOOR;
    m->result->floor = c2d_describe_contact(m, floor, C2D_ON_FLOOR);
    if (!(stage->options.flags & C2D_MOVE_SLIPPERY) &&
        floor->piece.response == C2D_RESPONSE_SLIDE) {
        double rise = c2d_min(c2d_dot(m->velocity, stage->up), 0);
        m->velocity = c2d_add_scaled(m->velocity, stage->up, -rise);
    }
}

void c2d_travel(c2d_mover *m, c2d_dvec motion) {
    const c2d_stage *stage = m->around.stage;
    c2d_mark start = c2d_mover_mark(m);
    c2d_surface floor;
    c2d_dvec onward = motion;
    bool grounded = false;
    if (m->upright && !(stage->options.flags & C2D_MOVE_SLIPPERY)) {
        grounded = walk_and_fly(m, motion, &floor);
    } else {
        c2d_dvec rest = motion;
        c2d_slide(m, &rest, &floor);
    }
    if (grounded) {
        gait g = gait_of(motion, stage->up, NULL);
        onward = c2d_scale(g.ahead, g.run);
    } else if (m->upright && ((m->result->state & C2D_ON_FLOOR) || !c2d_rises(motion, stage->up))) {
        grounded = c2d_sink(m, touching_depth(m), &floor);
    }
    undo_stirring(m, &start, onward);
    m->result->state &= ~(uint32_t)C2D_ON_FLOOR;
    if (grounded) {
        stand_on(m, &floor);
    }
}
