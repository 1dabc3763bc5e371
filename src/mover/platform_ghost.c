/* Passengers' ghosts, which stay on the proper side of the platform: see platform.h. */
#include "base/angle.h"
#include "convex/turning.h"
#include "mover/platform.h"

enum { MAX_GHOST_LIFTS = 8 };

c2d_dvec c2d_platform_drift(const c2d_platform_move *move, c2d_dvec point) {
    c2d_dvec from = {move->from.c, move->from.s};
    c2d_dvec change = c2d_sub((c2d_dvec){move->to.c, move->to.s}, from);
    c2d_dvec arm = c2d_sub(point, (c2d_dvec){move->from.x, move->from.y});
    c2d_dvec local =
        c2d_scale(c2d_rotate(arm, (c2d_dvec){from.x, -from.y}), 1 / c2d_dot(from, from));
    c2d_dvec shift = {(double)move->to.x - move->from.x, (double)move->to.y - move->from.y};
    return c2d_add(shift, c2d_rotate(local, change));
}

double c2d_platform_slack(const c2d_platform_move *move) {
    const c2d_mover *m = &move->mover;
    return fabs(move->turn) * m->neighbours.shape.size + C2D_JITTER_ULPS * c2d_mover_ulp(m);
}

/* The deepest that a ghost is in the platform, measured back the way that it came in. */
typedef struct ghost_lift {
    c2d_piece_query pieces;
    const c2d_platform_move *move;
    c2d_vec2 start; /* the passenger's */
    bool buried;    /* it was in the platform before the step */
    double depth;   /* negative if there is none */
    c2d_dvec normal;
} ghost_lift;

/* The line that parted the two before the step, turned with the platform, shows the way out. */
static bool measure_ghost_lift(c2d_piece_query *pieces, c2d_mover_obstacle *obstacle) {
    ghost_lift *lift = (ghost_lift *)pieces;
    const c2d_mover_shape *shape = &lift->move->mover.neighbours.shape;
    const c2d_part *piece = &obstacle->piece.part;
    c2d_part limb = c2d_limb_at(shape, &obstacle->piece, pieces->from);
    if (c2d_parts_relate(&limb, piece) != C2D_PENETRATING) {
        return true;
    }
    c2d_part old_limb = c2d_limb_at(shape, &obstacle->piece, lift->start);
    c2d_part old_piece = c2d_part_at_pose(piece, &lift->move->from);
    c2d_axis axis = c2d_parts_axis(&old_piece, &old_limb);
    c2d_dvec normal = c2d_rotate(axis.normal, c2d_direction(lift->move->turn));
    bool one_way = c2d_is_one_way(&obstacle->piece);
    if (axis.relation == C2D_PENETRATING) {
        lift->buried |= !one_way;
    } else if (!one_way || c2d_dot(normal, obstacle->piece.one_way) > C2D_LEAST_FACING) {
        double top = piece->infinite ? c2d_dot(c2d_part_vertex(piece, 0), normal)
                                     : c2d_part_extent_along(piece, normal);
        double depth = c2d_max(top + c2d_part_extent_along(&limb, c2d_neg(normal)), 0);
        lift->normal = depth > lift->depth ? normal : lift->normal;
        lift->depth = c2d_max(depth, lift->depth);
    }
    return true;
}

/* Puts the current mover where the step takes a point of it that is fixed to the platform. It does
 * not turn, and its position is rounded, so it may then have to be lifted out. */
static void start_ghost(c2d_platform_move *move, c2d_passenger_step *step, c2d_dvec fixed) {
    c2d_mover *m = &move->mover;
    c2d_dvec drift = c2d_platform_drift(move, fixed);
    c2d_mover_place(m, c2d_narrow(c2d_add(c2d_widen(step->start), drift)));
    ghost_lift lift = {.move = move, .start = step->start};
    double least = 0;
    for (int i = 0; i < MAX_GHOST_LIFTS; i++) {
        lift.pieces =
            (c2d_piece_query){.scope.limit = 1, .from = m->at, .visit = measure_ghost_lift};
        lift.depth = -1;
        c2d_visit_pieces(&m->neighbours, &lift.pieces);
        if (lift.depth < 0) {
            break;
        }
        c2d_dvec motion = c2d_scale(lift.normal, c2d_max(lift.depth, least));
        c2d_mover_place(m,
                        c2d_narrow(c2d_add(m->ideal, c2d_motion_at_least(m, motion, lift.normal))));
        least = c2d_max(2 * least, c2d_mover_ulp(m) / 8);
    }
    if ((lift.buried || lift.depth >= 0) && !c2d_mover_is_clear(&m->neighbours, m->at)) {
        c2d_depenetrate(m, c2d_length(drift) + c2d_platform_slack(move));
    }
    step->ghost = m->at;
    step->has_ghost = true;
}

static c2d_dvec middle_at_start(const c2d_mover *m, const c2d_passenger_step *step) {
    const c2d_mover_aabb *bounds = &m->neighbours.shape.bounds;
    return c2d_add_scaled(c2d_widen(step->start), c2d_add(bounds->min, bounds->max), 0.5);
}

/* Slides the ghost on from a hit. A surface that turns pushes along its normal of the middle of the
 * step, not of the end, or a door would draw what it pushes toward its hinge. */
static void slide_ghost(c2d_platform_move *move, c2d_vec2 to, double turn) {
    c2d_mover *m = &move->mover;
    c2d_mover_surface floor;
    c2d_dvec motion = c2d_sub(c2d_widen(to), m->ideal);
    int32_t enter_gaps = move->transaction.options.enter_gaps;
    move->transaction.options.enter_gaps = 0;
    m->upright = false;
    motion = c2d_add_scaled(motion, c2d_left(motion), turn / 2);
    c2d_slide(m, &motion, &floor);
    move->transaction.options.enter_gaps = enter_gaps;
}

bool c2d_drag_ghost(c2d_platform_move *move, c2d_platform_passenger *passenger, c2d_vec2 to) {
    c2d_passenger_step *step = &passenger->step;
    c2d_mover *m = c2d_load_passenger(move, passenger->report.collider, move->platform.id);
    bool is_first = !step->has_ghost;
    if (is_first) {
        start_ghost(move, step, middle_at_start(m, step));
    }
    c2d_mover_place(m, step->ghost);
    c2d_dvec motion = c2d_sub(c2d_widen(to), m->ideal);
    c2d_mover_hit hit;
    c2d_mover_look_ahead(m, motion);
    if (c2d_advance(m, motion, NULL, &hit)) {
        c2d_move_contact contact = c2d_describe_contact(m, &hit.surface, 0);
        c2d_note_platform_surface(move, passenger, &contact);
        step->one_way = c2d_is_one_way(&hit.surface.piece);
        slide_ghost(move, to, is_first ? move->turn : 0);
    }
    step->ghost = m->at;
    bool arrived = m->at.x == to.x && m->at.y == to.y;
    if (!arrived) {
        step->in_the_way = true;
        passenger->report.state |= C2D_PUSHED;
    }
    return arrived;
}

static void aim_rider(c2d_platform_move *move, c2d_platform_passenger *rider) {
    c2d_passenger_step *step = &rider->step;
    c2d_mover *m = c2d_load_passenger(move, rider->report.collider, move->platform.id);
    const c2d_platform_passenger *host = c2d_find_passenger(move, step->host);
    if (host) {
        c2d_dvec motion = c2d_sub(c2d_widen(host->step.goal), c2d_widen(host->step.start));
        step->goal =
            c2d_narrow(c2d_add(m->ideal, c2d_motion_at_least(m, motion, c2d_widen(step->floor))));
        return;
    }
    start_ghost(move, step, c2d_widen(step->grip));
    step->goal = step->ghost;
    /* It is in the way as well if the platform would have met it, had it stayed. */
    c2d_mover_hit hit;
    c2d_mover_place(m, step->ghost);
    step->in_the_way = c2d_advance(m, c2d_sub(c2d_widen(step->start), m->ideal), NULL, &hit);
    rider->report.state |= step->in_the_way ? C2D_PUSHED : 0U;
}

static bool meet_bystander(void *context, const c2d_collider *collider) {
    c2d_platform_move *move = context;
    c2d_platform_passenger *known = c2d_find_passenger(move, collider->id);
    if (!c2d_can_be_passenger(move, collider) ||
        (known && (known->step.host || (known->report.state & C2D_CRUSHED)))) {
        return true;
    }
    c2d_platform_passenger p = known ? *known : c2d_new_passenger(collider);
    if (c2d_drag_ghost(move, &p, p.step.start) &&
        c2d_mover_is_clear(&move->mover.neighbours, p.step.start)) {
        return true;
    }
    p.report.state |= C2D_PUSHED;
    p.step.task = C2D_TASK_JOIN;
    if (known) {
        *known = p;
    }
    return known || c2d_add_passenger(move, &p);
}

void c2d_place_ghosts(c2d_platform_move *move) {
    for (uint32_t tier = 1; tier <= move->tiers; tier++) {
        for (size_t i = 0; i < move->count; i++) {
            if (move->list[i].step.tier == tier) {
                aim_rider(move, &move->list[i]);
            }
        }
    }
    c2d_visit_platform_path(move, meet_bystander);
}
