# The programs that the bench_*.py scripts run. None is part of the default build.
add_custom_target(benchmarks)

# npcsim_benchmark(NAME libraries...) makes NAME from NAME.cpp.
function(npcsim_benchmark name)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  npcsim_compile_options(${name})
  target_compile_options(${name} PRIVATE -O3)
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_dependencies(benchmarks ${name})
endfunction()

npcsim_benchmark(plain_astar npcsim_load)
npcsim_benchmark(plain_tag npcsim_load)
npcsim_benchmark(host_bench npcsim_load npcsim::npcsim)

find_package(ZLIB REQUIRED)
npcsim_benchmark(plain_weighted_astar npcsim_nav ZLIB::ZLIB)
npcsim_benchmark(terrain_routes npcsim_nav ZLIB::ZLIB)

find_package(Boost CONFIG QUIET)
if(Boost_FOUND)
  add_library(msm_monsters STATIC EXCLUDE_FROM_ALL msm_monsters.cpp)
  set_target_properties(msm_monsters PROPERTIES CXX_STANDARD 17 UNITY_BUILD OFF)
  target_compile_options(msm_monsters PRIVATE -O3 -DNDEBUG)
  target_link_libraries(msm_monsters PRIVATE Boost::headers)
  npcsim_benchmark(batch_bench npcsim_fsm msm_monsters)
endif()

npcsim_benchmark(play_scenes npcsim_load)
target_sources(play_scenes PRIVATE ../sim/crowd_scenes.cpp ../sim/crowd_referee.cpp)
target_include_directories(play_scenes PRIVATE ${PROJECT_SOURCE_DIR}/tests)

find_path(DETOUR_HEADERS DetourCrowd.h PATH_SUFFIXES recastnavigation)
if(DETOUR_HEADERS)
  npcsim_benchmark(detour_crowd npcsim_core DetourCrowd Detour)
  target_include_directories(detour_crowd SYSTEM PRIVATE ${DETOUR_HEADERS})
endif()
