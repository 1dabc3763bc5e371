/* The list of all that a cast hits, in the caller's buffer: by fraction, and then by id. */
#ifndef C2D_WORLD_QUERY_HIT_LIST_H
#define C2D_WORLD_QUERY_HIT_LIST_H

#include "base/heap.h"
#include "world/query/filter.h"

/* Keeps the first `capacity` of the hits offered, and counts them all. */
typedef struct c2d_hit_list {
    c2d_world_hit *hits;
    size_t capacity, count;
} c2d_hit_list;

C2D_INLINE bool c2d_world_hit_is_less(const void *first, const void *second, const void *context) {
    (void)context;
    const c2d_world_hit *a = first;
    const c2d_world_hit *b = second;
    return a->hit.fraction != b->hit.fraction ? a->hit.fraction < b->hit.fraction : a->id < b->id;
}

C2D_INLINE void c2d_hit_list_offer(c2d_hit_list *list, const c2d_world_hit *hit) {
    c2d_world_hit spare;
    c2d_heap heap = {list->hits, list->capacity, sizeof spare, c2d_world_hit_is_less, &spare, NULL};
    if (list->count < list->capacity) {
        list->hits[list->count] = *hit;
    } else {
        if (list->count == list->capacity) {
            c2d_heap_make(heap);
        }
        c2d_heap_offer(heap, hit);
    }
    list->count++;
}

/* Puts the hits kept in order, and returns the full count. */
C2D_INLINE size_t c2d_hit_list_finish(c2d_hit_list *list) {
    c2d_world_hit spare;
    size_t kept = list->count < list->capacity ? list->count : list->capacity;
    c2d_heap_sort((c2d_heap){list->hits, kept, sizeof spare, c2d_world_hit_is_less, &spare, NULL});
    return list->count;
}

/* Lists what a shape hits along a straight motion, and returns the full count. */
size_t c2d_world_sweep_all(const c2d_world_search *search, const c2d_shape *shape,
                           const c2d_pose *pose, c2d_vec2 motion, c2d_hit_list list);

#endif
