/* Shapes from short text, for tests whose answers can be seen on squared paper. */
#ifndef C2D_TESTS_COLLIDE_SHORTHAND_H
#define C2D_TESTS_COLLIDE_SHORTHAND_H

#include "support/test.h"

#include "oracle/shape.h"

/* Reads what oracle_shape_parse() does. */
static inline c2d_shape *shape_of(const char *text) {
    oracle_shape *description = oracle_shape_parse(text);
    assert_non_null(description);
    c2d_shape *shape = oracle_shape_build(description);
    oracle_shape_free(description);
    assert_non_null(shape);
    return shape;
}

/* A map with every cell full. */
static inline c2d_shape *solid_map(int32_t cols, int32_t rows, float size) {
    c2d_shape *map = c2d_tilemap_new(cols, rows, size, size);
    for (int32_t cell = 0; cell < cols * rows; cell++) {
        assert_true(c2d_tilemap_set(map, cell % cols, cell / cols, 1));
    }
    return map;
}

#endif
