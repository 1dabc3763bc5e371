/* Movers that have an up. On a floor the sideways motion follows the ground, a stride at a time,
 * and the downward motion does nothing, so there is no drift. In the air the mover slides. */
#include "mover/mover.h"

enum { MAX_STRIDES = 48, MAX_LANDINGS = 16, SINK_TURNS = 3, STEP_TRIES = 4 };

/* The most treads that one stride is seen to span, and the most tries at finding them. */
enum { MAX_TREADS = 32, MAX_TREAD_TRIES = 96 };

typedef struct walker {
    c2d_dvec ahead; /* the level unit vector that the mover walks toward */
    double run;     /* how far it has yet to go */
    double fall;    /* the downward motion, which applies once it leaves the floor */
    c2d_mover_surface *floor;
} walker;

static bool has_slanted_up(const c2d_mover *m) {
    c2d_dvec up = m->neighbours.transaction->up;
    return up.x != 0 && up.y != 0;
}

double c2d_touching_depth(const c2d_mover *m) {
    return has_slanted_up(m)
               ? C2D_SLANTED_TOUCHING_ULPS * c2d_mover_ulp(m)
               : C2D_TOUCHING_ULPS * c2d_mover_ulp_along(m, m->neighbours.transaction->up);
}

/* Two walls that both hold the mover up are as good as a level floor. */
static bool is_crease(c2d_dvec a, c2d_dvec b, c2d_dvec up) {
    return c2d_cross(a, up) * c2d_cross(b, up) < 0 && c2d_dot(c2d_add(a, b), up) > C2D_LEAST_FACING;
}

/* Of two floors that are equally steep, it takes the one that faces `ahead`, which may be zero. */
static bool sink_to_floor(c2d_mover *m, double depth, c2d_dvec ahead, c2d_mover_surface *floor) {
    c2d_dvec up = m->neighbours.transaction->up;
    c2d_checkpoint start = c2d_mover_save(m);
    c2d_dvec motion = c2d_scale(up, -depth);
    c2d_dvec wall = {0, 0};
    c2d_mover_hit hit;
    m->ideal = c2d_widen(m->at);
    for (int turn = 0; turn < SINK_TURNS && c2d_advance(m, motion, turn ? &wall : NULL, &hit);
         turn++) {
        c2d_dvec normal = hit.surface.normal;
        if (c2d_surface_kind(m, &hit.surface) == C2D_ON_FLOOR) {
            bool other_faces = hit.pinched && c2d_dot(hit.other.normal, ahead) > 0 &&
                               c2d_dot(hit.other.normal, up) == c2d_dot(normal, up) &&
                               c2d_surface_kind(m, &hit.other) == C2D_ON_FLOOR;
            *floor = other_faces ? hit.other : hit.surface;
            return true;
        }
        if (hit.pinched && c2d_surface_kind(m, &hit.other) == C2D_ON_FLOOR) {
            *floor = hit.other;
            return true;
        }
        if (is_crease(normal, hit.pinched ? hit.other.normal : wall, up)) {
            /* Sliding to and fro between the two would only make the position jitter. */
            if (c2d_norm1(c2d_moved_since(m, &start)) <= C2D_STATIONARY_ULPS * c2d_mover_ulp(m)) {
                c2d_mover_restore(m, &start);
            }
            *floor = (c2d_mover_surface){.normal = up, .piece = hit.surface.piece};
            return true;
        }
        depth *= 1 - hit.fraction;
        wall = normal;
        c2d_dvec tangent = c2d_left(wall);
        double steepness = c2d_dot(tangent, up);
        if (fabs(steepness) < 0.5) {
            break;
        }
        motion = c2d_scale(tangent, -depth / steepness);
    }
    c2d_mover_restore(m, &start);
    return false;
}

bool c2d_snap_to_floor(c2d_mover *m, double depth, c2d_mover_surface *floor) {
    return sink_to_floor(m, depth, (c2d_dvec){0, 0}, floor);
}

static void consume_run(c2d_mover *m, walker *w, double distance) {
    c2d_mover_elapse(m, distance < w->run ? distance / w->run : 1);
    w->run = c2d_max(w->run - distance, 0);
}

/* Whether the mover, which stood on the walker's floor at `start`, may step onto where it now is.
 */
static bool is_within_step(c2d_mover *m, const walker *w, const c2d_checkpoint *start,
                           const c2d_mover_surface *landing) {
    c2d_dvec up = m->neighbours.transaction->up;
    bool on_corner = !c2d_part_facing(&landing->piece.part, landing->normal).is_edge;
    double rise = c2d_dot(c2d_moved_since(m, start), up) +
                  (on_corner ? c2d_contact_height(m, landing, m->at) : 0);
    double highest =
        c2d_contact_height(m, w->floor, start->at) + m->step_height + c2d_touching_depth(m);
    return c2d_surface_kind(m, landing) == C2D_ON_FLOOR &&
           (rise <= highest || (on_corner && c2d_steps_lead_down(m, landing, start->at)));
}

typedef enum step_outcome { STEP_TAKEN, STEP_BLOCKED, STEP_MISSED } step_outcome;

/* Goes up by `height`, on by `stride`, and down onto a floor that is within a step of the last. */
static step_outcome try_step_of(c2d_mover *m, walker *w, double height, double stride) {
    c2d_dvec up = m->neighbours.transaction->up;
    c2d_checkpoint start = c2d_mover_save(m);
    double slack = c2d_touching_depth(m);
    /* A slanted way up or on needs room for rounding. */
    double room = has_slanted_up(m) ? C2D_TOUCHING_ULPS * c2d_mover_ulp(m) : 0;
    c2d_mover_hit hit;
    c2d_advance(m, c2d_add_scaled(c2d_scale(up, height + room), w->ahead, -room), &up, &hit);
    if (c2d_advance(m, c2d_scale(w->ahead, stride + room), &up, &hit)) {
        stride *= hit.fraction;
    }
    c2d_dvec moved = c2d_moved_since(m, &start);
    step_outcome outcome = STEP_BLOCKED;
    if (c2d_dot(moved, w->ahead) > c2d_mover_ulp_along(m, w->ahead) / 2 + room) {
        bool lands = c2d_advance(m, c2d_scale(up, -fabs(c2d_dot(moved, up)) - slack), NULL, &hit);
        outcome = lands && is_within_step(m, w, &start, &hit.surface) ? STEP_TAKEN : STEP_MISSED;
    }
    if (outcome == STEP_TAKEN) {
        *w->floor = hit.surface;
        consume_run(m, w, stride);
        m->result->state |= C2D_STEPPED;
    } else {
        c2d_mover_restore(m, &start);
    }
    return outcome;
}

/* A shorter stride onto a ledge is lost in rounding, or leaves a round foot too far out on the
 * corner to stand. After a stride s, the normal of a radius r rises by about sqrt(2 s / r). */
static double shortest_step(const c2d_mover *m, const walker *w, const c2d_collider_piece *ledge) {
    const c2d_mover_shape *shape = &m->neighbours.shape;
    double radius = (shape->composite ? ledge->limb.radius : shape->part.radius) +
                    c2d_min(ledge->part.radius, m->width);
    return radius * C2D_LEAST_LEDGE_RISE * C2D_LEAST_LEDGE_RISE +
           (has_slanted_up(m) ? C2D_JITTER_ULPS * c2d_mover_ulp(m)
                              : c2d_mover_ulp_along(m, w->ahead));
}

/* A long stride may reach the step after the next, or pass over a narrow one, so shorter ones are
 * tried too. */
static bool try_step(c2d_mover *m, walker *w, double height, double stride, double shortest) {
    step_outcome outcome = STEP_MISSED;
    for (int tries = 0; tries < STEP_TRIES && outcome == STEP_MISSED; tries++) {
        outcome = try_step_of(m, w, height, c2d_max(stride, shortest));
        stride = c2d_min(stride, m->width) / 4;
    }
    return outcome == STEP_TAKEN;
}

/* Tries first just the height of what is in the way, and that of the corner it may rest on,
 * which also fit under a low ceiling. */
static C2D_NOINLINE bool step_up(c2d_mover *m, walker *w, const c2d_collider_piece *wall,
                                 double stride) {
    if (m->step_height == 0 || m->depth > 0) {
        return false;
    }
    c2d_dvec up = m->neighbours.transaction->up;
    double shortest = shortest_step(m, w, wall);
    const c2d_collider_piece *ledges[] = {wall, &w->floor->piece};
    for (int i = 0; i < 2; i++) {
        double height = c2d_clearance(&m->neighbours.shape, ledges[i], up) - c2d_dot(m->ideal, up);
        bool on_corner = c2d_dot(w->floor->normal, up) < 1;
        if ((i == 0 ? height > 0 : on_corner) && height <= m->step_height + c2d_touching_depth(m) &&
            try_step(m, w, height, stride, shortest)) {
            return true;
        }
    }
    return try_step(m, w, m->step_height, stride, shortest);
}

/* The wall ends the run, or sends it back. */
static void meet_wall(c2d_mover *m, walker *w, const c2d_mover_surface *wall) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    double bounciness =
        wall->piece.response == C2D_RESPONSE_BOUNCE ? transaction->options.bounciness : 0;
    double speed = c2d_max(c2d_dot(m->velocity, w->ahead), 0);
    m->velocity = c2d_add_scaled(m->velocity, w->ahead, -(1 + bounciness) * speed);
    if (wall->piece.response == C2D_RESPONSE_STOP) {
        m->velocity = (c2d_dvec){0, 0};
        w->fall = 0;
    }
    m->bounced |= bounciness > 0;
    c2d_note_bounce(m);
    w->run *= bounciness;
    w->ahead = c2d_neg(w->ahead);
}

/* Deals with what blocks a stride, of which `rest` remains. */
static void handle_walk_hit(c2d_mover *m, walker *w, const c2d_mover_surface *surface,
                            c2d_dvec rest, double stride) {
    uint32_t kind = c2d_surface_kind(m, surface);
    const c2d_collider_piece *piece = &surface->piece;
    if (piece->response == C2D_RESPONSE_SLIDE) {
        if (kind == C2D_ON_FLOOR) {
            *w->floor = *surface;
            c2d_report_hit(m, surface, kind, NULL);
            return;
        }
        if (c2d_take_micro_step(m, piece, rest, w->floor->normal)) {
            return;
        }
        c2d_yield yield = piece->pushable ? c2d_push_surface(m, surface, rest) : C2D_HELD;
        if (yield == C2D_KEPT_PACE) {
            consume_run(m, w, stride);
        }
        if (yield != C2D_HELD || step_up(m, w, piece, stride)) {
            return;
        }
    }
    c2d_report_hit(m, surface, kind, NULL);
    meet_wall(m, w, surface);
}

/* The motion along the floor that a stride makes. */
static c2d_dvec stride_motion(const c2d_mover *m, const walker *w, double stride) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    c2d_dvec tangent = c2d_left(w->floor->normal);
    double level = c2d_dot(tangent, w->ahead);
    c2d_dvec along = c2d_scale(tangent, level < 0 ? -stride : stride);
    if (m->snap_distance == 0 && c2d_dot(along, transaction->up) < 0) {
        return c2d_scale(w->ahead, stride);
    }
    bool keep_level = (transaction->options.flags & C2D_MOVE_LEVEL_SPEED) || m->depth > 0;
    return keep_level && fabs(level) >= transaction->floor_cosine
               ? c2d_scale(along, 1 / fabs(level))
               : along;
}

/* Brings the mover back down to the ground after a stride that moved it so. Besides the snap
 * distance, it may lose the height that it gained, and what a slope that it finds accounts for. */
static bool follow_ground(c2d_mover *m, walker *w, c2d_dvec moved) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    if (m->snap_distance == 0) {
        return c2d_snap_to_floor(m, c2d_touching_depth(m), w->floor);
    }
    double level = fabs(c2d_dot(moved, w->ahead));
    double allowed =
        m->snap_distance + c2d_touching_depth(m) + c2d_max(c2d_dot(moved, transaction->up), 0);
    c2d_checkpoint start = c2d_mover_save(m);
    if (!sink_to_floor(m, allowed + level * transaction->floor_tangent, w->ahead, w->floor)) {
        return false;
    }
    double descent =
        c2d_dot(w->floor->normal, w->ahead) / c2d_dot(w->floor->normal, transaction->up);
    if (-c2d_dot(c2d_moved_since(m, &start), transaction->up) >
        allowed + level * c2d_max(descent, 0)) {
        c2d_mover_restore(m, &start);
        return false;
    }
    return true;
}

/* Walks `distance` in shorter strides, each of which keeps to the ground and meets no wall. */
static bool take_short_strides(c2d_mover *m, walker *w, c2d_dvec normal, double distance) {
    double shortest = c2d_max(distance / MAX_TREADS, C2D_JITTER_ULPS * c2d_mover_ulp(m));
    double longest = distance / 2;
    for (int tries = 0; tries < MAX_TREAD_TRIES && longest >= shortest; tries++) {
        double stride = distance < longest + shortest / 2 ? distance : longest;
        c2d_checkpoint start = c2d_mover_save(m);
        c2d_mover_hit hit;
        w->floor->normal = normal;
        if (c2d_advance(m, stride_motion(m, w, stride), &normal, &hit)) {
            if (c2d_surface_kind(m, &hit.surface) != C2D_ON_FLOOR) {
                return follow_ground(m, w, c2d_moved_since(m, &start));
            }
            normal = hit.surface.normal;
            distance -= stride * hit.fraction;
        } else if (!follow_ground(m, w, c2d_moved_since(m, &start))) {
            c2d_mover_restore(m, &start);
            longest /= 2;
        } else if (stride == distance) {
            return true;
        } else {
            normal = w->floor->normal;
            distance -= stride;
        }
    }
    return false;
}

/* A stride from `start`, on a floor with that normal, has lost the ground. That may be several
 * steps down, each within the snap distance. If it is not, the mover stays where the stride took
 * it. */
static C2D_NOINLINE bool run_down_stairs(c2d_mover *m, walker *w, const c2d_checkpoint *start,
                                         c2d_dvec normal, double stride) {
    c2d_checkpoint end = c2d_mover_save(m);
    if (m->snap_distance == 0 || end.path_count != start->path_count + 1) {
        return false;
    }
    c2d_mover_restore(m, start);
    if (take_short_strides(m, w, normal, stride)) {
        return true;
    }
    c2d_mover_restore(m, start);
    c2d_mover_extend_path(m, end.at);
    m->ideal = end.ideal;
    return false;
}

/* Returns whether the mover is still on a floor that it can walk on. */
static bool walk_on_floor(c2d_mover *m, walker *w) {
    double longest = c2d_max(c2d_max(m->width, w->run / MAX_STRIDES), 64 * c2d_mover_ulp(m));
    bool grounded = true;
    for (int turn = 0; turn < C2D_MAX_TURNS && w->run > 0; turn++) {
        double stride = c2d_min(w->run, longest);
        c2d_dvec motion = stride_motion(m, w, stride);
        c2d_dvec normal = w->floor->normal;
        walker before = *w;
        c2d_checkpoint start = c2d_mover_save(m);
        c2d_mover_hit hit;
        bool blocked = c2d_advance(m, motion, &normal, &hit);
        double share = blocked ? hit.fraction : 1;
        /* What is being pushed has no fall of its own in this move, but should not skip a hole. */
        double press = m->depth > 0 ? c2d_mover_ulp(m) : w->fall * stride / w->run;
        if (c2d_enter_gap(m, &start, motion, normal, press, &share)) {
            consume_run(m, w, stride * share);
            /* A dip within the snap distance, such as a valley of pixels, is walked through. */
            if (m->snap_distance > 0 && follow_ground(m, w, (c2d_dvec){0, 0}) &&
                w->floor->piece.response == C2D_RESPONSE_SLIDE) {
                continue;
            }
            w->fall = 0;
            return false;
        }
        consume_run(m, w, stride * share);
        if (blocked) {
            handle_walk_hit(m, w, &hit.surface, c2d_scale(motion, 1 - share), stride * (1 - share));
        }
        if (!blocked || w->run == 0) {
            grounded = follow_ground(m, w, c2d_moved_since(m, &start)) ||
                       run_down_stairs(m, &before, &start, normal, stride * share);
            if (!grounded || w->floor->piece.response != C2D_RESPONSE_SLIDE) {
                return false;
            }
        }
    }
    return grounded;
}

static walker walker_of(c2d_dvec motion, c2d_dvec up, c2d_mover_surface *floor) {
    double run = c2d_dot(motion, c2d_left(up));
    /* Rounding a fall along a slanted up to floats leaves it a tiny sideways part. */
    double trace = 0x1p-22 * (fabs(motion.x * up.y) + fabs(motion.y * up.x));
    return (walker){run < 0 ? c2d_right(up) : c2d_left(up), fabs(run) > trace ? fabs(run) : 0,
                    c2d_max(-c2d_dot(motion, up), 0), floor};
}

/* Along a slanted up, rounding can put a mover that came down on the very end of a ledge just past
 * that end. It is still on that floor, if it was about to walk off. */
static C2D_NOINLINE bool has_heel_on_floor(c2d_mover *m, c2d_dvec motion,
                                           c2d_mover_surface *floor) {
    c2d_dvec up = m->neighbours.transaction->up;
    walker w = walker_of(motion, up, floor);
    c2d_checkpoint start = c2d_mover_save(m);
    double depth = c2d_touching_depth(m);
    c2d_dvec back = c2d_scale(w.ahead, -C2D_STATIONARY_ULPS * c2d_mover_ulp(m));
    c2d_mover_hit hit;
    bool stands = w.run > 0 && !c2d_advance(m, c2d_add_scaled(back, up, depth), NULL, &hit) &&
                  c2d_snap_to_floor(m, 2 * depth, floor);
    c2d_mover_restore(m, &start);
    return stands;
}

/* Takes turns at walking and at sliding through the air. True if it ends by walking. */
static bool walk_and_fly(c2d_mover *m, c2d_dvec motion, c2d_mover_surface *floor) {
    c2d_dvec up = m->neighbours.transaction->up;
    bool grounded = !c2d_rises(motion, up) &&
                    (c2d_snap_to_floor(m, c2d_touching_depth(m), floor) ||
                     (has_slanted_up(m) && has_heel_on_floor(m, motion, floor))) &&
                    floor->piece.response == C2D_RESPONSE_SLIDE;
    if (grounded && c2d_dot(motion, up) < 0) {
        c2d_report_hit(m, floor, C2D_ON_FLOOR, NULL);
    }
    c2d_checkpoint takeoff = c2d_mover_save(m);
    for (int landing = 0; landing < MAX_LANDINGS; landing++) {
        if (!grounded && !c2d_slide(m, &motion, floor)) {
            return false;
        }
        walker w = walker_of(motion, up, floor);
        /* A walk from which it fell back to where it began would be taken again for ever. */
        if (landing > 0 && !m->bounced && w.run > 0 &&
            c2d_dot(c2d_moved_since(m, &takeoff), w.ahead) <= 0 &&
            c2d_dot(c2d_moved_since(m, &takeoff), up) >= -m->snap_distance) {
            return true;
        }
        takeoff = c2d_mover_save(m);
        if (walk_on_floor(m, &w)) {
            return true;
        }
        motion = c2d_add_scaled(c2d_scale(w.ahead, w.run), up, -w.fall);
        grounded = false;
    }
    return false;
}

/* Undoes a move of a few ulps, unless it goes the way that was asked or straight down. Rounding
 * could otherwise shift a mover to and fro for ever. */
static void undo_jitter(c2d_mover *m, const c2d_checkpoint *start, c2d_dvec onward) {
    c2d_dvec moved = c2d_moved_since(m, start);
    double gain = c2d_dot(moved, onward);
    if (c2d_norm1(moved) <= C2D_JITTER_ULPS * c2d_mover_ulp(m) && !m->bounced &&
        (gain < 0 || (gain == 0 && c2d_dot(moved, m->neighbours.transaction->up) >= 0))) {
        c2d_mover_fall_back(m, start);
    }
}

static void stand_on(c2d_mover *m, const c2d_mover_surface *floor) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    m->elapsed = 1;
    m->result->state |= C2D_ON_FLOOR;
    m->result->floor = c2d_describe_contact(m, floor, C2D_ON_FLOOR);
    if (!(transaction->options.flags & C2D_MOVE_SLIPPERY) &&
        floor->piece.response == C2D_RESPONSE_SLIDE) {
        double rise = c2d_min(c2d_dot(m->velocity, transaction->up), 0);
        m->velocity = c2d_add_scaled(m->velocity, transaction->up, -rise);
    }
}

void c2d_travel(c2d_mover *m, c2d_dvec motion) {
    c2d_transaction *transaction = m->neighbours.transaction;
    if (m->depth == 0) {
        double strides = c2d_min(2 * c2d_norm1(motion) / m->neighbours.shape.size, MAX_STRIDES);
        transaction->push_work_limit =
            transaction->work + (uint64_t)(C2D_PUSH_WORK * c2d_max(strides, 1));
    }
    c2d_checkpoint start = c2d_mover_save(m);
    c2d_mover_surface floor;
    c2d_dvec onward = motion;
    bool grounded = false;
    if (m->upright && !(transaction->options.flags & C2D_MOVE_SLIPPERY)) {
        grounded = walk_and_fly(m, motion, &floor);
    } else {
        c2d_dvec rest = motion;
        c2d_slide(m, &rest, &floor);
    }
    if (grounded) {
        walker w = walker_of(motion, transaction->up, NULL);
        onward = c2d_scale(w.ahead, w.run);
    } else if (m->upright &&
               ((m->result->state & C2D_ON_FLOOR) || !c2d_rises(motion, transaction->up))) {
        grounded = c2d_snap_to_floor(m, c2d_touching_depth(m), &floor);
    }
    undo_jitter(m, &start, onward);
    m->result->state &= ~(uint32_t)C2D_ON_FLOOR;
    if (grounded) {
        stand_on(m, &floor);
    }
}
