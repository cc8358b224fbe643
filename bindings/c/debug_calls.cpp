// The calls of npcsim_debug.h.
#include <npcsim/debug.hpp>

#include "handles.hpp"
#include "npcsim_debug.h"

namespace npcsim::c {
extern "C" {

npcsim_status npcsim_world_record(npcsim_world* world, const char* path) {
  return with_world(world, [&](HeldWorld& held) {
    path != nullptr ? debug::record(held.world, path) : debug::stop_recording(held.world);
  });
}

npcsim_status npcsim_world_listen(npcsim_world* world, const char* address, const char* token, uint16_t* port) {
  return with_world(world, [&](HeldWorld& held) {
    if (address == nullptr) return debug::stop_listening(held.world);
    const uint16_t taken = debug::listen(held.world, address, {.token = token != nullptr ? token : ""});
    if (port != nullptr) *port = taken;
  });
}

npcsim_status npcsim_world_serve(npcsim_world* world) {
  return with_world(world, [](HeldWorld& held) { debug::serve(held.to_advance()); });
}

}  // extern "C"
}  // namespace npcsim::c
