if(TARGET npcsim_ui)
  npcsim_tests(viewer LINK npcsim_ui)
endif()
