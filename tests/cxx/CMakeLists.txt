if(NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

c2d_add_test(cxx SOURCES test_cxx.cpp)
set_target_properties(test_cxx PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
if(NOT MSVC)
  target_compile_options(test_cxx PRIVATE -fno-exceptions -fno-rtti)
endif()
