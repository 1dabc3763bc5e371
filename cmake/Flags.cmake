# The instruction sets to build for, and the flags that all of the project's C shares.

include(CheckCSourceCompiles)

# The compiler is asked, since CMAKE_SYSTEM_PROCESSOR is wrong under -m32 and in universal builds,
# where neither check passes and the scalar kernels serve.
check_c_source_compiles("
  #if !defined(__x86_64__) && (!defined(_M_X64) || defined(_M_ARM64EC))
  #error
  #endif
  int main(void) { return 0; }" C2D_TARGET_X86_64)
check_c_source_compiles("
  #if !defined(__aarch64__) && !defined(_M_ARM64)
  #error
  #endif
  int main(void) { return 0; }" C2D_TARGET_ARM64)
check_c_source_compiles("
  #if !defined(__i386__)
  #error
  #endif
  int main(void) { return 0; }" C2D_TARGET_I386)
check_c_source_compiles("
  #if !defined(__wasm_simd128__)
  #error
  #endif
  int main(void) { return 0; }" C2D_TARGET_SIMD128)

if(C2D_TARGET_X86_64)
  set(C2D_SIMD_SETS scalar sse2 avx2 avx512)
  set(C2D_SIMD_FAMILY C2D_HAVE_X86_SIMD)
elseif(C2D_TARGET_ARM64)
  set(C2D_SIMD_SETS scalar neon)
  set(C2D_SIMD_FAMILY C2D_HAVE_NEON)
elseif(C2D_TARGET_SIMD128)
  set(C2D_SIMD_SETS scalar simd128)
  set(C2D_SIMD_FAMILY C2D_HAVE_SIMD128)
else()
  set(C2D_SIMD_SETS scalar)
  set(C2D_SIMD_FAMILY "")
endif()

# Every operation must round once, to its own type: no fused multiply-add and no x87.
if(MSVC)
  set(C2D_FLOAT_FLAGS /fp:precise)
  if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    list(APPEND C2D_FLOAT_FLAGS /clang:-ffp-contract=off)
  endif()
  set(C2D_WARNING_FLAGS /W3 /D_CRT_SECURE_NO_WARNINGS $<$<BOOL:${COLLIDE2D_WERROR}>:/WX>)
  set(C2D_AVX2_FLAGS /arch:AVX2)
  set(C2D_AVX512_FLAGS /arch:AVX512)
  set(C2D_MATH_LIBRARY "")
else()
  set(C2D_FLOAT_FLAGS -ffp-contract=off -fno-math-errno)
  # GCC 12 drops a rounding from double to float and back, once it has vectorised both steps. On
  # x86-64 only straight-line code is at risk; elsewhere the ends of loops are too.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND C2D_TARGET_X86_64)
    list(APPEND C2D_FLOAT_FLAGS -fno-tree-slp-vectorize)
  elseif(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND C2D_FLOAT_FLAGS -fno-tree-vectorize)
  endif()
  # The vectorisers would make the splats that old Clang gets wrong: see src/base/simd/simd128.h.
  if(C2D_TARGET_SIMD128 AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
    list(APPEND C2D_FLOAT_FLAGS -fno-slp-vectorize -fno-vectorize)
  endif()
  if(C2D_TARGET_I386)
    list(APPEND C2D_FLOAT_FLAGS -msse2 -mfpmath=sse)
  endif()
  set(C2D_WARNING_FLAGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes$<SEMICOLON>-Wmissing-prototypes>"
    $<$<BOOL:${COLLIDE2D_WERROR}>:-Werror>)
  # The kernels join conditions with & and | on purpose, to avoid branches.
  if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    list(APPEND C2D_WARNING_FLAGS -Wno-unknown-warning-option -Wno-bitwise-instead-of-logical)
  endif()
  set(C2D_AVX2_FLAGS -mavx2 -mfma -mbmi -mbmi2)
  # Where GCC 12 knows which registers a callee spares, it can leave out a vzeroupper. The caller's
  # SSE code then stalls for longer than a whole query takes.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND C2D_AVX2_FLAGS -fno-ipa-ra)
  endif()
  # GCC for Windows spills 32-byte vectors as if the stack were aligned for them, and it is not.
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND C2D_AVX2_FLAGS -Wa,-muse-unaligned-vector-move)
  endif()
  set(C2D_AVX512_FLAGS ${C2D_AVX2_FLAGS} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
  set(C2D_MATH_LIBRARY m)
endif()

# Whether the libraries are optimised though the build type is not. A level in CMAKE_C_FLAGS is the
# builder's own choice, and stands.
set(C2D_FORCE_OPTIMIZATION 0)
if(COLLIDE2D_OPTIMIZE AND NOT CMAKE_C_FLAGS MATCHES "(^| )[-/]O")
  set(C2D_FORCE_OPTIMIZATION $<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>)
  if(MSVC)
    # These cannot be combined with /O2. The change reaches only this project's folders.
    string(REGEX REPLACE "[-/](RTC[1csu]+|Od|Ob0)" "" CMAKE_C_FLAGS_DEBUG "${CMAKE_C_FLAGS_DEBUG}")
  endif()
endif()
set(C2D_OPTIMIZE_FLAGS $<${C2D_FORCE_OPTIMIZATION}:$<IF:$<BOOL:${MSVC}>,/O2,-O3>>)

# For code that seldom runs. A build that is not optimised stays so.
set(optimized $<OR:$<CONFIG:Release,RelWithDebInfo>,${C2D_FORCE_OPTIMIZATION}>)
set(C2D_SMALL_CODE_FLAGS $<${optimized}:$<IF:$<BOOL:${MSVC}>,/Os,-Os>>)
# Where every processor has vectors, the scalar kernels run only to check the others.
if(C2D_SIMD_FAMILY)
  set(C2D_SCALAR_FLAGS ${C2D_SMALL_CODE_FLAGS})
endif()

function(c2d_target_defaults target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE ${C2D_FLOAT_FLAGS} ${C2D_WARNING_FLAGS})
endfunction()
