# The flags that all of the project's C shares, and the objects that make up the core.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT EMSCRIPTEN)
  set(C2D_SIMD_SETS scalar sse2 avx2)
  set(C2D_SIMD_FAMILY C2D_HAVE_X86_SIMD)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  set(C2D_SIMD_SETS scalar neon)
  set(C2D_SIMD_FAMILY C2D_HAVE_NEON)
else()
  set(C2D_SIMD_SETS scalar)
  set(C2D_SIMD_FAMILY "")
endif()

function(c2d_target_defaults target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla)
endfunction()

function(c2d_add_objects target)
  add_library(${target} OBJECT)
  c2d_target_defaults(${target})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE
    ${C2D_SIMD_FAMILY} C2D_VERSION_TEXT="${PROJECT_VERSION}")
endfunction()

# Adds sources to the core.
function(c2d_sources)
  target_sources(collide2d_objects PRIVATE ${ARGN})
endfunction()

# Adds sources that are compiled once per instruction set.
function(c2d_kernel_sources)
  foreach(set IN LISTS C2D_SIMD_SETS)
    target_sources(collide2d_${set} PRIVATE ${ARGN})
  endforeach()
endfunction()
