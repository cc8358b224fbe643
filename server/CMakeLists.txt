find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# In the order in which data flows; a layer uses only those before it.
set(layers core os fsm nav lang program sim script load save)
# Another project that includes this one wants the library alone.
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND layers inspect replay verify net cli)
endif()
list(APPEND layers api)
foreach(layer ${layers})
  add_subdirectory(${layer})
endforeach()
