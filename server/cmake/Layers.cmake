# Each source folder is a layer: a static library that sees only its own headers and those of the layers it uses.

function(npcsim_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Fused multiply-adds would make floating-point results depend on the CPU.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${NPCSIM_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports these falsely inside its own std::string, std::vector and std::optional.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds
      -Wno-stringop-overflow -Wno-stringop-overread)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # libstdc++ 12's std::stable_sort calls a function that it deprecates itself.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
endfunction()

# A file that Highway compiles once for each vector target, by including it again.
function(npcsim_vector_source file)
  # Highway 1.0.3 reads HWY_BASELINE without defining it, which breaks -march=native from Ice Lake on.
  set(definitions HWY_BASELINE=HWY_BASELINE_TARGETS)
  # SVE's vectors have no operators, so Arm uses NEON.
  set(disabled "HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128")
  # Large kernels take long to compile with sanitizers, so debug builds have them for fewer targets.
  if(LARGE IN_LIST ARGN)
    string(APPEND disabled "$<$<CONFIG:Debug>:|HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_DL>")
  endif()
  list(APPEND definitions "HWY_DISABLED_TARGETS=(${disabled})")
  set_source_files_properties(${file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS "${definitions}")
endfunction()

# npcsim_layer(NAME [HOT] [USES layers...] [PUBLIC libraries...] [PRIVATE libraries...] [EXCLUDE files...])
# Makes npcsim_NAME from the current folder; its headers are included as "NAME/file.hpp".
# HOT marks code on the tick's path, which NPCSIM_HOT_FLAGS can optimise in an otherwise quick build.
function(npcsim_layer name)
  cmake_parse_arguments(layer "HOT" "" "USES;PUBLIC;PRIVATE;EXCLUDE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources "" ${layer_EXCLUDE})
  add_library(npcsim_${name} STATIC ${sources})
  npcsim_compile_options(npcsim_${name})
  if(layer_HOT)
    target_compile_options(npcsim_${name} PRIVATE ${NPCSIM_HOT_FLAGS})
  endif()

  # An include root that holds this layer alone is what makes a backward include fail to build.
  set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
  target_include_directories(npcsim_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)

  list(TRANSFORM layer_USES PREPEND npcsim_)
  target_link_libraries(npcsim_${name} PUBLIC ${layer_USES} ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
endfunction()
