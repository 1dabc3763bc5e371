c2d_add_test(bvh SOURCES test_bvh.c)
