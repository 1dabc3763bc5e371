# Each folder here is one benchmark. The peers are installed copies; none is fetched or built.

enable_language(CXX)
find_package(PkgConfig REQUIRED)

# Both versions of Box2D are called box2d, so 2.4 is found through pkg-config and 3 through CMake:
# point CMAKE_PREFIX_PATH at its prefix.
pkg_check_modules(BOX2D2 REQUIRED NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH IMPORTED_TARGET "box2d<3")
find_package(box2d 3 CONFIG QUIET)
pkg_check_modules(GEOS REQUIRED IMPORTED_TARGET geos)
find_path(CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk.h REQUIRED)
find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)

add_library(bench_peers INTERFACE)
target_include_directories(bench_peers INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(bench_peers SYSTEM INTERFACE ${CHIPMUNK_INCLUDE_DIR})
target_link_libraries(bench_peers INTERFACE ${CHIPMUNK_LIBRARY} PkgConfig::GEOS m)
if(box2d_FOUND)
  target_compile_definitions(bench_peers INTERFACE BENCH_HAVE_BOX2D3)
else()
  message(STATUS "Box2D 3 was not found: the benchmarks run without it")
endif()

add_custom_target(benchmarks)

# c2d_add_bench(NAME SOURCES file... [BOX2D2 file.cpp...] [BOX2D3 file.c...] [LIBRARIES target...])
# Builds bench/bin/NAME-static and bench/bin/NAME-shared. SOURCES may use Chipmunk and GEOS. The
# adapters to each Box2D see only that version's headers; those to version 3 are built, and
# BENCH_HAVE_BOX2D3 is defined, only where it is found.
function(c2d_add_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;BOX2D2;BOX2D3;LIBRARIES")
  set(SOURCES_needs ${arg_LIBRARIES})
  set(BOX2D2_needs PkgConfig::BOX2D2)
  set(BOX2D3_needs box2d::box2d)
  if(NOT box2d_FOUND)
    unset(arg_BOX2D3)
  endif()
  set(groups "")
  foreach(group SOURCES BOX2D2 BOX2D3)
    if(arg_${group})
      string(TOLOWER bench_${name}_${group} target)
      add_library(${target} OBJECT ${arg_${group}})
      c2d_target_defaults(${target})
      set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
      # The library's own caution about vectorising must not slow the code that calls the peers.
      target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-ftree-slp-vectorize>)
      target_link_libraries(${target} PRIVATE bench_peers ${${group}_needs})
      list(APPEND groups ${target})
    endif()
  endforeach()
  foreach(linkage IN LISTS C2D_LINKAGES)
    set(target bench_${name}_${linkage})
    add_executable(${target} ${PROJECT_SOURCE_DIR}/bench/harness/bench.c)
    c2d_target_defaults(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}-${linkage} LINKER_LANGUAGE CXX
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench/bin)
    target_compile_definitions(${target} PRIVATE BENCH_SUITE="${name}" BENCH_LINKAGE="${linkage}")
    target_link_libraries(${target} PRIVATE ${groups} bench_peers collide2d::${linkage})
    add_dependencies(benchmarks ${target})
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
