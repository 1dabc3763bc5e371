c2d_add_test(csv SOURCES test_csv.c)
