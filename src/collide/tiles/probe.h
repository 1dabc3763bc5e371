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
#include "collide/filtered.h"
#include "collide/tiles/cells.h"
#include "collide/traversal/tile_pyramid.h"

enum { C2D_GRID_VERTICES = 8 };

/* The points p with dot(normal, p) <= offset. The normal has unit length. */
typedef struct c2d_half_plane {
    c2d_dvec normal;
    double offset;
} c2d_half_plane;

/* A core and a radius in the map's frame. The core is its AABB, cut by its slanted edges. */
typedef struct c2d_grid_shape {
    double core[4]; /* the extents of its AABB */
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
    double tie; /* C2D_TIE_BREAK if only penetration is a hit, and otherwise its negative */
    c2d_grid_shape shape;
} c2d_tile_probe;

C2D_INLINE double c2d_margin_for(double scale) { return 0x1p-44 * scale + 0x1p-140; }

/* Within 2^24 cells of the map's corner, the margin is under 2^-20 of a cell. False for NaN. */
C2D_INLINE bool c2d_scale_suits(const c2d_tilemap *map, double scale) {
    return scale < 0x1p24 * c2d_min(map->tile_size.x, map->tile_size.y);
}

/* Whether each float is zero, or a multiple of a power of two that is at least 2^-52 of the scale.
 * Doubles hold any sum of such floats exactly. */
C2D_INLINE c2d_f4 c2d_sums_exactly(const c2d_tile_probe *probe, c2d_f4 floats) {
    c2d_f4 least = c2d_f4_splat((float)(probe->margin * 0x1p17));
    return c2d_f4_or(c2d_f4_at_most(least, c2d_f4_abs(floats)),
                     c2d_f4_equal(floats, c2d_f4_splat(0)));
}

C2D_INLINE c2d_d4 c2d_grid_bounds(const c2d_grid_shape *shape) {
    return c2d_d4_add(c2d_d4_load(shape->core), c2d_d4_splat(shape->radius));
}

/* Whether a core is all of its AABB while it is not turned. */
C2D_INLINE bool c2d_core_is_aabb(const c2d_convex *convex) {
    const c2d_box *core = &convex->core;
    return convex->tag == C2D_TAG_SEGMENT ? core->min.x == core->max.x || core->min.y == core->max.y
                                          : convex->tag <= C2D_TAG_RECT;
}

/* Whether a core is a point that no rotation moves. */
C2D_INLINE bool c2d_core_is_zero(const c2d_convex *convex) {
    return c2d_f4_all(c2d_f4_equal(c2d_f4_load(&convex->core), c2d_f4_splat(0)));
}

/* Starts a probe for an AABB with a radius, at a pose whose rotation it ignores. `reach` bounds its
 * coordinates and any motion. False if the filters do not apply, or an argument may be invalid. */
C2D_INLINE bool c2d_probe_box(c2d_tile_probe *probe, const c2d_box *core, float radius,
                              const c2d_pose *pose, double reach, const c2d_shape *tiles,
                              const c2d_pose *map_pose, c2d_tile_filter filter, bool penetrating) {
    const c2d_tilemap *map = c2d_tilemap_of(tiles);
    c2d_f4 positions = c2d_f4_low_halves(c2d_f4_load(pose), c2d_f4_load(map_pose));
    c2d_d4 place = c2d_d4_sub(c2d_extents_of_position(pose), c2d_extents_of_position(map_pose));
    double scale = 2 * c2d_d4_greatest(place) + reach + map->cell_magnitude;
    if (C2D_UNLIKELY(!c2d_map_is_upright(c2d_upright_bits(pose, map_pose)) ||
                     !c2d_scale_suits(map, scale))) {
        return false;
    }
    probe->map = map;
    probe->filter = filter;
    probe->sees_full_cells = !filter.by_category || c2d_full_tiles_match(map, filter.mask);
    probe->has_custom_cells = map->has_custom_tiles | !probe->sees_full_cells;
    probe->margin = c2d_margin_for(scale);
    probe->tie = penetrating ? C2D_TIE_BREAK : -C2D_TIE_BREAK;

    c2d_grid_shape *shape = &probe->shape;
    c2d_d4_store(shape->core, c2d_d4_add(c2d_extents_of_box(core), place));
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
    return C2D_LIKELY(c2d_upright_bits(pose, map_pose) == C2D_BOTH_ARE_UPRIGHT &&
                      c2d_core_is_aabb(convex)) ||
           c2d_probe_turn(probe, convex, pose, map_pose);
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

/* Whether a readable block has any cell but a full one that a filter may see. */
C2D_INLINE bool c2d_block_has_custom_cell(const c2d_tilemap *map, const c2d_tile_filter *filter,
                                          c2d_cell_block block) {
    return map->has_custom_tiles &&
           (c2d_block_columns(map, C2D_PLANE_CUSTOM, block) |
            (filter->sensors ? c2d_block_columns(map, C2D_PLANE_SENSOR, block) : 0)) != 0;
}

/* A scan over the cells of a readable block that the probe may see. */
typedef struct c2d_block_scan {
    const c2d_tile_probe *probe;
    c2d_cell_block block;
    uint64_t cells; /* those left in the row */
    int32_t col, row;
} c2d_block_scan;

C2D_INLINE c2d_block_scan c2d_block_scan_start(const c2d_tile_probe *probe, c2d_cell_block block) {
    return (c2d_block_scan){.probe = probe, .block = block, .row = block.rows.first - 1};
}

/* Sets `col` and `row`, or returns false at the end. */
C2D_INLINE bool c2d_block_scan_next(c2d_block_scan *scan) {
    c2d_cell_run cols = scan->block.cols;
    while (scan->cells == 0) {
        if (scan->row++ == scan->block.rows.last) {
            return false;
        }
        scan->cells = c2d_probe_row(scan->probe, cols.first, scan->row) & c2d_run_mask(cols);
    }
    scan->col = cols.first + (int32_t)c2d_lowest_bit64(scan->cells);
    scan->cells &= scan->cells - 1;
    return true;
}

/* Whether a filled cell is surely a full one that the probe sees. */
C2D_INLINE bool c2d_probe_sees_full_cell(const c2d_tile_probe *probe, int32_t col, int32_t row) {
    const c2d_bit_rows *full = &probe->map->planes[C2D_PLANE_FULL];
    return !probe->has_custom_cells ||
           (c2d_bit_rows_read(full, (uint32_t)col, (uint32_t)row) & probe->sees_full_cells);
}

/* c2d_probe_cell() for a cell that may need its definition. */
c2d_tile_answer c2d_probe_custom_cell(const c2d_tile_probe *probe, int32_t col, int32_t row,
                                      c2d_grid_shape *out);

C2D_INLINE void c2d_grid_shape_of_cell(const c2d_tilemap *map, int32_t col, int32_t row,
                                       c2d_grid_shape *out) {
    c2d_d4_store(out->core, c2d_extents_of_cell(map, col, row));
    out->radius = 0;
    out->is_exact = true;
    out->count = out->slant_count = 0;
}

/* Writes the shape in a filled cell. It is a miss if the probe does not see that tile, and unsure
 * if the tile is not convex or has too many vertices. */
C2D_INLINE c2d_tile_answer c2d_probe_cell(const c2d_tile_probe *probe, int32_t col, int32_t row,
                                          c2d_grid_shape *out) {
    if (!c2d_probe_sees_full_cell(probe, col, row)) {
        return c2d_probe_custom_cell(probe, col, row, out);
    }
    c2d_grid_shape_of_cell(probe->map, col, row, out);
    return C2D_TILES_HIT;
}

/* The filters look only at the cells under a region, so they must leave it to the general path if a
 * tile may reach into it from another cell. */
C2D_INLINE bool c2d_probe_is_overhung(const c2d_tile_probe *probe, c2d_d4 region) {
    if (C2D_LIKELY(!probe->map->has_overhang)) {
        return false;
    }
    double sides[4];
    c2d_d4_store(sides, c2d_negate_low_sides(c2d_d4_add(region, c2d_d4_splat(probe->margin))));
    return c2d_tiles_may_overhang(probe->map,
                                  (c2d_dbox){{sides[0], sides[1]}, {sides[2], sides[3]}});
}

#endif
