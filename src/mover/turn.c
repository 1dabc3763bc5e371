/* Turning a mover about its position.
 *
 * It turns in steps, each of which is swept and ends clear. Where a surface is in the way the mover
 * backs off from it and tries again, and then tries half the step. At the end it returns as near as
 * it can to where it was. Those shifts are casts, so it passes through nothing. */
#include "mover/mover.h"

#include "base/angle.h"
#include "collide/general/turning_sweep.h"

enum { MAX_TURN_TRIES = 128 };

typedef struct turner {
    c2d_mover *mover;
    c2d_pose start;
    double reach; /* of the mover from its position */
    double done;  /* the angle so far */
} turner;

typedef struct turn_step {
    c2d_piece_query pieces;
    const c2d_mover *mover;
    c2d_turning turning;
    c2d_pose end;
    c2d_mover_surface obstruction;
} turn_step;

/* Stops at a piece that the step takes a limb into, on the way or by the rounding of its end. */
static bool piece_lets_turn(c2d_piece_query *pieces, c2d_mover_obstacle *obstacle) {
    turn_step *step = (turn_step *)pieces;
    const c2d_collider_piece *piece = &obstacle->piece;
    c2d_part limb = c2d_limb_at(&step->mover->neighbours.shape, piece, step->mover->at);
    if (c2d_is_one_way(piece) && c2d_parts_relate(&limb, &piece->part) == C2D_PENETRATING) {
        return true;
    }
    c2d_turning_impact impact;
    if (!c2d_parts_sweep_turning(&limb, &step->turning, &piece->part, 0, 1, &impact)) {
        c2d_part turned = c2d_part_at_pose(&limb, &step->end);
        impact.axis = c2d_parts_overlap_axis(&turned, &piece->part);
        if (impact.axis.relation != C2D_PENETRATING) {
            return true;
        }
    }
    step->obstruction = (c2d_mover_surface){.normal = c2d_neg(impact.axis.normal), .piece = *piece};
    return c2d_is_one_way(piece) &&
           c2d_dot(step->obstruction.normal, piece->one_way) <= C2D_LEAST_FACING;
}

/* Scaling it back to length 1 keeps a mover that turns every frame from growing or shrinking. */
static c2d_pose pose_turned_by(const turner *t, double angle) {
    c2d_dvec from = {t->start.c, t->start.s};
    c2d_vec2 to = c2d_narrow(c2d_unit(c2d_rotate(from, c2d_direction_snapped((float)angle))));
    return (c2d_pose){t->mover->at.x, t->mover->at.y, to.x, to.y};
}

/* Turns on to an angle, or writes what is in the way. */
static bool try_turn(turner *t, double angle, c2d_mover_surface *obstruction) {
    c2d_mover *m = t->mover;
    double margin = 1.001 * c2d_turn_deviation(t->reach, angle - t->done) + 0x1p-12 * t->reach;
    turn_step step = {.pieces = {{.limit = 1, .margin = margin}, m->at, false, piece_lets_turn},
                      .mover = m,
                      .turning = {.radians = (float)(angle - t->done), .penetrating = true},
                      .end = pose_turned_by(t, angle)};
    if (!c2d_visit_pieces(&m->neighbours, &step.pieces)) {
        *obstruction = step.obstruction;
        return false;
    }
    c2d_collider self = m->neighbours.self;
    self.pose.c = step.end.c;
    self.pose.s = step.end.s;
    c2d_neighbours_init(&m->neighbours, m->neighbours.transaction, &self);
    t->done = angle;
    return true;
}

/* Backs off by what a step could need, or halfway to what is behind. Returns whether it moved. */
static bool back_off(const turner *t, c2d_dvec normal, double step) {
    c2d_mover *m = t->mover;
    double away = c2d_length(c2d_sub(c2d_widen(m->at), (c2d_dvec){t->start.x, t->start.y}));
    double distance =
        c2d_min(c2d_turn_deviation(t->reach, step) + C2D_TOUCHING_ULPS * c2d_mover_ulp(m),
                c2d_mover_push_limit(m) - away);
    c2d_mover_place(m, m->at);
    c2d_checkpoint start = c2d_mover_save(m);
    c2d_mover_hit hit;
    if (distance > 0 && c2d_advance(m, c2d_scale(normal, distance), NULL, &hit)) {
        c2d_mover_restore(m, &start);
        c2d_advance(m, c2d_scale(normal, distance * hit.fraction / 2), NULL, &hit);
    }
    return m->path_count > 1;
}

/* Slides toward where it began, along at most two surfaces. */
static void come_back(const turner *t) {
    c2d_mover *m = t->mover;
    c2d_mover_place(m, m->at);
    c2d_dvec home = {t->start.x, t->start.y};
    c2d_mover_hit hit;
    if (c2d_advance(m, c2d_sub(home, m->ideal), NULL, &hit)) {
        c2d_dvec normal = hit.surface.normal;
        double aside = c2d_cross(normal, c2d_sub(home, m->ideal));
        if (fabs(aside) > C2D_JITTER_ULPS * c2d_mover_ulp(m)) {
            c2d_advance(m, c2d_scale(c2d_left(normal), aside), &normal, &hit);
        }
    }
}

static void turn_in_steps(turner *t, double radians) {
    c2d_mover *m = t->mover;
    c2d_mover_surface obstruction;
    double step = radians;
    bool has_backed_off = false;
    bool was_obstructed = false;
    for (int tries = 0; tries < MAX_TURN_TRIES && t->done != radians; tries++) {
        bool is_last = fabs(step) >= fabs(radians - t->done);
        step = is_last ? radians - t->done : step;
        if (try_turn(t, is_last ? radians : t->done + step, &obstruction)) {
            has_backed_off = false;
            continue;
        }
        was_obstructed = true;
        has_backed_off = !has_backed_off && fabs(step) <= C2D_LONGEST_FORCED_TURN &&
                         back_off(t, obstruction.normal, step);
        step /= has_backed_off ? 1 : 2;
        if (fabs(step) * t->reach < c2d_mover_ulp(m) / 2) {
            break;
        }
    }
    come_back(t);
    if (t->done != radians && was_obstructed) {
        uint32_t kind = c2d_surface_kind(m, &obstruction);
        m->elapsed = t->done / radians;
        c2d_report_contact(m, &obstruction, kind);
    }
}

double c2d_turn(c2d_mover *m, double radians) {
    const c2d_collider *self = &m->neighbours.self;
    turner t = {m, {m->at.x, m->at.y, self->pose.c, self->pose.s}, c2d_shape_reach(self->shape), 0};
    c2d_mover_surface floor;
    double touching = c2d_touching_depth(m);
    bool was_standing = m->upright && c2d_snap_to_floor(m, touching, &floor);
    turn_in_steps(&t, radians);
    c2d_mover_place(m, m->at);
    if (was_standing) {
        c2d_snap_to_floor(m, 2 * c2d_turn_deviation(t.reach, t.done) + touching, &floor);
    }
    c2d_mover_place(m, m->at);
    return t.done;
}
