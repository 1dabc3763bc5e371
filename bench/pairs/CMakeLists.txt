c2d_add_bench(pairs SOURCES main.c scene.c ours.c chipmunk.c ties.c BOX2D2 box2d2.cpp BOX2D3 box2d3.c)
