npcsim_layer(nav HOT PUBLIC npcsim_core)
