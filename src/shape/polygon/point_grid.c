/* Building the uniform grid for point-in-polygon tests, by a counting sort of the edges. */
#include "shape/polygon/point_grid.h"

#include "base/memory.h"

/* Edges are listed with twice the margin that is promised, which covers the rounding here and in a
 * query: below 2^-30 cells, as a side has fewer than 2^16. */
#define REACH (2 * C2D_GRID_MARGIN)

enum { MAX_SIDE = 32768, ROWS_PER_EDGE = 4 };

static uint32_t count_boundary(const c2d_pieces *pieces) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pieces->starts[pieces->count]; i++) {
        count += !(pieces->labels[i] & C2D_LABEL_SEAM);
    }
    return count;
}

static void list_boundary(const c2d_pieces *pieces, c2d_grid_edge *edges) {
    for (uint32_t piece = 0; piece < pieces->count; piece++) {
        uint32_t start = pieces->starts[piece];
        uint32_t end = pieces->starts[piece + 1];
        for (uint32_t i = end - 1, next = start; next < end; i = next++) {
            c2d_vec2 a = pieces->points[i];
            c2d_vec2 b = pieces->points[next];
            if (!(pieces->labels[i] & C2D_LABEL_SEAM)) {
                *edges++ = a.y < b.y ? (c2d_grid_edge){a, b} : (c2d_grid_edge){b, a};
            }
        }
    }
}

static uint32_t grid_side_of(double cells) { return (uint32_t)c2d_clamp(cells, 2, MAX_SIDE); }

/* Sets the origin, scale and size. Of the grids with so many cells, the one whose lines cut the
 * boundary least has as many cuts across as down. */
static void choose_cells(c2d_grid *grid) {
    c2d_dvec low = c2d_widen(grid->edges[0].low);
    c2d_dvec high = low;
    c2d_dvec travel = {0, 0};
    for (uint32_t i = 0; i < grid->edge_count; i++) {
        c2d_dvec a = c2d_widen(grid->edges[i].low);
        c2d_dvec b = c2d_widen(grid->edges[i].high);
        low = (c2d_dvec){c2d_min(low.x, c2d_min(a.x, b.x)), c2d_min(low.y, a.y)};
        high = (c2d_dvec){c2d_max(high.x, c2d_max(a.x, b.x)), c2d_max(high.y, b.y)};
        travel = c2d_add(travel, (c2d_dvec){fabs(b.x - a.x), b.y - a.y});
    }
    /* No thinner than this, the extent is positive and the origin rounds by far less than REACH. */
    double least = 0x1p-24 * (c2d_norm1(low) + c2d_norm1(high));
    c2d_dvec extent = {c2d_max(high.x - low.x, least), c2d_max(high.y - low.y, least)};
    c2d_dvec laps = {c2d_max(travel.x / extent.x, 1), c2d_max(travel.y / extent.y, 1)};

    double edges = grid->edge_count;
    double cells = c2d_min(64 * edges, 4 * edges + 16384);
    grid->rows =
        grid_side_of(c2d_min(sqrt(cells * laps.x / laps.y), ROWS_PER_EDGE * edges / laps.y));
    grid->columns = grid_side_of(cells / grid->rows);
    grid->size = (c2d_dvec){grid->columns, grid->rows};

    /* A border of twice the reach keeps every edge's cells in the grid, and all beyond it clear. */
    grid->scale =
        (c2d_dvec){(grid->size.x - 4 * REACH) / extent.x, (grid->size.y - 4 * REACH) / extent.y};
    grid->origin = (c2d_dvec){low.x - 2 * REACH / grid->scale.x, low.y - 2 * REACH / grid->scale.y};
    grid->margin = C2D_GRID_MARGIN / c2d_max(grid->scale.x, grid->scale.y);
}

/* An edge, in cells. */
typedef struct grid_stroke {
    c2d_dvec low, high;
    uint32_t first_row, last_row;
} grid_stroke;

static grid_stroke stroke_of(const c2d_grid *grid, uint32_t edge) {
    c2d_dvec low = c2d_grid_place(grid, c2d_widen(grid->edges[edge].low));
    c2d_dvec high = c2d_grid_place(grid, c2d_widen(grid->edges[edge].high));
    return (grid_stroke){low, high, (uint32_t)(low.y - REACH), (uint32_t)(high.y + REACH)};
}

/* The first and last columns that an edge comes near within a row. */
static void edge_columns(const grid_stroke *edge, uint32_t row, uint32_t *first, uint32_t *last) {
    double enter = edge->low.x;
    double leave = edge->high.x;
    double rise = edge->high.y - edge->low.y;
    if (rise > REACH) {
        double slope = (edge->high.x - edge->low.x) / rise;
        enter = edge->low.x + slope * c2d_clamp(row - REACH - edge->low.y, 0, rise);
        leave = edge->low.x + slope * c2d_clamp(row + 1 + REACH - edge->low.y, 0, rise);
    }
    *first = (uint32_t)(c2d_min(enter, leave) - REACH);
    *last = (uint32_t)(c2d_max(enter, leave) + REACH);
}

/* What a cell holds while the grid is built. */
typedef struct tally {
    int32_t opened; /* edges whose first column this is, less those whose last it is */
    uint32_t ended; /* twice the edges whose last column it is, plus the parity of those among them
                       that cross the middle of the row */
} tally;

static void tally_edges(const c2d_grid *grid, tally *tallies) {
    for (uint32_t i = 0; i < grid->edge_count; i++) {
        grid_stroke edge = stroke_of(grid, i);
        for (uint32_t row = edge.first_row; row <= edge.last_row; row++) {
            uint32_t first, last;
            edge_columns(&edge, row, &first, &last);
            tally *cells = tallies + (size_t)row * grid->columns;
            cells[first].opened++;
            cells[last].opened--;
            bool crosses = (edge.low.y > row + 0.5) != (edge.high.y > row + 0.5);
            cells[last].ended = (cells[last].ended + 2) ^ crosses;
        }
    }
}

/* Gives the length of the lists. Once they are allocated, it also writes their closing states, and
 * points each cell that is not clear just past the edges that end in it. */
static size_t lay_out_runs(const c2d_grid *grid, const tally *tallies) {
    size_t length = 0;
    for (size_t row = 0, cell = 0; row < grid->rows; row++) {
        uint32_t state = C2D_GRID_OUTSIDE;
        int32_t open = 0;
        for (uint32_t column = 0; column < grid->columns; column++, cell++) {
            open += tallies[cell].opened;
            uint32_t ended = tallies[cell].ended;
            bool is_clear = open == 0 && ended == 0;
            state ^= ended & 1;
            length += ended / 2;
            bool ends_run = ended != 0 && open == 0 &&
                            (column + 1 == grid->columns ||
                             (tallies[cell + 1].opened == 0 && tallies[cell + 1].ended == 0));
            if (grid->lists) {
                grid->cells[cell] = is_clear ? state : (uint32_t)length;
                grid->lists[length] = state;
            }
            length += ends_run;
        }
    }
    return length + 1;
}

/* Each edge steps its last cell's pointer back, which leaves it at the first of them. */
static void fill_lists(const c2d_grid *grid) {
    for (uint32_t i = 0; i < grid->edge_count; i++) {
        grid_stroke edge = stroke_of(grid, i);
        for (uint32_t row = edge.first_row; row <= edge.last_row; row++) {
            uint32_t first, last;
            edge_columns(&edge, row, &first, &last);
            grid->lists[--grid->cells[(size_t)row * grid->columns + last]] = i;
        }
    }
}

/* Grows the block that holds the grid and its edges to take the cells and lists too. */
static c2d_grid *add_cells(const char *function, c2d_grid *grid) {
    size_t cell_count = (size_t)grid->columns * grid->rows;
    tally *tallies = c2d_allocate_zeroed(function, cell_count, sizeof *tallies);
    if (!tallies) {
        return NULL;
    }
    tally_edges(grid, tallies);
    size_t words = (sizeof *grid + grid->edge_count * sizeof *grid->edges) / sizeof(uint32_t) +
                   cell_count + lay_out_runs(grid, tallies);
    c2d_grid *grown = c2d_resize(function, grid, words, sizeof(uint32_t));
    if (grown) {
        grown->edges = (c2d_grid_edge *)(grown + 1);
        grown->cells = (uint32_t *)(grown->edges + grown->edge_count);
        grown->lists = grown->cells + cell_count;
        lay_out_runs(grown, tallies);
        fill_lists(grown);
    }
    c2d_free(tallies);
    return grown;
}

void *c2d_locator_new(const char *function, const c2d_pieces *pieces) {
    uint32_t edge_count = count_boundary(pieces);
    c2d_grid *grid = c2d_allocate(function, 1, sizeof *grid + edge_count * sizeof *grid->edges);
    if (!grid) {
        return NULL;
    }
    *grid = (c2d_grid){.edge_count = edge_count, .edges = (c2d_grid_edge *)(grid + 1)};
    list_boundary(pieces, grid->edges);
    choose_cells(grid);
    c2d_grid *whole = add_cells(function, grid);
    if (!whole) {
        c2d_free(grid);
    }
    return whole;
}
