find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# The tests with "threads" in their names, which are the ones run under ThreadSanitizer.
add_custom_target(thread_tests)

# c2d_add_test(NAME SOURCES file... [LIBRARIES target...] [EACH_SIMD])
# Builds test_NAME against the static core, with src/ and tests/ on the include path. EACH_SIMD runs
# it once per instruction set.
function(c2d_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EACH_SIMD" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  c2d_target_defaults(test_${name})
  target_include_directories(test_${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE
    ${arg_LIBRARIES} collide2d::static PkgConfig::CMOCKA)
  if(name MATCHES "threads")
    add_dependencies(thread_tests test_${name})
  endif()
  if(arg_EACH_SIMD)
    foreach(set IN LISTS C2D_SIMD_SETS)
      add_test(NAME ${name}.${set} COMMAND test_${name})
      set_tests_properties(${name}.${set} PROPERTIES ENVIRONMENT COLLIDE2D_SIMD=${set})
    endforeach()
  else()
    add_test(NAME ${name} COMMAND test_${name})
  endif()
endfunction()

# Few systems have a locale with a decimal comma installed, so de_DE.UTF-8 is compiled for the tests
# that ask for it. Where it cannot be, they skip that case.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING)
  set(comma_locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
  file(MAKE_DIRECTORY ${comma_locales})
  add_test(NAME comma_locale COMMAND ${LOCALEDEF} -i de_DE -f UTF-8 ${comma_locales}/de_DE.UTF-8)
  set_tests_properties(comma_locale PROPERTIES FIXTURES_SETUP comma_locale)
endif()

function(c2d_lend_comma_locale test)
  if(comma_locales)
    set_tests_properties(${test} PROPERTIES
      FIXTURES_REQUIRED comma_locale ENVIRONMENT LOCPATH=${comma_locales})
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(REMOVE_ITEM suites fuzz/CMakeLists.txt) # built only with COLLIDE2D_FUZZ
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  if(C2D_HAVE_LEVEL OR NOT folder MATCHES "^(level|cli)$")
    add_subdirectory(${folder})
  endif()
endforeach()
