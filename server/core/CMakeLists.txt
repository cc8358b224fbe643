npcsim_layer(core HOT PUBLIC fmt::fmt Threads::Threads)
