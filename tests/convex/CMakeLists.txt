c2d_add_test(awkward_pairs SOURCES test_awkward_pairs.c awkward.c LIBRARIES c2d_checks EACH_SIMD)
c2d_add_test(tiny_shapes SOURCES test_tiny_shapes.c)
c2d_add_test(support_table SOURCES test_support_table.c)
c2d_add_test(many_edges SOURCES test_many_edges.c EACH_SIMD)
