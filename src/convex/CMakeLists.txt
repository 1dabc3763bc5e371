c2d_sources(convex.c difference.c first_impact.c part.c points.c relate.c sweep.c)
