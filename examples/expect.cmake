# Runs PROGRAM with ARGUMENTS, and fails unless it succeeds and prints the text of the file EXPECTED.

execute_process(COMMAND ${PROGRAM} ${ARGUMENTS} RESULT_VARIABLE result OUTPUT_VARIABLE output)
file(READ ${EXPECTED} expected)
if(NOT result EQUAL 0 OR NOT output STREQUAL expected)
  message(FATAL_ERROR "It gave ${result} and printed:\n${output}\nExpected 0 and:\n${expected}")
endif()
