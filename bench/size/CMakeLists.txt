# Programs that are linked with the static library and stripped, for scripts/bench to weigh.
foreach(program empty overlap queries)
  set(target bench_size_${program})
  add_executable(${target} ${program}.c)
  c2d_target_defaults(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME size-${program}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench/bin)
  target_link_libraries(${target} PRIVATE collide2d::static)
  target_link_options(${target} PRIVATE -s)
  add_dependencies(benchmarks ${target})
endforeach()
