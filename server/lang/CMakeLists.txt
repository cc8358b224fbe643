npcsim_layer(lang USES core fsm)
