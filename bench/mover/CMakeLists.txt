c2d_add_bench(mover SOURCES main.c grid.c ../pairs/scene.c BOX2D2 ../pairs/box2d2.cpp BOX2D3 ../pairs/box2d3.c)
