# Install rules. Each component but the licence is a Debian package.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/collide2d)

# The .pc files find the prefix from their own place, so an installed tree can be moved.
if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
  set(pc_prefix "${CMAKE_INSTALL_PREFIX}")
else()
  file(RELATIVE_PATH way_up "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
  string(REGEX REPLACE "/$" "" pc_prefix "\${pcfiledir}/${way_up}")
endif()
# Appending an absolute path replaces what came before.
cmake_path(APPEND pc_libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
cmake_path(APPEND pc_includedir "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
list(JOIN C2D_LEVEL_MODULES " " pc_level_modules)
# YAJL's archive is libyajl_s, but its own .pc file names libyajl even for a static link.
string(REPLACE " yajl" "" pc_level_requires "${pc_level_modules}")

# Lets a target installed in `folder` find the libraries, in a prefix that the loader does not know.
function(c2d_set_run_path target folder)
  if(NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND NOT DEFINED CMAKE_INSTALL_RPATH)
    file(RELATIVE_PATH way "${folder}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    if(APPLE)
      set_target_properties(${target} PROPERTIES INSTALL_RPATH "@loader_path/${way}")
    else()
      set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${way}")
    endif()
  endif()
endfunction()

function(c2d_install_library file_name prefix runtime dev)
  foreach(linkage IN LISTS C2D_LINKAGES)
    set(name ${prefix}${linkage})
    install(TARGETS collide2d_${name} EXPORT collide2d-${name}
      RUNTIME COMPONENT ${runtime}
      LIBRARY COMPONENT ${runtime} NAMELINK_COMPONENT ${dev}
      ARCHIVE COMPONENT ${dev})
    install(EXPORT collide2d-${name} NAMESPACE collide2d:: DESTINATION ${package_dir}
      COMPONENT ${dev})
  endforeach()
  install(FILES ${ARGN} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/collide2d COMPONENT ${dev})
  configure_file(cmake/${file_name}.pc.in ${file_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${file_name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT ${dev})
endfunction()

c2d_install_library(collide2d "" runtime dev
  ${C2D_CORE_HEADERS} ${PROJECT_SOURCE_DIR}/include/collide2d/collide2d.hpp)
configure_package_config_file(cmake/collide2d-config.cmake.in collide2d-config.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(collide2d-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/collide2d-config.cmake ${PROJECT_BINARY_DIR}/collide2d-config-version.cmake
  DESTINATION ${package_dir} COMPONENT dev)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT license)

if(C2D_HAVE_LEVEL)
  c2d_install_library(collide2d-level level_ level level_dev ${C2D_LEVEL_HEADERS})
endif()
if(TARGET collide2d_level_shared)
  c2d_set_run_path(collide2d_level_shared "${CMAKE_INSTALL_FULL_LIBDIR}")
endif()
if(TARGET collide2d_cli)
  c2d_set_run_path(collide2d_cli "${CMAKE_INSTALL_FULL_BINDIR}")
  install(TARGETS collide2d_cli RUNTIME COMPONENT tools)
  install(FILES docs/collide2d.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT tools)
endif()
