/* Moving a platform's passengers through the rest of the world, and finding who is crushed. */
#include "mover/platform.h"

enum { MAX_CARRY_ROUNDS = 32, PERSISTENT_PUSHES = 8, LONGEST_ROW = 100, MAX_SHOVES = 4096 };

static bool is_same_position(c2d_vec2 a, c2d_vec2 b) { return a.x == b.x && a.y == b.y; }

static c2d_vec2 position_of_passenger(const c2d_platform_move *move,
                                      const c2d_platform_passenger *passenger) {
    c2d_pose pose;
    c2d_world_get_pose(move->world, passenger->report.collider, &pose);
    return (c2d_vec2){pose.x, pose.y};
}

/* One that a passenger has pushed may now be in the platform's way. */
static bool note_pushed(c2d_platform_move *move, size_t pusher, const c2d_collider *collider) {
    c2d_platform_passenger *known = c2d_find_passenger(move, collider->id);
    if (known) {
        known->step.task = known->step.task == C2D_TASK_CARRY ? C2D_TASK_CARRY : C2D_TASK_JOIN;
        known->report.state |= known->step.host ? 0U : C2D_PUSHED;
        return true;
    }
    c2d_platform_passenger pushed = c2d_new_passenger(collider);
    pushed.report.state = C2D_PUSHED;
    pushed.surface = move->list[pusher].surface;
    pushed.step.task = C2D_TASK_JOIN;
    return c2d_add_passenger(move, &pushed);
}

/* Stores the positions of the current mover and of those that it pushed, all on account of one
 * passenger. */
static void store_passenger(c2d_platform_move *move, size_t index) {
    c2d_transaction *transaction = &move->transaction;
    c2d_id id = move->list[index].report.collider;
    c2d_transaction_move(transaction, move->mover.neighbours.self.id, move->mover.at);
    transaction->failed = !c2d_transaction_is_sound(transaction);
    for (uint32_t i = 0; i < transaction->moved_count && !transaction->failed; i++) {
        c2d_vec2 position = transaction->moved[i].position;
        c2d_collider collider;
        c2d_world_read(move->world, transaction->moved[i].collider, &collider);
        if (!is_same_position(position, (c2d_vec2){collider.pose.x, collider.pose.y}) &&
            (collider.id == id || note_pushed(move, index, &collider))) {
            c2d_world_place(move->world, collider.id,
                            &(c2d_pose){position.x, position.y, collider.pose.c, collider.pose.s});
        }
    }
    transaction->moved_count = 0;
}

/* Moves a mover toward a position on a passenger's account, with the platform out of the way. One
 * that is `persistent` slides as far as it takes to keep ahead. */
static void send_mover(c2d_platform_move *move, size_t index, c2d_id id, c2d_dvec to,
                       bool persistent) {
    c2d_transaction *transaction = &move->transaction;
    transaction->ignored = move->platform.id;
    transaction->pushable = move->list[index].step.in_the_way ? C2D_PASSENGER_FLAGS : 0;
    c2d_mover *m = c2d_load_passenger(move, id, 0);
    m->upright = false;
    m->persistent = persistent;
    c2d_mover_look_ahead(m, c2d_sub(to, m->ideal));
    if (c2d_mover_is_clear(&m->neighbours, m->at) || c2d_depenetrate(m, c2d_mover_push_limit(m))) {
        c2d_travel(m, c2d_sub(to, m->ideal));
    }
    transaction->ignored = 0;
    transaction->pushable = 0;
    store_passenger(move, index);
}

/* A mover of a crowd, and where it must go to make room for the one behind it. */
typedef struct shoved_mover {
    c2d_id id;
    c2d_dvec to;
    c2d_vec2 last_stop; /* where the one in front of it last stopped it */
    c2d_id last_blocker;
} shoved_mover;

/* Takes a mover straight on. If another stops it that has not just done so, this returns true and
 * writes where that one must go. */
static bool meets_blocker(c2d_platform_move *move, size_t index, shoved_mover *mover,
                          shoved_mover *blocker) {
    move->transaction.ignored = move->platform.id;
    c2d_mover *m = c2d_load_passenger(move, mover->id, 0);
    c2d_mover_hit hit;
    c2d_mover_look_ahead(m, c2d_sub(mover->to, m->ideal));
    if (!c2d_mover_is_clear(&m->neighbours, m->at)) {
        mover->to = m->ideal; /* it is stuck in something */
    }
    bool blocked = c2d_advance(m, c2d_sub(mover->to, m->ideal), NULL, &hit);
    move->transaction.ignored = 0;
    store_passenger(move, index);
    if (!blocked) {
        return false;
    }
    c2d_collider other;
    c2d_world_read(move->world, hit.surface.piece.collider, &other);
    if (!c2d_can_be_passenger(move, &other) ||
        (other.id == mover->last_blocker && is_same_position(m->at, mover->last_stop))) {
        return false;
    }
    mover->last_blocker = other.id;
    mover->last_stop = m->at;
    /* On a slant it goes an ulp or two further off, or rounding would have it stop this one again.
     */
    c2d_dvec away = c2d_neg(hit.surface.normal);
    c2d_dvec start = {other.pose.x, other.pose.y};
    double ulp = c2d_max(0x1p-23 * c2d_norm1(start), c2d_mover_ulp(m));
    double lift = away.x != 0 && away.y != 0 ? C2D_TOUCHING_ULPS * ulp : 0;
    c2d_dvec to = c2d_add_scaled(c2d_add(start, c2d_sub(mover->to, c2d_widen(m->at))), away, lift);
    *blocker = (shoved_mover){.id = other.id, .to = c2d_widen(c2d_round_outward(to, away, 0))};
    return true;
}

/* One move pushes only a few others, and they can jam each other. So this shifts all that are in a
 * passenger's way by the same motion, depth first, which fails only against something fixed. */
static C2D_NOINLINE void shove_crowd(c2d_platform_move *move, size_t index, c2d_dvec to) {
    shoved_mover row[LONGEST_ROW + 1];
    row[0] = (shoved_mover){.id = move->list[index].report.collider, .to = to};
    for (uint32_t length = 1; length > 0 && move->shoves_left > 0 && !move->transaction.failed;) {
        shoved_mover *front = &row[length - 1];
        bool is_new = meets_blocker(move, index, front, &row[length]) && length < LONGEST_ROW;
        for (uint32_t i = 0; is_new && i < length; i++) {
            is_new = row[i].id != row[length].id;
        }
        if (!is_new && !is_same_position(move->mover.at, c2d_narrow(front->to))) {
            send_mover(move, index, front->id, front->to, true);
        }
        length = is_new ? length + 1 : length - 1;
        move->shoves_left--;
    }
}

/* A rider that gets nowhere in a later round is blocked for good, and stays behind. */
static bool carry_rider(c2d_platform_move *move, size_t index) {
    c2d_vec2 before = position_of_passenger(move, &move->list[index]);
    send_mover(move, index, move->list[index].report.collider,
               c2d_widen(move->list[index].step.goal), false);
    c2d_vec2 after = move->mover.at;
    c2d_passenger_step *step = &move->list[index].step;
    bool moved = c2d_norm1(c2d_sub(c2d_widen(after), c2d_widen(before))) >
                 C2D_JITTER_ULPS * c2d_mover_ulp(&move->mover);
    if (step->has_ghost && is_same_position(after, step->ghost)) {
        step->task = C2D_TASK_DONE;
    } else if (is_same_position(after, step->goal) || (!moved && step->round > 1) ||
               step->round >= MAX_CARRY_ROUNDS / 2) {
        step->task = C2D_TASK_JOIN;
    }
    return moved || step->task != C2D_TASK_CARRY || step->round == 1;
}

/* The ghost comes to the passenger if it can, and otherwise the passenger goes to the ghost.
 * Between the platform and a slanted wall, rounding could keep them an ulp apart for ever, so later
 * tries go a little further. The last only close in, lest one that is trapped swing to and fro. */
static bool join_ghost(c2d_platform_move *move, size_t index) {
    c2d_platform_passenger *p = &move->list[index];
    c2d_vec2 before = position_of_passenger(move, p);
    bool was_dragged = p->step.in_the_way && !p->step.host && p->step.pushes == 0 &&
                       is_same_position(before, p->step.start);
    if (!was_dragged && c2d_drag_ghost(move, p, before)) {
        p->step.task = C2D_TASK_DONE;
        return false;
    }
    c2d_dvec to = c2d_widen(p->step.ghost);
    if (p->step.pushes++ > 0) {
        double lift = C2D_TOUCHING_ULPS * c2d_mover_ulp(&move->mover);
        to = c2d_add_scaled(to, c2d_widen(p->surface.normal), lift);
    }
    if (p->step.pushes > 1 && p->step.pushes <= PERSISTENT_PUSHES && move->shoves_left > 0) {
        shove_crowd(move, index, to);
    } else {
        send_mover(move, index, p->report.collider, to, p->step.pushes <= PERSISTENT_PUSHES);
    }
    p = &move->list[index];
    c2d_vec2 after = position_of_passenger(move, p);
    if (is_same_position(after, p->step.ghost)) {
        p->step.task = C2D_TASK_DONE;
        return true;
    }
    return !is_same_position(after, before) || p->step.pushes == 1;
}

static bool has_task(const c2d_platform_passenger *p) {
    return (p->step.task == C2D_TASK_CARRY || p->step.task == C2D_TASK_JOIN) &&
           !(p->report.state & C2D_CRUSHED);
}

/* The passenger furthest ahead that is yet to have its turn in this round, or the count. */
static size_t next_in_turn(const c2d_platform_move *move, uint32_t round) {
    size_t front = move->count;
    for (size_t i = 0; i < move->count; i++) {
        const c2d_platform_passenger *p = &move->list[i];
        if (has_task(p) && p->step.round < round &&
            (front == move->count || p->step.lead > move->list[front].step.lead)) {
            front = i;
        }
    }
    return front;
}

/* The one in front goes first, to make room. Those that were blocked even so get another turn. */
static void take_turns(c2d_platform_move *move) {
    for (size_t i = 0; i < move->count; i++) {
        move->list[i].step.round = 0;
    }
    bool busy = true;
    for (uint32_t round = 1; busy && round <= MAX_CARRY_ROUNDS; round++) {
        busy = false;
        for (size_t i = next_in_turn(move, round); i < move->count && !move->transaction.failed;
             i = next_in_turn(move, round)) {
            c2d_passenger_step *step = &move->list[i].step;
            step->round = (uint8_t)round;
            busy |= step->task == C2D_TASK_CARRY ? carry_rider(move, i) : join_ghost(move, i);
        }
    }
}

/* Leads are measured from the first passenger, so that floats hold them anywhere in the world. */
static void measure_leads(c2d_platform_move *move) {
    c2d_dvec first = {0, 0};
    for (size_t i = 0; i < move->count; i++) {
        c2d_collider collider;
        c2d_world_read(move->world, move->list[i].report.collider, &collider);
        c2d_box box = c2d_posed_box(collider.shape, &collider.pose);
        c2d_dvec middle = c2d_scale(c2d_add(c2d_widen(box.min), c2d_widen(box.max)), 0.5);
        c2d_passenger_step *step = &move->list[i].step;
        c2d_dvec drift = c2d_platform_drift(move, step->host ? c2d_widen(step->grip) : middle);
        first = i == 0 ? middle : first;
        step->lead =
            c2d_dvec_is_zero(drift) ? 0 : (float)c2d_dot(c2d_sub(middle, first), c2d_unit(drift));
    }
}

/* Gives the riders of a passenger that did not reach its goal the motion that it made instead, and
 * returns whether there are any. */
static bool follow_hosts(c2d_platform_move *move) {
    bool changed = false;
    for (uint32_t tier = 2; tier <= move->tiers; tier++) {
        for (size_t i = 0; i < move->count; i++) {
            c2d_passenger_step *step = &move->list[i].step;
            if (step->tier != tier) {
                continue;
            }
            const c2d_platform_passenger *host = c2d_find_passenger(move, step->host);
            bool is_to_come = host->step.tier > 1 && host->step.task == C2D_TASK_CARRY;
            c2d_vec2 end = is_to_come ? host->step.goal : position_of_passenger(move, host);
            c2d_dvec goal = c2d_add(c2d_widen(step->start),
                                    c2d_sub(c2d_widen(end), c2d_widen(host->step.start)));
            if (c2d_norm1(c2d_sub(goal, c2d_widen(step->goal))) > 0x1p-20 * c2d_norm1(goal)) {
                step->goal = c2d_narrow(goal);
                step->task = C2D_TASK_CARRY;
                changed = true;
            }
        }
    }
    return changed;
}

/* Looks for room near the current mover, which is in the platform, on its ghost's side. */
static bool squeeze_out(c2d_platform_move *move, c2d_platform_passenger *p) {
    c2d_mover *m = &move->mover;
    c2d_vec2 start = m->at;
    double limit = c2d_length(c2d_platform_drift(move, m->ideal)) + c2d_platform_slack(move);
    if (!c2d_depenetrate(m, limit)) {
        return false;
    }
    c2d_vec2 freed = m->at;
    bool reached = c2d_drag_ghost(move, p, freed);
    c2d_mover_place(c2d_load_passenger(move, p->report.collider, 0), reached ? freed : start);
    return reached;
}

/* Takes up what rounding and the platform's turn left between a passenger and its floor. */
static void set_down(c2d_platform_move *move, size_t index) {
    c2d_platform_passenger *p = &move->list[index];
    bool joined =
        p->step.task == C2D_TASK_DONE || c2d_drag_ghost(move, p, position_of_passenger(move, p));
    c2d_mover *m = c2d_load_passenger(move, p->report.collider, 0);
    c2d_mover_look_ahead(m, (c2d_dvec){0, 0});
    /* One that is clear but has not joined its ghost has had the platform pass right through it. */
    if (c2d_mover_is_clear(&m->neighbours, m->at) ? !joined && !p->step.one_way
                                                  : !squeeze_out(move, p)) {
        p->report.state |= C2D_CRUSHED;
        return;
    }
    c2d_mover_surface floor;
    if (m->upright) {
        c2d_snap_to_floor(m, (p->step.host ? 4 : 1) * c2d_platform_slack(move), &floor);
    }
    store_passenger(move, index);
}

void c2d_move_passengers(c2d_platform_move *move) {
    move->shoves_left = MAX_SHOVES;
    measure_leads(move);
    take_turns(move);
    if (follow_hosts(move)) {
        take_turns(move);
    }
    for (uint32_t tier = 0; tier <= move->tiers; tier++) {
        for (size_t i = 0; i < move->count && !move->transaction.failed; i++) {
            const c2d_platform_passenger *p = &move->list[i];
            if (p->step.tier == tier && p->step.task != C2D_TASK_NONE &&
                !(p->report.state & C2D_CRUSHED)) {
                set_down(move, i);
            }
        }
    }
}
