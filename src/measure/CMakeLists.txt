c2d_sources(
  area.c
  bounds.c
  smooth_normal.c
)
