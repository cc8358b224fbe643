find_package(hwy REQUIRED)
npcsim_layer(fsm HOT USES core PRIVATE hwy::hwy)
npcsim_vector_source(batch.cpp)
