npcsim_tests(script THREADED LINK npcsim_load PkgConfig::NPCSIM_LUA)
