/* Colliders and tiles that give way. A pushed collider makes a move of its own. */
#include "mover/mover.h"

#include "convex/pair.h"
#include "shape/tile_storage.h"

/* Moves a collider, and returns how far it went. */
static c2d_dvec move_collider(const c2d_mover *pusher, c2d_id id, c2d_dvec motion) {
    c2d_transaction *transaction = pusher->neighbours.transaction;
    c2d_collider collider;
    c2d_transaction_read(transaction, id, &collider);
    c2d_move_result result = {.size = sizeof result};
    c2d_mover m;
    c2d_mover_init(&m, transaction, &collider, &result);
    m.depth = pusher->depth + 1;
    m.upright = pusher->upright;
    m.persistent = pusher->persistent;
    m.neighbours.passive = true;
    c2d_mover_look_ahead(&m, motion);
    c2d_checkpoint start = c2d_mover_save(&m);
    if (!c2d_mover_is_clear(&m.neighbours, m.at)) {
        return (c2d_dvec){0, 0};
    }
    /* Rounding it onward leaves the pusher room for all of its own motion. */
    c2d_dvec direction = c2d_unit(motion);
    if (direction.x == 0 || direction.y == 0 || m.persistent) {
        motion = c2d_motion_at_least(&m, motion, direction);
    }
    bool known = c2d_transaction_find(transaction, id);
    c2d_transaction_move(transaction, id, m.at);
    uint32_t count = transaction->moved_count;
    c2d_travel(&m, motion);
    c2d_transaction_move(transaction, id, m.at);
    c2d_dvec moved = c2d_moved_since(&m, &start);
    if (!known && c2d_dvec_is_zero(moved) && transaction->moved_count == count) {
        transaction->moved_count--;
    }
    return moved;
}

/* Notes the step along an axis of the map that pressing on a tile asks for. */
static void press_tile(c2d_mover *m, const c2d_mover_surface *surface) {
    if (m->tile_push.map || m->neighbours.passive) {
        return;
    }
    c2d_frame map = c2d_frame_of(&surface->piece.part.frame.pose);
    double along_x = -c2d_dot(surface->normal, map.x_axis);
    double along_y = -c2d_dot(surface->normal, map.y_axis);
    bool by_column = fabs(along_x) >= fabs(along_y);
    m->tile_push = (c2d_tile_push){surface->piece.collider, surface->piece.part.ids[0],
                                   m->result->contact_count, by_column ? c2d_sign(along_x) : 0,
                                   by_column ? 0 : c2d_sign(along_y)};
}

/* Those pushing this mover, one behind another, are not pushed in turn. */
static bool may_push(const c2d_mover *m, c2d_id id) {
    const c2d_transaction *transaction = m->neighbours.transaction;
    for (uint32_t i = 0; i < m->depth; i++) {
        if (transaction->chain[i] == id) {
            return false;
        }
    }
    return m->depth < C2D_MAX_PUSH_CHAIN && !c2d_pushing_is_spent(transaction) &&
           (transaction->moved_count <= C2D_MAX_PUSHED || c2d_transaction_find(transaction, id));
}

c2d_yield c2d_push_surface(c2d_mover *m, const c2d_mover_surface *surface, c2d_dvec motion) {
    c2d_transaction *transaction = m->neighbours.transaction;
    c2d_id id = surface->piece.collider;
    if (surface->piece.tile) {
        press_tile(m, surface);
        return C2D_HELD;
    }
    /* Under gravity things are pushed along the ground, and otherwise straight back. */
    c2d_dvec direction = c2d_neg(surface->normal);
    if (m->upright) {
        c2d_dvec level = c2d_left(transaction->up);
        direction = c2d_dot(level, direction) < 0 ? c2d_neg(level) : level;
    }
    double distance = c2d_dot(motion, direction);
    if (distance <= 0 || !may_push(m, id)) {
        return C2D_HELD;
    }
    double ulp = c2d_mover_ulp_along(m, direction);
    if (distance <= C2D_TOUCHING_ULPS * ulp && m->last_pushed == id && !m->persistent) {
        return C2D_KEPT_PACE;
    }
    transaction->chain[m->depth] = m->neighbours.self.id;
    c2d_transaction_move(transaction, m->neighbours.self.id, m->at);
    c2d_dvec moved = move_collider(m, id, c2d_scale(direction, distance));
    c2d_mover_look_ahead(m, motion);
    if (c2d_dot(moved, direction) <= 0) {
        return C2D_HELD;
    }
    m->last_pushed = id;
    c2d_report_contact(m, surface, C2D_PUSHED);
    return C2D_GAVE_WAY;
}

/* A search for what the parts of a pushed tile would penetrate in their new cell. */
typedef struct pushed_tile_query {
    c2d_search parts;
    const c2d_transaction *transaction;
    const c2d_tile_push *push;
    const c2d_collider *map;
} pushed_tile_query;

typedef struct tile_room_query {
    c2d_search parts;
    const c2d_collider *map;
} tile_room_query;

static bool part_leaves_room(c2d_search *search, const c2d_part *part) {
    return c2d_parts_relate(search->probe, part) != C2D_PENETRATING;
}

static bool collider_leaves_room(void *context, const c2d_collider *collider) {
    tile_room_query *room = context;
    return (collider->options.flags & C2D_COLLIDER_SENSOR) ||
           !c2d_colliders_meet(room->map, collider) ||
           c2d_visit_parts(collider->shape, &collider->pose, &room->parts);
}

static bool tile_part_has_room(c2d_search *search, const c2d_part *part) {
    const pushed_tile_query *tile = (const pushed_tile_query *)search;
    if (part->ids[0] != tile->push->cell) {
        return true;
    }
    c2d_dvec size = c2d_tilemap_of(tile->map->shape)->tile_size;
    c2d_part moved = *part;
    moved.frame.origin.x += tile->push->step_col * size.x;
    moved.frame.origin.y += tile->push->step_row * size.y;
    c2d_dvec corner = c2d_frame_place(&moved.frame, (c2d_vec2){0, 0});
    double reach = 1.01 * (moved.magnitude + moved.radius) + 0x1p-22 * c2d_norm1(corner);
    c2d_mover_aabb aabb = c2d_mover_aabb_around(corner, corner, reach);
    c2d_box region = {c2d_narrow(aabb.min), c2d_narrow(aabb.max)};
    tile_room_query room = {{.scope = {.limit = 1}, .probe = &moved, .visit = part_leaves_room},
                            tile->map};
    return c2d_transaction_visit(tile->transaction, &region, UINT64_MAX, tile->map->id,
                                 collider_leaves_room, &room);
}

static c2d_cell cell_at_index(const c2d_shape *map, uint32_t index) {
    uint32_t cols = (uint32_t)c2d_tilemap_of(map)->cols;
    return (c2d_cell){(int32_t)(index % cols), (int32_t)(index / cols), 0};
}

bool c2d_tile_push_is_free(c2d_mover *m) {
    const c2d_tile_push *push = &m->tile_push;
    c2d_transaction *transaction = m->neighbours.transaction;
    c2d_collider collider;
    c2d_world_read(transaction->world, push->map, &collider);
    const c2d_tilemap *map = c2d_tilemap_of(collider.shape);
    c2d_cell cell = cell_at_index(collider.shape, push->cell);
    int32_t col = cell.col + push->step_col;
    int32_t row = cell.row + push->step_row;
    if (col < 0 || col >= map->cols || row < 0 || row >= map->rows ||
        (c2d_tilemap_get(collider.shape, col, row) & C2D_TILE_ID_MASK)) {
        return false;
    }
    c2d_transaction_move(transaction, m->neighbours.self.id, m->at);
    static const c2d_vec2 zero = {0, 0};
    c2d_part corner = c2d_part_of(&zero, 1, 0, &collider.pose);
    corner.frame.origin = (c2d_dvec){cell.col * map->tile_size.x, cell.row * map->tile_size.y};
    double margin = 1.01 * c2d_norm1(c2d_add(map->tile_size, map->overhang));
    pushed_tile_query search = {
        {.scope = {.limit = 1, .margin = margin}, .probe = &corner, .visit = tile_part_has_room},
        transaction,
        push,
        &collider};
    return c2d_visit_parts(collider.shape, &collider.pose, &search.parts);
}

void c2d_commit_tile_push(const c2d_world *world, const c2d_tile_push *push) {
    c2d_collider collider;
    c2d_world_read(world, push->map, &collider);
    c2d_cell cell = cell_at_index(collider.shape, push->cell);
    c2d_tilemap_push(collider.editable_map, cell.col, cell.row, push->step_col, push->step_row);
}
