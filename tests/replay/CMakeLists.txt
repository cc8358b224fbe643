npcsim_tests(replay LINK npcsim_replay)
