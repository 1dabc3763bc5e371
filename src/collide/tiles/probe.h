/* A small convex shape in the frame of an unrotated tile map, and the cells under it.
 *
 * The tile filters work in doubles. Every length that they handle is at most the probe's scale: the
 * sum of its place in the map, its own coordinates, a cell's size and the motion. No estimate takes
 * more than 32 roundings of such lengths, so it is off by under 2^-48 of the scale, and the margin
 * is 16 times that. Ties along the axes are too common to hand on, so they are decided exactly
 * whenever the sides of both boxes were summed without rounding. */
#ifndef C2D_COLLIDE_TILES_PROBE_H
#define C2D_COLLIDE_TILES_PROBE_H

#include "base/pose.h"
#include "base/simd.h"
#include "collide/general/operands.h"
#include "collide/traversal/query_volume.h"
#include "collide/traversal/tile_pyramid.h"
#include "shape/tile_storage.h"

typedef enum c2d_tile_answer { C2D_TILES_MISS, C2D_TILES_HIT, C2D_TILES_UNSURE } c2d_tile_answer;

enum { C2D_GRID_VERTICES = 8 };

/* The points p with dot(normal, p) <= offset. The normal has unit length. */
typedef struct c2d_half_plane {
    c2d_dvec normal;
    double offset;
} c2d_half_plane;

/* A core and a radius in the map's frame. The core is its AABB, cut by its slanted edges. */
typedef struct c2d_grid_shape {
    c2d_dbox core;
    double radius;
    bool is_exact;  /* the core's AABB has no rounding, with the radius or without */
    uint32_t count; /* of the points; 0 if the core is all of its AABB */
    uint32_t slant_count;
    c2d_dvec points[C2D_GRID_VERTICES];
    c2d_half_plane slants[C2D_GRID_VERTICES];
} c2d_grid_shape;

typedef struct c2d_tile_probe {
    const c2d_tilemap *map;
    c2d_tile_filter filter;
    bool has_custom_cells; /* some cells that it sees may need their definitions */
    bool sees_full_cells;  /* it surely sees every cell of C2D_PLANE_FULL */
    double margin;
    /* Added to an exact gap along an axis, so that a gap of zero counts as open if only penetration
     * is a hit, and otherwise as shut. Any other gap absorbs it. */
    double tie;
    c2d_grid_shape shape;
} c2d_tile_probe;

#define C2D_TIE_BREAK 0x1p-220

/* Whether each float is zero, or a multiple of a power of two that is at least 2^-52 of the scale.
 * Doubles hold any sum of such floats exactly. */
C2D_INLINE c2d_f4 c2d_sums_exactly(const c2d_tile_probe *probe, c2d_f4 floats) {
    c2d_f4 least = c2d_f4_splat((float)(probe->margin * 0x1p17));
    return c2d_f4_or(c2d_f4_at_most(least, c2d_f4_abs(floats)),
                     c2d_f4_equal(floats, c2d_f4_splat(0)));
}

C2D_INLINE c2d_dbox c2d_dbox_moved(c2d_dbox box, c2d_dvec shift) {
    return (c2d_dbox){c2d_add(box.low, shift), c2d_add(box.high, shift)};
}

C2D_INLINE c2d_dbox c2d_dbox_grown(c2d_dbox box, double by) {
    return (c2d_dbox){{box.low.x - by, box.low.y - by}, {box.high.x + by, box.high.y + by}};
}

C2D_INLINE c2d_dbox c2d_grid_bounds(const c2d_grid_shape *shape) {
    return c2d_dbox_grown(shape->core, shape->radius);
}

/* Whether a core is all of its AABB while it is not turned. */
C2D_INLINE bool c2d_core_is_aabb(const c2d_convex *convex) {
    const c2d_box *core = &convex->core;
    return convex->tag == C2D_TAG_SEGMENT ? core->min.x == core->max.x || core->min.y == core->max.y
                                          : convex->tag <= C2D_TAG_RECT;
}

/* Starts a probe for an AABB with a radius, at a pose whose rotation it ignores. `reach` bounds its
 * coordinates and any motion. False if the filters do not apply, or an argument may be invalid. */
C2D_INLINE bool c2d_probe_box(c2d_tile_probe *probe, const c2d_box *core, float radius,
                              const c2d_pose *pose, double reach, const c2d_shape *tiles,
                              const c2d_pose *map_pose, c2d_tile_filter filter, bool penetrating) {
    const c2d_tilemap *map = c2d_tilemap_of(tiles);
    c2d_f4 positions = c2d_f4_low_halves(c2d_f4_load(pose), c2d_f4_load(map_pose));
    c2d_dvec place = {(double)pose->x - map_pose->x, (double)pose->y - map_pose->y};
    double scale = c2d_norm1(place) + reach + map->cell_magnitude;
    /* Within 2^24 cells of the map's corner, the margin is under 2^-20 of a cell. */
    if (C2D_UNLIKELY(
            !c2d_f4_all(c2d_f4_at_most(c2d_f4_abs(positions), c2d_f4_splat(C2D_MAX_COORDINATE))) ||
            !c2d_pose_is_upright(map_pose) ||
            !(scale < 0x1p24 * c2d_min(map->tile_size.x, map->tile_size.y)))) {
        return false;
    }
    probe->map = map;
    probe->filter = filter;
    probe->sees_full_cells = !filter.by_category || c2d_full_tiles_match(map, filter.mask);
    probe->has_custom_cells = map->has_custom_tiles | !probe->sees_full_cells;
    probe->margin = 0x1p-44 * scale + 0x1p-140;
    probe->tie = penetrating ? C2D_TIE_BREAK : -C2D_TIE_BREAK;

    c2d_grid_shape *shape = &probe->shape;
    shape->core = c2d_dbox_moved(c2d_dbox_of(*core), place);
    shape->radius = radius;
    shape->count = shape->slant_count = 0;
    shape->is_exact = c2d_f4_all(c2d_f4_and(
        c2d_f4_and(c2d_sums_exactly(probe, positions), c2d_sums_exactly(probe, c2d_f4_load(core))),
        c2d_sums_exactly(probe, c2d_f4_splat(radius))));
    return true;
}

/* Places a probe's core by its vertices, or returns false if the pose may be invalid. */
bool c2d_probe_turn(c2d_tile_probe *probe, const c2d_convex *convex, const c2d_pose *pose,
                    const c2d_pose *map_pose);

/* The same as c2d_probe_box(), for a shape of up to eight vertices under any pose. */
C2D_INLINE bool c2d_probe_shape(c2d_tile_probe *probe, const c2d_shape *shape, const c2d_pose *pose,
                                double path, const c2d_shape *tiles, const c2d_pose *map_pose,
                                c2d_tile_filter filter, bool penetrating) {
    const c2d_convex *convex = &shape->convex;
    if (!c2d_probe_box(probe, &convex->core, convex->radius, pose,
                       c2d_convex_magnitude(convex) + path, tiles, map_pose, filter, penetrating)) {
        return false;
    }
    /* A shape without area can penetrate along a seam, so its ties need the general path. */
    probe->shape.is_exact &= !penetrating || c2d_is_convex_with_area(shape);
    return C2D_LIKELY(c2d_pose_is_upright(pose) && c2d_core_is_aabb(convex)) ||
           c2d_probe_turn(probe, convex, pose, map_pose);
}

/* Cells */

/* Columns or rows from `first` to `last`, within the map. There are none if `first` is greater. */
typedef struct c2d_cell_run {
    int32_t first, last;
} c2d_cell_run;

typedef struct c2d_cell_block {
    c2d_cell_run cols, rows;
} c2d_cell_block;

/* The cells, of `count` along an axis, whose gap to a span is negative once `tie` is added to it.
 * Each end is compared with the grid line nearest to it, which a double holds exactly. */
C2D_INLINE c2d_cell_run c2d_cells_between(double low, double high, double size, double inverse,
                                          int32_t count, double tie) {
    const double rounder = 0x1.8p52;
    double before = (low * inverse + rounder) - rounder;
    double after = (high * inverse + rounder) - rounder;
    int32_t first = (int32_t)before - (low - before * size < -tie);
    int32_t last = (int32_t)after - (after * size - high >= -tie);
    return (c2d_cell_run){first > 0 ? first : 0, last < count ? last : count - 1};
}

C2D_INLINE c2d_cell_block c2d_cells_under(const c2d_tilemap *map, c2d_dbox box, double tie) {
    return (c2d_cell_block){c2d_cells_between(box.low.x, box.high.x, map->tile_size.x,
                                              map->inverse_size.x, map->cols, tie),
                            c2d_cells_between(box.low.y, box.high.y, map->tile_size.y,
                                              map->inverse_size.y, map->rows, tie)};
}

C2D_INLINE bool c2d_block_is_empty(c2d_cell_block block) {
    return (block.cols.first > block.cols.last) | (block.rows.first > block.rows.last);
}

/* Whether one read holds each row. Taller blocks are better left to the occupancy pyramid. */
C2D_INLINE bool c2d_block_is_small(c2d_cell_block block) {
    return (block.cols.last - block.cols.first < C2D_BIT_RUN) &
           (block.rows.last - block.rows.first < 2 * C2D_BIT_RUN);
}

C2D_INLINE uint64_t c2d_run_mask(c2d_cell_run cols) {
    return c2d_low_bits((uint32_t)(cols.last - cols.first + 1));
}

/* The columns of a small block, which is not empty, in which a plane has any cell. */
C2D_INLINE uint64_t c2d_block_columns(const c2d_tilemap *map, c2d_tile_plane plane,
                                      c2d_cell_block block) {
    return c2d_bit_rows_union(&map->planes[plane], (uint32_t)block.cols.first,
                              (uint32_t)block.rows.first, (uint32_t)block.rows.last) &
           c2d_run_mask(block.cols);
}

/* The cells of a row, from a column on, that the probe may see. */
C2D_INLINE uint64_t c2d_probe_row(const c2d_tile_probe *probe, int32_t col, int32_t row) {
    const c2d_bit_rows *planes = probe->map->planes;
    uint32_t index = (uint32_t)(row * probe->map->cols + col);
    uint64_t cells = c2d_bit_rows_run(&planes[C2D_PLANE_FULL], index);
    if (probe->map->has_custom_tiles) {
        cells |= c2d_bit_rows_run(&planes[C2D_PLANE_CUSTOM], index);
        cells |= probe->filter.sensors ? c2d_bit_rows_run(&planes[C2D_PLANE_SENSOR], index) : 0;
    }
    return cells;
}

/* c2d_probe_cell() for a cell that may need its definition. */
c2d_tile_answer c2d_probe_custom_cell(const c2d_tile_probe *probe, int32_t col, int32_t row,
                                      c2d_grid_shape *out);

C2D_INLINE void c2d_grid_shape_of_cell(const c2d_tilemap *map, int32_t col, int32_t row,
                                       c2d_grid_shape *out) {
    c2d_dvec low = {col * map->tile_size.x, row * map->tile_size.y};
    out->core = (c2d_dbox){low, c2d_add(low, map->tile_size)};
    out->radius = 0;
    out->is_exact = true;
    out->count = out->slant_count = 0;
}

/* Writes the shape in a filled cell. It is a miss if the probe does not see that tile, and unsure
 * if the tile is not convex or has too many vertices. */
C2D_INLINE c2d_tile_answer c2d_probe_cell(const c2d_tile_probe *probe, int32_t col, int32_t row,
                                          c2d_grid_shape *out) {
    const c2d_bit_rows *full = &probe->map->planes[C2D_PLANE_FULL];
    if (probe->has_custom_cells &&
        !(c2d_bit_rows_read(full, (uint32_t)col, (uint32_t)row) & probe->sees_full_cells)) {
        return c2d_probe_custom_cell(probe, col, row, out);
    }
    c2d_grid_shape_of_cell(probe->map, col, row, out);
    return C2D_TILES_HIT;
}

/* The filters look only at the cells under a region, so they must leave it to the general path if a
 * tile may reach into it from another cell. */
C2D_INLINE bool c2d_probe_is_overhung(const c2d_tile_probe *probe, c2d_dbox region) {
    return C2D_UNLIKELY(probe->map->has_overhang) &&
           c2d_tiles_may_overhang(probe->map, c2d_dbox_grown(region, probe->margin));
}

#endif
