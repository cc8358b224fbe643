# What find_package(npcsim) reads. The library's own dependencies are private, so there are none to find.
include(${CMAKE_CURRENT_LIST_DIR}/npcsim-targets.cmake)
