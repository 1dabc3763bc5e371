c2d_add_example(picking SOURCES main.c)
c2d_check_example(picking)
