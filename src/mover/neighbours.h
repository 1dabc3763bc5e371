/* What is around a mover: found once and kept, or, if that is too much, found again for each leg.
 */
#ifndef C2D_MOVER_NEIGHBOURS_H
#define C2D_MOVER_NEIGHBOURS_H

#include "collide/traversal/parts.h"
#include "mover/body.h"
#include "world/access.h"

typedef struct c2d_placement {
    c2d_id collider;
    c2d_vec2 position;
} c2d_placement;

/* What all the movers of one public call share. Until the call commits them, the new positions of
 * the colliders in `moved` stand in for those in the world. */
typedef struct c2d_stage {
    const char *function;
    const c2d_world *world;
    c2d_move_options options;
    c2d_dvec up;          /* a unit vector, or zero */
    double floor_cosine;  /* the least height of a floor's normal */
    double floor_tangent; /* the greatest slope of a floor */
    uint32_t pushable;    /* the collider flags that give way */
    c2d_id ignored;       /* a collider that nothing meets, or 0 */
    bool failed;
    c2d_id chain[C2D_MAX_PUSH_CHAIN]; /* the movers that are pushing, the hindmost first */
    uint32_t moved_count;
    c2d_placement moved[C2D_MAX_PUSHED + 1];
} c2d_stage;

/* Records a position. There must be room, or one for that collider already. */
void c2d_stage_move(c2d_stage *stage, c2d_id collider, c2d_vec2 position);
/* The collider's recorded position, or NULL. */
const c2d_placement *c2d_stage_find(const c2d_stage *stage, c2d_id collider);
/* As c2d_world_read() and c2d_world_visit(), with the recorded positions. */
void c2d_stage_read(const c2d_stage *stage, c2d_id collider, c2d_collider *out);
bool c2d_stage_visit(const c2d_stage *stage, const c2d_box *region, uint64_t mask, c2d_id ignore,
                     c2d_collider_visitor visit, void *context);

/* False, with the failure reported, if the filter failed or a position is out of range. */
bool c2d_stage_is_sound(const c2d_stage *stage);

/* These two bracket all work that may call the filter. */
C2D_INLINE void c2d_stage_open(const c2d_stage *stage) {
    if (stage->options.filter) {
        c2d_world_begin_callbacks(stage->world);
    }
}

C2D_INLINE void c2d_stage_close(const c2d_stage *stage) {
    if (stage->options.filter) {
        c2d_world_end_callbacks(stage->world);
    }
}

C2D_INLINE bool c2d_stage_has_up(const c2d_stage *stage) {
    return stage->up.x != 0 || stage->up.y != 0;
}

enum { C2D_KEPT_BARRIERS = 48 };

typedef struct c2d_vicinity {
    c2d_stage *stage;
    c2d_collider self;
    c2d_body body;
    c2d_id only;     /* the one collider to meet, or 0 for all */
    bool passive;    /* something else moves it, so it slides where it would stop or bounce */
    bool crossable;  /* a sensor, or something that it passes through, has been near */
    c2d_zone region; /* `barriers` has all that can be met from these positions */
    uint32_t count;
    c2d_barrier barriers[C2D_KEPT_BARRIERS];
} c2d_vicinity;

/* Starts with nothing kept. The collider's shape must be able to move. */
void c2d_vicinity_init(c2d_vicinity *around, c2d_stage *stage, const c2d_collider *self);

/* Keeps the barriers that can be met from a region of positions, if there is room for them. */
void c2d_vicinity_keep(c2d_vicinity *around, const c2d_zone *region);

/* Drops what was kept, for when something has moved. */
void c2d_vicinity_forget(c2d_vicinity *around);

/* A box in floats that holds the body at every position of a region. */
c2d_box c2d_body_cover(const c2d_body *body, const c2d_zone *region);

/* A search for pieces. Embed it first in a larger struct to give the visitor its state. */
typedef struct c2d_piece_search {
    /* For the body at `from`. The visitor may narrow it. */
    c2d_scope scope;
    c2d_vec2 from;
    bool crossings; /* wants what does not block, rather than what does */
    /* Gets a barrier with only its piece set. Returns false to stop. */
    bool (*visit)(struct c2d_piece_search *search, c2d_barrier *barrier);
} c2d_piece_search;

/* Searches the world afresh. Returns false if stopped. */
bool c2d_visit_pieces(c2d_vicinity *around, c2d_piece_search *search);

/* Returns false to stop. It may lower `limit`, the fraction of the leg that still matters. */
typedef bool (*c2d_barrier_visitor)(void *context, const c2d_barrier *barrier, double *limit);

bool c2d_find_barriers(c2d_vicinity *around, c2d_vec2 from, c2d_vec2 to, c2d_barrier_visitor visit,
                       void *context);

/* Visits at least the barriers that the leg between two positions penetrates. Returns false if
 * stopped. A visitor may start another visit. */
C2D_INLINE bool c2d_visit_barriers(c2d_vicinity *around, c2d_vec2 from, c2d_vec2 to,
                                   c2d_barrier_visitor visit, void *context) {
    c2d_zone span = {c2d_least(c2d_widen(from), c2d_widen(to)),
                     c2d_greatest(c2d_widen(from), c2d_widen(to)), true};
    const c2d_zone *region = &around->region;
    if (!((span.min.x >= region->min.x) & (span.max.x <= region->max.x) &
          (span.min.y >= region->min.y) & (span.max.y <= region->max.y))) {
        return c2d_find_barriers(around, from, to, visit, context);
    }
    double limit = 1;
    for (uint32_t i = 0; i < around->count; i++) {
        const c2d_barrier *barrier = &around->barriers[i];
        if (c2d_zone_enters(&span, &barrier->zone) && !visit(context, barrier, &limit)) {
            return false;
        }
    }
    return true;
}

#endif
