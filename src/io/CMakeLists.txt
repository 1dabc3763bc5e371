c2d_sources(csv.c)
