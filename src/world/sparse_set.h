/* Records that only a few colliders have, so that the others pay nothing for them. Each begins with
 * its collider's slot. They are packed, and so move when another is added or dropped. */
#ifndef C2D_WORLD_SPARSE_SET_H
#define C2D_WORLD_SPARSE_SET_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

/* Zeroed but for `record_size`, it is empty. */
typedef struct c2d_sparse_set {
    size_t record_size;
    void *records;
    size_t count, capacity;
    uint32_t *places; /* by slot: the index of its record plus 1, or 0 */
    size_t place_count;
} c2d_sparse_set;

C2D_INLINE void *c2d_sparse_at(const c2d_sparse_set *set, size_t index) {
    return (char *)set->records + index * set->record_size;
}

/* A slot's record, or NULL. */
C2D_INLINE void *c2d_sparse_find(const c2d_sparse_set *set, uint32_t slot) {
    return slot < set->place_count && set->places[slot] ? c2d_sparse_at(set, set->places[slot] - 1)
                                                        : NULL;
}

void c2d_sparse_free(c2d_sparse_set *set);

/* Makes room for `count` records in all, of slots below `slots`, or reports against `function`. */
bool c2d_sparse_reserve(const char *function, c2d_sparse_set *set, size_t count, size_t slots);

/* Adds a record, of which only the slot is set. There must be room, and none for that slot. */
void *c2d_sparse_add(c2d_sparse_set *set, uint32_t slot);

/* Drops a slot's record, if it has one. */
void c2d_sparse_drop(c2d_sparse_set *set, uint32_t slot);

/* There must be room for the other's count and place count. */
void c2d_sparse_copy(c2d_sparse_set *set, const c2d_sparse_set *from);

/* Gives back the room that is not in use. No record is of a slot from `slots` on. */
void c2d_sparse_shrink(c2d_sparse_set *set, size_t slots);

#endif
