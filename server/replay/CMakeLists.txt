find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

npcsim_layer(replay USES sim load proto PRIVATE ZLIB::ZLIB PkgConfig::zstd)
target_compile_definitions(npcsim_replay PUBLIC NPCSIM_RELEASE="${PROJECT_VERSION}")
