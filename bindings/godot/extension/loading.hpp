// Loads a scenario through Godot's FileAccess, so from res:// and from an exported game's pack too.
#pragma once

#include <npcsim.h>

#include <deque>
#include <memory>
#include <string>

#include "variant.hpp"

namespace npcsim::godot {

struct DestroyHandle {
  void operator()(npcsim_scenario* scenario) const { npcsim_scenario_destroy(scenario); }
  void operator()(npcsim_world* world) const { npcsim_world_destroy(world); }
};
using ScenarioHandle = std::unique_ptr<npcsim_scenario, DestroyHandle>;
using WorldHandle = std::unique_ptr<npcsim_world, DestroyHandle>;

struct Loaded {
  std::deque<Variant> functions;  // the library points at these, for as long as a world has this scenario
  ScenarioHandle scenario;
  npcsim_world_options world_options{};
};

// docs/godot.md lists the keys of `options`.
std::unique_ptr<Loaded> load(const std::string& path, const Variant& options);

}  // namespace npcsim::godot
