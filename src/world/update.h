/* The steps of an update. Each that can fail reports against `function`, and leaves the world as
 * good as it was. */
#ifndef C2D_WORLD_UPDATE_H
#define C2D_WORLD_UPDATE_H

#include "world/state.h"

/* Brings the cached pairs up to date. The scratch then has a word for each. */
bool c2d_update_pair_cache(const char *function, c2d_world *world);

/* Whether two colliders overlap, at their poses or along their paths. */
bool c2d_colliders_overlap(const c2d_world *world, uint32_t a, uint32_t b);

/* Fills the spare results' pairs from the cached pairs. */
bool c2d_find_pairs(const char *function, c2d_world *world);

/* Fills the spare results' events from their pairs and those of the last update. */
bool c2d_find_events(const char *function, c2d_world *world);

/* Fills the spare results' tile pairs from their pairs and the last update's tile pairs. */
bool c2d_find_tile_pairs(const char *function, c2d_world *world);

/* Ends an update by giving memory back, if most of the colliders are gone. */
void c2d_trim_world(c2d_world *world);

/* Reports that the pairs are past the world's limit. */
bool c2d_fail_too_many_pairs(const char *function, const c2d_world *world);

#endif
