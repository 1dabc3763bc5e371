find_package(PkgConfig QUIET)
if(C2D_HAVE_LEVEL AND PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(SDL2 QUIET IMPORTED_TARGET sdl2>=2.0.10)
endif()
if(NOT TARGET PkgConfig::SDL2)
  message(STATUS "The playground is left out: it needs SDL2 and the level library")
  return()
endif()

c2d_add_example(playground SOURCES game.c load.c main.c replay.c screen.c text.c
  LIBRARIES collide2d::level PkgConfig::SDL2)
target_compile_definitions(example_playground PRIVATE
  DEFAULT_LEVEL="${PROJECT_SOURCE_DIR}/examples/levels/playground.tmx")

if(COLLIDE2D_TESTS)
  add_test(NAME playground COMMAND ${CMAKE_COMMAND} -DPLAYGROUND=$<TARGET_FILE:example_playground>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/test.cmake)
endif()
