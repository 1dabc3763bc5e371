c2d_add_bench(crowds SOURCES main.c BOX2D2 box2d2.cpp)
