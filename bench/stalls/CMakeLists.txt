c2d_add_bench(stalls SOURCES main.c penetration.c scenery.c)
