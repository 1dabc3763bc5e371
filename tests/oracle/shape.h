/* A test's own description of a shape: the numbers that a user would pass to the constructors. */
#ifndef C2D_TESTS_ORACLE_SHAPE_H
#define C2D_TESTS_ORACLE_SHAPE_H

#include <collide2d/bitmap.h>

enum {
    ORACLE_MAX_POINTS = 96,
    ORACLE_MAX_RINGS = 8,
    ORACLE_MAX_CHILDREN = 64,
    ORACLE_MAX_CELLS = 128
};

/* Start one from oracle_shape_new(), or zeroed on the stack if it has no children. */
typedef struct oracle_shape {
    int32_t kind; /* a c2d_kind */
    float radius;
    size_t point_count; /* a rect has two opposite corners */
    c2d_vec2 points[ORACLE_MAX_POINTS];
    size_t ring_count; /* of a polygon; 0 means one ring of all the points */
    size_t ring_sizes[ORACLE_MAX_RINGS];
    bool closed; /* of a polyline */

    /* Owned. In a tile map, child i defines tile i + 1, and NULL is the full cell. */
    size_t child_count;
    struct oracle_shape *children[ORACLE_MAX_CHILDREN];

    int32_t cols, rows;
    float tile_w, tile_h;
    int32_t first_col, first_row; /* where a bitmap starts, in pixels */
    uint64_t sensors;             /* bit i: child i is a sensor */
    size_t cell_count;
    c2d_cell cells[ORACLE_MAX_CELLS]; /* each place at most once; the rest are empty */
} oracle_shape;

/* Like realloc(), but ends the program if memory runs out. */
void *oracle_resize(void *block, size_t size);

oracle_shape *oracle_shape_new(int32_t kind);
void oracle_shape_free(oracle_shape *shape);

void oracle_shape_add_point(oracle_shape *shape, float x, float y);
void oracle_shape_add_child(oracle_shape *shape, oracle_shape *child);
void oracle_shape_add_cell(oracle_shape *shape, int32_t col, int32_t row, uint32_t tile);

/* Reads a kind's name and its numbers, such as "circle 0 0 1", "rect 0 0 2 2" (two corners) or
 * "polyline 0 0 1 0 1 1". A number left over is the radius. Several joined by '+' make a compound.
 * Returns NULL for an unknown name. */
oracle_shape *oracle_shape_parse(const char *text);

/* The library's shape, or NULL if the library refuses it. */
c2d_shape *oracle_shape_build(const oracle_shape *shape);

/* Writes to standard error, in hexadecimal floats, C that declares the shape as `name`. */
void oracle_shape_print(const oracle_shape *shape, const char *name);

#endif
