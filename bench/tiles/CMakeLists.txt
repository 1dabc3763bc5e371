c2d_add_bench(tiles SOURCES main.c terrain.c loops.c BOX2D2 box2d2.cpp)
