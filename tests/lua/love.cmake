# Runs the LÖVE example as a folder and as an archive, set up in each way that docs/lua.md gives.

file(REMOVE_RECURSE ${WORK})
set(game "${WORK}/my game")
file(COPY ${EXAMPLES}/love/main.lua ${EXAMPLES}/platformer/level.tmx
  ${CMAKE_CURRENT_LIST_DIR}/love/conf.lua DESTINATION ${game})
file(COPY ${MODULE}/collide2d.lua ${MODULE}/collide2d DESTINATION ${game}/lib)
file(MAKE_DIRECTORY ${WORK}/home ${WORK}/beside)
set(ENV{XDG_DATA_HOME} ${WORK}/home)
unset(ENV{COLLIDE2D_LIBDIR})

function(play what)
  execute_process(COMMAND ${LOVE} ${what} WORKING_DIRECTORY ${WORK}
    OUTPUT_VARIABLE said ERROR_VARIABLE said RESULT_VARIABLE status TIMEOUT 60)
  if(NOT status EQUAL 0 OR NOT said MATCHES "Score: 50")
    message(FATAL_ERROR "love ${what} gave ${status}: ${said}")
  endif()
endfunction()

function(pack_and_play archive)
  file(GLOB contents RELATIVE ${game} ${game}/*)
  execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${WORK}/${archive} --format=zip ${contents}
    WORKING_DIRECTORY ${game} COMMAND_ERROR_IS_FATAL ANY)
  play(${archive})
endfunction()

play("my game")
pack_and_play(game.love)
play(game.love) # The libraries are in the save folder by now.

# The module at the top of the game.
file(RENAME ${game}/lib/collide2d ${game}/collide2d)
file(RENAME ${game}/lib/collide2d.lua ${game}/collide2d.lua)
file(READ ${game}/main.lua code)
string(REPLACE "lib.collide2d" "collide2d" code "${code}")
file(WRITE ${game}/main.lua "${code}")
play("my game")
pack_and_play(top.love)

# The libraries beside the archive.
file(GLOB libraries ${game}/collide2d/*collide2d*)
file(COPY ${libraries} DESTINATION ${WORK}/beside)
file(REMOVE ${libraries})
pack_and_play(beside/game.love)

file(REMOVE_RECURSE ${WORK})
