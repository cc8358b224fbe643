find_path(NPCSIM_ASIO_INCLUDE_DIR asio/io_context.hpp REQUIRED)

npcsim_layer(net USES replay verify proto PRIVATE Threads::Threads)
target_include_directories(npcsim_net SYSTEM PRIVATE ${NPCSIM_ASIO_INCLUDE_DIR})
target_compile_definitions(npcsim_net PRIVATE ASIO_NO_DEPRECATED)
set_source_files_properties(snapshot/density.cpp snapshot/frame.cpp debug/journal.cpp snapshot/snapshot_builder.cpp
  PROPERTIES COMPILE_OPTIONS "${NPCSIM_HOT_FLAGS}")
