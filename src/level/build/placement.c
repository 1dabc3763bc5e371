/* Affine maps, and where Tiled draws cells, objects and images. */
#include "level/build/geometry.h"

#include <math.h>
#include <string.h>

c2d_matrix c2d_matrix_then(c2d_matrix first, c2d_matrix second) {
    c2d_xy origin = c2d_matrix_apply(second, (c2d_xy){first.x, first.y});
    return (c2d_matrix){second.xx * first.xx + second.xy * first.yx,
                        second.yx * first.xx + second.yy * first.yx,
                        second.xx * first.xy + second.xy * first.yy,
                        second.yx * first.xy + second.yy * first.yy,
                        origin.x,
                        origin.y};
}

c2d_matrix c2d_matrix_turn(double degrees) {
    const double radians_per_degree = 0.017453292519943295;
    double within_turn = fmod(degrees, 360);
    double quarters = floor(within_turn / 90 + 0.5);
    c2d_pose rest = {0, 0, 1, 0};
    (void)c2d_pose_set(&rest, 0, 0, (float)((within_turn - 90 * quarters) * radians_per_degree));
    c2d_matrix turn = {rest.c, rest.s, -rest.s, rest.c, 0, 0};
    for (int i = ((int)quarters + 4) % 4; i > 0; i--) {
        turn = c2d_matrix_then(turn, (c2d_matrix){0, 1, -1, 0, 0, 0});
    }
    return turn;
}

static float rounded(double value) {
    if (fabs(value) <= C2D_MAX_COORDINATE) {
        return (float)value + 0.0F;
    }
    return value < 0 ? -(float)C2D_MAX_COORDINATE : (float)C2D_MAX_COORDINATE;
}

c2d_vec2 c2d_xy_rounded(c2d_xy p) { return (c2d_vec2){rounded(p.x), rounded(p.y)}; }

/* A staggered grid is a hexagonal one whose sides have no length. Along each axis a hexagon is a
 * slope, a side and a slope. Tiled gives a slope whole pixels, so an odd size loses one. */
typedef struct hexagon {
    c2d_xy slope, step, size;
} hexagon;

static hexagon hexagon_of(const c2d_tile_grid *tile_grid) {
    double length = tile_grid->orientation == C2D_HEXAGONAL ? tile_grid->side : 0;
    c2d_xy side = {tile_grid->stagger_x ? length : 0, tile_grid->stagger_x ? 0 : length};
    c2d_xy slope = {trunc((tile_grid->cell.x - side.x) / 2),
                    trunc((tile_grid->cell.y - side.y) / 2)};
    c2d_xy step = {slope.x + side.x, slope.y + side.y};
    return (hexagon){slope, step, {step.x + slope.x, step.y + slope.y}};
}

static bool is_staggered(const c2d_tile_grid *tile_grid) {
    return tile_grid->orientation == C2D_STAGGERED || tile_grid->orientation == C2D_HEXAGONAL;
}

c2d_xy c2d_tile_grid_origin(const c2d_tile_grid *tile_grid, int32_t col, int32_t row) {
    double c = col;
    double r = row;
    if (is_staggered(tile_grid)) {
        hexagon h = hexagon_of(tile_grid);
        bool odd = (tile_grid->stagger_x ? col : row) % 2 != 0;
        double shift = odd != tile_grid->stagger_even ? 1 : 0;
        return tile_grid->stagger_x ? (c2d_xy){c * h.step.x, r * h.size.y + shift * h.step.y}
                                    : (c2d_xy){c * h.size.x + shift * h.step.x, r * h.step.y};
    }
    c2d_xy cell = tile_grid->cell;
    if (tile_grid->orientation == C2D_ISOMETRIC) {
        return (c2d_xy){c2d_tile_grid_projection(tile_grid).x + (c - r - 1) * cell.x / 2,
                        (c + r) * cell.y / 2};
    }
    return (c2d_xy){c * cell.x + r * tile_grid->skew.x, r * cell.y + c * tile_grid->skew.y};
}

size_t c2d_tile_grid_outline(const c2d_tile_grid *tile_grid, c2d_xy *corners) {
    if (is_staggered(tile_grid)) {
        hexagon h = hexagon_of(tile_grid);
        const c2d_xy outline[] = {{0, h.step.y},        {0, h.slope.y},        {h.slope.x, 0},
                                  {h.step.x, 0},        {h.size.x, h.slope.y}, {h.size.x, h.step.y},
                                  {h.step.x, h.size.y}, {h.slope.x, h.size.y}};
        size_t count = 0;
        for (size_t i = 0; i < C2D_CELL_CORNERS; i++) {
            c2d_xy next = outline[(i + 1) % C2D_CELL_CORNERS];
            corners[count] = outline[i];
            count += next.x != outline[i].x || next.y != outline[i].y;
        }
        return count;
    }
    double w = tile_grid->cell.x;
    double h = tile_grid->cell.y;
    c2d_xy skew = tile_grid->skew;
    const c2d_xy diamond[] = {{w / 2, 0}, {w, h / 2}, {w / 2, h}, {0, h / 2}};
    const c2d_xy sheared[] = {{0, 0}, {w, skew.y}, {w + skew.x, h + skew.y}, {skew.x, h}};
    memcpy(corners, tile_grid->orientation == C2D_ISOMETRIC ? diamond : sheared, sizeof diamond);
    return 4;
}

c2d_xy c2d_tile_grid_anchor(const c2d_tile_grid *tile_grid) {
    return is_staggered(tile_grid) ? (c2d_xy){0, hexagon_of(tile_grid).size.y}
                                   : (c2d_xy){tile_grid->skew.x, tile_grid->cell.y};
}

c2d_matrix c2d_tile_grid_projection(const c2d_tile_grid *tile_grid) {
    c2d_xy cell = tile_grid->cell;
    if (tile_grid->orientation == C2D_ISOMETRIC) {
        double stretch = cell.x / (2 * cell.y);
        return (c2d_matrix){stretch, 0.5, -stretch, 0.5, floor(tile_grid->rows * cell.x / 2), 0};
    }
    return (c2d_matrix){1, tile_grid->skew.y / cell.x, tile_grid->skew.x / cell.y, 1, 0, 0};
}

c2d_matrix c2d_image_to_box(const c2d_tile_style *style, c2d_xy image, c2d_xy box, uint32_t flips,
                            bool hexagonal) {
    c2d_xy scale = {box.x / image.x, box.y / image.y};
    if (style->keeps_aspect) {
        scale.x = scale.y = scale.x < scale.y ? scale.x : scale.y;
    }
    c2d_xy centre = {box.x / 2 + style->offset.x * scale.x, box.y / 2 + style->offset.y * scale.y};
    c2d_matrix m = c2d_matrix_then(c2d_matrix_shift(-image.x / 2, -image.y / 2),
                                   c2d_matrix_scale(scale.x, scale.y));
    if (!hexagonal && (flips & C2D_FLIP_DIAGONAL)) {
        /* The box turns on its side too, and keeps its bottom left corner. */
        m = c2d_matrix_then(m, (c2d_matrix){0, 1, 1, 0, 0, 0});
        centre.x += (box.y - box.x) / 2;
        centre.y += (box.y - box.x) / 2;
    }
    m = c2d_matrix_then(m, c2d_matrix_scale(flips & (uint32_t)C2D_FLIP_HORIZONTAL ? -1 : 1,
                                            flips & C2D_FLIP_VERTICAL ? -1 : 1));
    if (hexagonal) {
        m = c2d_matrix_then(m, c2d_matrix_turn((flips & C2D_FLIP_DIAGONAL ? 60 : 0) +
                                               (flips & C2D_HEX_TURN_120 ? 120 : 0)));
    }
    return c2d_matrix_then(m, c2d_matrix_shift(centre.x, centre.y));
}
