c2d_add_test(measure SOURCES test_measure.c)
pkg_check_modules(UNION_GMP REQUIRED IMPORTED_TARGET gmp)
c2d_add_test(exact_unions SOURCES test_exact_unions.c exact_union.c LIBRARIES PkgConfig::UNION_GMP)
