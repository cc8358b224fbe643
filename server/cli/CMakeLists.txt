find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

npcsim_layer(cli USES script load inspect replay verify net PRIVATE CLI11::CLI11 spdlog::spdlog EXCLUDE main.cpp)

add_executable(npcsim main.cpp)
npcsim_compile_options(npcsim)
target_link_libraries(npcsim PRIVATE npcsim_cli)
