npcsim_tests(api THREADED LINK npcsim::npcsim)

# The game that tests/e2e/test_game.py plays.
add_executable(debug_game game/game.cpp)
npcsim_compile_options(debug_game)
target_compile_options(debug_game PRIVATE -O0)
target_include_directories(debug_game PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(debug_game PRIVATE NPCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(debug_game PRIVATE npcsim::debug)
