c2d_sources(big.c predicates.c vector.c)
c2d_sources(mark.c)
