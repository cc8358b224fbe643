npcsim_layer(ui USES draw client PRIVATE fmt::fmt)
# Every panel is far shorter than the generated headers that it needs.
set_target_properties(npcsim_ui PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
