npcsim_tests(nav THREADED LINK npcsim_nav)
