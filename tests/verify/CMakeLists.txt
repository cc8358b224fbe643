npcsim_tests(verify THREADED LINK npcsim_verify)
