/* Interned collision filters: each distinct category, mask, group and rarer setting is stored once.
 */
#ifndef C2D_WORLD_BROADPHASE_FILTER_TABLE_H
#define C2D_WORLD_BROADPHASE_FILTER_TABLE_H

#include "spatial/dynamic_bvh.h"

#include <collide2d/world.h>

/* The public flags from this one up are among the settings. */
enum { C2D_FIRST_RARE_FLAG = C2D_COLLIDER_SEES_TILES };

/* The settings that few colliders have. There is no padding, so bytes can be compared. */
typedef struct c2d_settings {
    c2d_vec2 one_way, conveyor;
    float margin;
    uint32_t flags; /* the public ones that a proxy has no room for */
} c2d_settings;

typedef struct c2d_interned_filter {
    c2d_settings settings;
    uint32_t users;
    uint32_t next;   /* in its bucket of the hash table, or among the free ones */
    uint32_t bucket; /* the first filter whose hash is this one's index */
} c2d_interned_filter;

/* A filter's index lasts while it has users. Zeroed, the table is empty. */
typedef struct c2d_filter_table {
    c2d_filter_bits *filter_bits;
    c2d_interned_filter *entries;
    uint32_t capacity; /* a power of two, or 0 */
    uint32_t count;    /* those that have ever been used */
    uint32_t free_count, first_free;
} c2d_filter_table;

void c2d_filter_table_free(c2d_filter_table *table);

/* Finds or adds the filter for some options, and counts a user, or reports against `function`. */
bool c2d_filter_table_acquire(const char *function, c2d_filter_table *table,
                              const c2d_collider_options *options, uint32_t *index);
void c2d_filter_table_release(c2d_filter_table *table, uint32_t index);

/* Packs the filters and gives back the room, if most of it is free and `room` words can hold their
 * new indexes, which it writes by old index. Returns whether it did. */
bool c2d_filter_table_shrink(c2d_filter_table *table, uint64_t *new_indexes, size_t room);

/* Makes room for a copy of a table, or reports against `function`. */
bool c2d_filter_table_reserve_copy(const char *function, c2d_filter_table *table,
                                   const c2d_filter_table *from);
void c2d_filter_table_copy(c2d_filter_table *table, const c2d_filter_table *from);

#endif
