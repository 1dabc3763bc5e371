c2d_sources(grid.c hull.c locate.c order.c pieces.c polygon.c status.c sweep.c triangulate.c
  validity.c)
