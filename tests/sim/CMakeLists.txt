# Unlike test bodies, the reference runs long enough to be worth optimising.
file(GLOB plain_sources CONFIGURE_DEPENDS plain/*.cpp)
add_library(plain_world STATIC ${plain_sources})
npcsim_compile_options(plain_world)
target_compile_options(plain_world PRIVATE -O1)
target_include_directories(plain_world PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(plain_world PUBLIC npcsim_sim)

npcsim_tests(sim THREADED LINK plain_world npcsim_replay PkgConfig::Highway)
# The longest suite starts first, so that it is not left to run alone at the end.
set_tests_properties(sim PROPERTIES COST 200)
