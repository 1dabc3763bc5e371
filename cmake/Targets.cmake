# How sources become libraries. Each is compiled once, and the objects serve both linkages.

file(GLOB C2D_CORE_HEADERS CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/collide2d/*.h)
set(C2D_LEVEL_HEADERS ${PROJECT_SOURCE_DIR}/include/collide2d/level.h)
list(REMOVE_ITEM C2D_CORE_HEADERS ${C2D_LEVEL_HEADERS})

# A subproject builds only the libraries that are linked, unless it has to hand them all on.
set(C2D_ON_DEMAND "")
if(NOT (PROJECT_IS_TOP_LEVEL OR COLLIDE2D_INSTALL OR COLLIDE2D_LUA))
  set(C2D_ON_DEMAND EXCLUDE_FROM_ALL)
endif()

function(c2d_add_objects target)
  add_library(${target} OBJECT ${C2D_ON_DEMAND})
  c2d_target_defaults(${target})
  target_compile_options(${target} PRIVATE ${C2D_OPTIMIZE_FLAGS})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE
    ${C2D_SIMD_FAMILY} C2D_VERSION_TEXT="${PROJECT_VERSION}")
endfunction()

# Adds sources to the objects of the core that are compiled for an instruction set, or for the
# `baseline`. With QUERIES, they are compiled once for each: see src/collide/table.h.
function(c2d_add_core_sources set)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" QUERIES)
  if(NOT arg_QUERIES)
    set(arg_QUERIES ALL)
  endif()
  foreach(query IN LISTS arg_QUERIES)
    string(TOLOWER collide2d_${set}_${query} target)
    if(NOT TARGET ${target})
      c2d_add_objects(${target})
      set_property(GLOBAL APPEND PROPERTY C2D_CORE_OBJECTS $<TARGET_OBJECTS:${target}>)
      string(TOUPPER ${set} upper)
      target_compile_options(${target} PRIVATE ${C2D_${upper}_FLAGS})
      if(NOT set STREQUAL "baseline")
        target_compile_definitions(${target} PRIVATE C2D_SIMD_${upper})
      endif()
      if(NOT query STREQUAL "ALL")
        target_compile_definitions(${target} PRIVATE C2D_ONLY_QUERY=C2D_QUERY_${query})
      endif()
    endif()
    target_sources(${target} PRIVATE ${arg_UNPARSED_ARGUMENTS})
  endforeach()
endfunction()

# c2d_sources(file... [QUERIES query...])
# Adds sources to the core.
function(c2d_sources)
  c2d_add_core_sources(baseline ${ARGN})
endfunction()

# Adds sources that are compiled once per instruction set. Their AVX2 copy also serves AVX-512.
function(c2d_kernel_sources)
  list(REMOVE_ITEM C2D_SIMD_SETS avx512)
  c2d_avx512_kernel_sources(${ARGN})
endfunction()

# The same with a copy for AVX-512, for sources that measure faster with it.
function(c2d_avx512_kernel_sources)
  foreach(set IN LISTS C2D_SIMD_SETS)
    c2d_add_core_sources(${set} ${ARGN})
  endforeach()
endfunction()

# Adds sources to libcollide2d-level.
function(c2d_level_sources)
  target_sources(collide2d_level_objects PRIVATE ${ARGN})
endfunction()

# Adds sources to the collide2d program.
function(c2d_cli_sources)
  target_sources(collide2d_cli PRIVATE ${ARGN})
endfunction()

# Has a shared library export what the headers mark C2D_API, and nothing else. On Windows the list
# is written out, because dllexport would also mark the static library's objects.
function(c2d_limit_exports target)
  if(WIN32)
    set(exports "EXPORTS\n")
    foreach(header IN LISTS ARGN)
      file(READ ${header} text)
      string(REGEX MATCHALL "\nC2D_API [^(]+" declarations "${text}")
      foreach(declaration IN LISTS declarations)
        string(REGEX MATCH "c2d_[a-z0-9_]+$" name "${declaration}")
        string(APPEND exports "${name}\n")
      endforeach()
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    file(CONFIGURE OUTPUT ${target}.def CONTENT "${exports}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
    # MinGW's thread-local storage would otherwise need a second DLL shipped beside this one.
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
      target_link_options(${target} PRIVATE -static-libgcc)
    endif()
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(script ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()

# c2d_add_libraries(FILE_NAME [PREFIX prefix] OBJECTS object... HEADERS header...)
# Makes collide2d::<prefix>static and collide2d::<prefix>shared.
function(c2d_add_libraries file_name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX" "OBJECTS;HEADERS")
  foreach(linkage IN LISTS C2D_LINKAGES)
    set(name ${arg_PREFIX}${linkage})
    set(target collide2d_${name})
    string(TOUPPER ${linkage} type)
    add_library(${target} ${type} ${C2D_ON_DEMAND} ${arg_OBJECTS})
    add_library(collide2d::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME ${file_name} EXPORT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE ${C2D_MATH_LIBRARY})
    if(linkage STREQUAL "shared")
      set_target_properties(${target} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
      c2d_limit_exports(${target} ${arg_HEADERS})
    elseif(MSVC)
      # The DLL's import library has the plain name.
      set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name}-static)
    endif()
  endforeach()
endfunction()
