find_package(ZLIB REQUIRED)
npcsim_tests(nav THREADED_FILTER "*Thread*:PreparedMap.*" LINK npcsim_nav ZLIB::ZLIB)
