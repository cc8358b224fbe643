pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)
npcsim_layer(sim HOT USES core fsm nav lang program PRIVATE PkgConfig::Highway)
npcsim_vector_source(store/kernels.cpp)
npcsim_vector_source(crowd/neighbours.cpp LARGE)
npcsim_vector_source(crowd/squad_step.cpp LARGE)
# In a file this large, GCC otherwise stops inlining before it reaches the tick's small functions.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(npcsim_sim PRIVATE --param=inline-unit-growth=200 --param=early-inlining-insns=30)
endif()
