/* The contacts within a crowd, from a uniform grid that is kept as a sorted list of cells.
 *
 * The world's own pairs will not do: its masks may hide them, and a pile has as many as the square
 * of its size. Here each body has a bounded number, and a pile thins out over several calls. */
#include "base/memory.h"
#include "shape/shape.h"
#include "spatial/radix.h"
#include "world/separate/crowd.h"
#include "world/separate/tolerances.h"

/* A key is a row, a column and a body's number. The grid is coarsened until they fit. */
enum { BODY_BITS = 27, MOST_CELLS_A_SIDE = (1 << 18) - 4 };

typedef struct crowd_grid {
    c2d_crowd *crowd;
    const uint64_t *keys;
    c2d_dvec origin;
    double inverse_size;
    double ordinary_radius; /* a body of no more meets only those in the cells next to its own */
    uint32_t col_bits, row_bits;
} crowd_grid;

/* The radii's geometric mean, roughly, is the mean of their bits. */
static double ordinary_radius_of(const c2d_crowd *crowd) {
    double bits = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        bits += c2d_bits_of_float((float)c2d_max(crowd->bodies[i].radius, FLT_MIN));
    }
    double limit = 2.0 * c2d_float_of_bits((uint32_t)(bits / crowd->count));
    double radius = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        radius = c2d_max(radius, crowd->bodies[i].radius <= limit ? crowd->bodies[i].radius : 0);
    }
    return radius;
}

static crowd_grid lay_crowd_grid(c2d_crowd *crowd) {
    c2d_dvec low = crowd->bodies[0].centre;
    c2d_dvec high = low;
    for (uint32_t i = 1; i < crowd->count; i++) {
        c2d_dvec at = crowd->bodies[i].centre;
        low = (c2d_dvec){c2d_min(low.x, at.x), c2d_min(low.y, at.y)};
        high = (c2d_dvec){c2d_max(high.x, at.x), c2d_max(high.y, at.y)};
    }
    c2d_dvec span = c2d_sub(high, low);
    double radius = c2d_max(ordinary_radius_of(crowd), FLT_MIN);
    crowd->cell_size =
        c2d_max((2 + C2D_CROWD_MARGIN) * radius, c2d_max(span.x, span.y) / MOST_CELLS_A_SIDE);
    double inverse = 1 / crowd->cell_size;
    /* Spare columns keep the end of each row away from the start of the next. */
    return (crowd_grid){.crowd = crowd,
                        .origin = low,
                        .inverse_size = inverse,
                        .ordinary_radius = radius,
                        .col_bits = c2d_bit_length((size_t)(span.x * inverse) + 2),
                        .row_bits = c2d_bit_length((size_t)(span.y * inverse))};
}

static uint64_t cell_along(const crowd_grid *grid, double offset, uint32_t bits) {
    return (uint32_t)c2d_clamp(offset * grid->inverse_size, 0, (1U << bits) - 1);
}

/* The cell that holds a point, or the nearest. */
static uint64_t cell_holding(const crowd_grid *grid, double x, double y) {
    return cell_along(grid, y - grid->origin.y, grid->row_bits) << grid->col_bits |
           cell_along(grid, x - grid->origin.x, grid->col_bits);
}

static uint64_t cell_of_body(const crowd_grid *grid, uint32_t body) {
    return grid->keys[body] >> BODY_BITS;
}

/* A place of its own for each slot, to give a direction to bodies that stand on one point. These
 * are the R2 sequence, which spreads evenly over a square and never repeats. */
static c2d_dvec scattered_place(uint32_t slot) {
    return (c2d_dvec){slot * 0xC13FA9A9U, slot * 0x91E10DA5U};
}

static c2d_dvec direction_between(const c2d_crowd_body *a, const c2d_crowd_body *b, c2d_dvec offset,
                                  double distance) {
    return distance > 0 ? c2d_scale(offset, 1 / distance)
                        : c2d_unit(c2d_sub(scattered_place(b->slot), scattered_place(a->slot)));
}

/* For bodies whose circles are near. Returns whether they are in contact. */
static bool add_crowd_contact(c2d_crowd *crowd, uint32_t i, uint32_t k, double margin) {
    c2d_crowd_body *a = &crowd->bodies[i];
    c2d_crowd_body *b = &crowd->bodies[k];
    if ((a->group != 0 && a->group == b->group) || a->mobility + b->mobility == 0) {
        return false;
    }
    c2d_dvec offset = c2d_sub(b->centre, a->centre);
    double distance = c2d_length(offset);
    c2d_dvec normal = direction_between(a, b, offset, distance);
    double gap = distance - a->radius - b->radius;
    if (!a->is_disc || !b->is_disc) {
        c2d_part first = c2d_crowd_part(crowd, i);
        c2d_part second = c2d_crowd_part(crowd, k);
        c2d_axis axis = c2d_parts_axis(&first, &second);
        gap = axis.separation;
        /* By their shortest ways out, a pile of boxes would only spread along a line. */
        normal = distance < -gap / 2 ? normal : axis.normal;
    }
    c2d_crowd_contact *contact =
        gap < margin ? c2d_crowd_append(crowd, &crowd->contacts, sizeof *contact) : NULL;
    if (contact) {
        *contact =
            (c2d_crowd_contact){normal, gap, a->mobility / (a->mobility + b->mobility), 0, i, k};
        a->is_crowded = b->is_crowded = true;
    }
    return contact;
}

/* What a body has left to spend. */
typedef struct contact_budget {
    uint32_t looks, contacts;
} contact_budget;

/* Of two bodies, the larger finds their contact, unless both are ordinary. */
C2D_INLINE bool finds_contact(const crowd_grid *grid, uint32_t i, uint32_t k) {
    double own = grid->crowd->bodies[i].radius;
    double other = grid->crowd->bodies[k].radius;
    return other <= grid->ordinary_radius || other < own || (other == own && k > i);
}

/* Tries body i against those from k on, up to a last cell. Returns the first that it left. */
C2D_INLINE uint32_t look_along_row(const crowd_grid *grid, uint32_t i, uint32_t k, uint64_t last,
                                   contact_budget *left) {
    c2d_crowd *crowd = grid->crowd;
    const c2d_crowd_body *a = &crowd->bodies[i];
    for (; k < crowd->count && cell_of_body(grid, k) <= last && left->looks && left->contacts;
         k++) {
        const c2d_crowd_body *b = &crowd->bodies[k];
        c2d_dvec offset = c2d_sub(b->centre, a->centre);
        double margin = C2D_CROWD_MARGIN * c2d_min(a->radius, b->radius);
        double range = a->radius + b->radius + margin;
        left->looks--;
        if (c2d_dot(offset, offset) < range * range && finds_contact(grid, i, k) &&
            add_crowd_contact(crowd, i, k, margin)) {
            /* A large neighbour takes up as much of an outline as several ordinary ones. */
            left->contacts -=
                b->radius <= grid->ordinary_radius
                    ? 1
                    : (uint32_t)c2d_min(b->radius / grid->ordinary_radius, left->contacts);
        }
    }
    return k;
}

static uint32_t first_body_from(const crowd_grid *grid, uint64_t cell) {
    uint32_t low = 0;
    for (uint32_t high = grid->crowd->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (cell_of_body(grid, middle) < cell) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A large body looks in every direction, and its budget grows with its area and its outline. */
static void look_around_large(const crowd_grid *grid, uint32_t i) {
    const c2d_crowd *crowd = grid->crowd;
    c2d_dvec at = crowd->bodies[i].centre;
    double range = (2 + C2D_CROWD_MARGIN) * crowd->bodies[i].radius;
    double ratio = crowd->bodies[i].radius / grid->ordinary_radius;
    contact_budget left = {(uint32_t)c2d_min(C2D_CROWD_LOOKS * ratio * ratio, crowd->count),
                           (uint32_t)c2d_min(2 * C2D_CROWD_CONTACTS * ratio, crowd->count)};
    uint64_t row_step = (uint64_t)1 << grid->col_bits;
    uint64_t first = cell_holding(grid, at.x - range, at.y - range);
    uint64_t last = cell_holding(grid, at.x + range, at.y + range);
    uint64_t width = (last - first) % row_step;
    while (first <= last && left.looks && left.contacts) {
        uint32_t next = look_along_row(grid, i, first_body_from(grid, first), first + width, &left);
        if (next == crowd->count) {
            break;
        }
        /* Rows with no body are passed over. */
        uint64_t rows = (cell_of_body(grid, next) - first) / row_step;
        first += (rows > 1 ? rows : 1) * row_step;
    }
}

/* An ordinary body looks ahead in its own row, and at three cells of the next. */
static void look_around_all(const crowd_grid *grid) {
    const c2d_crowd *crowd = grid->crowd;
    uint64_t row_step = (uint64_t)1 << grid->col_bits;
    uint32_t below = 0;
    for (uint32_t i = 0; i < crowd->count && !crowd->failed; i++) {
        uint64_t cell = cell_of_body(grid, i);
        if (crowd->bodies[i].radius > grid->ordinary_radius) {
            look_around_large(grid, i);
            continue;
        }
        while (below < crowd->count && cell_of_body(grid, below) < cell + row_step - 1) {
            below++;
        }
        contact_budget left = {C2D_CROWD_LOOKS, C2D_CROWD_CONTACTS};
        look_along_row(grid, i, i + 1, cell + 1, &left);
        look_along_row(grid, i, below, cell + row_step + 1, &left);
    }
}

void c2d_crowd_find_contacts(c2d_crowd *crowd) {
    uint32_t count = crowd->count;
    uint64_t *words = c2d_allocate(crowd->function, count, 2 * sizeof *words);
    c2d_crowd_body *sorted = words ? c2d_allocate(crowd->function, count, sizeof *sorted) : NULL;
    crowd->failed = !sorted;
    if (sorted) {
        crowd_grid grid = lay_crowd_grid(crowd);
        for (uint32_t i = 0; i < count; i++) {
            c2d_dvec at = crowd->bodies[i].centre;
            words[i] = cell_holding(&grid, at.x, at.y) << BODY_BITS | i;
        }
        c2d_keys list = {words, words + count, count};
        c2d_radix_sort(&list, BODY_BITS, grid.col_bits + grid.row_bits, &(c2d_workers){0});
        for (uint32_t i = 0; i < count; i++) {
            sorted[i] = crowd->bodies[list.keys[i] % (1U << BODY_BITS)];
        }
        c2d_free(crowd->bodies);
        crowd->bodies = sorted;
        grid.keys = list.keys;
        look_around_all(&grid);
    }
    c2d_free(words);
}
