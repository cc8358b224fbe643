npcsim_layer(fsm HOT USES core)
