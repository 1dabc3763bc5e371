# Installs the module and the libraries in a prefix that the loader does not know, and uses them.

set(components runtime lua)
set(tests test_shapes.lua)
if(LEVEL)
  list(APPEND components level)
  list(APPEND tests test_level.lua)
endif()

file(REMOVE_RECURSE ${PREFIX})
foreach(component IN LISTS components)
  execute_process(COMMAND ${CMAKE_COMMAND} --install ${TREE} --prefix ${PREFIX}
    --component ${component} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endforeach()

set(ENV{LUA_PATH} "${PREFIX}/${DATADIR}/lua/5.1/?.lua;./?.lua")
foreach(test IN LISTS tests)
  execute_process(COMMAND ${LUAJIT} ${test} WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}
    COMMAND_ERROR_IS_FATAL ANY)
endforeach()

set(ENV{COLLIDE2D_LIBDIR} ${PREFIX}/nowhere)
execute_process(COMMAND ${LUAJIT} -e "require 'collide2d'" ERROR_VARIABLE complaint)
if(NOT complaint MATCHES "cannot load .*COLLIDE2D_LIBDIR")
  message(FATAL_ERROR "A missing library gave: ${complaint}")
endif()
file(REMOVE_RECURSE ${PREFIX})
