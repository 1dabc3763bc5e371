# LuaJIT can load neither another CPU's libraries nor a sanitizer's.
find_program(LUAJIT luajit)
if(NOT LUAJIT OR NOT TARGET collide2d_lua OR CMAKE_CROSSCOMPILING
   OR CMAKE_C_FLAGS MATCHES "sanitize")
  return()
endif()

function(c2d_add_lua_test name file)
  add_test(NAME lua.${name} COMMAND ${LUAJIT} ${file} ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(lua.${name} PROPERTIES
    ENVIRONMENT "LUA_PATH=${PROJECT_BINARY_DIR}/bindings/lua/?.lua\;./?.lua\;\;")
endfunction()

c2d_add_lua_test(shapes test_shapes.lua)
c2d_add_lua_test(world test_world.lua)
c2d_add_lua_test(values test_values.lua)
c2d_add_lua_test(collector test_collector.lua)
if(C2D_HAVE_LEVEL)
  c2d_add_lua_test(level test_level.lua)
  c2d_add_lua_test(garbage test_garbage.lua)
  c2d_add_lua_test(manual test_manual.lua ${PROJECT_SOURCE_DIR}/docs/lua.md)
  if(NOT MSVC)
    c2d_add_lua_test(declarations test_declarations.lua
      ${PROJECT_SOURCE_DIR}/include ${CMAKE_C_COMPILER} ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endif()

find_program(LOVE love)
if(LOVE AND C2D_HAVE_LEVEL)
  add_test(NAME lua.love COMMAND ${CMAKE_COMMAND} -DLOVE=${LOVE}
    -DMODULE=${PROJECT_BINARY_DIR}/bindings/lua -DEXAMPLES=${PROJECT_SOURCE_DIR}/examples
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/love -P ${CMAKE_CURRENT_SOURCE_DIR}/love.cmake)
endif()

if(COLLIDE2D_INSTALL AND NOT IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}"
   AND NOT IS_ABSOLUTE "${CMAKE_INSTALL_DATADIR}")
  add_test(NAME lua.installed COMMAND ${CMAKE_COMMAND} -DLUAJIT=${LUAJIT}
    -DTREE=${PROJECT_BINARY_DIR} -DPREFIX=${CMAKE_CURRENT_BINARY_DIR}/prefix
    -DDATADIR=${CMAKE_INSTALL_DATADIR} -DLEVEL=${C2D_HAVE_LEVEL}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/installed.cmake)
  set_tests_properties(lua.installed PROPERTIES RESOURCE_LOCK install_manifest)
endif()
