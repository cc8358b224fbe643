# Builds the library's dependencies as static libraries, from the folder SOURCES that ../fetch-sources fills, and
# installs them so that the layers find them just as they find the system's.
cmake_minimum_required(VERSION 3.25)
project(npcsim_dependencies LANGUAGES C CXX)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_STANDARD 20)
add_compile_options(-ffp-contract=off -ffunction-sections -fdata-sections)
set(prefix ${CMAKE_INSTALL_PREFIX})

# dependency(NAME [FILES patterns...] [INCLUDE folder] [HEADERS patterns...] [PACKAGE name target] [MODULE name])
# Paths are below SOURCES. PACKAGE is what find_package asks for, and MODULE what pkg-config is asked for.
function(dependency name)
  cmake_parse_arguments(it "" "INCLUDE;MODULE" "FILES;HEADERS;PACKAGE" ${ARGN})
  list(TRANSFORM it_FILES PREPEND ${SOURCES}/)
  list(TRANSFORM it_HEADERS PREPEND ${SOURCES}/${it_INCLUDE}/)
  set(archive "")
  if(it_FILES)
    file(GLOB files ${it_FILES})
    add_library(${name} STATIC ${files})
    target_include_directories(${name} PRIVATE ${SOURCES}/${it_INCLUDE})
    install(TARGETS ${name} DESTINATION lib)
    set(archive ${prefix}/lib/lib${name}.a)
  endif()
  file(GLOB headers ${it_HEADERS})
  file(COPY ${headers} DESTINATION ${prefix}/include)
  if(it_PACKAGE)
    list(POP_FRONT it_PACKAGE package target)
    file(CONFIGURE OUTPUT ${prefix}/lib/cmake/${package}/${package}Config.cmake CONTENT
"if(NOT TARGET ${target})
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE \"${prefix}/include\")
  target_link_libraries(${target} INTERFACE \"${archive}\")
endif()
")
  endif()
  if(it_MODULE)
    file(CONFIGURE OUTPUT ${prefix}/lib/pkgconfig/${it_MODULE}.pc CONTENT
"Name: ${name}
Description: ${name}
Version: 0
Cflags: -I\"${prefix}/include\" -DUTF8PROC_STATIC
Libs: -L\"${prefix}/lib\" -l${name}
")
  endif()
endfunction()

dependency(tomlplusplus INCLUDE usr/include HEADERS toml++ PACKAGE tomlplusplus tomlplusplus::tomlplusplus)
dependency(json INCLUDE usr/include HEADERS nlohmann PACKAGE nlohmann_json nlohmann_json::nlohmann_json)
dependency(utfcpp INCLUDE usr/include HEADERS utf8cpp)
dependency(protozero INCLUDE usr/include HEADERS protozero)
dependency(fmt FILES fmtlib/src/format.cc INCLUDE fmtlib/include HEADERS fmt PACKAGE fmt fmt::fmt)
dependency(pugixml FILES pugixml/src/pugixml.cpp INCLUDE pugixml/src HEADERS *.hpp PACKAGE pugixml pugixml::pugixml)
dependency(hwy FILES highway/hwy/aligned_allocator.cc highway/hwy/per_target.cc highway/hwy/targets.cc
  INCLUDE highway HEADERS hwy PACKAGE hwy hwy::hwy MODULE libhwy)
dependency(z FILES zlib/adler32.c zlib/compress.c zlib/crc32.c zlib/deflate.c zlib/inf*.c zlib/trees.c zlib/uncompr.c
  zlib/zutil.c INCLUDE zlib HEADERS zlib.h zconf.h)

dependency(zstd FILES libzstd/lib/common/*.c libzstd/lib/*compress/*.c INCLUDE libzstd/lib HEADERS zstd*.h MODULE libzstd)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)

dependency(utf8proc FILES utf8proc/utf8proc.c INCLUDE utf8proc HEADERS utf8proc.h MODULE libutf8proc)
target_compile_definitions(utf8proc PRIVATE UTF8PROC_STATIC)

file(CONFIGURE OUTPUT ${SOURCES}/stb.c CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>\n")
dependency(stb FILES stb.c INCLUDE usr/include/stb HEADERS stb_image.h stb_image_write.h stb_easy_font.h MODULE stb)
target_compile_definitions(stb PRIVATE STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION STBI_NO_STDIO
  STBI_WRITE_NO_STDIO)

# As C++, and with the options of Debian's own build. The header is one that Debian's patches expect.
file(CONFIGURE OUTPUT ${SOURCES}/lua5.4/src/lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")
file(GLOB lua_files RELATIVE ${SOURCES} ${SOURCES}/lua5.4/src/l*.c)
list(FILTER lua_files EXCLUDE REGEX "/(lua|luac|linit|liolib|loslib|loadlib)\\.c$")
dependency(lua FILES ${lua_files} INCLUDE lua5.4/src HEADERS lua*.h lauxlib.h MODULE lua5.4-c++)
get_target_property(lua_files lua SOURCES)
set_source_files_properties(${lua_files} PROPERTIES LANGUAGE CXX)
target_compile_definitions(lua PRIVATE LUA_COMPAT_5_3)
