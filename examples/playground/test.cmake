# Replays scripted input through the playground, with no window. Run with -DPLAYGROUND=program -P.

set(scratch ${CMAKE_CURRENT_BINARY_DIR}/replays)
file(REMOVE_RECURSE ${scratch})

function(expect wanted_status pattern)
  execute_process(COMMAND ${PLAYGROUND} ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL wanted_status OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "playground ${ARGN} gave ${status}:\n${output}")
  endif()
endfunction()

function(expect_of_script script wanted_status pattern)
  file(WRITE ${scratch}/script.txt "${script}")
  expect(${wanted_status} "${pattern}" --replay ${scratch}/script.txt ${ARGN})
endfunction()

expect(0 "coins 4, crushes 0" --replay ${CMAKE_CURRENT_LIST_DIR}/tour.txt)
expect(0 "coins 3, crushes 0" --replay ${CMAKE_CURRENT_LIST_DIR}/machines.txt)

# The ferry squeezes a swimmer against the side of the pool.
expect_of_script("168 right\n184\n108 right\ncrushes = 1\n" 0 "crushes 1")

file(WRITE ${scratch}/ledge.csv "0,0,0,0,0,1\n0,0,0,0,0,1\n1,1,1,1,1,1\n")
expect_of_script("60 right\nx = 72\ny = 32\n" 0 "floor 1" ${scratch}/ledge.csv
  --screenshot ${scratch}/ledge.bmp)
file(READ ${scratch}/ledge.bmp magic LIMIT 2 HEX)
if(NOT magic STREQUAL "424d")
  message(FATAL_ERROR "the screenshot is no BMP file")
endif()

expect_of_script("1\ny = 0\n" 1 "script.txt:2: the check does not hold")
expect_of_script("1 fly\n" 1 "script.txt:1: unknown button")
expect_of_script("1\n" 1 "missing.tmx" ${scratch}/missing.tmx)
expect(2 "usage" --replay)
