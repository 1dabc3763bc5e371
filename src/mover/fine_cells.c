#include "mover/fine_cells.h"

#include "collide/penetration/tile_block.h"
#include "shape/tile_storage.h"

/* Stops at a map of fine cells, and keeps it. */
static bool pass_unless_fine(void *context, const c2d_collider *collider) {
    c2d_fine_cells *cells = context;
    if (!c2d_shape_is_grid(collider->shape) ||
        C2D_FINE_CELLS * c2d_norm1(c2d_tilemap_of(collider->shape)->tile_size) >=
            cells->neighbours->shape.size) {
        return true;
    }
    cells->map = collider->shape;
    cells->collider = collider->id;
    return false;
}

c2d_fine_cells c2d_fine_cells_at(c2d_neighbours *neighbours, c2d_vec2 position) {
    c2d_fine_cells cells = {neighbours, NULL, 0};
    c2d_mover_aabb place = {c2d_widen(position), c2d_widen(position), true};
    c2d_box cover = c2d_mover_swept_box(&neighbours->shape, &place);
    c2d_transaction_visit_neighbours(neighbours->transaction, &neighbours->self, &cover,
                                     pass_unless_fine, &cells);
    return cells;
}

static bool is_fine_cell(c2d_fine_cells *cells, const c2d_collider_piece *piece) {
    if (piece->tile && piece->collider != cells->collider) {
        c2d_collider collider;
        c2d_world_read(cells->neighbours->transaction->world, piece->collider, &collider);
        pass_unless_fine(cells, &collider);
    }
    return piece->collider == cells->collider;
}

/* A search round one limb after another, for `target`, or else for `visit`. */
typedef struct limb_query {
    c2d_piece_query pieces;
    c2d_fine_cells *cells;
    const c2d_part *limb;
    c2d_piece_query *target;
    bool outline_only;
    c2d_mover_aabb span;
    c2d_mover_obstacle_visitor visit;
    void *context;
} limb_query;

static bool visit_near_limb(c2d_piece_query *search, c2d_mover_obstacle *obstacle) {
    const limb_query *query = (const limb_query *)search;
    const c2d_part *limb = query->limb;
    c2d_collider_piece *piece = &obstacle->piece;
    if (is_fine_cell(query->cells, piece) && query->outline_only &&
        c2d_is_inner_cell(query->cells->map, piece->part.ids[0])) {
        return true;
    }
    piece->limb = (c2d_limb){limb->points, limb->labels,    limb->count,
                             limb->radius, limb->magnitude, limb->has_support_table};
    if (query->target) {
        return query->target->visit(query->target, obstacle);
    }
    c2d_mover_obstacle_init(obstacle, &query->cells->neighbours->shape);
    return !c2d_mover_aabb_enters(&query->span, &obstacle->aabb) ||
           query->visit(query->context, obstacle, &search->scope.limit);
}

static bool search_round_limb(void *context, const c2d_part *limb) {
    limb_query *query = context;
    query->limb = limb;
    return c2d_visit_pieces_near(query->cells->neighbours, limb, &query->pieces);
}

static bool search_round_limbs(limb_query *query) {
    query->pieces.visit = visit_near_limb;
    return c2d_visit_limbs(&query->cells->neighbours->shape, query->pieces.from, NULL, NULL,
                           search_round_limb, query);
}

bool c2d_visit_fine_pieces(c2d_fine_cells *cells, c2d_piece_query *search) {
    if (!cells->map) {
        return c2d_visit_pieces(cells->neighbours, search);
    }
    return search_round_limbs(&(limb_query){.pieces = *search, .cells = cells, .target = search});
}

bool c2d_visit_fine_obstacles(c2d_fine_cells *cells, c2d_vec2 from, c2d_vec2 to, bool outline_only,
                              c2d_mover_obstacle_visitor visit, void *context) {
    if (!cells->map) {
        return c2d_visit_mover_obstacles(cells->neighbours, from, to, visit, context);
    }
    c2d_dvec motion = c2d_sub(c2d_widen(to), c2d_widen(from));
    /* The margin makes up for rounding the motion. */
    c2d_scope scope = {
        .motion = c2d_narrow(motion), .limit = 1, .margin = 0x1p-22 * c2d_norm1(motion)};
    return search_round_limbs(
        &(limb_query){.pieces = {.scope = scope, .from = from},
                      .cells = cells,
                      .outline_only = outline_only,
                      .span = c2d_mover_aabb_around(c2d_widen(from), c2d_widen(to), 0),
                      .visit = visit,
                      .context = context});
}

/* A block may hold several tiles, which a caller's filter could tell apart. */
bool c2d_grow_fine_block(const c2d_fine_cells *cells, c2d_part *part, c2d_vec2 corners[4]) {
    const c2d_tilemap *map = c2d_tilemap_of(cells->map);
    uint64_t mask = cells->neighbours->self.options.mask;
    return part->points == map->full_cell &&
           !(map->cells && cells->neighbours->transaction->options.filter) &&
           c2d_grow_tile_block(cells->map,
                               (c2d_tile_filter){.by_category = mask != UINT64_MAX, .mask = mask},
                               part, corners);
}
