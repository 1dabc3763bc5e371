c2d_add_example(horde SOURCES main.c)
c2d_check_example(horde)
