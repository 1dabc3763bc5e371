c2d_sources(big.c predicates.c vector.c)
