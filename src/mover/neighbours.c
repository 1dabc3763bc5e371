#include "mover/neighbours.h"

#include "base/error.h"
#include "mover/near_cells.h"
#include "mover/surface.h"
#include "shape/tile_storage.h"

void c2d_neighbours_invalidate(c2d_neighbours *neighbours) {
    neighbours->region = (c2d_mover_aabb){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, false};
}

void c2d_neighbours_init(c2d_neighbours *neighbours, c2d_transaction *transaction,
                         const c2d_collider *self) {
    neighbours->transaction = transaction;
    neighbours->self = *self;
    c2d_mover_shape_init(&neighbours->shape, self->shape, &self->pose);
    neighbours->only = 0;
    neighbours->passive = false;
    neighbours->crossable = false;
    neighbours->near_conveyor = false;
    c2d_neighbours_invalidate(neighbours);
}

c2d_box c2d_mover_swept_box(const c2d_mover_shape *shape, const c2d_mover_aabb *region) {
    c2d_dvec low = c2d_add(region->min, shape->bounds.min);
    c2d_dvec high = c2d_add(region->max, shape->bounds.max);
    c2d_dvec size = c2d_dvec_max(c2d_neg(low), high);
    c2d_dvec spare = c2d_add_scaled((c2d_dvec){FLT_MIN, FLT_MIN}, size, 0x1p-22);
    return (c2d_box){c2d_narrow(c2d_sub(low, spare)), c2d_narrow(c2d_add(high, spare))};
}

/* A search of the parts of one collider after another. */
typedef struct piece_filter {
    c2d_search parts;
    c2d_neighbours *neighbours;
    c2d_piece_query *pieces; /* NULL to keep the obstacles */
    /* Where a composite mover goes, if each piece is to be paired with the limbs near it. */
    const c2d_piece_query *limbs;
    const c2d_box *cover;
    const c2d_collider *collider;
    int32_t response;            /* to the collider, unless it is a tile map */
    c2d_mover_obstacle obstacle; /* the one at hand */
} piece_filter;

static int32_t ask_response(const c2d_neighbours *neighbours, c2d_id other, uint32_t tile) {
    c2d_transaction *transaction = neighbours->transaction;
    int32_t response = transaction->options.response;
    if (transaction->options.filter) {
        response = transaction->options.filter(transaction->options.filter_context,
                                               neighbours->self.id, other, tile);
    }
    if (response < C2D_RESPONSE_SLIDE || response > C2D_RESPONSE_IGNORE) {
        if (!transaction->failed) {
            c2d_fail(C2D_ERROR_ARGUMENT, transaction->function,
                     "options->filter returned %d, which is no response", (int)response);
        }
        transaction->failed = true;
        return C2D_RESPONSE_STOP;
    }
    return neighbours->passive && response < C2D_RESPONSE_PASS ? C2D_RESPONSE_SLIDE : response;
}

static int32_t response_to_part(const piece_filter *s) {
    const c2d_tile_options *tile = s->parts.tile_options;
    if (!tile || s->response == C2D_RESPONSE_PASS) {
        return s->response;
    }
    return tile->flags & C2D_TILE_SENSOR
               ? C2D_RESPONSE_PASS
               : ask_response(s->neighbours, s->collider->id, s->parts.tile);
}

/* The side of the current part that blocks, in the world: the tile's own, or else the collider's.
 */
static c2d_dvec blocking_side(const piece_filter *s) {
    c2d_vec2 side = s->collider->options.one_way;
    const c2d_tile_options *tile = s->parts.tile_options;
    if (tile && (tile->one_way.x != 0 || tile->one_way.y != 0)) {
        side = c2d_tile_flip_direction(s->parts.tile, tile->one_way);
    }
    if (side.x == 0 && side.y == 0) {
        return (c2d_dvec){0, 0};
    }
    c2d_frame frame = c2d_frame_of(&s->collider->pose);
    return c2d_unit(c2d_frame_turn(&frame, c2d_widen(side)));
}

static bool gives_way(const piece_filter *s) {
    const c2d_collider *collider = s->collider;
    uint32_t pushable = s->neighbours->transaction->pushable;
    if (s->parts.tile_options) {
        return pushable && collider->editable_map &&
               (s->parts.tile_options->flags & C2D_TILE_MOVABLE);
    }
    return (collider->options.flags & pushable) && c2d_shape_can_move(collider->shape);
}

static bool drops_through(const c2d_transaction *transaction, const c2d_collider_piece *piece) {
    return (transaction->options.flags & C2D_MOVE_DROP_THROUGH) && c2d_is_one_way(piece) &&
           (!c2d_transaction_has_up(transaction) ||
            c2d_dot(piece->one_way, transaction->up) >= transaction->floor_cosine);
}

/* Caches a piece, or hands it to the visitor. */
C2D_INLINE bool deliver_piece(piece_filter *s, c2d_mover_obstacle *obstacle) {
    c2d_transaction *transaction = s->neighbours->transaction;
    transaction->work++;
    if (s->pieces) {
        return s->pieces->visit(s->pieces, obstacle);
    }
    if (transaction->cache.count == C2D_CACHED_OBSTACLES) {
        return false;
    }
    c2d_mover_obstacle *cached = &transaction->cache.obstacles[transaction->cache.count++];
    cached->piece = obstacle->piece;
    c2d_mover_obstacle_init(cached, &s->neighbours->shape);
    return true;
}

static bool deliver_for_limb(void *context, const c2d_part *limb) {
    piece_filter *s = context;
    s->obstacle.piece.limb = (c2d_limb){limb->points, limb->labels,    limb->count,
                                        limb->radius, limb->magnitude, limb->has_support_table};
    return deliver_piece(s, &s->obstacle);
}

static bool filter_piece(c2d_search *search, const c2d_part *part) {
    piece_filter *s = (piece_filter *)search;
    c2d_neighbours *neighbours = s->neighbours;
    int32_t response = response_to_part(s);
    bool crossing = response == C2D_RESPONSE_PASS;
    neighbours->crossable |= crossing;
    neighbours->near_conveyor |= c2d_conveys(s->collider, search->tile_options);
    if (response == C2D_RESPONSE_IGNORE || crossing != (s->pieces && s->pieces->crossings)) {
        return true;
    }
    c2d_collider_piece *piece = &s->obstacle.piece;
    piece->part = *part;
    piece->collider = s->collider->id;
    piece->user_data = s->collider->options.user_data;
    piece->one_way = blocking_side(s);
    piece->tile = search->tile;
    piece->response = (uint8_t)response;
    piece->pushable = gives_way(s);
    if (!crossing && drops_through(neighbours->transaction, piece)) {
        return true;
    }
    bool going = s->limbs ? c2d_visit_limbs(&neighbours->shape, s->limbs->from, &s->limbs->scope,
                                            part, deliver_for_limb, s)
                          : deliver_piece(s, &s->obstacle);
    if (s->pieces) {
        search->scope.limit = c2d_min(search->scope.limit, s->pieces->scope.limit);
        search->scope.margin = c2d_min(search->scope.margin, s->pieces->scope.margin);
    }
    return going;
}

static bool filter_neighbour(void *context, const c2d_collider *collider) {
    piece_filter *s = context;
    c2d_neighbours *neighbours = s->neighbours;
    if (collider->id == neighbours->transaction->ignored ||
        (neighbours->only && collider->id != neighbours->only) ||
        !c2d_colliders_meet(&neighbours->self, collider)) {
        return true;
    }
    s->response = C2D_RESPONSE_SLIDE;
    if (collider->options.flags & C2D_COLLIDER_SENSOR) {
        s->response = C2D_RESPONSE_PASS;
    } else if (!c2d_shape_is_grid(collider->shape)) {
        s->response = ask_response(neighbours, collider->id, 0);
    }
    if (s->response == C2D_RESPONSE_PASS && !(s->pieces && s->pieces->crossings)) {
        neighbours->crossable = true;
        return true;
    }
    s->collider = collider;
    bool going =
        s->pieces ? c2d_visit_parts(collider->shape, &collider->pose, &s->parts)
                  : c2d_visit_parts_in_box(collider->shape, &collider->pose, s->cover, &s->parts);
    s->collider = NULL;
    return going;
}

static bool query_pieces(c2d_neighbours *neighbours, c2d_piece_query *pieces,
                         const c2d_piece_query *limbs, const c2d_part *probe,
                         const c2d_box *cover) {
    uint64_t mask = neighbours->self.options.mask;
    piece_filter s;
    s.parts = (c2d_search){.scope = pieces ? pieces->scope : (c2d_scope){.limit = 1},
                           .probe = probe,
                           .visit = filter_piece};
    s.parts.scope.tiles =
        (c2d_tile_filter){.sensors = true, .by_category = mask != UINT64_MAX, .mask = mask};
    s.neighbours = neighbours;
    s.pieces = pieces;
    s.limbs = neighbours->shape.composite ? limbs : NULL;
    s.cover = cover;
    s.obstacle.piece.limb = (c2d_limb){0};
    return c2d_transaction_visit_neighbours(neighbours->transaction, &neighbours->self, cover,
                                            filter_neighbour, &s);
}

/* A search that reaches every position of a region. */
static c2d_piece_query query_over(const c2d_mover_aabb *region) {
    c2d_vec2 middle = c2d_narrow(c2d_scale(c2d_add(region->min, region->max), 0.5));
    c2d_dvec half = c2d_dvec_max(c2d_sub(region->max, c2d_widen(middle)),
                                 c2d_sub(c2d_widen(middle), region->min));
    return (c2d_piece_query){.scope = {.limit = 1, .margin = 1.001 * c2d_length(half)},
                             .from = middle};
}

void c2d_neighbours_cache(c2d_neighbours *neighbours, const c2d_mover_aabb *region) {
    c2d_box cover = c2d_mover_swept_box(&neighbours->shape, region);
    c2d_vec2 corners[4] = {
        cover.min, {cover.max.x, cover.min.y}, cover.max, {cover.min.x, cover.max.y}};
    c2d_part probe = {.frame = c2d_world_frame,
                      .points = corners,
                      .count = 4,
                      .magnitude = 2 * (c2d_maxf(-cover.min.x, cover.max.x) +
                                        c2d_maxf(-cover.min.y, cover.max.y)),
                      .ids = {C2D_NO_PART, C2D_NO_PART}};
    neighbours->transaction->cache.owner = neighbours;
    neighbours->transaction->cache.count = 0;
    neighbours->region = *region;
    c2d_piece_query limbs;
    if (neighbours->shape.composite) {
        limbs = query_over(region);
    }
    if (!query_pieces(neighbours, NULL, &limbs, &probe, &cover)) {
        c2d_neighbours_invalidate(neighbours);
        neighbours->near_conveyor = true;
    }
}

bool c2d_visit_pieces(c2d_neighbours *neighbours, c2d_piece_query *search) {
    c2d_dvec from = c2d_widen(search->from);
    c2d_dvec to = c2d_add_scaled(from, c2d_widen(search->scope.motion), search->scope.limit);
    c2d_mover_aabb region = c2d_mover_aabb_around(from, to, search->scope.margin);
    c2d_box cover = c2d_mover_swept_box(&neighbours->shape, &region);
    c2d_part probe = c2d_mover_part_at(&neighbours->shape, search->from);
    return query_pieces(neighbours, search, search, &probe, &cover);
}

bool c2d_visit_pieces_near(c2d_neighbours *neighbours, const c2d_part *probe,
                           c2d_piece_query *search) {
    c2d_mover_shape stand_in = {.bounds = {{-c2d_part_extent_along(probe, (c2d_dvec){-1, 0}),
                                            -c2d_part_extent_along(probe, (c2d_dvec){0, -1})},
                                           {c2d_part_extent_along(probe, (c2d_dvec){1, 0}),
                                            c2d_part_extent_along(probe, (c2d_dvec){0, 1})},
                                           false}};
    c2d_mover_aabb way = c2d_mover_aabb_around((c2d_dvec){0, 0}, c2d_widen(search->scope.motion),
                                               search->scope.margin);
    c2d_box cover = c2d_mover_swept_box(&stand_in, &way);
    return query_pieces(neighbours, search, NULL, probe, &cover);
}

typedef struct segment_query {
    c2d_piece_query pieces;
    const c2d_mover_shape *shape;
    c2d_mover_aabb span;
    c2d_mover_obstacle_visitor visit;
    void *context;
} segment_query;

static bool visit_on_segment(c2d_piece_query *search, c2d_mover_obstacle *obstacle) {
    const segment_query *segment = (const segment_query *)search;
    c2d_mover_obstacle_init(obstacle, segment->shape);
    return !c2d_mover_aabb_enters(&segment->span, &obstacle->aabb) ||
           segment->visit(segment->context, obstacle, &search->scope.limit);
}

bool c2d_query_mover_obstacles(c2d_neighbours *neighbours, c2d_vec2 from, c2d_vec2 to,
                               c2d_mover_obstacle_visitor visit, void *context) {
    c2d_dvec motion = c2d_sub(c2d_widen(to), c2d_widen(from));
    /* The margin makes up for rounding the motion. */
    c2d_scope scope = {
        .motion = c2d_narrow(motion), .limit = 1, .margin = 0x1p-22 * c2d_norm1(motion)};
    segment_query search = {{scope, from, false, visit_on_segment},
                            &neighbours->shape,
                            c2d_mover_aabb_around(c2d_widen(from), c2d_widen(to), 0),
                            visit,
                            context};
    return c2d_visit_pieces(neighbours, &search.pieces);
}
