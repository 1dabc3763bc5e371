if(C2D_HAVE_LEVEL)
  c2d_add_bench(level SOURCES main.c maps.c)
  foreach(linkage IN LISTS C2D_LINKAGES)
    target_link_libraries(bench_level_${linkage} PRIVATE
      collide2d::level_${linkage} ${C2D_LEVEL_LIBRARIES})
    target_include_directories(bench_level_${linkage} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  endforeach()
endif()
