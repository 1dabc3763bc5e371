set(fixtures ${CMAKE_CURRENT_SOURCE_DIR}/fixtures)
set(suites tiled ldtk roles world bad_input)
if(UNIX)
  list(APPEND suites files)
endif()
foreach(suite IN LISTS suites)
  c2d_add_test(level_${suite} SOURCES ${suite}.c LIBRARIES collide2d::level_static)
  target_compile_definitions(test_level_${suite} PRIVATE
    FIXTURES="${fixtures}" SCRATCH="${CMAKE_CURRENT_BINARY_DIR}/scratch")
endforeach()

# Few systems have a locale with a decimal comma installed, so one is compiled for the test.
find_program(LOCALEDEF localedef)
if(UNIX AND LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING)
  set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
  file(MAKE_DIRECTORY ${locales})
  add_test(NAME level_locale COMMAND ${LOCALEDEF} -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8)
  set_tests_properties(level_locale PROPERTIES FIXTURES_SETUP level_locale)
  set_tests_properties(level_files PROPERTIES
    FIXTURES_REQUIRED level_locale ENVIRONMENT LOCPATH=${locales})
endif()

find_program(TILED tiled)
find_program(TMXRASTERIZER tmxrasterizer)
if(NOT TILED OR NOT TMXRASTERIZER OR CMAKE_CROSSCOMPILING)
  message(STATUS "Without Tiled, levels are not checked against its renderer")
  return()
endif()
add_executable(level_drawn drawn.c)
c2d_target_defaults(level_drawn)
target_link_libraries(level_drawn PRIVATE collide2d::level_static)
file(GLOB maps CONFIGURE_DEPENDS ${fixtures}/drawn/*.tmx)
foreach(map IN LISTS maps)
  get_filename_component(name ${map} NAME_WE)
  add_test(NAME level_drawn.${name} COMMAND ${CMAKE_COMMAND} -DMAP=${map} -DTILED=${TILED}
    -DRASTERIZER=${TMXRASTERIZER} -DCOMPARE=$<TARGET_FILE:level_drawn>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/drawn.cmake)
endforeach()
