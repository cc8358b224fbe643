npcsim_tests(net THREADED LINK npcsim_net)
