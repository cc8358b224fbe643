#include "sim/support.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "load/loader.hpp"

namespace npcsim::sim::test {

std::string spawn_at(Cell cell, const std::string& machine) {
  return fmt::format("\n[[spawn]]\nmachine = '{}'\nat = [{}, {}]\n", machine, cell.x, cell.y);
}

std::string map_of(std::string rows) {
  std::ranges::replace(rows, '/', '\n');
  return "[map]\nrows = '''\n" + rows + "\n'''\n";
}

std::shared_ptr<const program::Program> program_of(const std::string& toml) {
  return program::compile(load::load_bundle({{"s.toml"}, {{"s.toml", toml}}}).scenario);
}

World world_of(const std::string& toml, const WorldOptions& options) { return {program_of(toml), options}; }

void run_to(World& world, Tick tick) {
  while (world.tick() < tick) world.step();
}

void step_with(World& world, const std::vector<Command>& commands) { world.step(commands); }

void send(World& world, NpcId npc, const std::string& event) { step_with(world, {SendEvent{npc, event}}); }

Tick run_until(World& world, const std::string& condition, NpcId npc) {
  for (const Tick last = world.tick() + 1000; world.tick() < last; world.step()) {
    if (ask(world, condition, npc) == "true") return world.tick();
  }
  return kNever;
}

std::string ask(const World& world, const std::string& expression, NpcId npc) {
  std::optional<StateId> subject;
  if (const auto report = world.report(npc)) subject = report->state;
  return to_string(world.evaluate(program::compile_question(*world.program(), {expression}, subject), npc));
}

std::string state_of(const World& world, NpcId npc) {
  const auto report = world.report(npc);
  return report ? world.program()->table().state(report->state).full_name : "gone";
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string error_in_run(const std::string& toml, Tick ticks, const WorldOptions& options) {
  return error_of([&] {
    World world = world_of(toml, options);
    run_to(world, ticks);
  });
}

testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "wanted \"" << part << "\" in:\n" << text;
}

}  // namespace npcsim::sim::test
