c2d_add_test(polygon_lattice SOURCES test_lattice.c lattice.c)
c2d_add_test(polygon SOURCES test_polygon.c)
c2d_add_test(images SOURCES test_images.c)
c2d_add_test(filled SOURCES test_filled.c)
