/** @file
 * Tile maps: grids of tiles that act as one shape, with no seams.
 *
 * Cell (col, row) starts at (col * tile_w, row * tile_h), unrounded. It holds a tile id, with any
 * ::c2d_tile_flip bits on top. Id 0 is empty, outside the map is empty, and an id with no
 * definition is a full blocking cell. Pair queries see the blocking tiles, one-way ones included.
 *
 * A tile map can change. While it does, no other thread may use it. A bitmap (bitmap.h) counts as a
 * tile map wherever these headers name one.
 */
#ifndef C2D_TILEMAP_H
#define C2D_TILEMAP_H

#include <collide2d/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Limits on tile maps. */
enum c2d_tilemap_limit {
    C2D_MAX_TILEMAP_SIDE = 16777216,    /**< Most columns, and most rows. */
    C2D_MAX_TILEMAP_CELLS = 1073741824, /**< Most cells. */
    C2D_TILE_ID_MASK = 0x0FFFFFFF       /**< The bits of a cell that hold its tile id. */
};

/** The bits of a cell that flip its tile's shape within the cell, as Tiled stores them.
 *
 * The diagonal flip is applied first. The horizontal one is the sign bit, so C and C++ also get a
 * macro of its name that is a uint32_t; other languages convert the constant.
 */
enum c2d_tile_flip {
    C2D_FLIP_DIAGONAL = 0x20000000,       /**< Swaps x and y. */
    C2D_FLIP_VERTICAL = 0x40000000,       /**< Sends y to tile_h - y. */
    C2D_FLIP_HORIZONTAL = -0x7FFFFFFF - 1 /**< Sends x to tile_w - x. */
};
/** @cond */
#define C2D_FLIP_HORIZONTAL UINT32_C(0x80000000)
/** @endcond */

/** How a tile behaves. */
enum c2d_tile_flag {
    C2D_TILE_SENSOR = 1, /**< Reported but never blocking: water, ladders. */
    C2D_TILE_MOVABLE = 2 /**< Can be pushed into a free cell. */
};

/** What a tile id means. Start from c2d_tile_options_init(). */
typedef struct c2d_tile_options {
    uint32_t size;  /**< The struct's size in bytes. */
    uint32_t flags; /**< ::c2d_tile_flag bits. Default: 0, blocking and fixed. */
    /** The user's own bits, which filters test. Default: 1. */
    uint64_t category;
    /** Zero (the default), or the outward direction of the only side that stops a mover: up, for a
     * platform. It flips with the cell. */
    c2d_vec2 one_way;
    /** Zero (the default), or the velocity of a belt on its surface, which carries the movers that
     * stand on it. It flips with the cell, and adds to the collider's own. @since 1.1 */
    c2d_vec2 conveyor;
} c2d_tile_options;

/** A cell and what it holds. */
typedef struct c2d_cell {
    int32_t col;   /**< Its column. */
    int32_t row;   /**< Its row. */
    uint32_t tile; /**< Its tile id and flips. */
} c2d_cell;

/** Makes an empty map, as any constructor in shape.h makes a shape.
 * @fails With NULL if a size is not positive or is past a limit, or if memory runs out.
 * @threads Any. */
C2D_API c2d_shape *c2d_tilemap_new(int32_t cols, int32_t rows, float tile_w, float tile_h);

/** How CSV text numbers its tiles. */
enum c2d_csv_convention {
    C2D_CSV_TILED = 1, /**< -1 is empty, and id n becomes n + 1 and keeps its flips. */
    C2D_CSV_LDTK = 2   /**< 0 is empty, and ids stay as they are. */
};

/** Makes a map from @p length bytes of CSV in a ::c2d_csv_convention, one line a row.
 * @fails As c2d_tilemap_new() does, and with ::C2D_ERROR_PARSE, giving line and column, on a ragged
 * row or a bad cell.
 * @threads Any. */
C2D_API c2d_shape *c2d_tilemap_from_csv(const char *text, size_t length, int32_t convention,
                                        float tile_w, float tile_h);

/** Writes the map's size in cells and the size of a cell. Any of the four may be NULL.
 * @fails If @p map is no tile map.
 * @threads Any. */
C2D_API bool c2d_tilemap_size(const c2d_shape *map, int32_t *cols, int32_t *rows, float *tile_w,
                              float *tile_h);

/** Sets one cell to a tile id and its flips.
 * @fails If @p map is no tile map or the cell is outside it.
 * @threads One, while no other uses the map. */
C2D_API bool c2d_tilemap_set(c2d_shape *map, int32_t col, int32_t row, uint32_t tile);

/** Gives one cell's tile id and flips.
 * @fails With 0 if @p map is no tile map or the cell is outside it.
 * @threads Any. */
C2D_API uint32_t c2d_tilemap_get(const c2d_shape *map, int32_t col, int32_t row);

/** Sets a block of @p cols by @p rows cells that starts at (col, row) from @p tiles, row by row.
 * @fails If @p map is no tile map or the block reaches outside it.
 * @threads One, while no other uses the map. */
C2D_API bool c2d_tilemap_write(c2d_shape *map, int32_t col, int32_t row, int32_t cols, int32_t rows,
                               const uint32_t *tiles);

/** Copies a block of @p cols by @p rows cells that starts at (col, row) to @p tiles, row by row.
 * @fails If @p map is no tile map or the block reaches outside it.
 * @threads Any. */
C2D_API bool c2d_tilemap_read(const c2d_shape *map, int32_t col, int32_t row, int32_t cols,
                              int32_t rows, uint32_t *tiles);

/** Sets the defaults in @p options, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_tile_options_init(c2d_tile_options *options, size_t size);

/** Defines a tile id, for the cells that hold it now or later.
 *
 * @p shape is measured from the start of the cell and may reach beyond it; the map keeps a
 * reference. NULL is the full cell, whatever its flips. NULL @p options are the defaults.
 * @fails If @p map is no tile map or is a bitmap, @p id is 0 or has flips, @p shape is a line or a
 * tile map, an option is invalid, or memory runs out.
 * @threads One, while no other uses the map. */
C2D_API bool c2d_tilemap_define(c2d_shape *map, uint32_t id, const c2d_shape *shape,
                                const c2d_tile_options *options);

/** Reads back what a tile id means, ignoring flips.
 *
 * The shape is lent until the id is defined again, and is NULL for a full cell. @p options must
 * have its size set. Either may be NULL.
 * @fails If @p map is no tile map or the id is 0.
 * @threads Any. */
C2D_API bool c2d_tilemap_definition(const c2d_shape *map, uint32_t id, const c2d_shape **shape,
                                    c2d_tile_options *options);

/** Finds the cell under a point, and returns false if there is none.
 *
 * A point on the line between two cells belongs to the one with the greater column or row.
 * @fails As a query does, and if @p map is no tile map.
 * @threads Any. */
C2D_API bool c2d_tilemap_cell_at(const c2d_shape *map, const c2d_pose *pose, float x, float y,
                                 c2d_cell *out);

/** Lists up to @p capacity cells whose tiles overlap @p shape, row by row, and returns how many
 * there are. Sensors count. Only tiles whose category shares a bit with @p mask are listed.
 * @fails With 0, as a query does, and if @p map is no tile map.
 * @threads Any. */
C2D_API size_t c2d_tilemap_cells(const c2d_shape *map, const c2d_pose *map_pose,
                                 const c2d_shape *shape, const c2d_pose *pose, uint64_t mask,
                                 c2d_cell *cells, size_t capacity);

/** Pushes the tile at (col, row) one cell along an axis, and tells whether it moved.
 *
 * It moves if it is movable and the next cell is in the map and empty.
 * @fails If @p map is no tile map, the cell is outside it, or the step is not one cell along an
 * axis.
 * @threads One, while no other uses the map. */
C2D_API bool c2d_tilemap_push(c2d_shape *map, int32_t col, int32_t row, int32_t step_col,
                              int32_t step_row);

#ifdef __cplusplus
}
#endif

#endif
