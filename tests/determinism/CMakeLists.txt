# The scenario needs nothing but the core, so this folder is also a project of its own, which
# scripts/check-determinism builds for other platforms.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.21)
  project(scenario LANGUAGES C)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set(COLLIDE2D_LEVEL OFF CACHE STRING "")
  add_subdirectory(../.. collide2d)
  include(../../cmake/Flags.cmake)
endif()

add_executable(scenario main.c inputs.c pairs.c worlds.c)
c2d_target_defaults(scenario)
target_include_directories(scenario PRIVATE ..)
target_link_libraries(scenario PRIVATE collide2d::collide2d)
if(EMSCRIPTEN)
  # Old Emscripten cannot find a separate .wasm file under new Node.
  target_link_options(scenario PRIVATE -sSINGLE_FILE -sALLOW_MEMORY_GROWTH)
endif()

if(COLLIDE2D_TESTS)
  add_test(NAME determinism COMMAND ${CMAKE_COMMAND} "-DSETS=${C2D_SIMD_SETS}"
    "-DSCENARIO=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:scenario>"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/compare.cmake)
  c2d_add_test(flush_to_zero SOURCES test_flush_to_zero.c inputs.c pairs.c worlds.c EACH_SIMD)
endif()
