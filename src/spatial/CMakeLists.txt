c2d_sources(bvh.c)
