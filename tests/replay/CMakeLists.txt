npcsim_tests(replay LINK npcsim_replay)

# `./dev refreeze` writes the recordings in frozen/ anew.
add_executable(freeze_recordings EXCLUDE_FROM_ALL frozen/freeze.cpp)
npcsim_compile_options(freeze_recordings)
target_link_libraries(freeze_recordings PRIVATE npcsim_replay)
add_custom_target(refreeze_recordings COMMAND freeze_recordings WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/frozen)
add_dependencies(refreeze refreeze_recordings)
