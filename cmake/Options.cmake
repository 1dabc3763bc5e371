# What a builder can choose. As a subproject, collide2d builds its libraries and nothing else.

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  option(BUILD_SHARED_LIBS "Make collide2d::collide2d the shared library" ON)
  set(COLLIDE2D_TESTS ${BUILD_TESTING})
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
else()
  set(COLLIDE2D_TESTS OFF)
  option(COLLIDE2D_OPTIMIZE "Optimise the libraries even in a build that is not optimised" ON)
endif()

option(COLLIDE2D_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(COLLIDE2D_PROGRAM "Build the collide2d program with the level library" ${PROJECT_IS_TOP_LEVEL})
option(COLLIDE2D_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(COLLIDE2D_LUA "Build the LuaJIT module" ${PROJECT_IS_TOP_LEVEL})
option(COLLIDE2D_BENCH "Build the benchmarks" OFF)
option(COLLIDE2D_FUZZ "Build the libFuzzer targets, as scripts/fuzz does" OFF)
set(COLLIDE2D_SAMPLE_MAPS "" CACHE PATH "A folder of real maps, with expected.tsv, for the tests")
option(COLLIDE2D_WERROR "Treat warnings as errors" OFF)
set(COLLIDE2D_LEVEL AUTO CACHE STRING
  "Build libcollide2d-level: ON, OFF, or AUTO for where its dependencies are found")
set_property(CACHE COLLIDE2D_LEVEL PROPERTY STRINGS AUTO ON OFF)

# C2D_LINKAGES lists the kinds of library that the platform has. C2D_LINKAGE is the one behind
# collide2d::collide2d and collide2d::level.
get_property(has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
set(C2D_LINKAGES static)
set(C2D_LINKAGE static)
if(has_shared AND NOT EMSCRIPTEN)
  list(APPEND C2D_LINKAGES shared)
  if(BUILD_SHARED_LIBS)
    set(C2D_LINKAGE shared)
  endif()
endif()
