npcsim_tests(load LINK npcsim_load)
