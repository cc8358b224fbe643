# The C++ build of Lua: errors in the C build would skip destructors.
pkg_check_modules(NPCSIM_LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)
npcsim_layer(script HOT USES sim PRIVATE PkgConfig::NPCSIM_LUA)

set(entries "")
foreach(module bytecode frozen operators tables strings points classic library loader)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/lua/${module}.lua)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(APPEND entries "{\"${module}\", R\"lua(${text})lua\"},\n")
endforeach()
configure_file(modules.cpp.in modules.cpp @ONLY)
target_sources(npcsim_script PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/modules.cpp)
