/* The settings that many colliders tend to share, stored once and counted. */
#ifndef C2D_WORLD_BROADPHASE_FILTER_TABLE_H
#define C2D_WORLD_BROADPHASE_FILTER_TABLE_H

#include "spatial/dynamic_bvh.h"

#include <collide2d/world.h>

typedef struct c2d_profile {
    c2d_vec2 one_way;
    uint32_t users;
    uint32_t next;   /* in its bucket of the hash table, or among the free ones */
    uint32_t bucket; /* the first profile whose hash is this one's index */
} c2d_profile;

/* A profile's index lasts while it has users. Zeroed, the table is empty. */
typedef struct c2d_profiles {
    c2d_traits *traits;
    c2d_profile *profiles;
    uint32_t capacity; /* a power of two, or 0 */
    uint32_t count;    /* those that have ever been used */
    uint32_t free_count, first_free;
} c2d_profiles;

void c2d_profiles_free(c2d_profiles *table);

/* Finds or adds the profile for some options, and counts a user, or reports against `function`. */
bool c2d_profiles_acquire(const char *function, c2d_profiles *table,
                          const c2d_collider_options *options, uint32_t *index);
void c2d_profiles_release(c2d_profiles *table, uint32_t index);

/* Makes room for a copy of a table, or reports against `function`. */
bool c2d_profiles_reserve_copy(const char *function, c2d_profiles *table, const c2d_profiles *from);
void c2d_profiles_copy(c2d_profiles *table, const c2d_profiles *from);

#endif
