/* Bitmaps for tests, and their twins as tile maps. */
#ifndef C2D_TESTS_BITMAP_PICTURES_H
#define C2D_TESTS_BITMAP_PICTURES_H

#include "support/refusal.h"

typedef struct grid_size {
    int32_t cols, rows;
    float w, h;
} grid_size;

static inline grid_size size_of(const c2d_shape *map) {
    grid_size size;
    assert_true(c2d_tilemap_size(map, &size.cols, &size.rows, &size.w, &size.h));
    return size;
}

static inline c2d_shape *blank_bitmap(int32_t cols, int32_t rows) {
    uint8_t *alpha = calloc((size_t)cols, (size_t)rows);
    c2d_shape *bitmap = c2d_bitmap_new(cols, rows, alpha, 1, (size_t)cols, 1);
    free(alpha);
    assert_non_null(bitmap);
    return bitmap;
}

/* That share of the pixels is solid. */
static inline c2d_shape *noisy_bitmap(rng *random, int32_t cols, int32_t rows, double share) {
    c2d_shape *bitmap = blank_bitmap(cols, rows);
    for (int32_t i = 0; i < cols * rows; i++) {
        if (rng_float(random, 0, 1) < share) {
            assert_true(c2d_tilemap_set(bitmap, i % cols, i / cols, 1));
        }
    }
    return bitmap;
}

/* Both release the shape that they are given. */
static inline c2d_shape *replace_by_image(c2d_shape *shape, c2d_affine map) {
    c2d_shape *image = c2d_shape_transformed(shape, &map, 0);
    assert_non_null(image);
    c2d_shape_release(shape);
    return image;
}

static inline void paint_with(c2d_shape *map, c2d_shape *shape, uint32_t tile) {
    assert_true(c2d_tilemap_paint(map, NULL, shape, NULL, tile, NULL));
    c2d_shape_release(shape);
}

/* A tile map with the same cells, which starts at zero. */
static inline c2d_shape *tilemap_twin(const c2d_shape *bitmap) {
    grid_size size = size_of(bitmap);
    c2d_shape *map = c2d_tilemap_new(size.cols, size.rows, size.w, size.h);
    uint32_t *tiles = calloc((size_t)size.cols * (size_t)size.rows, sizeof *tiles);
    assert_true(c2d_tilemap_read(bitmap, 0, 0, size.cols, size.rows, tiles));
    assert_true(c2d_tilemap_write(map, 0, 0, size.cols, size.rows, tiles));
    free(tiles);
    return map;
}

/* Cells are listed through the index, which shows whether that is true to them. */
static inline void assert_same_cells(const c2d_shape *a, const c2d_shape *b) {
    grid_size size = size_of(a);
    size_t solid = 0;
    for (int32_t i = 0; i < size.cols * size.rows; i++) {
        uint32_t tile = c2d_tilemap_get(a, i % size.cols, i / size.cols);
        assert_int_equal(c2d_tilemap_get(b, i % size.cols, i / size.cols), tile);
        solid += tile != 0;
    }
    c2d_shape *all = c2d_circle_new(0, 0, 1e8F);
    assert_int_equal(c2d_tilemap_cells(a, NULL, all, NULL, 1, NULL, 0), solid);
    assert_int_equal(c2d_tilemap_cells(b, NULL, all, NULL, 1, NULL, 0), solid);
    c2d_shape_release(all);
}

#endif
