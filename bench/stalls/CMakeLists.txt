c2d_add_bench(stalls SOURCES content.c hunt.c hunted_calls.c main.c movers.c penetration.c scenery.c turning.c world.c)
