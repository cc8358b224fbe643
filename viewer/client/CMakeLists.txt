find_package(Threads REQUIRED)
find_path(NPCSIM_ASIO_INCLUDE_DIR asio/io_context.hpp REQUIRED)

npcsim_layer(client USES proto PRIVATE Threads::Threads)
target_include_directories(npcsim_client SYSTEM PRIVATE ${NPCSIM_ASIO_INCLUDE_DIR})
target_compile_definitions(npcsim_client PRIVATE ASIO_NO_DEPRECATED)
