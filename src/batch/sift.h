/* What the public batch calls and their vectorised kernels share. */
#ifndef C2D_BATCH_SIFT_H
#define C2D_BATCH_SIFT_H

#include "base/cpu.h"
#include "batch/target.h"

typedef enum c2d_element {
    C2D_ELEMENT_POINT,  /* x, y */
    C2D_ELEMENT_CIRCLE, /* x, y, radius */
    C2D_ELEMENT_RECT,   /* x, y, w, h */
    C2D_ELEMENT_MOVER   /* x, y, radius, dx, dy */
} c2d_element;

enum {
    C2D_BATCH_ARRAYS = 5,
    C2D_BATCH_BLOCK = 8,   /* the elements of one vector */
    C2D_BATCH_CHUNK = 1024 /* the most that are sifted in one call */
};

C2D_INLINE uint32_t c2d_element_arrays(c2d_element element) { return 2 + (uint32_t)element; }

typedef struct c2d_batch {
    c2d_element element;
    const float *arrays[C2D_BATCH_ARRAYS]; /* NULL past the element's own */
    const c2d_shape *shape;
    c2d_pose pose;
    c2d_target target;
} c2d_batch;

/* The exact answer for an element whose numbers are valid. */
bool c2d_batch_element_hits(const c2d_batch *batch, uint32_t index);

/* The elements from `first` up to `end`: whole blocks, and at most C2D_BATCH_CHUNK. */
typedef struct c2d_chunk {
    uint32_t first, end;
    bool is_dense; /* they are known to be valid, and many are expected to hit */
} c2d_chunk;

typedef struct c2d_batch_kernels {
    /* Lists the hits and counts them, or returns -1 if a number is invalid. `hits` has room for
     * every element, and may be written beyond the count. */
    int32_t (*sift)(const c2d_batch *batch, c2d_chunk chunk, uint32_t *hits);
    /* For any number of whole blocks. */
    bool (*are_valid)(const c2d_batch *batch, uint32_t first, uint32_t end);
} c2d_batch_kernels;

#define C2D_DECLARE_BATCH_KERNELS(set) extern const c2d_batch_kernels c2d_batch_kernels_##set;
C2D_FOR_EACH_SIMD(C2D_DECLARE_BATCH_KERNELS)

#endif
