# These use the GNU tools and the real libraries, so they suit a native, uninstrumented build.
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT COLLIDE2D_INSTALL
   OR CMAKE_C_FLAGS MATCHES "sanitize|coverage"
   OR IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}" OR IS_ABSOLUTE "${CMAKE_INSTALL_INCLUDEDIR}")
  return()
endif()

find_program(MINGW_GCC x86_64-w64-mingw32-gcc)
if(MINGW_GCC AND C2D_HAVE_LEVEL)
  set(cross_case cross_build_leaves_the_hosts_libraries)
endif()

find_program(CLANG clang)
if(CLANG AND C2D_TARGET_X86_64)
  list(APPEND cross_case clang_cl_builds_cpu_detection)
endif()

foreach(case ${cross_case}
    amalgamation subproject_is_optimised_unless_asked subproject_builds_only_what_is_linked
    pkg_config find_package add_subdirectory bare_with_absolute_folders exports_match_headers
    core_needs_little headers_stand_alone_in_c99_and_cxx fast_math_is_refused)
  add_test(NAME build.${case} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check
    ${case} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR} ${C2D_HAVE_LEVEL})
  set_tests_properties(build.${case} PROPERTIES LABELS build ENVIRONMENT CC=${CMAKE_C_COMPILER})
endforeach()
set_tests_properties(build.pkg_config build.find_package PROPERTIES RESOURCE_LOCK install_manifest)
# These compile the same objects, so one after the other they can share a compiler cache.
set_tests_properties(build.add_subdirectory build.subproject_builds_only_what_is_linked
  build.bare_with_absolute_folders PROPERTIES RESOURCE_LOCK unoptimised_objects)
