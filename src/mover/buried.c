/* The positions within reach are cut into a raster, and each obstacle strikes out the cells that
 * lie wholly inside it. A rounded box within the obstacle stands in for it. */
#include "mover/buried.h"

enum { RASTER_SIDE = 32 };

/* What lies within `radius` of a box, which may have no width or height. */
typedef struct rounded_box {
    c2d_dvec middle, half;
    double radius;
} rounded_box;

/* The distance from a point inside a polygon to its nearest edge. */
static double distance_to_edges(const c2d_part *part, c2d_dvec point) {
    double least = INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec inward = c2d_left(c2d_unit(c2d_part_edge(part, i)));
        least = c2d_min(least, c2d_dot(inward, c2d_sub(point, c2d_part_vertex(part, i))));
    }
    return c2d_max(least, 0);
}

/* The part itself if its edges follow the axes, and otherwise a disc inside it. */
static rounded_box rounded_box_within(const c2d_part *part) {
    c2d_dvec before = c2d_part_vertex(part, part->count - 1);
    c2d_dvec low = before;
    c2d_dvec high = before;
    c2d_dvec sum = {0, 0};
    bool is_slanted = false;
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec vertex = c2d_part_vertex(part, i);
        low = c2d_dvec_min(low, vertex);
        high = c2d_dvec_max(high, vertex);
        sum = c2d_add(sum, vertex);
        is_slanted |= (vertex.x != before.x) & (vertex.y != before.y);
        before = vertex;
    }
    if (!is_slanted) {
        return (rounded_box){c2d_scale(c2d_add(low, high), 0.5), c2d_scale(c2d_sub(high, low), 0.5),
                             part->radius};
    }
    c2d_dvec middle = c2d_scale(sum, 1.0 / part->count);
    double depth = part->count > 2 ? distance_to_edges(part, middle) : 0;
    return (rounded_box){middle, {0, 0}, part->radius + depth};
}

typedef struct burial_raster {
    c2d_piece_query pieces;
    rounded_box mover; /* at the raster's lowest corner */
    double per_cell;
    double error_scale;         /* of the mover and the raster */
    uint32_t open[RASTER_SIDE]; /* a bit for each cell where the mover may yet be clear */
} burial_raster;

/* The first of the raster's lines at or after a coordinate, and the last at or before one. */
C2D_INLINE int32_t raster_line_from(double x) {
    return RASTER_SIDE - (int32_t)c2d_min(c2d_max(RASTER_SIDE - x, 0), RASTER_SIDE);
}

C2D_INLINE int32_t raster_line_until(double x) {
    return (int32_t)c2d_min(c2d_max(x, 0), RASTER_SIDE);
}

/* The bits of the cells that lie wholly within `half` of `middle`. */
C2D_INLINE uint32_t raster_cells_within(double middle, double half) {
    uint64_t from = UINT64_MAX << raster_line_from(middle - half);
    return (uint32_t)(from & ~(UINT64_MAX << raster_line_until(middle + half)));
}

/* The box is measured in cells, and the cells struck out lie at least `slack` inside it. */
static void strike_out_cells(burial_raster *raster, const rounded_box *box, double slack) {
    double height = box->half.y + box->radius - slack;
    uint32_t widest = raster_cells_within(box->middle.x, box->half.x + box->radius - slack);
    int32_t end = raster_line_until(box->middle.y + height);
    int32_t first = raster_line_from(box->middle.y - height);
    if (box->radius == 0) {
        for (int32_t row = first; row < end; row++) {
            raster->open[row] &= ~widest;
        }
        return;
    }
    for (int32_t row = first; row < end; row++) {
        if (raster->open[row] & widest) {
            double rise = c2d_max(fabs(row + 0.5 - box->middle.y) + 0.5 + slack - box->half.y, 0);
            double run = sqrt(c2d_max(box->radius * box->radius - rise * rise, 0));
            raster->open[row] &= ~raster_cells_within(box->middle.x, box->half.x + run - slack);
        }
    }
}

/* A box takes a few roundings of 2^-53 of the error scales, and a root up to 2^-26 of its radius,
 * which those scales bound. The slack is 16 times that. */
static bool strike_out_piece(c2d_piece_query *search, c2d_mover_obstacle *obstacle) {
    burial_raster *raster = (burial_raster *)search;
    const c2d_part *part = &obstacle->piece.part;
    if (!part->infinite && !c2d_is_one_way(&obstacle->piece)) {
        rounded_box box = rounded_box_within(part);
        box.middle = c2d_scale(c2d_sub(box.middle, raster->mover.middle), raster->per_cell);
        box.half = c2d_scale(c2d_add(box.half, raster->mover.half), raster->per_cell);
        box.radius = (box.radius + raster->mover.radius) * raster->per_cell;
        double scale = raster->error_scale + c2d_part_error_scale(part);
        strike_out_cells(raster, &box, 0x1p-22 * scale * raster->per_cell);
    }
    return true;
}

/* An obstacle is at least as wide as the mover, so those at the rim add little to a dense crowd's
 * cover. Leaving them out halves the work, and can only leave cells open. */
static void strike_out_crowd(burial_raster *raster, c2d_neighbours *neighbours, double reach) {
    const c2d_mover_aabb *bounds = &neighbours->shape.bounds;
    c2d_dvec inset = c2d_sub(bounds->max, bounds->min);
    c2d_dvec margin = c2d_dvec_max(c2d_sub((c2d_dvec){reach, reach}, inset), (c2d_dvec){0, 0});
    c2d_vec2 corners[4];
    c2d_rect_core(c2d_narrow(c2d_sub(bounds->min, margin)),
                  c2d_narrow(c2d_add(bounds->max, margin)), corners);
    c2d_pose pose = {raster->pieces.from.x, raster->pieces.from.y, 1, 0};
    c2d_part probe = c2d_part_of(corners, 4, 0, &pose);
    c2d_visit_pieces_near(neighbours, &probe, &raster->pieces);
}

C2D_NOINLINE bool c2d_is_surely_buried(c2d_neighbours *neighbours, c2d_vec2 at, double reach) {
    const double half = RASTER_SIDE / 2.0;
    c2d_part part = c2d_mover_part_at(&neighbours->shape, at);
    burial_raster raster = {{{.limit = 1}, at, false, strike_out_piece},
                            rounded_box_within(&part),
                            half / reach,
                            c2d_part_error_scale(&part) + reach,
                            {0}};
    raster.mover.middle = c2d_sub(raster.mover.middle, (c2d_dvec){reach, reach});
    /* The cells that meet the disc of positions. */
    for (int32_t row = 0; row < RASTER_SIDE; row++) {
        double rise = fabs(row + 0.5 - half) - 0.5;
        raster.open[row] = raster_cells_within(half, sqrt(half * half - rise * rise) + 1);
    }
    strike_out_crowd(&raster, neighbours, reach);
    uint32_t open = 0;
    for (int32_t row = 0; row < RASTER_SIDE; row++) {
        open |= raster.open[row];
    }
    return !open;
}
