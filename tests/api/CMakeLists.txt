npcsim_tests(api THREADED LINK npcsim::npcsim)
