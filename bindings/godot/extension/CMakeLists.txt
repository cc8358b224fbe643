# The add-on's native half. GODOT_INTERFACE is the folder of the gdextension_interface.h that Godot writes, and
# NPCSIM_FILES that of the library to ship.
cmake_minimum_required(VERSION 3.25)
project(npcsim_godot LANGUAGES CXX)
include(../../../server/cmake/Layers.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(npcsim_godot MODULE ${sources})
npcsim_compile_options(npcsim_godot)
set_target_properties(npcsim_godot PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 INSTALL_RPATH $ORIGIN)
target_include_directories(npcsim_godot SYSTEM PRIVATE ${GODOT_INTERFACE} ../../c)
find_library(npcsim_library npcsim PATHS ${NPCSIM_FILES}/lib NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
target_link_libraries(npcsim_godot PRIVATE ${npcsim_library})

if(WIN32)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n  npcsim_godot_start\n")
  target_sources(npcsim_godot PRIVATE ${PROJECT_BINARY_DIR}/exports.def)
  target_link_options(npcsim_godot PRIVATE -s -static LINKER:--no-insert-timestamp)
  set_target_properties(npcsim_godot PROPERTIES PREFIX "")
else()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: npcsim_godot_start; local: *; };\n")
  target_link_options(npcsim_godot PRIVATE -s -static-libstdc++ -static-libgcc LINKER:--gc-sections
    LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
endif()
install(TARGETS npcsim_godot DESTINATION .)
