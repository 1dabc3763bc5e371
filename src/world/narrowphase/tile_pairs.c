/* The kinds of tile that colliders touch, and how those changed since the update before. */
#include "world/narrowphase/encounter.h"
#include "world/update.h"

static bool is_tile_pair(const c2d_world *world, c2d_pair pair) {
    uint32_t a = c2d_slot_of_id(pair.a);
    uint32_t b = c2d_slot_of_id(pair.b);
    return c2d_sees_tiles_of(world, a, b) || c2d_sees_tiles_of(world, b, a);
}

/* Both lists are in the order of the world's pairs. This is below zero if the tile pair comes
 * first.
 */
static int compare_with_pair(const c2d_tile_pair *tiles, c2d_pair pair) {
    c2d_id lesser = tiles->collider < tiles->map ? tiles->collider : tiles->map;
    c2d_id greater = tiles->collider ^ tiles->map ^ lesser;
    return lesser != pair.a ? (lesser < pair.a ? -1 : 1) : (greater > pair.b) - (greater < pair.b);
}

static void list_tile_pair(c2d_world *world, c2d_id collider, c2d_id map, uint64_t before,
                           uint64_t now) {
    c2d_results *results = &world->spare_results;
    if (before | now) {
        results->tile_pairs[results->tile_pair_count++] =
            (c2d_tile_pair){.collider = collider,
                            .map = map,
                            .user_data = world->user_data[c2d_slot_of_id(collider)],
                            .touching = now,
                            .began = now & ~before,
                            .ended = before & ~now};
    }
}

/* Lists the old entries from `next` on that come no later than a pair, and the pair itself. Returns
 * the next old one. */
static size_t list_up_to(c2d_world *world, size_t next, c2d_pair pair) {
    const c2d_results *old = &world->results;
    bool a_sees = c2d_sees_tiles_of(world, c2d_slot_of_id(pair.a), c2d_slot_of_id(pair.b));
    c2d_id collider = a_sees ? pair.a : pair.b;
    c2d_id map = a_sees ? pair.b : pair.a;
    uint64_t before = 0;
    for (; next < old->tile_pair_count && compare_with_pair(&old->tile_pairs[next], pair) <= 0;
         next++) {
        const c2d_tile_pair *was = &old->tile_pairs[next];
        if (was->collider == collider && was->map == map) {
            before |= was->touching;
        } else {
            list_tile_pair(world, was->collider, was->map, was->touching, 0);
        }
    }
    c2d_encounter e;
    c2d_encounter_init(&e, world, c2d_slot_of_id(pair.a), c2d_slot_of_id(pair.b),
                       world->counters.frame);
    list_tile_pair(world, collider, map, before, c2d_encounter_tile_kinds(&e));
    return next;
}

bool c2d_find_tile_pairs(const char *function, c2d_world *world) {
    c2d_results *now = &world->spare_results;
    const c2d_results *old = &world->results;
    uint64_t *indexes = world->scratch.words;
    size_t count = 0;
    bool may_have_any = world->counters.special_count > 0 && world->counters.map_count > 0;
    for (size_t i = 0; may_have_any && i < now->pair_count; i++) {
        if (is_tile_pair(world, now->pairs[i])) {
            indexes[count++] = i;
        }
    }
    if (!c2d_reserve_tile_pairs(function, world, count + old->tile_pair_count)) {
        return false;
    }
    now->tile_pair_count = 0;
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        next = list_up_to(world, next, now->pairs[indexes[i]]);
    }
    for (; next < old->tile_pair_count; next++) {
        const c2d_tile_pair *was = &old->tile_pairs[next];
        list_tile_pair(world, was->collider, was->map, was->touching, 0);
    }
    return true;
}
