npcsim_layer(program USES core fsm nav lang)
