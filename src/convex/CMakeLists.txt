c2d_sources(compass.c convex.c difference.c first_impact.c part.c points.c relate.c search.c
            support.c sweep.c)
