c2d_sources(
  filtered.c
  plain.c
  point.c
  composite/boundary_normal.c
  composite/buried_circle.c
  composite/child_push.c
  composite/circle_contacts.c
  composite/circle_edges.c
  composite/convolution.c
  composite/near_edges.c
  composite/relate.c
  composite/shallow_push.c
  general/contact.c
  general/contacts.c
  general/contains.c
  general/crossings.c
  general/distance.c
  general/operands.c
  general/overlap.c
  general/paint.c
  general/raycast_all.c
  general/shape_cast.c
  general/tile_cells.c
  general/turning_composites.c
  general/turning_sweep.c
  penetration/cspace.c
  penetration/depth_bound.c
  penetration/fallback.c
  penetration/inscribed.c
  penetration/nearest_free.c
  penetration/pair_source.c
  penetration/probe.c
  penetration/rect_block.c
  penetration/sectors.c
  penetration/solver.c
  penetration/tangent_cone.c
  penetration/tile_block.c
  penetration/zero_clearance.c
  seams/collinear.c
  seams/internal_edges.c
  seams/junction.c
  seams/line_clip.c
  seams/boundary_points.c
  seams/round_clip.c
  seams/union_boundary.c
  seams/vertex_fan.c
  tiles/impact.c
  tiles/obstacle.c
  tiles/probe.c
  traversal/outline_edges.c
  traversal/part_meets_shape.c
  traversal/part_pairs.c
  traversal/parts.c
  traversal/query_volume.c
  traversal/ranked_parts.c
  traversal/tile_outline.c
  traversal/tile_pyramid.c
)

set(pair_queries INTERSECT COLLIDE DISTANCE SWEEP)
c2d_sources(dispatch.c QUERIES ${pair_queries} RAYCAST)
c2d_sources(composite.c QUERIES INTERSECT COLLIDE)
c2d_kernel_sources(bitmap.c)
c2d_kernel_sources(composite/circle_view.c composite/edge_overlap.c)
c2d_kernel_sources(tilemap.c QUERIES INTERSECT RAYCAST)
c2d_kernel_sources(table.c QUERIES ${pair_queries} RAYCAST)
c2d_kernel_sources(circle.c rect.c QUERIES ${pair_queries})
c2d_kernel_sources(segment.c QUERIES INTERSECT RAYCAST)
c2d_kernel_sources(polygon_sat.c QUERIES INTERSECT COLLIDE SWEEP)
c2d_kernel_sources(polygon_distance.c tiles/box_push.c tiles/push.c tiles/sweep.c)
