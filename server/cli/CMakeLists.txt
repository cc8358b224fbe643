find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

set(uses "")
foreach(layer core fsm nav lang program sim script load inspect replay verify net)
  if(TARGET npcsim_${layer})
    list(APPEND uses ${layer})
  endif()
endforeach()
npcsim_layer(cli USES ${uses} PRIVATE CLI11::CLI11 spdlog::spdlog EXCLUDE main.cpp)

# The commands, in the order of `npcsim --help`. NAME_command.cpp defines make_NAME_command().
set(commands "")
foreach(command init check graph run feed serve ping test replay diff sweep merge bench map path manual)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${command}_command.cpp)
    string(APPEND commands "COMMAND(${command})")
  endif()
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}\n")
target_include_directories(npcsim_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(npcsim main.cpp)
npcsim_compile_options(npcsim)
target_link_libraries(npcsim PRIVATE npcsim_cli)
