find_package(Threads REQUIRED)
npcsim_layer(client USES proto PRIVATE Threads::Threads)
