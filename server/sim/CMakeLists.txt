pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)
npcsim_layer(sim HOT USES core fsm nav lang program PRIVATE PkgConfig::Highway)
# Highway compiles this file once for each vector target, by including it again.
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
