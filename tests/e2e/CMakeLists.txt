# Debian's pytest and protobuf modules belong to the system's Python, which may not be the first on PATH.
find_program(NPCSIM_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^test_(.*)" "e2e.\\1" name ${name})
  add_test(NAME ${name} COMMAND ${NPCSIM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES LABELS e2e TIMEOUT 600 ENVIRONMENT NPCSIM_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()

add_custom_target(refreeze_hashes DEPENDS npcsim
  COMMAND ${CMAKE_COMMAND} -E env NPCSIM_BUILD_DIR=${PROJECT_BINARY_DIR}
    ${NPCSIM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_golden.py)
add_dependencies(refreeze refreeze_hashes)

add_custom_target(refreeze_conversation DEPENDS npcsim
  COMMAND ${CMAKE_COMMAND} -E env NPCSIM_BUILD_DIR=${PROJECT_BINARY_DIR} NPCSIM_FREEZE=1
    ${NPCSIM_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_protocol_version1.py)
add_dependencies(refreeze refreeze_conversation)
