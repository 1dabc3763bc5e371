foreach(layer base exact spatial convex shape collide measure batch world mover draw)
  add_subdirectory(${layer})
endforeach()

get_property(objects GLOBAL PROPERTY C2D_CORE_OBJECTS)
c2d_add_libraries(collide2d OBJECTS ${objects} HEADERS ${C2D_CORE_HEADERS})
add_library(collide2d::collide2d ALIAS collide2d_${C2D_LINKAGE})

if(NOT C2D_HAVE_LEVEL)
  return()
endif()

c2d_add_objects(collide2d_level_objects)
target_link_libraries(collide2d_level_objects PRIVATE ${C2D_LEVEL_LIBRARIES})
add_subdirectory(level)
c2d_add_libraries(collide2d-level PREFIX level_
  OBJECTS $<TARGET_OBJECTS:collide2d_level_objects> HEADERS ${C2D_LEVEL_HEADERS})
# Linkages are never mixed: two copies of the core would each have an error state and an allocator.
foreach(linkage IN LISTS C2D_LINKAGES)
  target_link_libraries(collide2d_level_${linkage}
    PUBLIC collide2d_${linkage} PRIVATE ${C2D_LEVEL_LIBRARIES})
endforeach()
add_library(collide2d::level ALIAS collide2d_level_${C2D_LINKAGE})

if(COLLIDE2D_PROGRAM)
  add_executable(collide2d_cli)
  c2d_target_defaults(collide2d_cli)
  set_target_properties(collide2d_cli PROPERTIES OUTPUT_NAME collide2d)
  target_include_directories(collide2d_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(collide2d_cli PRIVATE collide2d::level ${C2D_MATH_LIBRARY})
  add_subdirectory(cli)
endif()
