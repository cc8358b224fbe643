npcsim_tests(sim THREADED LINK npcsim_sim npcsim_load PkgConfig::Highway)
