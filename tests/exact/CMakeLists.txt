foreach(name bigfloat predicates)
  c2d_add_test(${name} SOURCES test_${name}.c LIBRARIES PkgConfig::GMP)
endforeach()
