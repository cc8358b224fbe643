find_package(tomlplusplus REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

npcsim_layer(load USES os script
  PRIVATE tomlplusplus::tomlplusplus pugixml::pugixml nlohmann_json::nlohmann_json ZLIB::ZLIB PkgConfig::zstd
    PkgConfig::utf8proc PkgConfig::stb)

set(builtins_folder ${PROJECT_SOURCE_DIR}/scenarios)
file(GLOB builtin_files CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${builtins_folder} ${builtins_folder}/*/*)
list(FILTER builtin_files EXCLUDE REGEX "/\\.|~$")
list(TRANSFORM builtin_files PREPEND ${builtins_folder}/ OUTPUT_VARIABLE builtin_paths)
add_custom_command(OUTPUT builtin_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${builtins_folder} "-DFILES=${builtin_files}" -DOUTPUT=builtin_files.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
  DEPENDS Embed.cmake ${builtin_paths}
  COMMENT "Embedding the built-in scenarios"
  VERBATIM)
target_sources(npcsim_load PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtin_files.cpp)
# Editing a built-in should compile this one small file, in a unity build too.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/builtin_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
