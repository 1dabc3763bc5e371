c2d_add_test(batch SOURCES test_batch.c EACH_SIMD)
