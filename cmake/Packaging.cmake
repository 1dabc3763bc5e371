# `cpack -G DEB` and the source tarball.

set(CPACK_PACKAGE_CONTACT "The collide2d authors <maintainers@collide2d.invalid>"
  CACHE STRING "The maintainer that Debian packages name")
set(CPACK_PACKAGE_VENDOR "The collide2d authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/debian/Packages.cmake)
set(CPACK_C2D_SOURCE_DIR ${PROJECT_SOURCE_DIR})
set(CPACK_C2D_BINARY_DIR ${PROJECT_BINARY_DIR})
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND TARGET collide2d_cli AND TARGET collide2d_lua
   AND BUILD_SHARED_LIBS)
  set(CPACK_C2D_BUILT_FOR_DEBIAN ON)
endif()

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_INSTALL_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/SourceTarball.cmake)
set(CPACK_SOURCE_PACKAGE_FILE_NAME collide2d-${PROJECT_VERSION})
string(REGEX REPLACE "[][+.*?^$()|\\]" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
  "^${source_pattern}/(\\.git|build[^/]*|CMakeUserPresets\\.json)(/|$)" "/(__pycache__|\\.mypy_cache)/")

include(CPack)
