# Sets C2D_HAVE_LEVEL, and C2D_LEVEL_LIBRARIES to the targets that libcollide2d-level links.

set(C2D_HAVE_LEVEL OFF)
set(C2D_LEVEL_MODULES expat yajl zlib libzstd)
if(NOT COLLIDE2D_LEVEL)
  return()
endif()

# A cross build gets the level library only if it asks.
if(NOT (CMAKE_CROSSCOMPILING AND COLLIDE2D_LEVEL STREQUAL "AUTO"))
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(C2D_LEVEL_DEPS QUIET IMPORTED_TARGET GLOBAL ${C2D_LEVEL_MODULES})
  endif()
endif()

# Unless the toolchain file redirects it, pkg-config answers with the host's libraries.
if(C2D_LEVEL_DEPS_FOUND AND CMAKE_CROSSCOMPILING)
  set(probe ${PROJECT_BINARY_DIR}/level_dependencies.c)
  file(WRITE ${probe} "#include <expat.h>\nint main(void) { return !XML_ExpatVersion(); }\n")
  try_compile(C2D_LEVEL_DEPS_LINK ${PROJECT_BINARY_DIR} ${probe}
    LINK_LIBRARIES PkgConfig::C2D_LEVEL_DEPS)
  set(C2D_LEVEL_DEPS_FOUND ${C2D_LEVEL_DEPS_LINK})
endif()

if(C2D_LEVEL_DEPS_FOUND)
  set(C2D_HAVE_LEVEL ON)
  set(C2D_LEVEL_LIBRARIES PkgConfig::C2D_LEVEL_DEPS)
  # YAJL's .pc file names the folder of its headers, but they include each other from the one above.
  list(TRANSFORM C2D_LEVEL_DEPS_INCLUDE_DIRS REPLACE "/yajl$" "" OUTPUT_VARIABLE folders)
  set_property(TARGET PkgConfig::C2D_LEVEL_DEPS PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${folders})
else()
  set(needs "libcollide2d-level needs pkg-config, expat, YAJL, zlib and zstd")
  if(CMAKE_CROSSCOMPILING)
    string(APPEND needs ", built for the target and named by PKG_CONFIG_LIBDIR")
  endif()
  if(COLLIDE2D_LEVEL STREQUAL "AUTO")
    message(STATUS "Building the core alone: ${needs}")
  else()
    message(FATAL_ERROR "${needs}. Install them, or configure with -DCOLLIDE2D_LEVEL=OFF.")
  endif()
endif()
