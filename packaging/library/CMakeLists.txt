# The library to ship: the C interface alone, with all that it needs but the system's own libraries linked in.
# SOURCES is the folder that ../fetch-sources fills.
cmake_minimum_required(VERSION 3.25)
project(npcsim_shipped LANGUAGES C CXX)

add_compile_options(-ffunction-sections)
add_subdirectory(../.. npcsim EXCLUDE_FROM_ALL)
set_target_properties(npcsim_api PROPERTIES EXCLUDE_FROM_ALL OFF)
foreach(property VERSION SOVERSION LINK_OPTIONS)
  set_property(TARGET npcsim_api PROPERTY ${property})
endforeach()
target_link_options(npcsim_api PRIVATE -s LINKER:--gc-sections)

if(WIN32)
  set_target_properties(npcsim_api PROPERTIES PREFIX "")
  add_library(plain_locale OBJECT plain_locale.c)
  target_link_libraries(npcsim_api PRIVATE plain_locale)
  file(STRINGS plain_locale.c wrapped REGEX "^[a-z].* __wrap_")
  list(TRANSFORM wrapped REPLACE "^[a-z *]+__wrap_([a-z]+).*" "LINKER:--wrap=\\1")
  list(FILTER wrapped INCLUDE REGEX "^LINKER:")
  target_link_options(npcsim_api PRIVATE -static ${wrapped} LINKER:--no-insert-timestamp
    LINKER:--output-def,${PROJECT_BINARY_DIR}/npcsim.def)
  install(FILES ${PROJECT_BINARY_DIR}/npcsim.def DESTINATION lib)
  set(runtimes gcc-mingw-w64-base mingw-w64-common)
else()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: npcsim_*; local: *; };\n")
  target_link_options(npcsim_api PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined
    LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
  string(REGEX MATCH "^[0-9]+" gcc ${CMAKE_CXX_COMPILER_VERSION})
  set(runtimes gcc-${gcc}-base)
endif()

install(TARGETS npcsim_api RUNTIME DESTINATION lib LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES ../../bindings/c/npcsim.h DESTINATION include)
install(DIRECTORY ${SOURCES}/licences DESTINATION .)
foreach(package ${runtimes})
  install(FILES /usr/share/doc/${package}/copyright DESTINATION licences RENAME ${package}.txt)
endforeach()
# Debian's notices refer to these for the full texts.
file(GLOB common /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/GPL-[23])
install(FILES ${common} DESTINATION licences)
