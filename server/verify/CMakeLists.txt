npcsim_layer(verify USES replay)
