#include "mover/transaction.h"

#include "base/angle.h"
#include "base/error.h"
#include "base/options.h"
#include "mover/tolerances.h"
#include "spatial/box.h"

enum {
    KNOWN_MOVE_FLAGS = C2D_MOVE_DRY_RUN | C2D_MOVE_DROP_THROUGH | C2D_MOVE_NO_PUSHING |
                       C2D_MOVE_LEVEL_SPEED | C2D_MOVE_SLIPPERY | C2D_MOVE_STOP_AT_CEILINGS |
                       C2D_MOVE_TOUCHED_WALLS | C2D_MOVE_EVERY_PART
};

static const c2d_move_options default_move_options = {.size = sizeof default_move_options,
                                                      .bounciness = 1,
                                                      .max_slope = (float)(C2D_PI / 4),
                                                      .step_height = C2D_MOVE_AUTO,
                                                      .snap_distance = C2D_MOVE_AUTO,
                                                      .corner_correction = C2D_MOVE_AUTO,
                                                      .max_push_out = C2D_MOVE_AUTO,
                                                      .enter_gaps = C2D_MOVE_AUTO,
                                                      .time_step = 1};

bool c2d_move_options_init(c2d_move_options *options, size_t size) {
    return c2d_options_init(__func__, options, size, &default_move_options,
                            sizeof default_move_options);
}

C2D_INLINE bool check_option_range(const char *function, const char *name, float value,
                                   float high) {
    if (value >= 0 && value <= high) {
        return true;
    }
    c2d_fail(C2D_ERROR_ARGUMENT, function, "options->%s is %g, and must be from 0 to %g", name,
             (double)value, (double)high);
    return false;
}

C2D_INLINE bool check_option_length(const char *function, const char *name, float value) {
    return value == C2D_MOVE_AUTO || check_option_range(function, name, value, C2D_MAX_COORDINATE);
}

C2D_INLINE bool check_option_vector(const char *function, const char *name, c2d_vec2 v) {
    if (fabsf(v.x) <= FLT_MAX && fabsf(v.y) <= FLT_MAX) {
        return true;
    }
    c2d_fail(C2D_ERROR_ARGUMENT, function, "options->%s is not finite", name);
    return false;
}

C2D_INLINE bool check_option_choice(const char *function, const char *name, int32_t value,
                                    int32_t low, int32_t high) {
    if (value >= low && value <= high) {
        return true;
    }
    c2d_fail(C2D_ERROR_ARGUMENT, function, "options->%s is %d, which means nothing", name,
             (int)value);
    return false;
}

static bool check_move_options(const char *function, const c2d_move_options *o) {
    if (o->flags & ~(uint32_t)KNOWN_MOVE_FLAGS) {
        c2d_fail(C2D_ERROR_ARGUMENT, function, "options->flags has unknown bits 0x%x",
                 (unsigned)(o->flags & ~(uint32_t)KNOWN_MOVE_FLAGS));
        return false;
    }
    return check_option_choice(function, "response", o->response, 0, C2D_RESPONSE_IGNORE) &&
           check_option_range(function, "bounciness", o->bounciness, 1) &&
           check_option_vector(function, "velocity", o->velocity) &&
           check_option_vector(function, "up", o->up) &&
           check_option_range(function, "max_slope", o->max_slope, 1.5F) &&
           check_option_length(function, "step_height", o->step_height) &&
           check_option_length(function, "snap_distance", o->snap_distance) &&
           check_option_length(function, "corner_correction", o->corner_correction) &&
           check_option_length(function, "max_push_out", o->max_push_out) &&
           check_option_range(function, "time_step", o->time_step, C2D_MAX_COORDINATE) &&
           check_option_choice(function, "reserved", (int32_t)o->reserved, 0, 0) &&
           check_option_choice(function, "enter_gaps", o->enter_gaps, C2D_MOVE_AUTO, 1);
}

static void set_gravity(c2d_transaction *transaction) {
    c2d_dvec limit = transaction->options.max_slope == default_move_options.max_slope
                         ? (c2d_dvec){sqrt(0.5), sqrt(0.5)}
                         : c2d_direction(transaction->options.max_slope);
    c2d_dvec up = c2d_widen(transaction->options.up);
    /* The usual up needs no root, which all the rest of a move would wait for. */
    transaction->up = up.x == 0 ? (c2d_dvec){up.x, copysign(1, up.y)} : c2d_unit(up);
    transaction->floor_cosine = limit.x - C2D_SLOPE_SLACK * (limit.y + C2D_SLOPE_SLACK);
    transaction->floor_tangent = limit.y / limit.x;
}

static C2D_NOINLINE bool read_other_size(const char *function, const c2d_move_options *options,
                                         c2d_move_options *out) {
    *out = default_move_options;
    return c2d_options_read(function, "options", options, out, sizeof *out);
}

bool c2d_transaction_init(c2d_transaction *transaction, const char *function,
                          const c2d_world *world, const c2d_move_options *options) {
    const c2d_move_options *given = options ? options : &default_move_options;
    if (C2D_LIKELY(given->size == sizeof *given)) {
        memcpy(&transaction->options, given, sizeof *given);
    } else if (!read_other_size(function, given, &transaction->options)) {
        return false;
    }
    if (options && C2D_UNLIKELY(!check_move_options(function, &transaction->options))) {
        return false;
    }
    transaction->function = function;
    transaction->world = world;
    transaction->up = (c2d_dvec){0, 0};
    transaction->floor_cosine = 1;
    transaction->floor_tangent = 0;
    if (transaction->options.up.x != 0 || transaction->options.up.y != 0) {
        set_gravity(transaction);
    }
    if (transaction->options.enter_gaps == C2D_MOVE_AUTO) {
        transaction->options.enter_gaps = c2d_transaction_has_up(transaction);
    }
    transaction->pushable =
        transaction->options.flags & C2D_MOVE_NO_PUSHING ? 0 : C2D_COLLIDER_PUSHABLE;
    transaction->ignored = 0;
    transaction->failed = false;
    transaction->work = transaction->push_work_limit = 0;
    transaction->moved_count = 0;
    transaction->cache.owner = NULL;
    return true;
}

const c2d_pending_position *c2d_transaction_find(const c2d_transaction *transaction,
                                                 c2d_id collider) {
    for (uint32_t i = 0; i < transaction->moved_count; i++) {
        if (transaction->moved[i].collider == collider) {
            return &transaction->moved[i];
        }
    }
    return NULL;
}

void c2d_transaction_move(c2d_transaction *transaction, c2d_id collider, c2d_vec2 position) {
    const c2d_pending_position *known = c2d_transaction_find(transaction, collider);
    size_t i = known ? (size_t)(known - transaction->moved) : transaction->moved_count++;
    transaction->moved[i] = (c2d_pending_position){collider, position};
}

void c2d_transaction_read(const c2d_transaction *transaction, c2d_id collider, c2d_collider *out) {
    c2d_world_read(transaction->world, collider, out);
    const c2d_pending_position *moved = c2d_transaction_find(transaction, collider);
    if (moved) {
        out->pose.x = moved->position.x;
        out->pose.y = moved->position.y;
    }
}

typedef struct pending_visit {
    const c2d_transaction *transaction;
    c2d_collider_visitor visit;
    void *context;
} pending_visit;

static bool visit_unmoved(void *context, const c2d_collider *collider) {
    const pending_visit *pending = context;
    return c2d_transaction_find(pending->transaction, collider->id) ||
           pending->visit(pending->context, collider);
}

static bool visit_moved(const pending_visit *pending, const c2d_box *region, c2d_id ignore) {
    const c2d_transaction *transaction = pending->transaction;
    for (uint32_t i = 0; i < transaction->moved_count; i++) {
        c2d_collider collider;
        c2d_transaction_read(transaction, transaction->moved[i].collider, &collider);
        if (collider.id != ignore && !(collider.options.flags & C2D_COLLIDER_DISABLED) &&
            c2d_box_meets(c2d_posed_box(collider.shape, &collider.pose), *region) &&
            !pending->visit(pending->context, &collider)) {
            return false;
        }
    }
    return true;
}

bool c2d_transaction_visit(const c2d_transaction *transaction, const c2d_box *region, uint64_t mask,
                           c2d_id ignore, c2d_collider_visitor visit, void *context) {
    pending_visit pending = {transaction, visit, context};
    return c2d_world_visit(transaction->world, region, mask, ignore, visit_unmoved, &pending) &&
           visit_moved(&pending, region, ignore);
}

static void sort_few_ids(c2d_id *ids, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        c2d_id id = ids[i];
        uint32_t place = i;
        for (; place > 0 && ids[place - 1] > id; place--) {
            ids[place] = ids[place - 1];
        }
        ids[place] = id;
    }
}

bool c2d_transaction_visit_neighbours(const c2d_transaction *transaction, const c2d_collider *self,
                                      const c2d_box *region, c2d_collider_visitor visit,
                                      void *context) {
    enum { FEW = 24 };
    c2d_id ids[FEW];
    uint32_t count = c2d_world_neighbours(transaction->world, self->id, region, ids, FEW);
    if (count > FEW) {
        return c2d_transaction_visit(transaction, region, self->options.mask, self->id, visit,
                                     context);
    }
    sort_few_ids(ids, count);
    pending_visit pending = {transaction, visit, context};
    for (uint32_t i = 0; i < count; i++) {
        c2d_collider collider;
        c2d_world_read(transaction->world, ids[i], &collider);
        if (!visit_unmoved(&pending, &collider)) {
            return false;
        }
    }
    return visit_moved(&pending, region, self->id);
}

bool c2d_check_move_position(const char *function, c2d_dvec position) {
    return (fabs(position.x) <= C2D_MAX_COORDINATE && fabs(position.y) <= C2D_MAX_COORDINATE) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function,
                    "the motion leads to (%g, %g), out of the coordinate range", position.x,
                    position.y);
}

bool c2d_transaction_is_sound(const c2d_transaction *transaction) {
    bool sound = !transaction->failed;
    for (uint32_t i = 0; sound && i < transaction->moved_count; i++) {
        sound = c2d_check_move_position(transaction->function,
                                        c2d_widen(transaction->moved[i].position));
    }
    return sound;
}
