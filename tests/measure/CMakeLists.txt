c2d_add_test(measure SOURCES test_measure.c)
