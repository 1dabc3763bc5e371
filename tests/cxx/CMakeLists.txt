if(NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

c2d_add_test(cxx SOURCES test_cxx.cpp)
target_compile_features(test_cxx PRIVATE cxx_std_17)
if(NOT MSVC)
  target_compile_options(test_cxx PRIVATE -fno-exceptions -fno-rtti)
endif()
