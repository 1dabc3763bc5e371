c2d_add_bench(batch SOURCES main.c)
