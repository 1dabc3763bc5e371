/* What the public batch calls and their vectorised kernels share. */
#ifndef C2D_BATCH_KERNELS_H
#define C2D_BATCH_KERNELS_H

#include "base/cpu.h"
#include "batch/prepared_shape.h"

typedef enum c2d_element {
    C2D_ELEMENT_POINT,        /* x, y */
    C2D_ELEMENT_CIRCLE,       /* x, y, radius */
    C2D_ELEMENT_RECT,         /* x, y, w, h */
    C2D_ELEMENT_MOVING_CIRCLE /* x, y, radius, dx, dy */
} c2d_element;

enum {
    C2D_BATCH_ARRAYS = 5,
    C2D_BATCH_WORD = 64,   /* the kernels take ranges of elements that are multiples of this */
    C2D_BATCH_CHUNK = 1024 /* the most indices in one list, which needs room for a word more */
};

C2D_INLINE uint32_t c2d_element_arrays(c2d_element element) { return 2 + (uint32_t)element; }

/* NULL past the element's own. */
typedef struct c2d_arrays {
    const float *of[C2D_BATCH_ARRAYS];
} c2d_arrays;

typedef struct c2d_batch {
    c2d_element element;
    c2d_arrays arrays;
    const c2d_shape *shape;
    c2d_pose pose;
    c2d_prepared_shape prepared;
} c2d_batch;

/* The exact answer for an element whose numbers are valid. */
bool c2d_batch_element_hits(const c2d_batch *batch, uint32_t index);

/* Each list is in rising order, and may be written beyond its count. */
typedef struct c2d_batch_kernels {
    /* Lists the elements from `*first` on that may hit or be invalid, up to `end` or until the list
     * is about full, and moves `*first` to where it stopped. */
    uint32_t (*list_near)(const c2d_batch *batch, uint32_t *first, uint32_t end, uint32_t *near);
    /* Cuts a list down to its hits and counts them, or returns -1 if a number is invalid. */
    int32_t (*keep_hits)(const c2d_batch *batch, uint32_t *list, uint32_t count);
    /* Lists the hits among at most a chunk of valid elements. */
    uint32_t (*list_hits)(const c2d_batch *batch, uint32_t first, uint32_t end, uint32_t *hits);
    /* The range is of whole vectors, and may start anywhere. */
    bool (*are_valid)(c2d_element element, const c2d_arrays *arrays, uint32_t first, uint32_t end);
} c2d_batch_kernels;

#define C2D_DECLARE_BATCH_KERNELS(set) extern const c2d_batch_kernels c2d_batch_kernels_##set;
C2D_FOR_EACH_LEVEL(C2D_DECLARE_BATCH_KERNELS)

#endif
