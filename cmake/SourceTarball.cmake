# Read by cpack as it gathers files: the source tarball also gets collide2d.c and collide2d.h.

# Only a binary package installs from a build tree.
if(CPACK_INSTALL_CMAKE_PROJECTS)
  return()
endif()

find_program(python NAMES python3 python REQUIRED)
execute_process(COMMAND ${python} ${CPACK_C2D_SOURCE_DIR}/scripts/amalgamate
  ${CMAKE_INSTALL_PREFIX}/amalgamation COMMAND_ERROR_IS_FATAL ANY)
