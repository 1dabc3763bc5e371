/* The kinds of content that the hunt draws its scenes from. */
#ifndef C2D_BENCH_STALLS_CONTENT_H
#define C2D_BENCH_STALLS_CONTENT_H

#include "stalls/stalls.h"

typedef struct stall_content {
    const char *name;
    /* A shape of about `size` parts or vertices, each a few units across, or else a simple one. */
    c2d_shape *(*make)(rng *random, uint32_t size);
} stall_content;

extern const stall_content stall_contents[];
extern const size_t stall_content_count;

#endif
