pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)
npcsim_layer(sim HOT USES core fsm nav lang program PRIVATE PkgConfig::Highway)
npcsim_vector_source(kernels.cpp)
