# Read by cpack: what the Debian packages hold and depend on.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

# Multiarch paths are fixed when a tree is configured for /usr. Any other gets such a tree inside it.
set(tree ${CPACK_C2D_BINARY_DIR})
if(NOT CPACK_C2D_BUILT_FOR_DEBIAN)
  set(tree ${CPACK_C2D_BINARY_DIR}/debian)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${CPACK_C2D_SOURCE_DIR} -B ${tree}
    -G ${CPACK_CMAKE_GENERATOR} -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_BUILD_TYPE=Release
    -DCOLLIDE2D_LEVEL=ON -DBUILD_TESTING=OFF -DCOLLIDE2D_EXAMPLES=OFF
    COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${tree} --parallel ${cores}
    COMMAND_ERROR_IS_FATAL ANY)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${tree};collide2d;ALL;/")
endif()

set(CPACK_COMPONENTS_ALL runtime dev level level_dev tools lua)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SOURCE collide2d)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${tree}/src)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/Documents.cmake)

# Debian wants a trigger for ldconfig. Naming two scripts that do not exist stops cpack from writing
# its own, which would call ldconfig directly.
set(triggers triggers postinst postrm)
list(TRANSFORM triggers PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA ${triggers})
set(CPACK_DEBIAN_LEVEL_PACKAGE_CONTROL_EXTRA ${triggers})

macro(c2d_package component name section depends description)
  set(CPACK_DEBIAN_${component}_PACKAGE_NAME ${name})
  set(CPACK_DEBIAN_${component}_PACKAGE_SECTION ${section})
  set(CPACK_DEBIAN_${component}_PACKAGE_DEPENDS "${depends}")
  set(CPACK_DEBIAN_${component}_DESCRIPTION
    "collide2d tells a 2D game what touches what, how deep, when, and where a\ncharacter may go.\n\n${description}")
endmacro()

set(core libcollide2d${CPACK_PACKAGE_VERSION_MAJOR})
set(level libcollide2d-level${CPACK_PACKAGE_VERSION_MAJOR})
set(same "(= ${CPACK_PACKAGE_VERSION})")
c2d_package(RUNTIME ${core} libs "" "This package holds the shared library.")
c2d_package(DEV libcollide2d-dev libdevel "${core} ${same}, libc6-dev | libc-dev"
  "This package holds the headers and the static library.")
c2d_package(LEVEL ${level} libs "${core} ${same}"
  "This package holds the shared library that reads Tiled and LDtk levels.")
c2d_package(LEVEL_DEV libcollide2d-level-dev libdevel
  "${level} ${same}, libcollide2d-dev ${same}, libexpat1-dev, libyajl-dev, zlib1g-dev, libzstd-dev"
  "This package holds the level library's header and static library.")
c2d_package(TOOLS collide2d-tools devel "${level} ${same}, ${core} ${same}"
  "This package holds the collide2d program, which checks and draws levels.")
c2d_package(LUA lua-collide2d interpreters "${level} ${same}, ${core} ${same}"
  "This package holds the module for LuaJIT.")
