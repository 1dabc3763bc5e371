/* The public call for platforms: its steps, and its list of passengers. */
#include "mover/platform.h"

#include "base/error.h"
#include "base/memory.h"
#include "spatial/box.h"
#include "world/query/turning.h"

/* In a step of this many radians, an arc leaves its chord by 1/8000 of its radius, and a passenger,
 * seen from the platform, turns its corners by 1/32 of their distance from its middle. */
#define GREATEST_PLATFORM_TURN (1.0 / 32)

bool c2d_can_be_passenger(const c2d_platform_move *move, const c2d_collider *collider) {
    uint32_t flags = collider->options.flags;
    return (flags & C2D_PASSENGER_FLAGS) && !(flags & C2D_COLLIDER_SENSOR) &&
           c2d_shape_can_move(collider->shape) && collider->id != move->platform.id;
}

c2d_platform_passenger c2d_new_passenger(const c2d_collider *collider) {
    c2d_vec2 at = {collider->pose.x, collider->pose.y};
    return (c2d_platform_passenger){
        .report = {collider->id, collider->options.user_data, {0, 0}, 0, C2D_NO_PART},
        .origin = at,
        .step.start = at};
}

c2d_platform_passenger *c2d_find_passenger(const c2d_platform_move *move, c2d_id id) {
    for (size_t i = 0; i < move->count; i++) {
        if (move->list[i].report.collider == id) {
            return &move->list[i];
        }
    }
    return NULL;
}

bool c2d_add_passenger(c2d_platform_move *move, const c2d_platform_passenger *passenger) {
    c2d_platform_passenger *list = c2d_grow(move->transaction.function, move->list, move->local,
                                            &move->capacity, move->count + 1, sizeof *list);
    if (!list) {
        move->transaction.failed = true;
        return false;
    }
    move->list = list;
    move->list[move->count++] = *passenger;
    return true;
}

c2d_mover *c2d_load_passenger(c2d_platform_move *move, c2d_id id, c2d_id only) {
    c2d_collider collider;
    c2d_transaction_read(&move->transaction, id, &collider);
    move->result = (c2d_move_result){.size = sizeof move->result};
    c2d_mover_init(&move->mover, &move->transaction, &collider, &move->result);
    move->mover.neighbours.only = only;
    move->mover.neighbours.passive = true;
    return &move->mover;
}

void c2d_visit_box_neighbours(c2d_platform_move *move, c2d_box box, c2d_collider_visitor visit,
                              void *context) {
    c2d_box region = c2d_box_grown(box, 0x1p-15F * c2d_box_magnitude(box));
    if (!move->transaction.failed) {
        c2d_world_visit(move->world, &region, UINT64_MAX, move->platform.id, visit, context);
    }
}

/* Holds the platform all the way through a motion from a pose. */
static c2d_box platform_path_box(const c2d_platform_move *move, const c2d_pose *from,
                                 const c2d_turning *turning) {
    c2d_box box = c2d_turned_box(move->platform.shape, from, turning);
    c2d_dvec motion = c2d_widen(turning->motion);
    return c2d_box_union(box, c2d_box_around(c2d_add(c2d_widen(box.min), motion),
                                             c2d_add(c2d_widen(box.max), motion)));
}

void c2d_visit_platform_path(c2d_platform_move *move, c2d_collider_visitor visit) {
    c2d_turning step = {.motion = {move->to.x - move->from.x, move->to.y - move->from.y},
                        .radians = (float)move->turn};
    c2d_visit_box_neighbours(move, platform_path_box(move, &move->from, &step), visit, move);
}

void c2d_note_platform_surface(const c2d_platform_move *move, c2d_platform_passenger *passenger,
                               const c2d_move_contact *contact) {
    c2d_dvec point = c2d_widen(contact->position);
    /* Where the contact is makes no difference to a platform that does not turn. */
    if (move->whole.radians != 0 || move->transaction.options.surfaces) {
        point = c2d_contact_point(&move->mover.neighbours.self, &move->platform, contact);
    }
    passenger->surface = c2d_surface_at(&move->platform, contact, point, &move->whole,
                                        move->transaction.options.time_step);
    passenger->report.part = contact->part;
}

void c2d_pass_on_surface(const c2d_platform_move *move, const c2d_platform_passenger *source,
                         const c2d_move_contact *contact, c2d_platform_passenger *passenger) {
    passenger->surface =
        (c2d_surface){source->surface.point, contact->normal, source->surface.motion};
    passenger->report.part = C2D_NO_PART;
    if (move->transaction.options.surfaces) {
        c2d_collider other;
        c2d_world_read(move->world, contact->collider, &other);
        passenger->surface.point =
            c2d_narrow(c2d_contact_point(&move->mover.neighbours.self, &other, contact));
    }
}

static void place_platform(c2d_platform_move *move, const c2d_pose *pose) {
    move->platform.pose = *pose;
    c2d_world_place(move->world, move->platform.id, pose);
}

/* Returns whether the step touched any passenger. */
static bool step_platform(c2d_platform_move *move, const c2d_pose *to) {
    move->from = move->platform.pose;
    move->to = *to;
    move->turn = c2d_motion_between(&move->from, to).radians;
    for (size_t i = 0; i < move->count; i++) {
        c2d_pose pose;
        c2d_world_get_pose(move->world, move->list[i].report.collider, &pose);
        move->list[i].step = (c2d_passenger_step){.start = {pose.x, pose.y}};
    }
    c2d_find_riders(move);
    place_platform(move, to);
    c2d_place_ghosts(move);
    c2d_move_passengers(move);
    bool touched = false;
    for (size_t i = 0; i < move->count; i++) {
        touched |= move->list[i].step.task != C2D_TASK_NONE;
    }
    return touched;
}

typedef struct touch_search {
    const c2d_platform_move *move;
    c2d_turning turning;
    double fraction;
} touch_search;

static bool sweep_at_passenger(void *context, const c2d_collider *collider) {
    touch_search *s = context;
    const c2d_collider *platform = &s->move->platform;
    c2d_operands pair = {platform->shape, collider->shape, platform->pose, collider->pose, {0}};
    c2d_hit hit;
    if (c2d_can_be_passenger(s->move, collider) && c2d_colliders_meet(platform, collider) &&
        c2d_shapes_sweep_turning(&pair, &s->turning, &hit)) {
        s->fraction = c2d_min(s->fraction, hit.fraction);
    }
    return s->fraction > 0;
}

static c2d_turning share_of_motion(const c2d_platform_move *move, double share) {
    return (c2d_turning){.motion = c2d_narrow(c2d_scale(move->whole.shift, share)),
                         .radians = (float)(move->whole.radians * share)};
}

/* How many of the steps that are left surely touch no passenger. It leaves one to spare, so that
 * rounding the platform's pose does not put it into one. */
static uint32_t count_empty_steps(c2d_platform_move *move, uint32_t left, uint32_t steps) {
    touch_search s = {move, share_of_motion(move, (double)left / steps), 1};
    c2d_visit_box_neighbours(move, platform_path_box(move, &move->platform.pose, &s.turning),
                             sweep_at_passenger, &s);
    return (uint32_t)c2d_max(s.fraction * left - 1, 0);
}

static void move_in_steps(c2d_platform_move *move, const c2d_pose *to) {
    const c2d_pose from = move->platform.pose;
    const c2d_turning whole = share_of_motion(move, 1);
    uint32_t steps = 1 + (uint32_t)(fabs(move->whole.radians) / GREATEST_PLATFORM_TURN);
    for (uint32_t done = 1; done < steps && !move->transaction.failed; done++) {
        c2d_pose pose = c2d_turning_pose(&from, &whole, (double)done / steps);
        if (!step_platform(move, &pose)) {
            done += count_empty_steps(move, steps - done, steps);
            pose = c2d_turning_pose(&from, &whole, (double)done / steps);
            place_platform(move, &pose);
        }
    }
    step_platform(move, to);
}

static void undo_platform_move(c2d_platform_move *move, const c2d_pose *from) {
    place_platform(move, from);
    for (size_t i = 0; i < move->count; i++) {
        const c2d_platform_passenger *p = &move->list[i];
        c2d_pose pose;
        c2d_world_get_pose(move->world, p->report.collider, &pose);
        c2d_world_place(move->world, p->report.collider,
                        &(c2d_pose){p->origin.x, p->origin.y, pose.c, pose.s});
    }
}

static void list_passengers_by_id(const c2d_platform_move *move, c2d_passenger *out,
                                  size_t capacity) {
    c2d_surface *surfaces = move->transaction.options.surfaces;
    for (size_t i = 0; i < move->count; i++) {
        const c2d_platform_passenger *p = &move->list[i];
        size_t rank = 0;
        for (size_t j = 0; j < move->count; j++) {
            rank += move->list[j].report.collider < p->report.collider;
        }
        if (rank >= capacity) {
            continue;
        }
        c2d_pose pose;
        c2d_world_get_pose(move->world, p->report.collider, &pose);
        out[rank] = p->report;
        out[rank].motion = c2d_narrow(c2d_sub((c2d_dvec){pose.x, pose.y}, c2d_widen(p->origin)));
        if (surfaces) {
            surfaces[rank] = p->surface;
        }
    }
}

size_t c2d_world_move_platform(c2d_world *world, c2d_id id, const c2d_pose *pose,
                               const c2d_move_options *options, c2d_passenger *passengers,
                               size_t capacity) {
    c2d_platform_move move;
    c2d_pose to;
    if (!c2d_world_check_changeable(__func__, world) || !c2d_world_check_id(__func__, world, id) ||
        !c2d_check_pose(__func__, "pose", pose, &to) ||
        !c2d_transaction_init(&move.transaction, __func__, world, options) ||
        !c2d_check_list(__func__, "passengers", passengers, capacity)) {
        return 0;
    }
    if (move.transaction.options.flags & C2D_MOVE_DRY_RUN) {
        c2d_fail(C2D_ERROR_ARGUMENT, __func__, "options->flags asks for a dry run: use a copy");
        return 0;
    }
    move.world = world;
    c2d_world_read(world, id, &move.platform);
    const c2d_pose from = move.platform.pose;
    move.whole = c2d_motion_between(&from, &to);
    move.list = move.local;
    move.count = 0;
    move.capacity = C2D_LOCAL_PASSENGERS;
    move.transaction.pushable = 0;

    c2d_transaction_open(&move.transaction);
    move_in_steps(&move, &to);
    c2d_transaction_close(&move.transaction);
    if (move.transaction.failed) {
        undo_platform_move(&move, &from);
    } else {
        list_passengers_by_id(&move, passengers, capacity);
    }
    if (move.list != move.local) {
        c2d_free(move.list);
    }
    return move.transaction.failed ? 0 : move.count;
}
