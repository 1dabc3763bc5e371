/* The probe against one tile, by the separating axis theorem.
 *
 * The translations at which the two overlap are a convex C-space obstacle. Its sides face along the
 * axes and across each slanted edge of either shape. With a radius those sides bound it from
 * outside, and a corner between two of them is really an arc. */
#ifndef C2D_COLLIDE_TILES_OBSTACLE_H
#define C2D_COLLIDE_TILES_OBSTACLE_H

#include "collide/tiles/probe.h"

enum { C2D_AXIS_SIDES = 4, C2D_TILE_SIDES = C2D_AXIS_SIDES + 2 * C2D_GRID_VERTICES };

typedef struct c2d_tile_obstacle {
    const c2d_tile_probe *probe;
    c2d_grid_shape tile;
    double radius;     /* of both shapes together */
    double axis_error; /* of the gaps along the axes: 0 if their signs are exact */
    uint32_t count;
    /* Each side's normal, from the tile toward the probe, and how far apart they are along it. The
     * first four face -x, -y, +x and +y. */
    c2d_dvec normals[C2D_TILE_SIDES];
    double gaps[C2D_TILE_SIDES];
} c2d_tile_obstacle;

/* How far a core reaches in a direction. */
C2D_INLINE double c2d_grid_support(const c2d_grid_shape *shape, c2d_dvec direction) {
    const c2d_dbox *core = &shape->core;
    if (shape->count == 0) {
        return c2d_max(direction.x * core->low.x, direction.x * core->high.x) +
               c2d_max(direction.y * core->low.y, direction.y * core->high.y);
    }
    double support = -INFINITY;
    for (uint32_t i = 0; i < shape->count; i++) {
        support = c2d_max(support, c2d_dot(direction, shape->points[i]));
    }
    return support;
}

/* Adds the sides that the slanted edges give. */
void c2d_tile_obstacle_add_slants(c2d_tile_obstacle *obstacle);

/* Starts the obstacle of a filled cell with its first four sides. Returns as c2d_probe_cell(). */
C2D_INLINE c2d_tile_answer c2d_tile_obstacle_init(c2d_tile_obstacle *obstacle,
                                                  const c2d_tile_probe *probe, int32_t col,
                                                  int32_t row) {
    c2d_grid_shape *tile = &obstacle->tile;
    c2d_tile_answer seen = c2d_probe_cell(probe, col, row, tile);
    if (seen != C2D_TILES_HIT) {
        return seen;
    }
    c2d_dbox a = c2d_grid_bounds(&probe->shape);
    c2d_dbox b = c2d_grid_bounds(tile);
    obstacle->probe = probe;
    obstacle->radius = probe->shape.radius + tile->radius;
    obstacle->axis_error = probe->shape.is_exact & tile->is_exact ? 0 : probe->margin;
    obstacle->count = C2D_AXIS_SIDES;
    obstacle->normals[0] = (c2d_dvec){-1, 0};
    obstacle->normals[1] = (c2d_dvec){0, -1};
    obstacle->normals[2] = (c2d_dvec){1, 0};
    obstacle->normals[3] = (c2d_dvec){0, 1};
    obstacle->gaps[0] = b.low.x - a.high.x + probe->tie;
    obstacle->gaps[1] = b.low.y - a.high.y + probe->tie;
    obstacle->gaps[2] = a.low.x - b.high.x + probe->tie;
    obstacle->gaps[3] = a.low.y - b.high.y + probe->tie;
    if (probe->shape.slant_count + tile->slant_count > 0) {
        c2d_tile_obstacle_add_slants(obstacle);
    }
    return C2D_TILES_HIT;
}

/* The greatest gap along any side, with the probe moved by `shift`. */
C2D_INLINE double c2d_tile_widest_gap(const c2d_tile_obstacle *obstacle, c2d_dvec shift,
                                      uint32_t *side) {
    double greatest = -INFINITY;
    uint32_t widest = 0;
    for (uint32_t i = 0; i < obstacle->count; i++) {
        double gap = obstacle->gaps[i] + c2d_dot(obstacle->normals[i], shift);
        widest = gap > greatest ? i : widest;
        greatest = c2d_max(gap, greatest);
    }
    *side = widest;
    return greatest;
}

/* A radius this large keeps the normal at a corner good to 2^-26, and its arc flat at the scale of
 * the margin. */
C2D_INLINE bool c2d_tile_radius_is_resolved(const c2d_tile_obstacle *obstacle) {
    return obstacle->radius > 0x1p22 * obstacle->probe->margin;
}

/* The way from the tile's core to the probe's, where they are apart. */
typedef struct c2d_core_offset {
    c2d_dvec vector;
    uint32_t side;
    double inset; /* how far within that side's ends the nearest point is; negative at a corner */
} c2d_core_offset;

c2d_core_offset c2d_tile_core_offset(const c2d_tile_obstacle *obstacle, c2d_dvec shift);

/* How far apart the two are along any unit normal. */
C2D_INLINE double c2d_tile_gap_along(const c2d_tile_obstacle *obstacle, c2d_dvec normal) {
    return -c2d_grid_support(&obstacle->probe->shape, c2d_neg(normal)) -
           c2d_grid_support(&obstacle->tile, normal) - obstacle->radius;
}

/* The faces or vertices that the two cores turn to each other across a normal, measured along the
 * normal's left. They share the stretch from `start` to `end`, unless `start` is the greater. */
typedef struct c2d_facing_stretch {
    double start, end;
} c2d_facing_stretch;

/* The probe is taken as moved by `shift`. */
c2d_facing_stretch c2d_tile_facing_stretch(const c2d_tile_obstacle *obstacle, c2d_dvec normal,
                                           c2d_dvec shift);

/* The point of the tile's surface that faces along a normal, at a place along the normal's left. */
C2D_INLINE c2d_dvec c2d_tile_surface_point(const c2d_tile_obstacle *obstacle, c2d_dvec normal,
                                           double along) {
    double height = c2d_grid_support(&obstacle->tile, normal) + obstacle->tile.radius;
    return c2d_add_scaled(c2d_scale(normal, height), c2d_left(normal), along);
}

/* Whether the probe hits the tile where it stands. */
c2d_tile_answer c2d_tile_obstacle_test(const c2d_tile_obstacle *obstacle);

/* The motion of a cast. `inverse` holds 1 / |x| and 1 / |y|, or a huge number for no motion. */
typedef struct c2d_tile_motion {
    c2d_dvec vector, inverse;
} c2d_tile_motion;

enum { C2D_IMPACT_OFF_AXIS = 2 };

/* When a moving probe first hits a tile. The first two fields hold even if it is not sure. */
typedef struct c2d_tile_impact {
    double earliest;      /* the time of impact is surely no less */
    double axis_times[2]; /* when the gap along x, and along y, closes */
    bool started;         /* the start is a hit already, and nothing below is set */
    double time, latest;
    uint32_t axis; /* that the normal lies along, or C2D_IMPACT_OFF_AXIS */
    c2d_dvec normal;
} c2d_tile_impact;

/* A hit that is surely later than `limit` may count as a miss. */
c2d_tile_answer c2d_tile_obstacle_cast(const c2d_tile_obstacle *obstacle,
                                       const c2d_tile_motion *motion, double limit,
                                       c2d_tile_impact *out);

#endif
