# From version 22 Protobuf needs Abseil, which only its own CMake package links. Debian's 3.21 has no such package.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()

# The generated code is a target of its own, free of our warnings, linters and unity builds.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/proto)
file(GLOB schemas CONFIGURE_DEPENDS *.proto)
add_library(npcsim_messages STATIC)
foreach(schema ${schemas})
  cmake_path(GET schema STEM name)
  add_custom_command(OUTPUT ${generated}/proto/${name}.pb.cc ${generated}/proto/${name}.pb.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=lite:${generated}/proto ${schema}
    DEPENDS ${schema} VERBATIM)
  target_sources(npcsim_messages PRIVATE ${generated}/proto/${name}.pb.cc)
endforeach()
set_target_properties(npcsim_messages PROPERTIES
  UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
target_compile_features(npcsim_messages PUBLIC cxx_std_20)
target_include_directories(npcsim_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(npcsim_messages PUBLIC protobuf::libprotobuf-lite)

npcsim_layer(proto HOT PUBLIC npcsim_messages PRIVATE $<TARGET_NAME_IF_EXISTS:absl::log_globals>)
