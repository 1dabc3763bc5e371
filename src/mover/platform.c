/* Moving platforms. The passengers go first, each by a move of its own that ignores the platform.
 * Then the platform takes its new pose, and they are set down on it. */
#include "mover/mover.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum {
    LOCAL_PASSENGERS = 64,
    MAX_CARRY_ROUNDS = 16,
    PASSENGER_FLAGS = C2D_COLLIDER_RIDER | C2D_COLLIDER_PUSHABLE
};

typedef struct passenger {
    c2d_passenger report;
    c2d_pose origin;
    c2d_dvec drift;  /* what the platform's motion would add to a point fixed to it there */
    c2d_dvec motion; /* what the passenger should do */
    c2d_dvec normal; /* of the surface that carries or pushes it, or zero */
    double lift;     /* the part of the motion that is taken back once the platform has arrived */
    double lead;     /* how far to the front it stands */
    uint32_t round;  /* the latest in which it had a turn */
    bool one_way, arrived;
} passenger;

typedef struct platform_move {
    c2d_world *world;
    c2d_transaction transaction;
    c2d_collider platform;
    c2d_pose to;
    double turn;    /* the chord that the rotation gives at unit distance */
    passenger host; /* the one whose riders are being sought */
    size_t next_host;
    passenger *list;
    size_t count, capacity;
    passenger local[LOCAL_PASSENGERS];
    c2d_move_result result;
    c2d_mover mover; /* the current passenger */
} platform_move;

static passenger *find_passenger(const platform_move *r, c2d_id id) {
    for (size_t i = 0; i < r->count; i++) {
        if (r->list[i].report.collider == id) {
            return &r->list[i];
        }
    }
    return NULL;
}

static bool add_passenger(platform_move *r, const passenger *p) {
    passenger *list = c2d_grow(r->transaction.function, r->list, r->local, &r->capacity,
                               r->count + 1, sizeof *list);
    if (!list) {
        r->transaction.failed = true;
        return false;
    }
    r->list = list;
    r->list[r->count++] = *p;
    return true;
}

static passenger new_passenger(const c2d_collider *collider, uint32_t state) {
    return (passenger){
        .report = {collider->id, collider->options.user_data, {0, 0}, state, C2D_NO_PART},
        .origin = collider->pose};
}

/* Makes a passenger the current mover. It meets only the collider `only`, unless that is 0. */
static c2d_mover *load_passenger(platform_move *r, c2d_id id, c2d_id only) {
    c2d_collider collider;
    c2d_transaction_read(&r->transaction, id, &collider);
    r->result = (c2d_move_result){.size = sizeof r->result};
    c2d_mover_init(&r->mover, &r->transaction, &collider, &r->result);
    r->mover.neighbours.only = only;
    r->mover.neighbours.passive = true;
    return &r->mover;
}

static c2d_dvec drift_at(const platform_move *r, c2d_dvec point) {
    c2d_frame from = c2d_frame_of(&r->platform.pose);
    c2d_frame to = c2d_frame_of(&r->to);
    c2d_dvec shift = c2d_sub(c2d_frame_position(&to), c2d_frame_position(&from));
    if (r->turn == 0) {
        return shift;
    }
    c2d_dvec arm = c2d_sub(point, c2d_frame_position(&from));
    c2d_dvec local = {c2d_dot(arm, from.x_axis), c2d_dot(arm, from.y_axis)};
    local = c2d_scale(local, 1 / c2d_dot(from.x_axis, from.x_axis));
    return c2d_add(shift, c2d_sub(c2d_frame_turn(&to, local), arm));
}

/* The middle of the mover's feet, or of all of it if there is no up. */
static c2d_dvec foot_of(const c2d_mover *m) {
    const c2d_mover_shape *shape = &m->neighbours.shape;
    c2d_dvec down = c2d_neg(m->neighbours.transaction->up);
    c2d_dvec middle = c2d_scale(c2d_add(shape->bounds.min, shape->bounds.max), 0.5);
    double depth = c2d_part_extent_along(&shape->part, down) - c2d_dot(middle, down);
    return c2d_add(c2d_widen(m->at), c2d_add_scaled(middle, down, depth));
}

static void take_surface(passenger *p, const c2d_mover *m, const c2d_mover_surface *surface) {
    p->normal = surface->normal;
    p->one_way = c2d_is_one_way(&surface->piece);
    p->report.part = c2d_describe_contact(m, surface, 0).part;
}

/* Whether the mover stands on the one collider that it meets. It stays where it is. */
static bool stands_on(c2d_mover *m, c2d_mover_surface *floor) {
    c2d_checkpoint start = c2d_mover_save(m);
    bool standing = m->upright && c2d_snap_to_floor(m, C2D_TOUCHING_ULPS * c2d_mover_ulp(m), floor);
    c2d_mover_restore(m, &start);
    return standing;
}

/* Finds whether the platform carries a mover, pushes it, or both. Its state stays 0 if neither. */
static void classify_passenger(platform_move *r, passenger *p) {
    c2d_mover *m = load_passenger(r, p->report.collider, r->platform.id);
    p->drift = drift_at(r, foot_of(m));
    c2d_mover_surface floor;
    c2d_mover_hit hit;
    if (stands_on(m, &floor)) {
        p->report.state = C2D_ON_FLOOR;
        p->motion = p->drift;
        take_surface(p, m, &floor);
        /* Nothing lifts a mover out of a one-way floor, so rounding must not leave it in one. */
        p->lift = r->turn * m->neighbours.shape.size +
                  (p->one_way ? C2D_TOUCHING_ULPS * c2d_mover_ulp(m) : 0);
    }
    if (c2d_advance(m, c2d_neg(p->drift), NULL, &hit)) {
        if (!p->report.state) {
            take_surface(p, m, &hit.surface);
            p->motion = c2d_scale(p->normal, c2d_dot(p->drift, p->normal) * (1 - hit.fraction));
            p->lift = p->one_way ? C2D_TOUCHING_ULPS * c2d_mover_ulp(m) : 0;
        }
        p->report.state |= C2D_PUSHED;
    }
}

static bool overlaps_platform(platform_move *r, c2d_id id, const c2d_pose *pose) {
    c2d_pose from = r->platform.pose;
    c2d_world_place(r->world, r->platform.id, pose);
    c2d_mover *m = load_passenger(r, id, r->platform.id);
    bool clear = c2d_mover_is_clear(&m->neighbours, m->at);
    c2d_world_place(r->world, r->platform.id, &from);
    return !clear;
}

static bool is_passenger(const platform_move *r, const c2d_collider *collider) {
    uint32_t flags = collider->options.flags;
    return (flags & PASSENGER_FLAGS) && !(flags & C2D_COLLIDER_SENSOR) &&
           collider->id != r->platform.id && c2d_shape_can_move(collider->shape);
}

static bool visit_near_platform(void *context, const c2d_collider *collider) {
    platform_move *r = context;
    if (!is_passenger(r, collider)) {
        return true;
    }
    passenger p = new_passenger(collider, 0);
    classify_passenger(r, &p);
    if (!p.report.state && overlaps_platform(r, collider->id, &r->to)) {
        p.report.state = C2D_PUSHED;
    }
    return !p.report.state || add_passenger(r, &p);
}

static bool visit_near_host(void *context, const c2d_collider *collider) {
    platform_move *r = context;
    passenger *known = find_passenger(r, collider->id);
    c2d_mover_surface floor;
    if (!is_passenger(r, collider) || (known && (known->report.state & C2D_ON_FLOOR)) ||
        !stands_on(load_passenger(r, collider->id, r->host.report.collider), &floor)) {
        return true;
    }
    passenger p = new_passenger(collider, C2D_ON_FLOOR | (known ? known->report.state : 0));
    p.drift = p.motion = r->host.drift;
    p.lift = r->host.lift;
    p.normal = floor.normal;
    p.one_way = r->host.one_way;
    if (known) {
        /* It goes after its host, to be set down after it and to have its own riders sought. */
        r->count--;
        size_t index = (size_t)(known - r->list);
        memmove(known, known + 1, (r->count - index) * sizeof *known);
        r->next_host -= index < r->next_host;
    }
    return add_passenger(r, &p);
}

/* Visits the colliders in or on either of two boxes. */
static void seek_passengers(platform_move *r, c2d_box a, c2d_box b, c2d_collider_visitor visit) {
    c2d_dvec low = c2d_dvec_min(c2d_widen(a.min), c2d_widen(b.min));
    c2d_dvec high = c2d_dvec_max(c2d_widen(a.max), c2d_widen(b.max));
    if (low.x <= high.x) {
        c2d_mover_aabb aabb =
            c2d_mover_aabb_around(low, high, 0x1p-16 * (c2d_norm1(low) + c2d_norm1(high)));
        c2d_dvec most = {FLT_MAX, FLT_MAX};
        c2d_box region = {c2d_narrow(c2d_dvec_max(aabb.min, c2d_neg(most))),
                          c2d_narrow(c2d_dvec_min(aabb.max, most))};
        c2d_world_visit(r->world, &region, UINT64_MAX, r->platform.id, visit, r);
    }
}

static c2d_box starting_box(const platform_move *r, const passenger *p) {
    return c2d_posed_box(c2d_world_get_shape(r->world, p->report.collider), &p->origin);
}

static void find_passengers(platform_move *r) {
    const c2d_shape *shape = r->platform.shape;
    seek_passengers(r, c2d_posed_box(shape, &r->platform.pose), c2d_posed_box(shape, &r->to),
                    visit_near_platform);
    for (r->next_host = 0; r->next_host < r->count && !r->transaction.failed;) {
        r->host = r->list[r->next_host++];
        if (r->host.report.state & C2D_ON_FLOOR) {
            c2d_box box = starting_box(r, &r->host);
            seek_passengers(r, box, box, visit_near_host);
        }
    }
}

/* Stores the positions of the current passenger and of those that it pushed, who join the list. */
static void store_passenger(platform_move *r) {
    c2d_transaction *transaction = &r->transaction;
    c2d_transaction_move(transaction, r->mover.neighbours.self.id, r->mover.at);
    transaction->failed = !c2d_transaction_is_sound(transaction);
    for (uint32_t i = 0; i < transaction->moved_count && !transaction->failed; i++) {
        c2d_collider collider;
        c2d_world_read(r->world, transaction->moved[i].collider, &collider);
        passenger pushed = new_passenger(&collider, C2D_PUSHED);
        pushed.arrived = true;
        if (find_passenger(r, collider.id) || add_passenger(r, &pushed)) {
            collider.pose.x = transaction->moved[i].position.x;
            collider.pose.y = transaction->moved[i].position.y;
            c2d_world_place(r->world, collider.id, &collider.pose);
        }
    }
    transaction->moved_count = 0;
}

static c2d_dvec still_to_go(const passenger *p, const c2d_mover *m) {
    return c2d_sub(c2d_add((c2d_dvec){p->origin.x, p->origin.y}, p->motion), c2d_widen(m->at));
}

/* Whether a passenger that fell short is where the platform passes, which may be right through. */
static bool is_run_over(platform_move *r, const passenger *p) {
    c2d_mover *m = load_passenger(r, p->report.collider, r->platform.id);
    c2d_mover_hit hit;
    return !p->one_way &&
           c2d_dot(still_to_go(p, m), p->normal) > C2D_JITTER_ULPS * c2d_mover_ulp(m) &&
           (!c2d_mover_is_clear(&m->neighbours, m->at) ||
            c2d_advance(m, c2d_neg(p->drift), NULL, &hit));
}

/* Returns whether the passenger moved. */
static bool carry_passenger(platform_move *r, size_t index) {
    passenger *p = &r->list[index];
    r->transaction.pushable = p->report.state & C2D_PUSHED ? PASSENGER_FLAGS : 0;
    c2d_mover *m = load_passenger(r, p->report.collider, 0);
    m->upright = false;
    m->persistent = p->report.state == C2D_PUSHED;
    c2d_checkpoint start = c2d_mover_save(m);
    c2d_dvec motion = c2d_add_scaled(still_to_go(p, m), p->normal, p->lift);
    c2d_mover_look_ahead(m, motion);
    /* One that another has already pushed out of the way is not drawn back. */
    bool ahead = m->persistent && c2d_dot(motion, p->normal) <= 0;
    if (!ahead && (c2d_mover_is_clear(&m->neighbours, m->at) ||
                   c2d_depenetrate(m, c2d_mover_push_limit(m)))) {
        c2d_travel(m, c2d_motion_at_least(m, motion, p->normal));
    }
    p->arrived = ahead || r->result.contact_count == 0;
    store_passenger(r);
    return !c2d_dvec_is_zero(c2d_moved_since(m, &start));
}

/* The passenger furthest ahead that is yet to have its turn in this round, or `r->count`. */
static size_t next_in_turn(const platform_move *r, uint32_t round) {
    size_t front = r->count;
    for (size_t i = 0; i < r->count; i++) {
        const passenger *p = &r->list[i];
        if (!p->arrived && p->round < round &&
            (front == r->count || p->lead > r->list[front].lead)) {
            front = i;
        }
    }
    return front;
}

/* The one in front goes first, to make room. Those that were blocked even so get another turn. */
static void carry_all(platform_move *r) {
    for (size_t i = 0; i < r->count; i++) {
        passenger *p = &r->list[i];
        c2d_box box = starting_box(r, p);
        p->lead = c2d_dot(c2d_add(c2d_widen(box.min), c2d_widen(box.max)), p->drift);
        p->arrived = c2d_dvec_is_zero(p->normal);
    }
    r->transaction.ignored = r->platform.id;
    bool moving = true;
    for (uint32_t round = 1; moving && round <= MAX_CARRY_ROUNDS; round++) {
        moving = false;
        for (size_t i = next_in_turn(r, round); i < r->count && !r->transaction.failed;
             i = next_in_turn(r, round)) {
            r->list[i].round = round;
            moving |= carry_passenger(r, i);
        }
    }
    r->transaction.ignored = 0;
    for (size_t i = 0; i < r->count; i++) {
        if ((r->list[i].report.state & C2D_PUSHED) && is_run_over(r, &r->list[i])) {
            r->list[i].report.state |= C2D_CRUSHED;
        }
    }
}

/* Takes up what rounding and the platform's turn left between it and a passenger. */
static void set_down(platform_move *r, size_t index) {
    passenger *p = &r->list[index];
    c2d_mover *m = load_passenger(r, p->report.collider, 0);
    double slack = r->turn * m->neighbours.shape.size + C2D_JITTER_ULPS * c2d_mover_ulp(m);
    c2d_mover_look_ahead(m, (c2d_dvec){0, 0});
    if (!(p->report.state & C2D_CRUSHED) && !c2d_mover_is_clear(&m->neighbours, m->at) &&
        !c2d_depenetrate(m, c2d_length(p->drift) + slack)) {
        p->report.state |= C2D_CRUSHED;
    }
    c2d_mover_surface floor;
    if (m->upright && !(p->report.state & C2D_CRUSHED)) {
        c2d_snap_to_floor(m, (p->report.state & C2D_ON_FLOOR ? 2 : 1) * (p->lift + slack), &floor);
    }
    p->report.motion = c2d_narrow(c2d_sub(c2d_widen(m->at), (c2d_dvec){p->origin.x, p->origin.y}));
    store_passenger(r);
}

static void undo_platform_move(const platform_move *r) {
    c2d_world_place(r->world, r->platform.id, &r->platform.pose);
    for (size_t i = 0; i < r->count; i++) {
        c2d_world_place(r->world, r->list[i].report.collider, &r->list[i].origin);
    }
}

static void list_by_id(const platform_move *r, c2d_passenger *out, size_t capacity) {
    for (size_t i = 0; i < r->count; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < r->count; j++) {
            rank += r->list[j].report.collider < r->list[i].report.collider;
        }
        if (rank < capacity) {
            out[rank] = r->list[i].report;
        }
    }
}

static void move_with_passengers(platform_move *r) {
    c2d_transaction_open(&r->transaction);
    find_passengers(r);
    carry_all(r);
    c2d_world_place(r->world, r->platform.id, &r->to);
    r->transaction.pushable = 0;
    for (size_t i = 0; i < r->count && !r->transaction.failed; i++) {
        set_down(r, i);
    }
    c2d_transaction_close(&r->transaction);
}

size_t c2d_world_move_platform(c2d_world *world, c2d_id id, const c2d_pose *pose,
                               const c2d_move_options *options, c2d_passenger *passengers,
                               size_t capacity) {
    platform_move r;
    if (!c2d_world_check_changeable(__func__, world) || !c2d_world_check_id(__func__, world, id) ||
        !c2d_check_pose(__func__, "pose", pose, &r.to) ||
        !c2d_transaction_init(&r.transaction, __func__, world, options) ||
        !c2d_check_list(__func__, "passengers", passengers, capacity)) {
        return 0;
    }
    if (r.transaction.options.flags & C2D_MOVE_DRY_RUN) {
        c2d_fail(C2D_ERROR_ARGUMENT, __func__, "options->flags asks for a dry run: use a copy");
        return 0;
    }
    r.world = world;
    c2d_world_read(world, id, &r.platform);
    r.turn = c2d_length(
        (c2d_dvec){(double)r.to.c - r.platform.pose.c, (double)r.to.s - r.platform.pose.s});
    r.list = r.local;
    r.count = 0;
    r.capacity = LOCAL_PASSENGERS;
    move_with_passengers(&r);
    if (r.transaction.failed) {
        undo_platform_move(&r);
    } else {
        list_by_id(&r, passengers, capacity);
    }
    if (r.list != r.local) {
        c2d_free(r.list);
    }
    return r.transaction.failed ? 0 : r.count;
}
