npcsim_layer(draw HOT USES proto PUBLIC PkgConfig::ImGui)
