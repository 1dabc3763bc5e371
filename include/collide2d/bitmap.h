/** @file
 * Bitmaps, for sprites and destructible terrain: making, painting and tracing them.
 *
 * A bitmap is the union of its solid pixels, with no seams. It is a tile map that keeps one bit a
 * cell, and every call that takes a tile map takes a bitmap, except c2d_tilemap_define(). A solid
 * pixel reads as tile 1, and any tile that is not empty is stored as a solid pixel.
 *
 * c2d_shape_scaled() and c2d_shape_transformed() mirror, scale or centre a bitmap. The columns and
 * rows of the image count from its own least corner.
 */
#ifndef C2D_BITMAP_H
#define C2D_BITMAP_H

#include <collide2d/tilemap.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Makes a bitmap from an alpha channel, as any constructor in shape.h makes a shape.
 *
 * Pixel (x, y) is the closed unit square from (x, y), and is solid if
 * `alpha[y * row_stride + x * pixel_stride] >= threshold`. For RGBA, pass the first pixel's fourth
 * byte and a @p pixel_stride of 4.
 * @fails With NULL if a size is not positive or is past a tile map's limits, if @p alpha is NULL,
 * if the strides make pixels overlap or overflow, or if memory runs out.
 * @threads Any.
 * @since 1.1 */
C2D_API c2d_shape *c2d_bitmap_new(int32_t width, int32_t height, const uint8_t *alpha,
                                  size_t pixel_stride, size_t row_stride, uint8_t threshold);

/** A block of a map's cells, or of a bitmap's pixels. @since 1.1 */
typedef struct c2d_cell_region {
    int32_t col;  /**< Its first column. */
    int32_t row;  /**< Its first row. */
    int32_t cols; /**< How many columns it has. */
    int32_t rows; /**< How many rows it has. */
} c2d_cell_region;

/** Sets to @p tile every cell of a bitmap or a tile map whose centre lies in @p shape or on its
 * boundary, exactly and without allocating. Tile 0 carves.
 *
 * @p changed, which may be NULL, gets the least block that holds every cell that changed, or zeros.
 * @fails If @p map is no tile map or bitmap, on a bad pose or tile, and if @p shape is NULL, a line
 * or @p map itself.
 * @threads One, while no other uses the map.
 * @since 1.1 */
C2D_API bool c2d_tilemap_paint(c2d_shape *map, const c2d_pose *map_pose, const c2d_shape *shape,
                               const c2d_pose *pose, uint32_t tile, c2d_cell_region *changed);

/** Makes a compound of polygons with holes from a bitmap or a tile map, in the map's frame.
 *
 * Full cells that share a side are in one polygon. Those that meet only at a corner touch there.
 * With a @p tolerance of 0 the outlines are exact, with each corner rounded to float. With more,
 * corners are left out while each outline stays within that distance of the exact one, and no
 * island, hole or gap is lost. Blocking tiles that are one-way, movable, conveyors or shaped follow
 * the polygons, as a child each.
 * @fails As every constructor does, if @p map is no tile map or bitmap, on a negative tolerance,
 * and if the result would pass a limit on shapes.
 * @threads Any.
 * @since 1.1 */
C2D_API c2d_shape *c2d_tilemap_trace(const c2d_shape *map, float tolerance);

#ifdef __cplusplus
}
#endif

#endif
