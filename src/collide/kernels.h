/* The vectorised pair tests, by the file that holds them.
 *
 * Each file is compiled once per instruction set, so each of its names stands for that
 * set's copy. "Large" is a convex polygon of more than eight vertices. */
#ifndef C2D_COLLIDE_KERNELS_H
#define C2D_COLLIDE_KERNELS_H

#include "base/simd.h"
#include "collide/table.h"

/* circle.c */
#define c2d_intersect_circle_circle C2D_KERNEL(c2d_intersect_circle_circle)
#define c2d_intersect_circle_rect C2D_KERNEL(c2d_intersect_circle_rect)
#define c2d_intersect_circle_polygon C2D_KERNEL(c2d_intersect_circle_polygon)
#define c2d_intersect_circle_large C2D_KERNEL(c2d_intersect_circle_large)
#define c2d_collide_circle_circle C2D_KERNEL(c2d_collide_circle_circle)
#define c2d_collide_circle_polygon C2D_KERNEL(c2d_collide_circle_polygon)
#define c2d_collide_circle_large C2D_KERNEL(c2d_collide_circle_large)
#define c2d_distance_circle_circle C2D_KERNEL(c2d_distance_circle_circle)
#define c2d_distance_circle_polygon C2D_KERNEL(c2d_distance_circle_polygon)
#define c2d_distance_circle_large C2D_KERNEL(c2d_distance_circle_large)
#define c2d_sweep_circle_circle C2D_KERNEL(c2d_sweep_circle_circle)
#define c2d_sweep_circle_polygon C2D_KERNEL(c2d_sweep_circle_polygon)
#define c2d_sweep_circle_large C2D_KERNEL(c2d_sweep_circle_large)
c2d_intersect_fn c2d_intersect_circle_circle, c2d_intersect_circle_rect,
    c2d_intersect_circle_polygon, c2d_intersect_circle_large;
c2d_collide_fn c2d_collide_circle_circle, c2d_collide_circle_polygon, c2d_collide_circle_large;
c2d_distance_fn c2d_distance_circle_circle, c2d_distance_circle_polygon, c2d_distance_circle_large;
c2d_sweep_fn c2d_sweep_circle_circle, c2d_sweep_circle_polygon, c2d_sweep_circle_large;

/* segment.c */
#define c2d_intersect_segment_segment C2D_KERNEL(c2d_intersect_segment_segment)
#define c2d_intersect_segment_polygon C2D_KERNEL(c2d_intersect_segment_polygon)
#define c2d_raycast_circle C2D_KERNEL(c2d_raycast_circle)
#define c2d_raycast_polygon C2D_KERNEL(c2d_raycast_polygon)
#define c2d_raycast_large C2D_KERNEL(c2d_raycast_large)
c2d_intersect_fn c2d_intersect_segment_segment, c2d_intersect_segment_polygon;
c2d_raycast_fn c2d_raycast_circle, c2d_raycast_polygon, c2d_raycast_large;

/* rect.c */
#define c2d_intersect_rect_rect C2D_KERNEL(c2d_intersect_rect_rect)
#define c2d_collide_rect_rect C2D_KERNEL(c2d_collide_rect_rect)
#define c2d_sweep_rect_rect C2D_KERNEL(c2d_sweep_rect_rect)
#define c2d_intersect_resting C2D_KERNEL(c2d_intersect_resting)
#define c2d_collide_resting C2D_KERNEL(c2d_collide_resting)
#define c2d_distance_resting C2D_KERNEL(c2d_distance_resting)
#define c2d_sweep_resting C2D_KERNEL(c2d_sweep_resting)
c2d_intersect_fn c2d_intersect_rect_rect, c2d_intersect_resting;
c2d_collide_fn c2d_collide_rect_rect, c2d_collide_resting;
c2d_distance_fn c2d_distance_resting;
c2d_sweep_fn c2d_sweep_rect_rect, c2d_sweep_resting;

/* polygon_sat.c */
#define c2d_intersect_polygons C2D_KERNEL(c2d_intersect_polygons)
#define c2d_intersect_large C2D_KERNEL(c2d_intersect_large)
#define c2d_collide_polygons C2D_KERNEL(c2d_collide_polygons)
#define c2d_collide_large C2D_KERNEL(c2d_collide_large)
#define c2d_sweep_polygons C2D_KERNEL(c2d_sweep_polygons)
#define c2d_sweep_large C2D_KERNEL(c2d_sweep_large)
c2d_intersect_fn c2d_intersect_polygons, c2d_intersect_large;
c2d_collide_fn c2d_collide_polygons, c2d_collide_large;
c2d_sweep_fn c2d_sweep_polygons, c2d_sweep_large;

/* bitmap.c */
#define c2d_intersect_grids C2D_KERNEL(c2d_intersect_grids)
c2d_intersect_fn c2d_intersect_grids;

/* tilemap.c, and for pushes and sweeps tiles/ */
#define c2d_raycast_each_tile C2D_KERNEL(c2d_raycast_each_tile)
#define c2d_intersect_circle_tilemap C2D_KERNEL(c2d_intersect_circle_tilemap)
#define c2d_intersect_rect_tilemap C2D_KERNEL(c2d_intersect_rect_tilemap)
#define c2d_collide_rect_tilemap C2D_KERNEL(c2d_collide_rect_tilemap)
#define c2d_intersect_convex_tilemap C2D_KERNEL(c2d_intersect_convex_tilemap)
#define c2d_intersect_convex_shifted C2D_KERNEL(c2d_intersect_convex_shifted)
#define c2d_collide_convex_tilemap C2D_KERNEL(c2d_collide_convex_tilemap)
#define c2d_sweep_convex_tilemap C2D_KERNEL(c2d_sweep_convex_tilemap)
#define c2d_raycast_tilemap C2D_KERNEL(c2d_raycast_tilemap)
c2d_intersect_fn c2d_intersect_circle_tilemap, c2d_intersect_rect_tilemap,
    c2d_intersect_convex_tilemap, c2d_intersect_convex_shifted;
c2d_collide_fn c2d_collide_rect_tilemap, c2d_collide_convex_tilemap;
c2d_sweep_fn c2d_sweep_convex_tilemap;
c2d_raycast_fn c2d_raycast_tilemap, c2d_raycast_each_tile;

/* polygon_distance.c */
#define c2d_distance_polygons C2D_KERNEL(c2d_distance_polygons)
#define c2d_distance_large C2D_KERNEL(c2d_distance_large)
c2d_distance_fn c2d_distance_polygons, c2d_distance_large;

#endif
