# The public library: one shared object with the engine inside and both interfaces, C++ and C, which users link as
# npcsim::npcsim. npcsim::debug is the same with the recorder and the server, and is linked in its place.
set(c_folder ${PROJECT_SOURCE_DIR}/bindings/c)
set(public_includes $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${c_folder}>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ${c_folder}/*.cpp)
set(debug_sources ${CMAKE_CURRENT_SOURCE_DIR}/debug.cpp ${c_folder}/debug_calls.cpp)
list(REMOVE_ITEM sources ${debug_sources})
add_library(npcsim_interfaces OBJECT ${sources})
npcsim_compile_options(npcsim_interfaces)
target_include_directories(npcsim_interfaces PUBLIC ${public_includes} ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(npcsim_interfaces PUBLIC NPCSIM_BUILDING_LIBRARY)
target_link_libraries(npcsim_interfaces PUBLIC npcsim_save)

# npcsim_library(TARGET NAME FILE_NAME [sources...]) makes npcsim::NAME.
function(npcsim_library target name file_name)
  add_library(${target} SHARED ${ARGN})
  add_library(npcsim::${name} ALIAS ${target})
  npcsim_compile_options(${target})
  target_include_directories(${target} PUBLIC ${public_includes})
  target_link_libraries(${target} PRIVATE npcsim_interfaces)
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  install(TARGETS ${target} EXPORT npcsim LIBRARY COMPONENT dev INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

npcsim_library(npcsim_api npcsim npcsim)
if(TARGET npcsim_net)
  npcsim_library(npcsim_debug debug npcsim_debug ${debug_sources})
  target_link_libraries(npcsim_debug PRIVATE npcsim_net)
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/npcsim)
write_basic_package_version_file(npcsim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY include/npcsim TYPE INCLUDE COMPONENT dev)
install(FILES ${c_folder}/npcsim.h ${c_folder}/npcsim_debug.h TYPE INCLUDE COMPONENT dev)
install(EXPORT npcsim NAMESPACE npcsim:: FILE npcsim-targets.cmake DESTINATION ${package_folder} COMPONENT dev)
install(FILES npcsim-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/npcsim-config-version.cmake
  DESTINATION ${package_folder} COMPONENT dev)
