/* The extent of any shape. */
#include "shape/composite.h"
#include "shape/tile_storage.h"

static c2d_box tilemap_extent(const c2d_tilemap *map) {
    return c2d_box_around(c2d_sub(c2d_cell_start(map, 0, 0), map->overhang),
                          c2d_add(c2d_cell_start(map, map->cols, map->rows), map->overhang));
}

c2d_box c2d_shape_extent(const c2d_shape *shape) {
    if (c2d_shape_is_grid(shape)) {
        return tilemap_extent(c2d_tilemap_of(shape));
    }
    if (shape->convex.tag == C2D_TAG_LINE) {
        return (c2d_box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    }
    return c2d_shape_is_convex(shape) ? c2d_grown_box(shape->convex.core, shape->convex.radius)
                                      : c2d_composite_of(shape)->extent;
}
