find_package(GTest REQUIRED)

# npcsim_tests(NAME [THREADED] [LINK libraries...]) makes NAME_tests from the current folder, as one CTest test.
# THREADED tests are run again under ThreadSanitizer.
function(npcsim_tests name)
  cmake_parse_arguments(tests "THREADED" "" "LINK" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  npcsim_compile_options(${name}_tests)
  # Optimising test bodies costs more time than it saves.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE NPCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${tests_LINK} GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  if(tests_THREADED)
    set_tests_properties(${name} PROPERTIES LABELS threaded)
    add_dependencies(threaded_tests ${name}_tests)
  endif()
endfunction()
add_custom_target(threaded_tests)
# Each suite that pins results adds a target that writes them anew.
add_custom_target(refreeze)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
