# The toolchain for 64-bit Windows: Debian's MinGW-w64, with the thread model that has std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# Not the MinGW folder, where a zlib that is installed would bring a DLL of its own.
set(CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH})
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

# GCC cannot align the stack for AVX on Windows, yet spills vectors as if it had.
set(flags "-Wa,-muse-unaligned-vector-move")
# The system's printf and strtod round in their own way; MinGW's follow the standard.
string(APPEND flags " -D__USE_MINGW_ANSI_STDIO=1")
# Calls to the C library go by their plain names, so that library/plain_locale.c can stand in for some.
string(APPEND flags " -D_CRTIMP=")
set(CMAKE_C_FLAGS_INIT ${flags})
set(CMAKE_CXX_FLAGS_INIT ${flags})
