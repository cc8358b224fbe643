// What a public World holds, for its own files and the debugger's.
#pragma once

#include <memory>
#include <npcsim/world.hpp>

#include "boundary.hpp"
#include "driver.hpp"

namespace npcsim {

struct World::Parts {
  // While it lives, the engine may be in the middle of its work, and calling native functions.
  class Busy {
   public:
    explicit Busy(Parts& parts) : parts_(parts) { parts.busy = true; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { parts_.busy = false; }

   private:
    Parts& parts_;
  };

  // For work that may run the scenario's code.
  template <class Body>
  decltype(auto) run(const Body& body) {
    const Busy while_running(*this);
    return api::reporting_errors(body);
  }

  const sim::World& world() const { return driver->world(); }
  void queue(sim::Command command);
  std::size_t index_of(NpcId npc) const;
  Value variable_of(NpcId npc, std::string_view variable) const;
  Value world_variable(std::string_view variable) const;
  Value ask(std::string_view expression, std::optional<NpcId> npc = {});

  sim::WorldOptions options;
  std::unique_ptr<api::Driver> driver;
  bool busy = false;
};

namespace api {

// For the C interface and the debugger, which are part of the library.
struct Inside {
  using WorldParts = World::Parts;
  static WorldParts& of(const World& world) { return world.parts(); }
};

}  // namespace api
}  // namespace npcsim
