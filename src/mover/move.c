/* The public calls for characters. */
#include "mover/mover.h"

#include "base/error.h"
#include "base/options.h"
#include "mover/footing.h"
#include "mover/grid_move.h"

#include <string.h>

bool c2d_move_result_init(c2d_move_result *result, size_t size) {
    static const c2d_move_result empty = {.size = sizeof empty};
    return c2d_options_init(__func__, result, size, &empty, sizeof empty);
}

static bool check_mover_shape(const char *function, const char *name, const c2d_shape *shape) {
    return c2d_shape_can_move(shape) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "%s %s, so it cannot be a mover", name,
                    c2d_shape_is_convex(shape) ? "has no area" : "is not convex");
}

C2D_INLINE bool check_motion(const char *function, float dx, float dy) {
    return (c2d_in_range(dx) && c2d_in_range(dy)) ||
           (c2d_check_coordinate(function, "dx", dx) && c2d_check_coordinate(function, "dy", dy));
}

C2D_INLINE bool check_result_buffer(const char *function, const char *name, const void *list,
                                    uint32_t capacity) {
    return list || capacity == 0 || c2d_check_list(function, name, list, capacity);
}

/* Starts an empty result with the caller's buffers. */
static bool open_result(const char *function, const c2d_move_result *out, c2d_move_result *result) {
    static const c2d_move_result empty = {.size = sizeof empty};
    *result = empty;
    if (!out) {
        return true;
    }
    c2d_move_result shorter;
    if (out->size != sizeof *out) {
        if (!c2d_options_check_size(function, "out", out)) {
            return false;
        }
        shorter = empty;
        memcpy(&shorter, out, out->size < sizeof shorter ? out->size : sizeof shorter);
        out = &shorter;
    }
    result->contacts = out->contacts;
    result->crossings = out->crossings;
    result->path = out->path;
    result->pushed = out->pushed;
    result->contact_capacity = out->contact_capacity;
    result->crossing_capacity = out->crossing_capacity;
    result->path_capacity = out->path_capacity;
    result->pushed_capacity = out->pushed_capacity;
    return check_result_buffer(function, "out->contacts", out->contacts, out->contact_capacity) &&
           check_result_buffer(function, "out->crossings", out->crossings,
                               out->crossing_capacity) &&
           check_result_buffer(function, "out->path", out->path, out->path_capacity) &&
           check_result_buffer(function, "out->pushed", out->pushed, out->pushed_capacity);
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

static void close_result(const c2d_collider *self, c2d_move_result *result, c2d_move_result *out) {
    c2d_dvec start = {self->pose.x, self->pose.y};
    result->motion = c2d_narrow(c2d_sub(c2d_widen(result->position), start));
    if (out->size == sizeof *out) {
        *out = *result;
    } else {
        c2d_options_write(out, result, sizeof *result);
    }
}

/* Works the move out, and leaves the positions in the transaction. */
static void plan_move(c2d_mover *m, c2d_dvec motion, bool wants_crossings) {
    c2d_move_result *result = m->result;
    c2d_mover_look_ahead(m, motion);
    if (c2d_mover_is_clear(&m->neighbours, m->at) || c2d_depenetrate(m, c2d_mover_push_limit(m))) {
        bool may_ride = m->neighbours.near_conveyor && m->upright;
        c2d_travel(m, may_ride ? c2d_ride_conveyor(m, motion) : motion);
    } else {
        m->velocity = (c2d_dvec){0, 0};
    }
    if (wants_crossings && m->neighbours.crossable) {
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

static void store_position(c2d_world *world, c2d_id id, c2d_pose pose, c2d_vec2 position) {
    if (pose.x != position.x || pose.y != position.y) {
        c2d_world_place(world, id, &(c2d_pose){position.x, position.y, pose.c, pose.s});
    }
}

static void commit_move(c2d_world *world, const c2d_mover *m) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    for (uint32_t i = 0; i < transaction->moved_count; i++) {
        const c2d_pending_position *moved = &transaction->moved[i];
        c2d_pose pose = m->neighbours.self.pose;
        if (moved->collider != m->neighbours.self.id) {
            c2d_world_get_pose(world, moved->collider, &pose);
        }
        store_position(world, moved->collider, pose, moved->position);
    }
    if (m->tile_push.map) {
        c2d_commit_tile_push(world, &m->tile_push);
    }
}

/* Makes the move among obstacles of any kind. `world` is NULL for a dry run. */
static C2D_NOINLINE bool move_among_obstacles(c2d_world *world, c2d_transaction *transaction,
                                              const c2d_collider *self, c2d_dvec motion,
                                              c2d_move_result *result, bool wants_crossings) {
    c2d_mover m;
    c2d_mover_init(&m, transaction, self, result);
    c2d_transaction_open(transaction);
    plan_move(&m, motion, wants_crossings);
    c2d_transaction_close(transaction);
    if (!c2d_transaction_is_sound(transaction)) {
        return false;
    }
    if (world) {
        commit_move(world, &m);
    }
    result->position = m.at;
    result->velocity = c2d_narrow(m.velocity);
    list_path_and_pushed(&m);
    return true;
}

bool c2d_world_move(c2d_world *world, c2d_id id, float dx, float dy,
                    const c2d_move_options *options, c2d_move_result *out) {
    c2d_transaction transaction;
    c2d_move_result result;
    if (!c2d_world_check_id(__func__, world, id) || !check_motion(__func__, dx, dy) ||
        !c2d_transaction_init(&transaction, __func__, world, options) ||
        !open_result(__func__, out, &result)) {
        return false;
    }
    bool dry = transaction.options.flags & C2D_MOVE_DRY_RUN;
    c2d_collider self;
    c2d_world_read(world, id, &self);
    c2d_dvec motion = {dx, dy};
    if ((!dry && !c2d_world_check_changeable(__func__, world)) ||
        !check_mover_shape(__func__, "the collider's shape", self.shape) ||
        !c2d_check_move_position(__func__, c2d_add((c2d_dvec){self.pose.x, self.pose.y}, motion))) {
        return false;
    }
    if (c2d_move_on_grid(&transaction, &self, (c2d_vec2){dx, dy}, &result)) {
        if (!dry) {
            store_position(world, id, self.pose, result.position);
        }
    } else if (!move_among_obstacles(dry ? NULL : world, &transaction, &self, motion, &result,
                                     out != NULL)) {
        return false;
    }
    if (out) {
        close_result(&self, &result, out);
    }
    return true;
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
