/* The obstacles near a mover. They are found once and cached, or, if there are too many or the
 * mover leaves the cached region, found again for each segment of its path.
 */
#ifndef C2D_MOVER_NEIGHBOURS_H
#define C2D_MOVER_NEIGHBOURS_H

#include "collide/traversal/parts.h"
#include "mover/obstacle.h"
#include "mover/transaction.h"

typedef struct c2d_neighbours {
    c2d_transaction *transaction;
    c2d_collider self;
    c2d_mover_shape shape;
    c2d_id only;        /* the one collider to meet, or 0 for all */
    bool passive;       /* something else moves it, so it slides where it would stop or bounce */
    bool crossable;     /* a sensor, or something that it passes through, has been near */
    bool near_conveyor; /* one may have been near */
    /* While it owns the transaction's cache, that has all that can be met from these positions. */
    c2d_mover_aabb region;
} c2d_neighbours;

/* Starts with nothing kept. The collider's shape must be able to move. */
void c2d_neighbours_init(c2d_neighbours *neighbours, c2d_transaction *transaction,
                         const c2d_collider *self);

/* Keeps the obstacles that can be met from a region of positions, if there is room for them. */
void c2d_neighbours_cache(c2d_neighbours *neighbours, const c2d_mover_aabb *region);

/* Drops what was kept, for when something has moved. */
void c2d_neighbours_invalidate(c2d_neighbours *neighbours);

/* A box in floats that holds the mover at every position of a region. */
c2d_box c2d_mover_swept_box(const c2d_mover_shape *shape, const c2d_mover_aabb *region);

/* A search for pieces. Embed it first in a larger struct to give the visitor its state. */
typedef struct c2d_piece_query {
    /* For the mover at `from`. The visitor may narrow it. */
    c2d_scope scope;
    c2d_vec2 from;
    bool crossings; /* wants what does not block, rather than what does */
    /* Gets an obstacle with only its piece set, once for each limb that is near the piece. Returns
     * false to stop. */
    bool (*visit)(struct c2d_piece_query *search, c2d_mover_obstacle *obstacle);
} c2d_piece_query;

/* Searches the world afresh. Returns false if stopped. */
bool c2d_visit_pieces(c2d_neighbours *neighbours, c2d_piece_query *search);

/* The same, with another bounded part in place of the mover. The pieces have no limbs. */
bool c2d_visit_pieces_near(c2d_neighbours *neighbours, const c2d_part *probe,
                           c2d_piece_query *search);

/* Returns false to stop. It may lower `limit`, the fraction of the segment that still matters. */
typedef bool (*c2d_mover_obstacle_visitor)(void *context, const c2d_mover_obstacle *obstacle,
                                           double *limit);

bool c2d_query_mover_obstacles(c2d_neighbours *neighbours, c2d_vec2 from, c2d_vec2 to,
                               c2d_mover_obstacle_visitor visit, void *context);

/* Visits at least the obstacles that the segment between two positions penetrates. Returns false if
 * stopped. A visitor may start another visit. */
C2D_INLINE bool c2d_visit_mover_obstacles(c2d_neighbours *neighbours, c2d_vec2 from, c2d_vec2 to,
                                          c2d_mover_obstacle_visitor visit, void *context) {
    c2d_mover_aabb span = {c2d_dvec_min(c2d_widen(from), c2d_widen(to)),
                           c2d_dvec_max(c2d_widen(from), c2d_widen(to)), true};
    const c2d_mover_aabb *region = &neighbours->region;
    const c2d_obstacle_cache *cache = &neighbours->transaction->cache;
    if (!((span.min.x >= region->min.x) & (span.max.x <= region->max.x) &
          (span.min.y >= region->min.y) & (span.max.y <= region->max.y) &
          (cache->owner == neighbours))) {
        return c2d_query_mover_obstacles(neighbours, from, to, visit, context);
    }
    double limit = 1;
    for (uint32_t i = 0; i < cache->count; i++) {
        const c2d_mover_obstacle *obstacle = &cache->obstacles[i];
        if (c2d_mover_aabb_enters(&span, &obstacle->aabb) && !visit(context, obstacle, &limit)) {
            return false;
        }
    }
    return true;
}

#endif
