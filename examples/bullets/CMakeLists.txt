c2d_add_example(bullets SOURCES main.c)
if(BUILD_TESTING)
  add_test(NAME example_bullets COMMAND example_bullets bullets.svg)
  set_tests_properties(example_bullets PROPERTIES
    PASS_REGULAR_EXPRESSION "[1-9][0-9]* grazes, [1-9][0-9]* hits, 0 escaped"
    FAIL_REGULAR_EXPRESSION "error")
endif()
