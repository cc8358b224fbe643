# Debian's pytest and protobuf modules belong to the system's Python, which may not be the first on PATH.
find_program(NPCSIM_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^test_(.*)" "e2e.\\1" name ${name})
  add_test(NAME ${name} COMMAND ${NPCSIM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES LABELS e2e TIMEOUT 600 ENVIRONMENT NPCSIM_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()

# The longest start first, so that none of them is left to run alone at the end.
set_tests_properties(e2e.expectations e2e.limits e2e.viewer e2e.viewer_window PROPERTIES COST 100)
# Under a sanitizer that whole file is skipped, and pytest then says so by its status.
set_tests_properties(e2e.python_package PROPERTIES SKIP_RETURN_CODE 5)
