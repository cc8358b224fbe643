npcsim_tests(proto LINK npcsim_proto)
