// The public World: making it, stepping it and changing it. world_reading.cpp has the rest.
#include <fmt/core.h>

#include <utility>

#include "world_parts.hpp"

namespace npcsim {
namespace {

sim::WorldOptions engine_options(const WorldOptions& options) {
  constexpr unsigned kMaxThreads = 1024;
  if (options.threads == 0 || options.threads > kMaxThreads) {
    throw Error(fmt::format("a world needs from 1 to {} threads, not {}", kMaxThreads, options.threads));
  }
  return {.seed = options.seed,
          .threads = options.threads,
          .log_transitions = options.list_transitions,
          .halts_failing_npcs = options.halt_failing_npcs,
          .keeps_velocities = true};
}

}  // namespace

void World::Parts::queue(sim::Command command) {
  const auto refusal = api::reporting_errors([&] { return driver->submit(std::move(command)); });
  if (refusal) throw Error(*refusal);
}

World::World(const Scenario& scenario, const WorldOptions& options)
    : parts_(std::make_unique<Parts>(Parts{engine_options(options)})) {
  const save::CompiledRules& rules = scenario.parts_->rules;
  parts_->driver = parts_->run([&] {
    return std::make_unique<api::PlainDriver>(save::Running{{rules.program, parts_->options}, rules}, parts_->options);
  });
}

World::World(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

World World::load(const Scenario& scenario, std::string_view save, const WorldOptions& options) {
  auto parts = std::make_unique<Parts>(Parts{engine_options(options)});
  parts->driver = parts->run([&] {
    save::Running running = save::continue_save(save::read_save(save), scenario.parts_->rules, parts->options);
    return std::make_unique<api::PlainDriver>(std::move(running), parts->options);
  });
  return World(std::move(parts));
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World::Parts& World::parts() const {
  if (!parts_) throw Error("this world has been moved from");
  if (parts_->busy) throw Error("a native function may not use the world that calls it");
  return *parts_;
}

void World::step() {
  Parts& own = parts();
  own.run([&] { own.driver->step(); });
}

std::string World::save() const {
  const api::Driver& driver = *parts().driver;
  return api::reporting_errors(
      [&] { return save::write_save(driver.world(), driver.rules().rules, driver.pending().commands()); });
}

void World::restore(std::string_view save) {
  Parts& own = parts();
  own.run([&] { own.driver->restore(save); });
}

void World::set_param(std::string_view name, std::string_view value) {
  Parts& own = parts();
  const save::CompiledRules now = own.driver->rules();
  own.run([&] {
    own.driver->change_rules(save::compile(save::with_param(now.rules, std::string(name), std::string(value)), now));
  });
}

void World::reload(const Scenario& scenario) {
  Parts& own = parts();
  own.run([&] {
    own.driver->change_rules(save::keeping_params(scenario.parts_->rules, own.driver->rules().rules.params));
  });
}

NpcId World::spawn(std::string_view state, Vec2 place) {
  Parts& own = parts();
  own.queue(sim::SpawnNpc{std::string(state), api::to_point(place)});
  return own.driver->pending().newest_npc(own.world());
}

void World::place(NpcId npc, Vec2 place, std::optional<double> facing) {
  parts().queue(
      sim::PlaceNpc{npc, api::to_point(place), facing ? std::optional(api::to_number(*facing)) : std::nullopt});
}

void World::take_over(NpcId npc, bool controlled) { parts().queue(sim::TakeOver{npc, controlled}); }

void World::steer(NpcId npc, std::optional<Vec2> goal) {
  parts().queue(sim::Steer{npc, goal ? std::optional(api::to_point(*goal)) : std::nullopt});
}

void World::set_wall(Vec2 place, bool wall) { parts().queue(sim::SetWall{cell_of(api::to_point(place)), wall}); }

void World::remove(NpcId npc) { parts().queue(sim::RemoveNpc{npc}); }

void World::send(NpcId npc, std::string_view event, double value) { send_as(kNoNpc, npc, event, value); }

void World::send_all(std::string_view selector, std::string_view event, double value) {
  send_all_as(kNoNpc, selector, event, value);
}

void World::send_as(NpcId sender, NpcId npc, std::string_view event, double value) {
  parts().queue(sim::SendEvent{npc, std::string(event), api::to_number(value), sender});
}

void World::send_all_as(NpcId sender, std::string_view selector, std::string_view event, double value) {
  parts().queue(sim::SendEvent{std::string(selector), std::string(event), api::to_number(value), sender});
}

void World::set(NpcId npc, std::string_view variable, const Datum& value) {
  parts().queue(sim::SetVariable{npc, std::string(variable), api::to_value(value)});
}

void World::set_world(std::string_view variable, const Datum& value) {
  parts().queue(sim::SetWorldVariable{std::string(variable), api::to_value(value)});
}

void World::set_name(NpcId npc, std::string_view variable, std::string_view name) {
  parts().queue(sim::SetVariable{npc, std::string(variable), Value::named(name)});
}

void World::set_world_name(std::string_view variable, std::string_view name) {
  parts().queue(sim::SetWorldVariable{std::string(variable), Value::named(name)});
}

void World::set_terrain(Vec2 place, std::string_view name) {
  parts().queue(sim::SetTerrain{cell_of(api::to_point(place)), std::string(name)});
}

}  // namespace npcsim
