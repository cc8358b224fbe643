npcsim_layer(os USES core PRIVATE Threads::Threads)
