npcsim_tests(cli LINK npcsim_cli)
