npcsim_layer(inspect USES program)
