// Filling in scenes, values and transitions.
#include "net/snapshot/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/utf8.hpp"
#include "net/limits.hpp"
#include "proto/terrain_runs.hpp"
#include "replay/command_codec.hpp"

namespace npcsim::net {
namespace {

proto::Transition::Trigger describe_trigger(fsm::Trigger trigger) {
  switch (trigger) {
    case fsm::Trigger::Next: return proto::Transition::NEXT;
    case fsm::Trigger::After: return proto::Transition::AFTER;
    case fsm::Trigger::Every: return proto::Transition::EVERY;
    default: return proto::Transition::EVENT;
  }
}

void add_states(const program::Program& program, proto::Scene& scene) {
  for (std::size_t id = 0; id < program.states.size(); ++id) {
    const fsm::StateRow& row = program.table().states()[id];
    proto::State& state = *scene.add_states();
    state.set_name(row.full_name);
    state.set_machine(row.machine);
    if (row.parent != kNoState) state.set_parent(row.parent);
    if (row.initial != kNoState) state.set_initial(row.initial);
    state.set_parallel(row.parallel);
    state.set_region(row.region);
    state.set_claim(program.states[id].claim.source.text);
    state.set_color(program.states[id].color);
    state.set_source(as_utf8(to_string(program.states[id].where)));
  }
}

void add_transitions(const program::Program& program, proto::Scene& scene) {
  for (std::size_t id = 0; id < program.transitions.size(); ++id) {
    const fsm::TransitionRow& row = program.table().transitions()[id];
    const program::TransitionCode& code = program.transitions[id];
    proto::Transition& transition = *scene.add_transitions();
    transition.set_from_state(row.source);
    if (row.target != kNoState) transition.set_to_state(row.target);
    transition.set_trigger(describe_trigger(row.trigger));
    if (row.event != kNoEvent) transition.set_event(program.event_name(row.event));
    transition.set_delay(code.delay.source.text);
    transition.set_guard(code.guard.source.text);
    transition.set_score(code.score.source.text);
    transition.set_action(code.action.source.text);
    transition.set_source(as_utf8(to_string(code.where)));
  }
}

void describe_place(const program::Map& map, program::PlaceId id, std::string_view name, std::string_view kind,
                    proto::Place& place) {
  const CellBox box = map.cells_of(id);
  place.set_name(as_utf8(name));
  place.set_kind(as_utf8(kind));
  place.set_closed(map.polygons.contains(id));
  describe(clipped(box.first.x, box.first.y, std::int64_t{box.last.x} - box.first.x + 1,
                   std::int64_t{box.last.y} - box.first.y + 1, map.walls.width(), map.walls.height()),
           *place.mutable_area());
  for (const Point point : map.points_of(id)) describe(point, *place.add_points());
}

// Of those without a name, only the ones that some NPC was given.
void add_places(const program::Program& program, proto::Scene& scene) {
  const program::Map& map = *program.scenario.map;
  std::vector<std::string_view> kinds(map.places.size() + map.unnamed_places.size());
  for (const program::MapObject& object : map.objects) {
    if (object.area) kinds[*object.area] = object.kind;
  }
  std::set<std::string_view> spawned_on;
  for (const program::Spawn& spawn : program.scenario.spawns) spawned_on.insert(spawn.objects.text);
  program::PlaceId id = 0;
  for (; id < map.places.size(); ++id) {
    const auto& [name, cells] = map.places[id];
    proto::Place& place = *scene.add_places();
    describe_place(map, id, name, kinds[id], place);
    place.set_spawn_mark(cells.first == cells.last && spawned_on.contains(name));
  }
  for (; id < kinds.size(); ++id) {
    const std::string name = fmt::format("area #{}", id);
    if (program.symbols.areas.contains(Value::named(name).bits))
      describe_place(map, id, name, kinds[id], *scene.add_unnamed_places());
  }
}

void add_terrains(const program::Map& map, const nav::TerrainTable& traits,
                  google::protobuf::RepeatedPtrField<proto::Terrain>& terrains) {
  for (std::size_t id = 0; id < traits.size(); ++id) {
    proto::Terrain& terrain = *terrains.Add();
    terrain.set_name(as_utf8(map.terrains[id].name));
    terrain.set_cost(static_cast<double>(traits[id].cost) / nav::kUnitCost);
    terrain.set_speed(to_double(traits[id].speed));
    terrain.set_walk(traits[id].walk);
    terrain.set_see(traits[id].see);
  }
}

void add_machines(const program::Program& program, proto::Scene& scene) {
  const program::Map& map = *program.scenario.map;
  const nav::TerrainTable usual = map.traits();
  for (std::size_t number = 0; number < program.machines.size(); ++number) {
    proto::Machine& machine = *scene.add_machines();
    machine.set_name(program.scenario.machines[number].name());
    machine.set_root(program.table().root(number));
    if (const auto base = program.table().find_state(program.scenario.settings[number].extends.text)) {
      machine.set_extends(program.table().state(*base).machine);
    }
    const nav::TerrainTable& own = program.machines[number].terrain;
    if (own != usual) add_terrains(map, own, *machine.mutable_terrains());
  }
}

void add_params_and_enums(const lang::Symbols& symbols, proto::Scene& scene) {
  for (const lang::Symbol& param : symbols.params) {
    proto::NamedValue& message = *scene.add_params();
    describe({param.name, symbols.value_of(param.value.type, param.value.bits)}, message);
    if (param.value.type == Type::Enum) message.set_enumeration(param.enumeration);
  }
  for (const lang::Enumeration& enumeration : symbols.enums) {
    proto::Enumeration& message = *scene.add_enums();
    message.set_name(enumeration.name);
    for (const std::string& value : enumeration.values) message.add_values(as_utf8(value));
  }
}

}  // namespace

std::string as_utf8(std::string_view text) { return mend_utf8(text, "?"); }

void describe(Point point, proto::Point& message) {
  message.set_x(to_double(point.x));
  message.set_y(to_double(point.y));
}

void describe(Area area, proto::Area& message) {
  message.set_x(area.x);
  message.set_y(area.y);
  message.set_width(static_cast<std::uint32_t>(area.width));
  message.set_height(static_cast<std::uint32_t>(area.height));
}

void describe(const sim::NamedValue& value, proto::NamedValue& message) {
  message.set_name(value.name);
  replay::encode(value.value, *message.mutable_value());
  // An area is named by the map's file.
  if (message.value().has_name()) message.mutable_value()->set_name(as_utf8(value.value.name));
  message.set_text(as_utf8(to_string(value.value)));
}

void describe(const program::Program& program, Tick tick, const sim::TransitionRecord& record, proto::Taken& message) {
  message.set_tick(tick);
  message.set_npc(record.npc);
  message.set_from_state(record.from);
  message.set_to_state(record.to);
  if (record.transition != kNoTransition) message.set_transition(record.transition);
  message.set_cause(std::string(sim::cause_of(program, record)));
  if (record.sender != kNoNpc) message.set_sender(record.sender);
}

proto::Scene describe_scene(const sim::World& world) {
  const program::Program& program = *world.program();
  proto::Scene scene;
  scene.set_name(as_utf8(program.scenario.name));
  scene.set_seed(world.seed());
  scene.set_tick_us(static_cast<std::uint64_t>(program.tick_length));
  add_places(program, scene);
  add_terrains(*program.scenario.map, program.scenario.map->traits(), *scene.mutable_terrains());
  add_machines(program, scene);
  add_states(program, scene);
  add_transitions(program, scene);
  for (const lang::Name& event : program.usage.events) scene.add_events(event.name);
  add_params_and_enums(program.symbols, scene);
  for (const program::Metric& metric : program.metrics) scene.add_metrics(metric.name);
  for (const program::Expectation& expectation : program.expectations) scene.add_expectations(expectation.name);
  return scene;
}

proto::Scene describe_map(const program::Map& map) {
  const nav::Grid& walls = map.walls;
  proto::Scene scene;
  describe(Area{0, 0, walls.width(), walls.height()}, *scene.mutable_walls()->mutable_area());
  std::string& bits = *scene.mutable_walls()->mutable_bits();
  for (std::int32_t y = 0; y < walls.height(); ++y) {
    for (std::int32_t x = 0; x < walls.width(); x += 8) {
      bits.push_back(static_cast<char>(~walls.bits(x, y) & nav::low_bits(std::min(8, walls.width() - x))));
    }
  }
  std::string runs = proto::encode_terrain_runs(map.cells);
  if (runs.size() <= kMaxTerrainBytes) scene.set_terrain_runs(std::move(runs));
  return scene;
}

}  // namespace npcsim::net
