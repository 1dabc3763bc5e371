/* One public call's options, and the positions that it has yet to store in the world. */
#ifndef C2D_MOVER_TRANSACTION_H
#define C2D_MOVER_TRANSACTION_H

#include "mover/obstacle.h"
#include "world/access.h"

#include <collide2d/mover.h>

typedef struct c2d_pending_position {
    c2d_id collider;
    c2d_vec2 position;
} c2d_pending_position;

enum { C2D_CACHED_OBSTACLES = 28 };

/* Finding an obstacle or clipping to a simple one is a unit of work, and a round mover's cast is
 * two. These are any other cast, and what a mover may spend on pushing for each of its own lengths.
 */
enum { C2D_CAST_WORK = 6, C2D_PUSH_WORK = 1000 };

/* The obstacles near whichever mover looked last. One serves all, to save stack. */
typedef struct c2d_obstacle_cache {
    const struct c2d_neighbours *owner;
    uint32_t count;
    c2d_mover_obstacle obstacles[C2D_CACHED_OBSTACLES];
} c2d_obstacle_cache;

/* What all the movers of one public call share. Until the call commits them, the new positions of
 * the colliders in `moved` stand in for those in the world. */
typedef struct c2d_transaction {
    const char *function;
    const c2d_world *world;
    c2d_move_options options;
    c2d_dvec up;          /* a unit vector, or zero */
    double floor_cosine;  /* the least height of a floor's normal */
    double floor_tangent; /* the greatest slope of a floor */
    uint32_t pushable;    /* the collider flags that give way */
    c2d_id ignored;       /* a collider that nothing meets, or 0 */
    bool failed;
    /* The work done so far, and that at which pushing must end. */
    uint64_t work, push_work_limit;
    c2d_id chain[C2D_MAX_PUSH_CHAIN]; /* the movers that are pushing, the hindmost first */
    uint32_t moved_count;
    c2d_pending_position moved[C2D_MAX_PUSHED + 1];
    c2d_obstacle_cache cache;
} c2d_transaction;

/* Checks the caller's options, or reports against `function`. */
bool c2d_transaction_init(c2d_transaction *transaction, const char *function,
                          const c2d_world *world, const c2d_move_options *options);

/* Records a position. There must be room, or one for that collider already. */
void c2d_transaction_move(c2d_transaction *transaction, c2d_id collider, c2d_vec2 position);
/* The collider's recorded position, or NULL. */
const c2d_pending_position *c2d_transaction_find(const c2d_transaction *transaction,
                                                 c2d_id collider);
/* As c2d_world_read() and c2d_world_visit(), with the recorded positions. */
void c2d_transaction_read(const c2d_transaction *transaction, c2d_id collider, c2d_collider *out);
bool c2d_transaction_visit(const c2d_transaction *transaction, const c2d_box *region, uint64_t mask,
                           c2d_id ignore, c2d_collider_visitor visit, void *context);
/* The same, for at least the colliders that `self` meets. It is quicker where those are few. */
bool c2d_transaction_visit_neighbours(const c2d_transaction *transaction, const c2d_collider *self,
                                      const c2d_box *region, c2d_collider_visitor visit,
                                      void *context);

/* False, with a report against `function`, if a position is out of the coordinate range. */
bool c2d_check_move_position(const char *function, c2d_dvec position);

/* False, with the failure reported, if the filter failed or a position is out of range. */
bool c2d_transaction_is_sound(const c2d_transaction *transaction);

/* These two bracket all work that may call the filter. */
C2D_INLINE void c2d_transaction_open(const c2d_transaction *transaction) {
    if (transaction->options.filter) {
        c2d_world_begin_callbacks(transaction->world);
    }
}

C2D_INLINE void c2d_transaction_close(const c2d_transaction *transaction) {
    if (transaction->options.filter) {
        c2d_world_end_callbacks(transaction->world);
    }
}

/* Zeroes what a move adds to. It sets the rest outright, or leaves it to the caller. */
C2D_INLINE void c2d_empty_move_result(c2d_move_result *result) {
    result->state = 0;
    result->push_out = (c2d_vec2){0, 0};
    result->floor = (c2d_move_contact){0};
    result->contact_count = result->crossing_count = result->pushed_count = 0;
}

C2D_INLINE bool c2d_pushing_is_spent(const c2d_transaction *transaction) {
    return transaction->work > transaction->push_work_limit;
}

C2D_INLINE bool c2d_transaction_has_up(const c2d_transaction *transaction) {
    return transaction->up.x != 0 || transaction->up.y != 0;
}

#endif
