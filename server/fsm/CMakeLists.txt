find_package(hwy REQUIRED)
npcsim_layer(fsm HOT USES core PRIVATE hwy::hwy)
# It includes itself once for each vector target.
set_source_files_properties(batch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
