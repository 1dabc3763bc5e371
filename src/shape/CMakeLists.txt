c2d_sources(cells.c composite.c pairs.c parts.c shape.c simple.c strips.c tile.c tile_walk.c
  tilemap.c view.c)
c2d_sources(bounds.c curved.c measure.c rim.c transform.c)
add_subdirectory(polygon)
