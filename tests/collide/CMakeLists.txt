add_library(c2d_checks STATIC checks.c tile_cases.c)
c2d_target_defaults(c2d_checks)
target_link_libraries(c2d_checks PUBLIC c2d_oracle PkgConfig::CMOCKA)

foreach(name exact_overlap exact_lengths exact_sweeps pitfalls properties query_table seams)
  c2d_add_test(${name} SOURCES test_${name}.c LIBRARIES c2d_checks EACH_SIMD)
endforeach()
target_compile_definitions(test_pitfalls PRIVATE
  PITFALLS_FILE="${CMAKE_CURRENT_SOURCE_DIR}/pitfalls.txt")

foreach(name contacts contains crossings junctions penetration raycast_all)
  c2d_add_test(${name} SOURCES test_${name}.c lattice_shape.c LIBRARIES c2d_oracle)
endforeach()
c2d_add_test(deep_pushes SOURCES test_deep_pushes.c)

find_package(Threads REQUIRED)
c2d_add_test(turning SOURCES test_turning.c LIBRARIES c2d_oracle Threads::Threads)
target_link_libraries(test_penetration PRIVATE c2d_checks)
c2d_add_test(tile_filters SOURCES test_tile_filters.c LIBRARIES c2d_checks EACH_SIMD)
c2d_add_test(composite SOURCES test_composite.c LIBRARIES c2d_checks Threads::Threads EACH_SIMD)

# The linker routes the library's own calls of these through the test, which counts them.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION
   AND NOT CMAKE_C_FLAGS MATCHES "-flto")
  c2d_add_test(work SOURCES test_work.c)
  foreach(step volume_init cspace_init parts_axis parts_overlap_axis parts_relate
      parts_sweep_turning)
    target_link_options(test_work PRIVATE LINKER:--wrap=c2d_${step})
  endforeach()
endif()
