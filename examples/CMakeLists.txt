# c2d_add_example(NAME SOURCES file... [LIBRARIES target...])
# Builds the program NAME in examples/bin of the build tree, from the public headers alone.
function(c2d_add_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(example_${name} ${arg_SOURCES})
  c2d_target_defaults(example_${name})
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples/bin)
  target_link_libraries(example_${name} PRIVATE
    ${arg_LIBRARIES} collide2d::collide2d ${C2D_MATH_LIBRARY})
endfunction()

# c2d_check_example(NAME [argument...])
# Tests that the program, given these arguments, prints the expected.txt in its folder.
function(c2d_check_example name)
  if(COLLIDE2D_TESTS)
    add_test(NAME example_${name} COMMAND ${CMAKE_COMMAND}
      "-DPROGRAM=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:example_${name}>"
      "-DARGUMENTS=${ARGN}" -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/expected.txt
      -P ${PROJECT_SOURCE_DIR}/examples/expect.cmake)
  endif()
endfunction()

file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(example IN LISTS examples)
  get_filename_component(folder ${example} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
