/* Seeded TMX maps in memory, and the least work that reading their cells can take. */
#ifndef C2D_BENCH_LEVEL_MAPS_H
#define C2D_BENCH_LEVEL_MAPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum pattern {
    CAVES, /* rock with flipped slopes at its edges, and scattered decoration, ladders and platforms
            */
    FULL,  /* one tile throughout, which inflates fastest */
    NOISE  /* any of 64 tiles with any flips, which compresses worst */
} pattern;

typedef struct tmx {
    char *text; /* the caller frees it */
    size_t size;
    size_t cells, filled;
    size_t data_start, data_size; /* the base64 of a finite map */
    bool zstd;
} tmx;

tmx finite_map(int side, pattern kind, bool zstd);

/* Chunks of 16 by 16 in a square, whose starts are `spacing` cells apart. */
tmx infinite_map(int chunks_a_side, int spacing);

/* Rotated boxes, ellipses and concave polygons. `cells` counts them. */
tmx object_map(int count);

/* Decodes and decompresses a finite map's data, and returns the cells, which the caller frees. */
uint32_t *unpack(const tmx *map);

#endif
