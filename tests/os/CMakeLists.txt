npcsim_tests(os LINK npcsim_os)
