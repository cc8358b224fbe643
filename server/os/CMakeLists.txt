# Only the library is built for Windows, and it needs none of these.
if(WIN32)
  set(posix_only background_writer.cpp cores.cpp drafts.cpp file.cpp file_watch.cpp open_files.cpp output.cpp signals.cpp)
endif()
npcsim_layer(os USES core PRIVATE Threads::Threads EXCLUDE ${posix_only})
