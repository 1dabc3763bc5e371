if(NOT C2D_HAVE_LEVEL)
  return()
endif()

c2d_add_example(platformer SOURCES main.c LIBRARIES collide2d::level)
c2d_check_example(platformer ${CMAKE_CURRENT_SOURCE_DIR}/level.tmx)
