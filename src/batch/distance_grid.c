/* Building the distance grid: conservative rasterisation of the boundary, a scanline fill of the
 * interior, and a two-pass Chebyshev distance transform. */
#include "batch/distance_grid.h"

#include "base/pose.h"
#include "collide/traversal/parts.h"
#include "shape/composite.h"
#include "spatial/box.h"

/* The states of a cell while it is drawn. The border is always outside. */
enum { REACHED = 0, UNKNOWN = 253, OUTSIDE = 254, BORDER = 2, MOST_ACROSS = 1024 };

typedef struct rasteriser {
    c2d_search search;
    c2d_distance_grid *grid;
    c2d_dvec corner; /* of the first cell, in the shape's frame */
    double scale;    /* cells to a unit */
    uint8_t outside; /* what a cell outside the shape starts as */
} rasteriser;

size_t c2d_distance_grid_cost(const c2d_shape *shape) {
    size_t pieces = c2d_shape_is_convex(shape) ? c2d_convex_count(&shape->convex)
                                               : c2d_composite_of(shape)->part_count;
    return C2D_DISTANCE_GRID_CELLS / 8 + 4 * pieces;
}

/* Takes the most cells to a unit for which (w s + spare) (h s + spare) of them fit. */
static bool lay_out(rasteriser *d, c2d_box extent) {
    const double spare = 2 * BORDER + 1;
    c2d_dvec size = c2d_sub(c2d_widen(extent.max), c2d_widen(extent.min));
    double linear = spare * (size.x + size.y);
    double room = C2D_DISTANCE_GRID_CELLS - 1 - spare * spare;
    d->scale = c2d_min(2 * room / (linear + sqrt(linear * linear + 4 * size.x * size.y * room)),
                       MOST_ACROSS / c2d_max(size.x, size.y));
    if (!(d->scale < 1e15 && d->scale * c2d_box_magnitude(extent) < 0x1p20)) {
        return false;
    }
    d->corner = c2d_add_scaled(c2d_widen(extent.min), (c2d_dvec){BORDER, BORDER}, -1 / d->scale);
    d->grid->cols = (uint32_t)(size.x * d->scale + spare);
    d->grid->rows = (uint32_t)(size.y * d->scale + spare);
    return true;
}

/* Marks the cells within `reach` of an edge along both axes, all measured in cells. */
static void rasterise_edge(c2d_distance_grid *grid, c2d_dvec from, c2d_dvec to, double reach) {
    c2d_dvec low = from.y < to.y ? from : to;
    c2d_dvec span = c2d_sub(from.y < to.y ? to : from, low);
    double per_row = 1 / (span.y + 0x1p-40);
    for (int32_t row = (int32_t)(low.y - reach); row <= low.y + span.y + reach; row++) {
        double enters = low.x + span.x * c2d_clamp((row - reach - low.y) * per_row, 0, 1);
        double leaves = low.x + span.x * c2d_clamp((row + 1 + reach - low.y) * per_row, 0, 1);
        uint8_t *cells = grid->cells + (size_t)row * grid->cols;
        int32_t last = (int32_t)(c2d_max(enters, leaves) + reach);
        for (int32_t col = (int32_t)(c2d_min(enters, leaves) - reach); col <= last; col++) {
            cells[col] = REACHED;
        }
    }
}

static c2d_dvec in_cells(const rasteriser *d, c2d_vec2 point) {
    return c2d_scale(c2d_sub(c2d_widen(point), d->corner), d->scale);
}

/* The margin is drawn a quarter wider, which covers the rounding here many times over. */
static bool rasterise_part(c2d_search *search, const c2d_part *part) {
    rasteriser *d = (rasteriser *)search;
    double reach = part->radius * C2D_RADIUS_ALLOWANCE * d->scale + 1.25 * C2D_DISTANCE_GRID_MARGIN;
    for (uint32_t i = 0; i < (part->count == 2 ? 1 : part->count); i++) {
        if (!c2d_part_edge_is_seam(part, i)) {
            rasterise_edge(d->grid, in_cells(d, part->points[i]),
                           in_cells(d, part->points[c2d_part_next(part, i)]), reach);
        }
    }
    return true;
}

static uint8_t state_of_cell(const rasteriser *d, const c2d_shape *shape, uint32_t col,
                             uint32_t row) {
    c2d_vec2 middle =
        c2d_narrow(c2d_add_scaled(d->corner, (c2d_dvec){col + 0.5, row + 0.5}, 1 / d->scale));
    c2d_part probe = c2d_part_of(&middle, 1, 0, &c2d_identity_pose);
    return c2d_part_meets_shape(&probe, (c2d_vec2){0, 0}, shape, &c2d_identity_pose)
               ? C2D_DISTANCE_GRID_INSIDE
               : d->outside;
}

/* No outline divides a run of cells that none reaches, nor parts it from such a cell above it. */
static void fill_row(const rasteriser *d, const c2d_shape *shape, uint32_t row) {
    uint32_t cols = d->grid->cols;
    uint8_t *cells = d->grid->cells + (size_t)row * cols;
    const uint8_t *above = cells - cols;
    for (uint32_t col = 0; col < cols; col++) {
        if (cells[col] == REACHED) {
            continue;
        }
        const uint8_t *reached = memchr(cells + col, REACHED, cols - col);
        uint32_t end = reached ? (uint32_t)(reached - cells) : cols;
        uint8_t state = REACHED;
        for (uint32_t i = col; i < end && state == REACHED; i++) {
            state = above[i];
        }
        memset(cells + col, state == REACHED ? state_of_cell(d, shape, col, row) : state,
               end - col);
        col = end;
    }
}

C2D_INLINE uint8_t lesser(uint8_t a, uint8_t b) { return a < b ? a : b; }

/* Lowers a row's steps to one more than those of the three cells beside each in another row. */
static void follow_row(uint8_t *restrict cells, const uint8_t *restrict other, size_t cols) {
    for (size_t col = 1; col + 1 < cols; col++) {
        uint8_t least = lesser(lesser(other[col - 1], other[col + 1]), lesser(other[col], UNKNOWN));
        cells[col] = cells[col] == C2D_DISTANCE_GRID_INSIDE
                         ? C2D_DISTANCE_GRID_INSIDE
                         : lesser(cells[col], (uint8_t)(least + 1));
    }
}

/* Lowers a row's steps to those from the nearest reached cell on one side. */
static void follow_along(uint8_t *cells, ptrdiff_t step, ptrdiff_t cols) {
    uint32_t steps = OUTSIDE;
    for (ptrdiff_t i = 0; i < cols; i++) {
        uint8_t cell = cells[i * step];
        steps = cell <= steps ? cell : steps + 1;
        cells[i * step] = cell == C2D_DISTANCE_GRID_INSIDE ? cell : (uint8_t)steps;
    }
}

/* A shortest way from a reached cell runs along its row, and then changes rows at every step. The
 * first and last columns take the steps of their neighbours, which are no more. */
static void count_steps(c2d_distance_grid *grid) {
    size_t cols = grid->cols;
    uint8_t *const end = grid->cells + cols * grid->rows;
    for (uint8_t *row = grid->cells; row < end; row += cols) {
        follow_along(row, 1, (ptrdiff_t)grid->cols);
        follow_along(row + cols - 1, -1, (ptrdiff_t)grid->cols);
    }
    for (uint8_t *row = grid->cells + cols; row < end; row += cols) {
        follow_row(row, row - cols, cols);
    }
    for (uint8_t *row = end - cols; row > grid->cells; row -= cols) {
        follow_row(row - cols, row, cols);
    }
    for (uint8_t *row = grid->cells; row < end; row += cols) {
        row[0] = row[1];
        row[cols - 1] = row[cols - 2];
    }
}

/* The transpose undoes a pose's rotation but for its square. */
static void set_grid_transform(const rasteriser *d, const c2d_pose *pose, c2d_vec2 origin) {
    c2d_frame frame = c2d_frame_of(pose);
    c2d_dvec to_cols = c2d_scale(frame.x_axis, d->scale / c2d_dot(frame.x_axis, frame.x_axis));
    c2d_dvec zero = c2d_sub(c2d_widen(origin), c2d_frame_position(&frame));
    c2d_dvec position = {c2d_dot(to_cols, zero), c2d_cross(to_cols, zero)};
    d->grid->to_cols = c2d_narrow(to_cols);
    d->grid->to_rows = c2d_narrow(c2d_left(to_cols));
    d->grid->offset = c2d_narrow(c2d_add_scaled(position, d->corner, -d->scale));
    d->grid->per_length = (float)(1.001 * d->scale);
}

bool c2d_distance_grid_build(c2d_distance_grid *grid, const c2d_shape *shape, const c2d_pose *pose,
                             c2d_vec2 origin, bool for_points) {
    rasteriser d = {
        .search.visit = rasterise_part, .grid = grid, .outside = for_points ? 1 : OUTSIDE};
    if (!lay_out(&d, c2d_shape_extent(shape))) {
        return false;
    }
    memset(grid->cells, d.outside, grid->cols);
    memset(grid->cells + grid->cols, UNKNOWN, (size_t)grid->cols * (grid->rows - 1));
    c2d_visit_parts(shape, &c2d_identity_pose, &d.search);
    for (uint32_t row = 1; row < grid->rows; row++) {
        fill_row(&d, shape, row);
    }
    if (!for_points) {
        count_steps(grid);
    }
    set_grid_transform(&d, pose, origin);
    return true;
}
