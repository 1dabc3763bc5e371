c2d_add_test(world_sequences SOURCES sequences.c model.c model_queries.c EACH_SIMD)
