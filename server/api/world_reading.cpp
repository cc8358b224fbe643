// Reading a public World.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "world_parts.hpp"

namespace npcsim {
namespace {

std::string name_in(const Value& value, std::string_view asked) {
  if (value.type == Type::Enum) return value.name;
  throw Error(fmt::format("'{}' is {}, not the value of an enum", asked, describe(value.type)));
}

std::optional<NpcId> unless_nobody(NpcId npc) { return npc == kNoNpc ? std::nullopt : std::optional(npc); }

Vec2 to_vec2(Point point) { return {to_double(point.x), to_double(point.y)}; }

sim::NpcReport report_of(const sim::World& world, NpcId npc) {
  if (std::optional<sim::NpcReport> report = world.report(npc)) return *std::move(report);
  throw Error(fmt::format("there is no NPC {}", npc));
}

}  // namespace

std::size_t World::Parts::index_of(NpcId npc) const {
  if (const std::optional<std::size_t> index = world().find(npc)) return *index;
  throw Error(fmt::format("there is no NPC {}", npc));
}

Value World::Parts::variable_of(NpcId npc, std::string_view variable) const {
  if (std::optional<Value> value = world().read_value(index_of(npc), variable)) return *std::move(value);
  std::vector<std::string> known;
  for (const sim::NamedValue& field : report_of(world(), npc).values) {
    if (field.name == variable) return field.value;
    known.push_back(field.name);
  }
  throw Error(fmt::format("NPC {} has no variable '{}'{}", npc, variable, suggestion(variable, known)));
}

Value World::Parts::world_variable(std::string_view variable) const {
  const auto& variables = world().program()->symbols.world;
  if (const auto number = variables.find(variable)) return world().world_variables()[*number].value;
  throw Error(fmt::format("[world] has no variable '{}'{}", variable, suggestion(variable, variables.names())));
}

Value World::Parts::ask(std::string_view expression, std::optional<NpcId> npc) {
  const program::Program& program = *world().program();
  std::optional<StateId> machine;
  if (npc) machine = program.table().root(program.table().state(world().npcs().state[index_of(*npc)]).machine);
  return run([&] {
    const SourceText text = api::code_from("expression", std::string(expression));
    return world().evaluate(program::compile_question(program, text, machine), npc.value_or(kNoNpc));
  });
}

Scenario World::scenario() const {
  return Scenario(std::make_shared<const Scenario::Parts>(Scenario::Parts{parts().driver->rules()}));
}

Tick World::tick() const { return parts().world().tick(); }
std::uint64_t World::hash() const { return parts().world().hash(); }

Npcs World::npcs() const {
  const sim::NpcColumns columns = parts().world().npcs();
  return {columns.id, columns.state, columns.x, columns.y};
}

std::size_t World::read_column(std::string_view name, std::span<double> buffer) const {
  return api::reporting_errors([&] { return parts().world().read_column(name, buffer); });
}

std::vector<double> World::column(std::string_view name) const {
  std::vector<double> values(read_column(name, {}));
  read_column(name, values);
  return values;
}

std::optional<std::size_t> World::find(NpcId npc) const { return parts().world().find(npc); }

std::vector<StateId> World::states(NpcId npc) const {
  const Parts& own = parts();
  std::vector<StateId> found;
  own.world().for_each_innermost(own.index_of(npc), [&](StateId state) { found.push_back(state); });
  return found;
}

std::vector<Vec2> World::route(NpcId npc) const {
  const std::vector<Point> points = report_of(parts().world(), npc).route;
  std::vector<Vec2> route(points.size());
  std::ranges::transform(points, route.begin(), to_vec2);
  return route;
}

std::optional<NpcId> World::claimed(NpcId npc) const {
  const Parts& own = parts();
  if (own.world().program()->machine_of(own.world().npcs().state[own.index_of(npc)]).claims == 0) return std::nullopt;
  // The report lists it after the variables, one of which may have the same name.
  Value held;
  for (const sim::NamedValue& field : report_of(own.world(), npc).values) {
    if (field.name == "claimed") held = field.value;
  }
  return held.is_nil() ? std::nullopt : std::optional(static_cast<NpcId>(held.bits));
}

Datum World::get(NpcId npc, std::string_view variable) const {
  return api::to_datum(parts().variable_of(npc, variable));
}
Datum World::get_world(std::string_view variable) const { return api::to_datum(parts().world_variable(variable)); }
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
  const sim::World& world = parts().world();
  const Cell cell = cell_of(api::to_point(place));
  if (!world.walls().contains(cell)) throw Error(fmt::format("cell ({}, {}) is off the map", cell.x, cell.y));
  return world.program()->scenario.map->terrains[world.ground().terrain(cell)].name;
}

std::vector<std::uint8_t> World::terrain_cells() const {
  const sim::World& world = parts().world();
  std::vector<std::uint8_t> cells;
  cells.reserve(static_cast<std::size_t>(std::ptrdiff_t{world.walls().width()} * world.walls().height()));
  for (Cell cell; cell.y < world.walls().height(); ++cell.y) {
    for (cell.x = 0; cell.x < world.walls().width(); ++cell.x) cells.push_back(world.ground().terrain(cell));
  }
  return cells;
}

std::vector<Emitted> World::emitted() const {
  std::vector<Emitted> all;
  for (const auto& [npc, name, value] : parts().world().emissions()) all.push_back({npc, name, to_double(value)});
  return all;
}

std::vector<StateChange> World::transitions() const {
  const Parts& own = parts();
  if (!own.options.log_transitions) return {};
  const program::Program& program = *own.world().program();
  std::vector<StateChange> all(own.world().transitions().size());
  std::ranges::transform(own.world().transitions(), all.begin(), [&](const sim::TransitionRecord& taken) {
    return StateChange{taken.npc, taken.from, taken.to, sim::cause_of(program, taken), unless_nobody(taken.sender)};
  });
  return all;
}

std::vector<NpcId> World::born() const {
  const sim::World::Newborns newborns = parts().world().born();
  std::vector<NpcId> ids(newborns.count);
  std::iota(ids.begin(), ids.end(), newborns.first);
  return ids;
}

std::vector<NpcId> World::died() const {
  const std::span<const NpcId> ids = parts().world().died();
  return {ids.begin(), ids.end()};
}

std::vector<Halted> World::halted() const {
  std::vector<Halted> all;
  for (const auto& [npc, text] : parts().world().halted()) all.push_back({npc, text});
  return all;
}

std::vector<Vec2> World::changed_cells() const {
  std::vector<Vec2> centres;
  for (const Cell cell : parts().world().changed_cells()) centres.push_back(to_vec2(centre_of(cell)));
  return centres;
}

std::vector<std::string> World::printed() const {
  std::vector<std::string> lines;
  for (const sim::Message& message : parts().world().messages()) lines.push_back(message.text);
  return lines;
}

}  // namespace npcsim
