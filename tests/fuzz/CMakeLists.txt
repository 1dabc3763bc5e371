# libFuzzer targets for the level readers. scripts/fuzz configures, builds and runs them.
foreach(format tmx tmj ldtk csv)
  string(TOUPPER ${format} upper)
  add_executable(fuzz_${format} level.c)
  c2d_target_defaults(fuzz_${format})
  target_compile_definitions(fuzz_${format} PRIVATE FUZZED_FORMAT=${upper})
  target_link_libraries(fuzz_${format} PRIVATE collide2d::level_static)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
endforeach()
