/* Two colliders over one frame, with all that their settings add to a plain test of overlap: their
 * paths, their margins, and the tiles that one sees of the other. */
#ifndef C2D_WORLD_NARROWPHASE_ENCOUNTER_H
#define C2D_WORLD_NARROWPHASE_ENCOUNTER_H

#include "collide/general/operands.h"
#include "world/paths.h"

/* Side 0 is the one that turns further, or else has the lesser slot. So nothing depends on the
 * order in which the two were named. */
typedef struct c2d_encounter {
    uint32_t slots[2];
    c2d_operands now; /* at the present poses */
    float margins[2];
    c2d_collider_path paths[2];
    uint32_t map_side; /* if the filter is by category, which side is the map */
} c2d_encounter;

/* Whether a pair's settings call for an encounter, rather than a plain overlap or sweep. */
C2D_INLINE bool c2d_needs_encounter(const c2d_world *world, uint32_t a, uint32_t b) {
    if (!((world->proxies[a].flags | world->proxies[b].flags) & C2D_PROXY_SPECIAL)) {
        return false;
    }
    const c2d_settings *of_a = c2d_settings_of(world, a);
    const c2d_settings *of_b = c2d_settings_of(world, b);
    return of_a->flags || of_b->flags || of_a->margin > 0 || of_b->margin > 0;
}

/* Whether the one collider pairs with the other by its tiles' categories. */
C2D_INLINE bool c2d_sees_tiles_of(const c2d_world *world, uint32_t slot, uint32_t map) {
    return (world->proxies[slot].flags & (C2D_PROXY_SPECIAL | C2D_PROXY_MAP)) ==
               C2D_PROXY_SPECIAL &&
           (world->proxies[map].flags & C2D_PROXY_MAP) &&
           (c2d_settings_of(world, slot)->flags & C2D_COLLIDER_SEES_TILES);
}

/* Takes the paths of a frame. */
void c2d_encounter_init(c2d_encounter *e, const c2d_world *world, uint32_t a, uint32_t b,
                        uint32_t frame);

/* Whether the two come within their margins at any time. */
bool c2d_encounter_meets(const c2d_encounter *e);

/* For two that meet, where one sees the other's tiles: the bits of its mask that are in those that
 * it meets. */
uint64_t c2d_encounter_tile_kinds(const c2d_encounter *e);

/* If they meet, writes the contact from side 0 to side 1, and the moment that it is for. */
bool c2d_encounter_contact(const c2d_encounter *e, c2d_contact *out, float *fraction);

#endif
