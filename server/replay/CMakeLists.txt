npcsim_layer(replay USES save proto)
