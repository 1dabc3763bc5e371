# Link c2d_oracle and include "oracle/cases.h", or "oracle/oracle.h" for the answers alone.
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmp)

add_library(c2d_oracle STATIC
  body.c cases.c exact.c ref_shape.c generate.c measure.c relate.c shape.c property.c touch.c)
c2d_target_defaults(c2d_oracle)
target_include_directories(c2d_oracle PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(c2d_oracle PUBLIC collide2d::static PkgConfig::GMP)

c2d_add_test(oracle SOURCES test_oracle.c LIBRARIES c2d_oracle)
