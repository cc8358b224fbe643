find_package(hwy REQUIRED)
npcsim_tests(fsm LINK npcsim_fsm hwy::hwy)
