c2d_add_test(base SOURCES test_base.c EACH_SIMD)
c2d_add_test(layout SOURCES test_layout.c)
c2d_add_test(rounding SOURCES test_rounding.c)
