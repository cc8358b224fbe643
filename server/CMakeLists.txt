find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# In the order in which data flows; a layer uses only those before it.
foreach(layer core fsm nav lang program sim script load inspect api replay verify net cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()
