# The public library: one shared object with the engine inside, which users link as npcsim::npcsim.
add_library(npcsim_api SHARED boundary.cpp machine.cpp scenario.cpp world.cpp)
add_library(npcsim::npcsim ALIAS npcsim_api)
npcsim_compile_options(npcsim_api)
target_include_directories(npcsim_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(npcsim_api PRIVATE npcsim_load)
target_link_options(npcsim_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(npcsim_api PROPERTIES OUTPUT_NAME npcsim EXPORT_NAME npcsim VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/npcsim)
write_basic_package_version_file(npcsim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS npcsim_api EXPORT npcsim LIBRARY COMPONENT dev INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/npcsim TYPE INCLUDE COMPONENT dev)
install(EXPORT npcsim NAMESPACE npcsim:: FILE npcsim-targets.cmake DESTINATION ${package_folder} COMPONENT dev)
install(FILES npcsim-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/npcsim-config-version.cmake
  DESTINATION ${package_folder} COMPONENT dev)
