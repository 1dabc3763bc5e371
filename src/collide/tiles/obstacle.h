/* The probe against one tile, by the separating axis theorem.
 *
 * The translations at which the two overlap are a convex C-space obstacle. Its sides face along the
 * axes and across each slanted edge of either shape. With a radius those sides bound it from
 * outside, and a corner between two of them is really an arc. */
#ifndef C2D_COLLIDE_TILES_OBSTACLE_H
#define C2D_COLLIDE_TILES_OBSTACLE_H

#include "collide/tiles/probe.h"

enum { C2D_AXIS_SIDES = 4, C2D_MOST_SLANTS = 2 * C2D_GRID_VERTICES };

typedef struct c2d_tile_obstacle {
    const c2d_tile_probe *probe;
    double radius;     /* of both shapes together */
    double axis_error; /* of the gaps along the axes: 0 if their signs are exact */
    uint32_t count;    /* of sides; the first four face -x, -y, +x and +y */
    /* How far apart the two are along each side's normal, which points from the tile to the probe.
     */
    double gaps[C2D_AXIS_SIDES + C2D_MOST_SLANTS];
    c2d_dvec slant_normals[C2D_MOST_SLANTS];
    c2d_grid_shape tile;
} c2d_tile_obstacle;

C2D_INLINE c2d_dvec c2d_side_normal(const c2d_tile_obstacle *obstacle, uint32_t side) {
    return side < C2D_AXIS_SIDES ? c2d_axis_normal(side)
                                 : obstacle->slant_normals[side - C2D_AXIS_SIDES];
}

/* Whether both cores are all of their AABBs. */
C2D_INLINE bool c2d_cores_are_boxes(const c2d_tile_obstacle *obstacle) {
    return obstacle->count == C2D_AXIS_SIDES;
}

/* Adds the sides that the slanted edges give. */
void c2d_tile_obstacle_add_slants(c2d_tile_obstacle *obstacle);

/* Makes the obstacle of a filled cell. Returns as c2d_probe_cell() does. */
C2D_INLINE c2d_tile_answer c2d_tile_obstacle_init(c2d_tile_obstacle *obstacle,
                                                  const c2d_tile_probe *probe, int32_t col,
                                                  int32_t row) {
    c2d_grid_shape *tile = &obstacle->tile;
    c2d_tile_answer seen = c2d_probe_cell(probe, col, row, tile);
    if (C2D_UNLIKELY(seen != C2D_TILES_HIT)) {
        return seen;
    }
    c2d_d4 depths =
        c2d_d4_add(c2d_grid_bounds(tile), c2d_d4_swap_halves(c2d_grid_bounds(&probe->shape)));
    c2d_d4_store(obstacle->gaps, c2d_d4_sub(c2d_d4_splat(probe->tie), depths));
    obstacle->probe = probe;
    obstacle->radius = probe->shape.radius + tile->radius;
    obstacle->axis_error = (probe->shape.is_exact & tile->is_exact) ? 0 : probe->margin;
    obstacle->count = C2D_AXIS_SIDES;
    if (probe->shape.slant_count + tile->slant_count > 0) {
        c2d_tile_obstacle_add_slants(obstacle);
    }
    return C2D_TILES_HIT;
}

/* The greatest gap along any side, with the probe moved by `shift`. */
C2D_INLINE double c2d_tile_widest_gap(const c2d_tile_obstacle *obstacle, c2d_dvec shift,
                                      uint32_t *side) {
    c2d_d4 gaps = c2d_d4_add(c2d_d4_load(obstacle->gaps), c2d_extents_of_point(shift));
    double greatest = c2d_d4_greatest(gaps);
    uint32_t widest = c2d_lowest_bit(c2d_d4_equal_bits(gaps, c2d_d4_splat(greatest)));
    for (uint32_t i = C2D_AXIS_SIDES; i < obstacle->count; i++) {
        double gap =
            obstacle->gaps[i] + c2d_dot(obstacle->slant_normals[i - C2D_AXIS_SIDES], shift);
        widest = gap > greatest ? i : widest;
        greatest = c2d_max(gap, greatest);
    }
    *side = widest;
    return greatest;
}

/* How far apart the two are along any unit normal. */
double c2d_tile_gap_along(const c2d_tile_obstacle *obstacle, c2d_dvec normal);

/* A radius this large keeps the normal at a corner good to 2^-26, and its arc flat at the scale of
 * the margin. */
C2D_INLINE bool c2d_tile_radius_is_resolved(const c2d_tile_obstacle *obstacle) {
    return obstacle->radius > 0x1p22 * obstacle->probe->margin;
}

/* The way from the tile's core to the probe's, where they are apart. */
typedef struct c2d_core_offset {
    c2d_dvec vector;
    double inset; /* how far within a side's ends the nearest point is; negative at a corner */
} c2d_core_offset;

c2d_core_offset c2d_slanted_core_offset(const c2d_tile_obstacle *obstacle, c2d_dvec shift);

C2D_INLINE c2d_core_offset c2d_tile_core_offset(const c2d_tile_obstacle *obstacle, c2d_dvec shift) {
    if (!c2d_cores_are_boxes(obstacle)) {
        return c2d_slanted_core_offset(obstacle, shift);
    }
    c2d_d4 moved = c2d_d4_add(c2d_d4_load(obstacle->gaps), c2d_extents_of_point(shift));
    moved = c2d_d4_add(moved, c2d_d4_splat(obstacle->radius));
    double gaps[4];
    double open[4];
    c2d_d4_store(gaps, c2d_d4_max(moved, c2d_d4_swap_halves(moved)));
    c2d_d4_store(open, c2d_d4_max(moved, c2d_d4_splat(0)));
    return (c2d_core_offset){{open[2] - open[0], open[3] - open[1]}, -c2d_min(gaps[0], gaps[1])};
}

/* The ends of the stretch of the tile's surface that the probe touches. They may be one point. */
typedef struct c2d_tile_touch {
    c2d_dvec ends[2];
} c2d_tile_touch;

c2d_tile_touch c2d_slanted_touch(const c2d_tile_obstacle *obstacle, c2d_dvec normal,
                                 c2d_dvec shift);

/* Moved by `shift`, the probe must touch the tile across that normal. For two boxes this clamps one
 * to the other, from a little way off so that it lands exactly on the face. */
C2D_INLINE c2d_tile_touch c2d_tile_obstacle_touch(const c2d_tile_obstacle *obstacle,
                                                  c2d_dvec normal, c2d_dvec shift) {
    if (!c2d_cores_are_boxes(obstacle)) {
        return c2d_slanted_touch(obstacle, normal, shift);
    }
    c2d_dvec off = c2d_add_scaled(shift, normal, 16 * obstacle->probe->margin);
    c2d_d4 own = c2d_d4_add(c2d_d4_load(obstacle->probe->shape.core), c2d_extents_of_point(off));
    c2d_d4 clamped = c2d_clamp_extents(own, c2d_d4_load(obstacle->tile.core));
    c2d_d4 lift = c2d_extents_of_point(c2d_scale(normal, obstacle->tile.radius));
    double sides[4];
    c2d_d4_store(sides, c2d_negate_low_sides(c2d_d4_add(clamped, lift)));
    return (c2d_tile_touch){{{sides[0], sides[1]}, {sides[2], sides[3]}}};
}

/* Whether the probe hits the tile where it stands. */
c2d_tile_answer c2d_tile_obstacle_test(const c2d_tile_obstacle *obstacle);

#endif
