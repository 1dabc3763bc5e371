find_package(Threads REQUIRED)
c2d_add_bench(world
  SOURCES main.c scene.c ours.c even.c trees.c chipmunk.c grid.c pool.c
  BOX2D2 box2d2.cpp BOX2D3 box2d3.c LIBRARIES Threads::Threads)
