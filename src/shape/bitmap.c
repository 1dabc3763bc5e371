/* Making bitmaps, from an alpha channel or as the image of another. */
#include "shape/bitmap.h"

#include "base/error.h"
#include "shape/tile_index.h"

#include <collide2d/bitmap.h>

/* Pixels are stored this many at a time. */
enum { PIXELS_PER_WRITE = 8 };

/* Rows may follow each other, or columns may. The sizes are positive. */
static bool check_strides(const char *function, size_t width, size_t height, size_t pixel_stride,
                          size_t row_stride) {
    if (pixel_stride == 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "pixel_stride is 0, and must be positive");
    }
    size_t most = PTRDIFF_MAX / 2;
    if (pixel_stride > most / width || row_stride > most / height) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "%s is too large for any image in memory",
                        pixel_stride > most / width ? "pixel_stride" : "row_stride");
    }
    return row_stride > (width - 1) * pixel_stride ||
           (row_stride > 0 && pixel_stride > (height - 1) * row_stride) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function,
                    "row_stride is %.0f, too little for %.0f pixels with a pixel_stride of %.0f",
                    (double)row_stride, (double)width, (double)pixel_stride);
}

static void store_alpha_row(c2d_tilemap *map, uint32_t row, const uint8_t *alpha, size_t stride,
                            uint8_t threshold) {
    for (uint32_t col = 0; col < (uint32_t)map->cols; col += PIXELS_PER_WRITE) {
        uint32_t left = (uint32_t)map->cols - col;
        uint32_t count = left < PIXELS_PER_WRITE ? left : PIXELS_PER_WRITE;
        uint32_t bits = 0;
        for (uint32_t i = 0; i < count; i++) {
            bits |= (uint32_t)(alpha[(col + i) * stride] >= threshold) << i;
        }
        c2d_bit_rows_write(&map->planes[C2D_PLANE_FULL], col, row, count, bits);
    }
}

static c2d_shape *indexed_bitmap(c2d_tilemap *map) {
    c2d_tile_index_pixels(map, 0, 0, (uint32_t)map->cols, (uint32_t)map->rows);
    return &map->shape;
}

c2d_shape *c2d_bitmap_new(int32_t width, int32_t height, const uint8_t *alpha, size_t pixel_stride,
                          size_t row_stride, uint8_t threshold) {
    c2d_tilemap *map = c2d_bitmap_make(
        __func__, &(c2d_grid_layout){.cols = width, .rows = height, .size = {1, 1}});
    if (!map || !c2d_check_pointer(__func__, "alpha", alpha) ||
        !check_strides(__func__, (size_t)width, (size_t)height, pixel_stride, row_stride)) {
        c2d_shape_release((c2d_shape *)map);
        return NULL;
    }
    for (uint32_t row = 0; row < (uint32_t)height; row++) {
        store_alpha_row(map, row, alpha + row * row_stride, pixel_stride, threshold);
    }
    return indexed_bitmap(map);
}

/* Images */

/* The pixels along one axis. Pixel i has `origin + i * step` in its index in the source's plane. */
typedef struct pixel_axis {
    int32_t first, count;
    float size;
    int32_t origin, step;
} pixel_axis;

static bool map_pixel_axis(const char *function, pixel_axis *axis, float factor, const char *name,
                           float shift) {
    axis->size *= fabsf(factor);
    if (axis->size == 0) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "the scale leaves the pixels with no size");
    }
    if (factor < 0) {
        axis->first = -axis->first - axis->count;
        axis->origin = (axis->count - 1) * axis->step;
        axis->step = -axis->step;
    }
    double pixels = (double)shift / axis->size;
    if (pixels != floor(pixels)) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function,
                        "%s is %.9g pixels, and a bitmap can only be moved by whole ones", name,
                        pixels);
    }
    /* Whatever is clamped is past the limit. */
    axis->first = (int32_t)c2d_clamp(axis->first + pixels, -0x1p30, 0x1p30);
    return true;
}

c2d_shape *c2d_bitmap_image(const char *function, const c2d_shape *bitmap, const c2d_affine *map) {
    const c2d_tilemap *source = c2d_tilemap_of(bitmap);
    bool swaps = map->xy != 0 || map->yx != 0;
    if (swaps && (map->xx != 0 || map->yy != 0)) {
        c2d_fail(C2D_ERROR_ARGUMENT, function,
                 "map takes the bitmap off the axes: turn it with a pose, or trace it");
        return NULL;
    }
    pixel_axis axes[] = {
        {source->first_col, source->cols, (float)source->tile_size.x, 0, 1},
        {source->first_row, source->rows, (float)source->tile_size.y, 0, source->cols}};
    pixel_axis x = axes[swaps];
    pixel_axis y = axes[!swaps];
    if (!map_pixel_axis(function, &x, swaps ? map->xy : map->xx, "map->x", map->x) ||
        !map_pixel_axis(function, &y, swaps ? map->yx : map->yy, "map->y", map->y)) {
        return NULL;
    }
    c2d_tilemap *image = c2d_bitmap_make(
        function, &(c2d_grid_layout){x.count, y.count, {x.size, y.size}, x.first, y.first});
    if (!image) {
        return NULL;
    }
    uint8_t *bytes = image->planes[C2D_PLANE_FULL].bytes;
    uint32_t index = 0;
    for (int32_t row = 0; row < y.count; row++) {
        int32_t from = x.origin + y.origin + row * y.step;
        for (int32_t col = 0; col < x.count; col++, index++, from += x.step) {
            bytes[index / 8] |= (uint8_t)(c2d_tilemap_cell(source, (uint32_t)from) << index % 8);
        }
    }
    return indexed_bitmap(image);
}
