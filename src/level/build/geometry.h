/* Where things go: affine maps, the grids of Tiled's orientations, and the shapes that editors
 * draw. All is worked out in doubles, and rounded to float once. */
#ifndef C2D_LEVEL_BUILD_GEOMETRY_H
#define C2D_LEVEL_BUILD_GEOMETRY_H

#include "level/loader.h"

typedef struct c2d_xy {
    double x, y;
} c2d_xy;

/* As c2d_affine. */
typedef struct c2d_matrix {
    double xx, yx, xy, yy, x, y;
} c2d_matrix;

static inline c2d_matrix c2d_matrix_shift(double x, double y) {
    return (c2d_matrix){1, 0, 0, 1, x, y};
}

static inline c2d_matrix c2d_matrix_scale(double x, double y) {
    return (c2d_matrix){x, 0, 0, y, 0, 0};
}

static inline c2d_xy c2d_matrix_apply(c2d_matrix m, c2d_xy p) {
    return (c2d_xy){m.xx * p.x + m.xy * p.y + m.x, m.yx * p.x + m.yy * p.y + m.y};
}

/* The map that applies `first` and then `second`. */
c2d_matrix c2d_matrix_then(c2d_matrix first, c2d_matrix second);

/* Clockwise, with y down. Quarter turns are exact. */
c2d_matrix c2d_matrix_turn(double degrees);

/* Rounded to float, and held within the range of coordinates. */
c2d_vec2 c2d_xy_rounded(c2d_xy p);

typedef enum c2d_orientation {
    C2D_ORTHOGONAL,
    C2D_ISOMETRIC,
    C2D_STAGGERED,
    C2D_HEXAGONAL,
    C2D_OBLIQUE
} c2d_orientation;

typedef struct c2d_tile_grid {
    c2d_orientation orientation;
    c2d_xy cell;       /* the size of a cell's box */
    double rows;       /* of the map, which places an isometric one's origin */
    double side;       /* of a hexagon */
    bool stagger_x;    /* columns are shifted, rather than rows */
    bool stagger_even; /* the even ones are */
    c2d_xy skew;
} c2d_tile_grid;

enum { C2D_CELL_CORNERS = 8, C2D_HEX_TURN_120 = 0x10000000 };

/* The point that a cell's outline and anchor are measured from. */
c2d_xy c2d_tile_grid_origin(const c2d_tile_grid *tile_grid, int32_t col, int32_t row);

/* Writes up to C2D_CELL_CORNERS points, which may repeat, and returns how many. */
size_t c2d_tile_grid_outline(const c2d_tile_grid *tile_grid, c2d_xy *corners);

/* Where the bottom left corner of a tile's image goes. */
c2d_xy c2d_tile_grid_anchor(const c2d_tile_grid *tile_grid);

/* From the units in which objects are stored to pixels. */
c2d_matrix c2d_tile_grid_projection(const c2d_tile_grid *tile_grid);

/* How a tileset draws its tiles. */
typedef struct c2d_tile_style {
    c2d_xy offset;
    int alignment;        /* 0 for unspecified, or 1 to 9, row by row from the top left */
    bool fills_cell;      /* images in a layer are scaled to the cell */
    bool keeps_aspect;    /* by the same factor both ways */
    c2d_tile_grid shapes; /* the grid that collision shapes are drawn on */
} c2d_tile_style;

/* From a tile's image to the box, with its top left at 0, that the image is drawn in. */
c2d_matrix c2d_image_to_box(const c2d_tile_style *style, c2d_xy image, c2d_xy box, uint32_t flips,
                            bool hexagonal);

typedef enum c2d_editor_shape_kind {
    C2D_EDITOR_RECT,
    C2D_EDITOR_ELLIPSE,
    C2D_EDITOR_CAPSULE,
    C2D_EDITOR_POINT,
    C2D_EDITOR_POLYGON,
    C2D_EDITOR_POLYLINE,
    C2D_EDITOR_TEXT
} c2d_editor_shape_kind;

/* In a frame of its own: a box from 0 to `size`, or points. */
typedef struct c2d_editor_shape {
    c2d_editor_shape_kind kind;
    c2d_xy size;
    const c2d_xy *points;
    size_t point_count;
} c2d_editor_shape;

/* What an editor shape counts for against the limit on shapes. */
static inline uint64_t c2d_editor_shape_cost(size_t point_count) { return 1 + point_count / 8; }

/* What can be wrong with an editor shape without failing the level. */
typedef enum c2d_shape_warning {
    C2D_WARN_NONE,
    C2D_WARN_NO_SIZE,
    C2D_WARN_NO_AREA,
    C2D_WARN_CROSSED,
    C2D_WARN_TANGLED,
    C2D_WARN_OUT_OF_RANGE
} c2d_shape_warning;

/* Makes the image of an editor shape, owned by the loader, or fails with NULL. */
c2d_shape *c2d_editor_shape_build(c2d_loader *loader, const c2d_editor_shape *drawn,
                                  c2d_matrix matrix, uint32_t line, c2d_shape_warning *warning);

#endif
