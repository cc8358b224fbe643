// The public World: sim's, with the commands that wait for its next step.
#include <fmt/core.h>

#include <npcsim/world.hpp>
#include <utility>

#include "boundary.hpp"
#include "core/text.hpp"
#include "sim/pending_commands.hpp"
#include "sim/world.hpp"

namespace npcsim {
namespace {

std::string name_in(const Value& value, std::string_view asked) {
  if (value.type == Type::Enum) return value.name;
  throw Error(fmt::format("'{}' is {}, not the value of an enum", asked, describe(value.type)));
}

}  // namespace

struct World::Parts {
  static constexpr unsigned kMaxThreads = 1024;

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

  void queue(sim::Command command) {
    if (const std::optional<std::string> refusal = pending.add(world, std::move(command))) throw Error(*refusal);
  }

  std::size_t index_of(NpcId npc) const {
    if (const std::optional<std::size_t> index = world.find(npc)) return *index;
    throw Error(fmt::format("there is no NPC {}", npc));
  }

  Value variable_of(NpcId npc, std::string_view variable) const {
    const std::optional<sim::NpcReport> report = world.report(npc);
    if (!report) throw Error(fmt::format("there is no NPC {}", npc));
    std::vector<std::string> known;
    for (const sim::NamedValue& field : report->values) {
      if (field.name == variable) return field.value;
      known.push_back(field.name);
    }
    throw Error(fmt::format("NPC {} has no variable '{}'{}", npc, variable, suggestion(variable, known)));
  }

  Value ask(std::string_view expression, std::optional<NpcId> npc = {}) {
    const program::Program& program = *world.program();
    std::optional<StateId> machine;
    if (npc) machine = program.table().root(program.table().state(world.npcs().state[index_of(*npc)]).machine);
    const Busy while_asking(*this);
    return api::reporting_errors([&] {
      const SourceText text = api::code_from("expression", std::string(expression));
      return world.evaluate(program::compile_question(program, text, machine), npc.value_or(kNoNpc));
    });
  }

  sim::World world;
  sim::PendingCommands pending{};
  bool busy = false;
};

World::World(const Scenario& scenario, const WorldOptions& options) {
  if (options.threads == 0 || options.threads > Parts::kMaxThreads) {
    throw Error(fmt::format("a world needs from 1 to {} threads, not {}", Parts::kMaxThreads, options.threads));
  }
  api::reporting_errors([&] {
    sim::World world(scenario.parts_->program, {.seed = options.seed, .threads = options.threads});
    parts_ = std::make_unique<Parts>(Parts{std::move(world)});
  });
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
  const Parts::Busy busy(own);
  api::reporting_errors([&] { own.world.step(own.pending.take()); });
}

Tick World::tick() const { return parts().world.tick(); }
std::uint64_t World::hash() const { return parts().world.hash(); }

Npcs World::npcs() const {
  const sim::NpcColumns columns = parts().world.npcs();
  return {columns.id, columns.state, columns.x, columns.y};
}

std::optional<std::size_t> World::find(NpcId npc) const { return parts().world.find(npc); }

std::vector<StateId> World::states(NpcId npc) const {
  const Parts& own = parts();
  std::vector<StateId> found;
  own.world.for_each_innermost(own.index_of(npc), [&](StateId state) { found.push_back(state); });
  return found;
}

std::optional<NpcId> World::claimed(NpcId npc) const {
  const Parts& own = parts();
  if (own.world.program()->machine_of(own.world.npcs().state[own.index_of(npc)]).claims == 0) return std::nullopt;
  // The report lists it after the variables, one of which may have the same name.
  Value held;
  for (const sim::NamedValue& field : own.world.report(npc).value_or(sim::NpcReport{}).values) {
    if (field.name == "claimed") held = field.value;
  }
  return held.is_nil() ? std::nullopt : std::optional(static_cast<NpcId>(held.bits));
}

Datum World::get(NpcId npc, std::string_view variable) const {
  return api::to_datum(parts().variable_of(npc, variable));
}
Datum World::evaluate(std::string_view expression) const { return api::to_datum(parts().ask(expression)); }

Datum World::evaluate_for(NpcId npc, std::string_view expression) const {
  return api::to_datum(parts().ask(expression, npc));
}

std::string World::get_name(NpcId npc, std::string_view variable) const {
  return name_in(parts().variable_of(npc, variable), variable);
}

std::string World::evaluate_name(std::string_view expression) const {
  return name_in(parts().ask(expression), expression);
}

std::string World::terrain(Vec2 place) const {
  const sim::World& world = parts().world;
  const Cell cell = cell_of(api::to_point(place));
  if (!world.walls().contains(cell)) throw Error(fmt::format("cell ({}, {}) is off the map", cell.x, cell.y));
  return world.program()->scenario.map->terrains[world.ground().terrain(cell)].name;
}

std::vector<Emitted> World::emitted() const {
  std::vector<Emitted> all;
  for (const auto& [npc, name, value] : parts().world.emissions()) all.push_back({npc, name, to_double(value)});
  return all;
}

std::vector<std::string> World::printed() const {
  std::vector<std::string> lines;
  for (const sim::Message& message : parts().world.messages()) lines.push_back(message.text);
  return lines;
}

NpcId World::spawn(std::string_view state, Vec2 place) {
  Parts& own = parts();
  own.queue(sim::SpawnNpc{std::string(state), api::to_point(place)});
  return own.pending.newest_npc(own.world);
}

void World::remove(NpcId npc) { parts().queue(sim::RemoveNpc{npc}); }

void World::send(NpcId npc, std::string_view event, double value) {
  parts().queue(sim::SendEvent{npc, std::string(event), api::to_number(value)});
}

void World::send_all(std::string_view selector, std::string_view event, double value) {
  parts().queue(sim::SendEvent{std::string(selector), std::string(event), api::to_number(value)});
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
