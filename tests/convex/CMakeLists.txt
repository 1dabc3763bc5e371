c2d_add_test(awkward_pairs SOURCES test_awkward_pairs.c awkward.c LIBRARIES c2d_checks EACH_SIMD)
c2d_add_test(specks SOURCES test_specks.c)
c2d_add_test(compass SOURCES test_compass.c)
c2d_add_test(many_edges SOURCES test_many_edges.c EACH_SIMD)
