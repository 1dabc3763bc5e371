/* For searches that find a tile map's cells in its rows of bits, without the pyramid. */
#ifndef C2D_COLLIDE_TRAVERSAL_TILE_CELL_H
#define C2D_COLLIDE_TRAVERSAL_TILE_CELL_H

#include "collide/traversal/descent.h"
#include "shape/tile_storage.h"

/* The cells, of `count` along an axis, that meet a span given in cells. The slack is far more than
 * the rounding of a number below 2^24. False if there are none. */
C2D_INLINE bool c2d_cells_in_span(double low, double high, int32_t count, uint32_t cells[2]) {
    double first = c2d_max(low - 0x1p-24, 0);
    double last = c2d_min(high + 0x1p-24, count - 0.5);
    if (first >= count || last < 0) {
        return false;
    }
    cells[0] = (uint32_t)(int32_t)first;
    cells[1] = (uint32_t)(int32_t)last;
    return true;
}

/* Offers the parts of a filled cell, if its category passes the search's filter. The caller chooses
 * whether it may be a sensor. Returns false if the visitor stopped it. */
C2D_INLINE bool c2d_descend_cell(c2d_descent *walk, const c2d_tilemap *map, const c2d_pose *pose,
                                 uint32_t col, uint32_t row) {
    c2d_search *search = walk->search;
    uint32_t index = row * (uint32_t)map->cols + col;
    uint32_t cell = c2d_tilemap_cell(map, index);
    const c2d_tile *tile = c2d_tilemap_tile(map, cell);
    if (search->scope.tiles.by_category && !(tile->options.category & search->scope.tiles.mask)) {
        return true;
    }
    search->tile = cell;
    search->tile_options = &tile->options;
    uint32_t flips = tile->shape ? cell : 0;
    bool diagonal = flips & C2D_FLIP_DIAGONAL;
    bool horizontal = flips & (uint32_t)C2D_FLIP_HORIZONTAL;
    bool vertical = flips & C2D_FLIP_VERTICAL;
    walk->part = (c2d_part){.frame = c2d_frame_of_cell(pose, c2d_tile_origin(map, flips, col, row),
                                                       diagonal, horizontal, vertical),
                            .points = map->full_cell,
                            .count = 4,
                            .magnitude = map->cell_magnitude,
                            .mirrored = diagonal ^ horizontal ^ vertical,
                            .ids = {index, C2D_NO_PART}};
    return tile->shape ? c2d_descend_bounded(walk, tile->shape, 1)
                       : search->visit(search, &walk->part);
}

#endif
