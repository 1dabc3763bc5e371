pkg_check_modules(BENCH_GMP REQUIRED IMPORTED_TARGET gmp)
set(oracle body.c exact.c ref_shape.c measure.c relate.c shape.c touch.c)
list(TRANSFORM oracle PREPEND ${PROJECT_SOURCE_DIR}/tests/oracle/)

c2d_add_bench(pairs
  SOURCES main.c scene.c ours.c chipmunk.c ties.c mistakes.c ${oracle}
  BOX2D2 box2d2.cpp
  BOX2D3 box2d3.c
  LIBRARIES PkgConfig::BENCH_GMP)
