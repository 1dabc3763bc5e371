c2d_add_bench(polygons SOURCES main.c)
