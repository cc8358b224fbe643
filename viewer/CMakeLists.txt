pkg_check_modules(ImGui REQUIRED IMPORTED_TARGET GLOBAL imgui)
pkg_check_modules(Sdl REQUIRED IMPORTED_TARGET sdl2 x11)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(draw)
add_subdirectory(client)
add_subdirectory(ui)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(npcsim-viewer ${sources})
# Xlib's macros take names such as Success and None.
set_source_files_properties(x11_scale.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
npcsim_compile_options(npcsim-viewer)
target_compile_definitions(npcsim-viewer PRIVATE NPCSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(npcsim-viewer PRIVATE npcsim_ui PkgConfig::Sdl CLI11::CLI11 fmt::fmt)
