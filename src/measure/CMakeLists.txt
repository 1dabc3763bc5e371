c2d_sources(
  area.c
  boundary_arcs.c
  bounds.c
)
