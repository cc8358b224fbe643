// Handles are numbers in a table, so that a stale one is found out and never followed.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <npcsim/world.hpp>
#include <optional>
#include <string>
#include <vector>

#include "calls.hpp"

namespace npcsim::c {

// The description in C's shape, with all that it points into.
struct HeldDescription {
  Description source;
  std::vector<std::string> warnings;
  std::vector<npcsim_state> states;
  std::vector<npcsim_variable> variables;
  std::vector<npcsim_terrain> terrains;
  std::vector<npcsim_param> params;
  std::vector<std::vector<const char*>> name_lists;
  npcsim_description whole{};
};

struct HeldScenario {
  explicit HeldScenario(const Scenario& loaded) : scenario(loaded) {}

  Scenario scenario;
  std::once_flag described;
  HeldDescription description;
};

struct HeldEvents {
  std::vector<npcsim_emit> emitted;
  std::vector<npcsim_transition> transitions;
  std::vector<npcsim_id> born;
  std::vector<npcsim_message> halted;
  std::vector<npcsim_message> printed;
  std::vector<npcsim_cell> changed_cells;
  npcsim_events whole{};
};

struct HeldWorld {
  explicit HeldWorld(World made) : world(std::move(made)) {}

  // Before any call in which the world may advance.
  World& to_advance() {
    has_events = false;
    return world;
  }

  World world;
  std::atomic<bool> in_use = false;

  // What the last results point into.
  npcsim_npcs npcs{};
  HeldEvents events;
  bool has_events = false;
  std::string name;
  std::string save;
};

npcsim_scenario* add_scenario(const Scenario& scenario);
std::shared_ptr<HeldScenario> find_scenario(npcsim_scenario* handle);
void destroy_scenario(npcsim_scenario* handle);

npcsim_world* add_world(World world);
void destroy_world(npcsim_world* handle);

// The sole use of a world, for one call.
class WorldInUse {
 public:
  explicit WorldInUse(npcsim_world* handle);
  WorldInUse(const WorldInUse&) = delete;
  WorldInUse& operator=(const WorldInUse&) = delete;
  ~WorldInUse() { held_.in_use.store(false, std::memory_order_release); }

  HeldWorld& held() const { return held_; }

 private:
  HeldWorld& held_;
};

template <class Body>
npcsim_status with_world(npcsim_world* handle, const Body& body) noexcept {
  return guarded([&] { body(WorldInUse(handle).held()); });
}

}  // namespace npcsim::c
