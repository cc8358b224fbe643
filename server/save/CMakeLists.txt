find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
# Headers alone, and Debian's package has no CMake target.
find_path(NPCSIM_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

npcsim_layer(save HOT USES load PRIVATE ZLIB::ZLIB PkgConfig::zstd)
target_include_directories(npcsim_save SYSTEM PRIVATE ${NPCSIM_PROTOZERO_INCLUDE_DIR})
target_compile_definitions(npcsim_save PUBLIC NPCSIM_RELEASE="${PROJECT_VERSION}")
