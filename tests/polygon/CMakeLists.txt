c2d_add_test(polygon_lattice SOURCES test_lattice.c lattice.c)
