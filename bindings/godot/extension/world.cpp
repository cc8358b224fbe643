#include "world.hpp"

#include <algorithm>

#include "values.hpp"

namespace npcsim::godot {

void World::open(const std::string& path, const Variant& options) {
  std::unique_ptr<Loaded> loaded = load(path, options);
  npcsim_world* created = nullptr;
  check(npcsim_world_create(loaded->scenario.get(), &loaded->world_options, &created));
  WorldHandle handle(created);
  close();
  loaded_ = std::move(loaded);
  handle_ = std::move(handle);
}

void World::reload(const std::string& path, const Variant& options) {
  std::unique_ptr<Loaded> loaded = load(path, options);
  check(npcsim_world_reload(handle(), loaded->scenario.get()));
  loaded_ = std::move(loaded);
  changed();
}

void World::close() {
  handle_.reset();
  loaded_.reset();
  listening = false;
  changed();
}

npcsim_world* World::handle() const {
  if (!handle_) throw Failure("this NpcWorld is not open");
  return handle_.get();
}

const npcsim_npcs& World::npcs() const {
  const npcsim_npcs* npcs = nullptr;
  check(npcsim_world_npcs(handle(), &npcs));
  return *npcs;
}

const npcsim_events& World::events() const {
  const npcsim_events* events = nullptr;
  check(npcsim_world_events(handle(), &events));
  return *events;
}

const npcsim_description& World::description() {
  if (!rules_) {
    npcsim_scenario* scenario = nullptr;
    check(npcsim_world_scenario(handle(), &scenario));
    rules_.reset(scenario);
  }
  const npcsim_description* description = nullptr;
  check(npcsim_scenario_describe(rules_.get(), &description));
  return *description;
}

const Poses& World::poses() {
  if (!tracking_) track();
  return poses_;
}

void World::step() {
  const npcsim_status status = npcsim_world_step(handle());
  if (status != NPCSIM_OK) changed();
  check(status);
  if (listening) rules_.reset();
  if (tracking_) track();
}

void World::changed() {
  rules_.reset();
  poses_.forget();
  tracking_ = false;
}

void World::track() {
  const npcsim_description& rules = description();
  const bool has_facing = std::ranges::any_of(std::span(rules.variables, rules.variable_count), [](const auto& it) {
    return it.machine != NPCSIM_NO_STATE && it.type == NPCSIM_NUMBER && std::string_view(it.name) == "facing";
  });
  tracking_ = false;
  poses_.track(handle(), has_facing);
  tracking_ = true;
}

}  // namespace npcsim::godot
