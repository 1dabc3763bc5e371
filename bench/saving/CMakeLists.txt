c2d_add_bench(saving SOURCES main.c)
