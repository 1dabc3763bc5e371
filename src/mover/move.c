/* The public calls for characters. */
#include "mover/mover.h"

#include "base/angle.h"
#include "base/error.h"
#include "base/options.h"
#include "mover/footing.h"
#include "mover/grid_move.h"

#include <string.h>

bool c2d_move_result_init(c2d_move_result *result, size_t size) {
    static const c2d_move_result empty = {.size = sizeof empty};
    return c2d_options_init(__func__, result, size, &empty, sizeof empty);
}

static const char *why_it_cannot_move(const c2d_shape *shape) {
    if (c2d_shape_is_grid(shape)) {
        return shape->convex.kind == C2D_KIND_BITMAP ? "is a bitmap" : "is a tile map";
    }
    return c2d_shape_is_convex(shape) ? "has no area" : "is empty, or has a part that has no area";
}

static bool check_mover_shape(const char *function, const char *name, const c2d_shape *shape) {
    return c2d_shape_can_move(shape) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "%s %s, so it cannot be a mover", name,
                    why_it_cannot_move(shape));
}

C2D_INLINE bool check_motion(const char *function, float dx, float dy) {
    return (c2d_in_range(dx) && c2d_in_range(dy)) ||
           (c2d_check_coordinate(function, "dx", dx) && c2d_check_coordinate(function, "dy", dy));
}

C2D_INLINE bool check_result_buffer(const char *function, const char *name, const void *list,
                                    uint32_t capacity) {
    return list || capacity == 0 || c2d_check_list(function, name, list, capacity);
}

/* Gives the result to fill in: `out` itself, or `spare` with its buffers if it is NULL or of
 * another size. Gives NULL on failure. */
static c2d_move_result *open_result(const char *function, c2d_move_result *out,
                                    c2d_move_result *spare) {
    if (C2D_UNLIKELY(!out || out->size != sizeof *out)) {
        if (!c2d_options_check_size(function, "out", out)) {
            return NULL;
        }
        *spare = (c2d_move_result){0};
        if (out) {
            memcpy(spare, out, out->size < sizeof *spare ? out->size : sizeof *spare);
        }
        out = spare;
    }
    bool valid =
        check_result_buffer(function, "out->contacts", out->contacts, out->contact_capacity) &&
        check_result_buffer(function, "out->crossings", out->crossings, out->crossing_capacity) &&
        check_result_buffer(function, "out->path", out->path, out->path_capacity) &&
        check_result_buffer(function, "out->pushed", out->pushed, out->pushed_capacity);
    return valid ? out : NULL;
}

static void list_path_and_pushed(const c2d_mover *m) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    c2d_move_result *result = m->result;
    result->path_count = m->path_count;
    for (uint32_t i = 0; i < m->path_count && i < result->path_capacity; i++) {
        result->path[i] = m->path[i];
    }
    for (uint32_t i = 0; i < transaction->moved_count; i++) {
        c2d_id id = transaction->moved[i].collider;
        if (id != m->neighbours.self.id && result->pushed_count++ < result->pushed_capacity) {
            result->pushed[result->pushed_count - 1] = id;
        }
    }
}

/* A public call to move or to turn. */
typedef struct move_call {
    c2d_transaction transaction;
    c2d_collider self;
    c2d_dvec motion;
    bool is_turn;
    double radians;          /* to turn by, and then how far it did */
    c2d_move_result *result; /* the caller's, or else `spare` */
    c2d_move_result spare;
    bool wants_result;
    bool is_dry;
} move_call;

/* From a clear position. */
static void go_as_asked(c2d_mover *m, move_call *call) {
    c2d_dvec motion = call->motion;
    if (call->is_turn) {
        call->radians = c2d_turn(m, call->radians);
        c2d_mover_look_ahead(m, motion);
    } else if (m->neighbours.near_conveyor && m->upright) {
        motion = c2d_ride_conveyor(m, motion);
    }
    c2d_travel(m, motion);
    if (call->transaction.options.flags & C2D_MOVE_TOUCHED_WALLS) {
        c2d_report_touched_walls(m);
    }
}

/* Works the move out, and leaves the positions in the transaction. */
static void plan_move(c2d_mover *m, move_call *call) {
    c2d_move_result *result = m->result;
    c2d_mover_look_ahead(m, call->motion);
    if (c2d_mover_is_clear(&m->neighbours, m->at) || c2d_depenetrate(m, c2d_mover_push_limit(m))) {
        go_as_asked(m, call);
    } else {
        m->velocity = (c2d_dvec){0, 0};
        call->radians = 0;
    }
    if (call->wants_result && m->neighbours.crossable) {
        c2d_list_crossings(m);
    }
    if (m->tile_push.map && c2d_tile_push_is_free(m)) {
        result->state |= C2D_PUSHED;
        uint32_t contact = m->tile_push.contact;
        if (contact < result->contact_count && contact < result->contact_capacity) {
            result->contacts[contact].state |= C2D_PUSHED;
        }
    } else {
        m->tile_push.map = 0;
    }
    c2d_transaction_move(m->neighbours.transaction, m->neighbours.self.id, m->at);
}

C2D_INLINE void store_pose_if_new(c2d_world *world, c2d_id id, c2d_pose old, c2d_pose pose) {
    if (pose.x != old.x || pose.y != old.y || pose.c != old.c || pose.s != old.s) {
        c2d_world_place(world, id, &pose);
    }
}

static void commit_move(c2d_world *world, const c2d_mover *m) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    for (uint32_t i = 0; i < transaction->moved_count; i++) {
        const c2d_pending_position *moved = &transaction->moved[i];
        c2d_pose old;
        c2d_world_get_pose(world, moved->collider, &old);
        const c2d_pose *turn =
            moved->collider == m->neighbours.self.id ? &m->neighbours.self.pose : &old;
        store_pose_if_new(world, moved->collider, old,
                          (c2d_pose){moved->position.x, moved->position.y, turn->c, turn->s});
    }
    if (m->tile_push.map) {
        c2d_commit_tile_push(world, &m->tile_push);
    }
}

/* Makes the move among obstacles of any kind. */
static C2D_NOINLINE bool move_among_obstacles(c2d_world *world, move_call *call) {
    c2d_transaction *transaction = &call->transaction;
    c2d_move_result result = *call->result;
    c2d_empty_move_result(&result);
    c2d_mover m;
    c2d_mover_init(&m, transaction, &call->self, &result);
    c2d_vec2 path[C2D_MAX_PATH];
    m.path = path;
    c2d_mover_place(&m, m.at);
    c2d_transaction_open(transaction);
    plan_move(&m, call);
    c2d_transaction_close(transaction);
    if (!c2d_transaction_is_sound(transaction)) {
        return false;
    }
    if (!call->is_dry) {
        commit_move(world, &m);
    }
    result.position = m.at;
    result.velocity = c2d_narrow(m.velocity);
    list_path_and_pushed(&m);
    *call->result = result;
    return true;
}

/* Checks what every move is given, or reports against `function`. The id must be live. */
C2D_INLINE bool open_call(move_call *call, const char *function, const c2d_world *world, c2d_id id,
                          const c2d_move_options *options, c2d_move_result *out) {
    if (!c2d_transaction_init(&call->transaction, function, world, options)) {
        return false;
    }
    call->result = open_result(function, out, &call->spare);
    call->wants_result = out != NULL;
    call->is_dry = call->transaction.options.flags & C2D_MOVE_DRY_RUN;
    c2d_world_read(world, id, &call->self);
    return call->result && (call->is_dry || c2d_world_check_changeable(function, world)) &&
           check_mover_shape(function, "the collider's shape", call->self.shape);
}

C2D_INLINE c2d_dvec start_of(const move_call *call) {
    return (c2d_dvec){call->self.pose.x, call->self.pose.y};
}

C2D_INLINE void close_call(const move_call *call, c2d_move_result *out) {
    c2d_move_result *result = call->result;
    result->motion = c2d_narrow(c2d_sub(c2d_widen(result->position), start_of(call)));
    if (result != out) {
        c2d_options_write(out, result, sizeof *result);
    }
}

C2D_INLINE bool make_move(c2d_world *world, move_call *call, c2d_vec2 motion) {
    if (!c2d_move_on_grid(&call->transaction, &call->self, motion, call->result)) {
        return move_among_obstacles(world, call);
    }
    c2d_pose from = call->self.pose;
    c2d_vec2 end = call->result->position;
    if (!call->is_dry) {
        store_pose_if_new(world, call->self.id, from, (c2d_pose){end.x, end.y, from.c, from.s});
    }
    return true;
}

/* Takes the whole path, whatever the caller has room for, and tells the world. */
static C2D_NOINLINE bool make_traced_move(c2d_world *world, move_call *call) {
    c2d_move_result *result = call->result;
    c2d_vec2 path[1 + C2D_MAX_PATH];
    c2d_vec2 *lent = result->path;
    uint32_t capacity = result->path_capacity;
    path[0] = c2d_narrow(start_of(call));
    result->path = path + 1;
    result->path_capacity = C2D_MAX_PATH;
    bool moved = make_move(world, call, c2d_narrow(call->motion));
    result->path = lent;
    result->path_capacity = capacity;
    for (uint32_t i = 0; moved && i < result->path_count && i < capacity; i++) {
        lent[i] = path[1 + i];
    }
    if (moved) {
        c2d_world_trace_move(world, call->self.id, path, 1 + result->path_count);
    }
    return moved;
}

bool c2d_world_move(c2d_world *world, c2d_id id, float dx, float dy,
                    const c2d_move_options *options, c2d_move_result *out) {
    move_call call;
    call.motion = (c2d_dvec){dx, dy};
    call.is_turn = false;
    if (!c2d_world_check_id(__func__, world, id) || !check_motion(__func__, dx, dy) ||
        !open_call(&call, __func__, world, id, options, out) ||
        !c2d_check_move_position(__func__, c2d_add(start_of(&call), call.motion))) {
        return false;
    }
    bool is_traced = C2D_UNLIKELY(call.self.may_trace) && !call.is_dry;
    if (!(is_traced ? make_traced_move(world, &call)
                    : make_move(world, &call, (c2d_vec2){dx, dy}))) {
        return false;
    }
    close_call(&call, out);
    return true;
}

static bool check_turn(const char *function, float radians) {
    return fabsf(radians) <= (float)(2 * C2D_PI) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "radians is %g, and must be at most a full turn",
                    (double)radians);
}

float c2d_world_turn(c2d_world *world, c2d_id id, float radians, const c2d_move_options *options,
                     c2d_move_result *out) {
    move_call call;
    call.motion = (c2d_dvec){0, 0};
    call.is_turn = true;
    call.radians = radians;
    if (!c2d_world_check_id(__func__, world, id) || !check_turn(__func__, radians) ||
        !open_call(&call, __func__, world, id, options, out) ||
        !move_among_obstacles(world, &call)) {
        return 0;
    }
    close_call(&call, out);
    return (float)call.radians;
}

bool c2d_world_fits(const c2d_world *world, c2d_id id, const c2d_shape *shape, const c2d_pose *pose,
                    const c2d_move_options *options) {
    c2d_transaction transaction;
    if (!c2d_check_pointer(__func__, "world", world) || !c2d_world_check_id(__func__, world, id) ||
        !c2d_transaction_init(&transaction, __func__, world, options)) {
        return false;
    }
    c2d_collider self;
    c2d_world_read(world, id, &self);
    self.shape = shape ? shape : self.shape;
    if (!check_mover_shape(__func__, shape ? "shape" : "the collider's shape", self.shape) ||
        (pose && !c2d_check_pose(__func__, "pose", pose, &self.pose))) {
        return false;
    }
    c2d_neighbours neighbours;
    c2d_neighbours_init(&neighbours, &transaction, &self);
    c2d_transaction_open(&transaction);
    bool clear = c2d_mover_is_clear(&neighbours, (c2d_vec2){self.pose.x, self.pose.y});
    c2d_transaction_close(&transaction);
    return clear && !transaction.failed;
}
