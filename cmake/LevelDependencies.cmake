# Sets C2D_HAVE_LEVEL, and C2D_LEVEL_LIBRARIES to the targets that libcollide2d-level links.

set(C2D_HAVE_LEVEL OFF)
set(C2D_LEVEL_MODULES expat libcjson zlib libzstd)
if(NOT COLLIDE2D_LEVEL)
  return()
endif()

# A cross build must not pick up the host's libraries unasked.
if(NOT (CMAKE_CROSSCOMPILING AND COLLIDE2D_LEVEL STREQUAL "AUTO"))
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(C2D_LEVEL_DEPS QUIET IMPORTED_TARGET GLOBAL ${C2D_LEVEL_MODULES})
  endif()
endif()

if(C2D_LEVEL_DEPS_FOUND)
  set(C2D_HAVE_LEVEL ON)
  set(C2D_LEVEL_LIBRARIES PkgConfig::C2D_LEVEL_DEPS)
else()
  set(needs "libcollide2d-level needs pkg-config, expat, cJSON, zlib and zstd")
  if(COLLIDE2D_LEVEL STREQUAL "AUTO")
    message(STATUS "Building the core alone: ${needs}")
  else()
    message(FATAL_ERROR "${needs}. Install them, or configure with -DCOLLIDE2D_LEVEL=OFF.")
  endif()
endif()
