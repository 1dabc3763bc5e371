# Makes this folder of the build tree a game that LÖVE can run.
if(TARGET collide2d_lua AND C2D_HAVE_LEVEL)
  configure_file(main.lua main.lua COPYONLY)
  configure_file(../platformer/level.tmx level.tmx COPYONLY)
  set(module ${PROJECT_BINARY_DIR}/bindings/lua)
  add_custom_target(example_love ALL VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${module}/collide2d lib/collide2d
    COMMAND ${CMAKE_COMMAND} -E copy ${module}/collide2d.lua lib)
  add_dependencies(example_love collide2d_lua)
endif()
