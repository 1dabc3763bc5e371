c2d_add_bench(bitmaps SOURCES main.c sprites.c terrain.c)
