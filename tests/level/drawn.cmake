# Has Tiled draw MAP and save it again as JSON, and compares both forms with the picture.
get_filename_component(name ${MAP} NAME_WE)
set(work ${CMAKE_CURRENT_BINARY_DIR}/drawn/${name})
file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})
file(CHMOD ${work} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
set(ENV{QT_QPA_PLATFORM} offscreen)
foreach(variable HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR)
  set(ENV{${variable}} ${work})
endforeach()

execute_process(COMMAND ${RASTERIZER} --no-smoothing ${MAP} ${work}/map.ppm
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${TILED} --embed-tilesets --export-map json ${MAP} ${work}/map.json
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${COMPARE} ${work}/map.ppm ${MAP} ${work}/map.json
  COMMAND_ERROR_IS_FATAL ANY)
