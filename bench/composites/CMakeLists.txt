c2d_add_bench(composites SOURCES main.c)
