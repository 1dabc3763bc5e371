# Puts the LuaJIT module together in this folder of the build tree, where it can be used as it is:
# its sources, the declarations made from the headers, and a copy of each shared library.

set(module ${CMAKE_CURRENT_BINARY_DIR}/collide2d)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.lua collide2d/*.lua)
foreach(source IN LISTS sources)
  configure_file(${source} ${source} COPYONLY)
endforeach()

# Appends a header to the variable `text`, after those that it includes, unless it is in `seen`.
function(c2d_lua_declare header)
  if(header IN_LIST seen)
    return()
  endif()
  list(APPEND seen ${header})
  set(path ${PROJECT_SOURCE_DIR}/include/${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} code)
  string(REGEX MATCHALL "#include <collide2d/[a-z0-9_]+\\.h" includes "${code}")
  foreach(include IN LISTS includes)
    string(REPLACE "#include <" "" include ${include})
    c2d_lua_declare(${include})
  endforeach()
  string(REGEX REPLACE "#ifdef __cplusplus\r?\n[^#]*#endif" "" code "${code}")
  string(REGEX REPLACE "\n#[^\n]*" "" code "${code}")
  # LuaJIT would box a 64-bit count. Its low half is returned in the same place.
  string(REPLACE "C2D_API size_t " "uint32_t " code "${code}")
  string(REPLACE "C2D_API " "" code "${code}")
  set(text "${text}${code}" PARENT_SCOPE)
  set(seen ${seen} PARENT_SCOPE)
endfunction()

set(seen "")
set(text "")
c2d_lua_declare(collide2d/collide2d.h)
set(core_text "${text}")
set(text "")
c2d_lua_declare(collide2d/level.h)
set(level_text "${text}")

set(install_dir ${CMAKE_INSTALL_DATADIR}/lua/5.1)
set(library_dir "${CMAKE_INSTALL_FULL_LIBDIR}")
if(WIN32)
  set(library_dir "${CMAKE_INSTALL_FULL_BINDIR}")
endif()
file(RELATIVE_PATH way_to_libraries "${CMAKE_INSTALL_FULL_DATADIR}/lua/5.1/collide2d"
  "${library_dir}")

add_custom_target(collide2d_lua ALL)
foreach(library core level)
  set(target collide2d_${library}_shared)
  string(REPLACE "core_" "" target ${target})
  if(TARGET ${target})
    if(WIN32)
      set(${library}_file $<TARGET_FILE_NAME:${target}>)
    else()
      set(${library}_file $<TARGET_SONAME_FILE_NAME:${target}>)
    endif()
    add_dependencies(collide2d_lua ${target})
    add_custom_command(TARGET collide2d_lua POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND} -E
      copy_if_different $<TARGET_FILE:${target}> ${module}/${${library}_file})
  endif()
endforeach()

configure_file(declarations.lua.in declarations.lua.in @ONLY)
file(GENERATE OUTPUT ${module}/declarations.lua
  INPUT ${CMAKE_CURRENT_BINARY_DIR}/declarations.lua.in)

if(COLLIDE2D_INSTALL)
  install(FILES collide2d.lua DESTINATION ${install_dir} COMPONENT lua)
  install(DIRECTORY ${module} DESTINATION ${install_dir} COMPONENT lua
    FILES_MATCHING PATTERN "*.lua")
endif()
