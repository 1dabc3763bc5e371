if(NOT C2D_HAVE_LEVEL)
  return()
endif()

c2d_add_example(demo SOURCES main.c place.c report.c LIBRARIES collide2d::level)
target_compile_definitions(example_demo PRIVATE
  DEFAULT_LEVEL="${CMAKE_CURRENT_SOURCE_DIR}/level.tmx")

if(COLLIDE2D_TESTS)
  add_test(NAME demo COMMAND ${CMAKE_COMMAND} -DDEMO=$<TARGET_FILE:example_demo>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/test.cmake)
endif()
