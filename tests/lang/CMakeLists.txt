npcsim_tests(lang LINK npcsim_program npcsim_load)
