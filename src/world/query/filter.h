/* What all searches of a world share: the filter, the walk over the trees, and lists of ids. */
#ifndef C2D_WORLD_QUERY_FILTER_H
#define C2D_WORLD_QUERY_FILTER_H

#include "base/error.h"
#include "collide/general/operands.h"
#include "world/broadphase/store_pose.h"

#include <collide2d/scene.h>

/* Embed it first in a larger struct. The query's visitor is given slots, and must pass over those
 * that c2d_world_search_admits() does not. */
typedef struct c2d_world_search {
    c2d_bvh_query query;
    const c2d_world *world;
    c2d_id ignore;
    uint32_t hidden_flags;
    bool is_selective; /* it has a mask, a group or a callback */
    bool one_way, skips_start;
    c2d_tile_filter tiles;
    c2d_query_filter accept;
    void *accept_context;
} c2d_world_search;

/* Sets all but the query's kind, place, limit and visitor. */
C2D_INLINE void c2d_world_search_set_filter(c2d_world_search *search, const c2d_world *world,
                                            const c2d_filter *filter) {
    search->query.filter_bits = (c2d_filter_bits){0, filter->mask, filter->group};
    search->query.any_category = filter->mask == UINT64_MAX ? UINT64_MAX : 0;
    search->query.any_mask = UINT64_MAX;
    search->world = world;
    search->ignore = filter->ignore;
    search->hidden_flags =
        C2D_PROXY_DISABLED | (filter->flags & C2D_FILTER_SENSORS ? 0U : C2D_PROXY_SENSOR);
    search->is_selective = filter->mask != UINT64_MAX || filter->group != 0 || filter->accept;
    search->one_way = filter->flags & C2D_FILTER_ONE_WAY;
    search->skips_start = filter->flags & C2D_FILTER_SKIP_START;
    search->accept = filter->accept;
    search->accept_context = filter->accept_context;
    search->tiles = (c2d_tile_filter){.sensors = filter->flags & C2D_FILTER_SENSOR_TILES,
                                      .by_category = filter->tile_mask != UINT64_MAX,
                                      .mask = filter->tile_mask};
}

/* The same for a caller's arguments, or reports against `function`. */
bool c2d_world_search_read_filter(const char *function, const c2d_world *world,
                                  const c2d_filter *filter, c2d_world_search *search);

/* That again, with no call for a valid filter of this version. */
C2D_INLINE bool c2d_world_search_init(const char *function, const c2d_world *world,
                                      const c2d_filter *filter, c2d_world_search *search) {
    if (!world || !filter || filter->size != sizeof *filter ||
        filter->flags >= 2 * C2D_FILTER_SKIP_START) {
        return c2d_world_search_read_filter(function, world, filter, search);
    }
    c2d_world_search_set_filter(search, world, filter);
    return true;
}

/* Checks the shape of a query and makes its pose canonical, with no call if they are plainly valid.
 */
C2D_INLINE bool c2d_check_query_shape(const char *function, const c2d_shape *shape,
                                      const c2d_pose *pose, c2d_pose *out) {
    if (shape && pose && c2d_is_plainly_valid(c2d_f4_load(pose))) {
        c2d_f4_store(out, c2d_canonical_lanes(c2d_f4_load(pose)));
        return true;
    }
    return c2d_check_pointer(function, "shape", shape) &&
           c2d_check_pose(function, "pose", pose, out);
}

/* Returns false if the visitor stopped it. */
bool c2d_world_search_run(c2d_world_search *search);

C2D_INLINE c2d_id c2d_world_search_id(const c2d_world_search *search, uint32_t slot) {
    return c2d_id_of(slot, search->world->proxies[slot].flags);
}

/* Asks the callback. */
bool c2d_world_search_accepts(const c2d_world_search *search, uint32_t slot);

C2D_INLINE bool c2d_world_search_admits(const c2d_world_search *search, uint32_t slot) {
    return !(search->world->proxies[slot].flags & search->hidden_flags) &&
           c2d_world_search_id(search, slot) != search->ignore &&
           (!search->is_selective ||
            (c2d_bvh_query_admits(&search->query, c2d_filter_bits_of(search->world, slot)) &&
             (!search->accept || c2d_world_search_accepts(search, slot))));
}

/* Whether a query on this collider must take the tile filter, which the public pair queries, though
 * quicker, know nothing of. A query shape that is a tile map too is then filtered as well. */
C2D_INLINE bool c2d_world_search_needs_operands(const c2d_world_search *search, uint32_t slot) {
    return (search->world->proxies[slot].flags & C2D_PROXY_MAP) &&
           (search->tiles.sensors || search->tiles.by_category);
}

/* Whether the filter makes a difference to the collider's own tiles. */
C2D_INLINE bool c2d_world_search_filters_tiles(const c2d_world_search *search, uint32_t slot) {
    if (!c2d_world_search_needs_operands(search, slot)) {
        return false;
    }
    const c2d_tilemap *map = c2d_tilemap_of(search->world->shapes[slot]);
    return map->has_custom_tiles || !c2d_full_tiles_match(map, search->tiles.mask);
}

/* A shape as A and a collider as B. */
C2D_INLINE c2d_operands c2d_world_search_operands(const c2d_world_search *search,
                                                  const c2d_shape *shape, const c2d_pose *pose,
                                                  uint32_t slot) {
    c2d_operands pair = {.a = shape,
                         .b = search->world->shapes[slot],
                         .pa = *pose,
                         .tiles = c2d_world_search_needs_operands(search, slot)
                                      ? search->tiles
                                      : (c2d_tile_filter){0}};
    c2d_fetch_pose(search->world, slot, &pair.pb);
    return pair;
}

/* Keeps the least `capacity` of the ids offered, and counts them all. */
typedef struct c2d_id_list {
    c2d_id *ids;
    size_t capacity, count;
} c2d_id_list;

void c2d_id_list_overflow(c2d_id_list *list, c2d_id id);

C2D_INLINE void c2d_id_list_offer(c2d_id_list *list, c2d_id id) {
    if (list->count < list->capacity) {
        list->ids[list->count] = id;
    } else {
        c2d_id_list_overflow(list, id);
    }
    list->count++;
}

/* Puts the ids kept in order, and returns how many those are. */
size_t c2d_id_list_sort(c2d_id_list *list);

/* Returns false to stop. */
typedef bool (*c2d_slot_visitor)(void *context, uint32_t slot);

/* Visits, by ascending id, the colliders that a search admits and whose tight boxes meet a region.
 * It sets the whole query. Returns false if stopped. */
bool c2d_world_search_visit(const c2d_world_search *search, c2d_box region, c2d_slot_visitor visit,
                            void *context);

#endif
