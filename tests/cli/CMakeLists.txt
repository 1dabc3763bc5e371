find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT TARGET collide2d_cli OR NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
  if(COLLIDE2D_SAMPLE_MAPS)
    message(FATAL_ERROR "COLLIDE2D_SAMPLE_MAPS needs Python 3 and a native collide2d program")
  endif()
  return()
endif()

add_test(NAME cli COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/commands.py)
set_tests_properties(cli PROPERTIES ENVIRONMENT COLLIDE2D=$<TARGET_FILE:collide2d_cli>)

if(COLLIDE2D_SAMPLE_MAPS)
  add_test(NAME cli_sample_maps COMMAND Python3::Interpreter
    ${CMAKE_CURRENT_SOURCE_DIR}/sample_maps.py $<TARGET_FILE:collide2d_cli> ${COLLIDE2D_SAMPLE_MAPS})
endif()
