npcsim_tests(core THREADED LINK npcsim_core)
