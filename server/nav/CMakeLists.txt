npcsim_layer(nav HOT USES core)
