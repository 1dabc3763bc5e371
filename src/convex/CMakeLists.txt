c2d_sources(convex.c difference.c part.c relate.c)
