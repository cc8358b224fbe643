// Clients' commands and the scenario's [[input]] rows.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "sim/npc/actor.hpp"
#include "sim/npc/observing.hpp"
#include "sim/npc/walker.hpp"
#include "sim/tick/command_check.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

using Refusal = std::optional<std::string>;

// One overload for each command: why it cannot be applied.
struct Objections {
  const CommandSetting& setting;
  const lang::Symbols& symbols = setting.program.symbols;

  Refusal absent(NpcId npc) const {
    if (setting.state_of(npc) != kNoState) return std::nullopt;
    return fmt::format("there is no NPC {}", npc);
  }
  Refusal unfit(const std::string& name, Type type, std::uint32_t enumeration, const Value& value) const {
    if (type == Type::Enum && (value.type != type || !symbols.enums[enumeration].has(value.bits))) {
      return fmt::format("'{}' is {}, and {} is not", name, symbols.describe_enum(enumeration), to_string(value));
    }
    if (value.type != type) return fmt::format("'{}' is {}, and {} is not", name, describe(type), to_string(value));
    const bool sound = type == Type::Boolean ? value.bits == 0 || value.bits == 1
                                             : type != Type::Npc || (value.bits >= kNilBits && value.bits < kNoNpc);
    return sound ? Refusal() : fmt::format("the value for '{}' is malformed", name);
  }

  Refusal operator()(const SendEvent& command) const {
    const auto& events = setting.program.usage.events;
    if (!events.find(command.event)) {
      return fmt::format("the scenario has no event '{}'{}", command.event, suggestion(command.event, events.names()));
    }
    if (Refusal refusal = command.sender == kNoNpc ? Refusal() : absent(command.sender)) return refusal;
    if (const auto* npc = std::get_if<NpcId>(&command.to)) return absent(*npc);
    const auto& selector = std::get<std::string>(command.to);
    if (selector.find(" where ") != std::string::npos && !symbols.find_selector(selector, {}))
      return "an event from outside goes to a whole machine or state; put the condition in the receiver's 'when'";
    return symbols.find_selector(selector, {}) ? Refusal() : symbols.unknown_selector(selector, {});
  }
  Refusal operator()(const SetVariable& command) const {
    if (Refusal refusal = absent(command.npc)) return refusal;
    const StateId state = setting.state_of(command.npc);
    const auto number = setting.program.find_column(state, command.name);
    if (!number) return fmt::format("NPC {} has no variable '{}'", command.npc, command.name);
    const program::ValueColumn& column = setting.program.machine_of(state).columns[*number];
    if (!column.writable) return fmt::format("'{}' can only be read", command.name);
    if (!column.admits(command.value.bits)) return command.name + " " + column.why_not(command.value.bits);
    return unfit(command.name, column.type, column.enumeration, command.value);
  }
  Refusal operator()(const SetWorldVariable& command) const {
    const auto number = symbols.world.find(command.name);
    if (number)
      return unfit(command.name, symbols.world[*number].value.type, symbols.world[*number].enumeration, command.value);
    return fmt::format("[world] has no variable '{}'{}", command.name, suggestion(command.name, symbols.world.names()));
  }
  Refusal operator()(const SpawnNpc& command) const {
    const std::optional<StateId> state = symbols.table.find_state(command.state);
    if (!state) return symbols.unknown_selector(command.state, {});
    if (setting.can_stand(*state, cell_of(command.place))) return std::nullopt;
    return to_string(Value::point(command.place)) + " is a wall or off the map";
  }
  Refusal operator()(const SetWall& command) const {
    if (setting.map.contains(command.cell)) return std::nullopt;
    return fmt::format("cell ({}, {}) is off the map", command.cell.x, command.cell.y);
  }
  Refusal operator()(const SetTerrain& command) const {
    if (setting.program.scenario.map->find_terrain(command.terrain)) return (*this)(SetWall{command.cell});
    return fmt::format("there is no terrain '{}'{}", command.terrain,
                       suggestion(command.terrain, symbols.enums[symbols.terrain_enum].values));
  }
  Refusal operator()(const RemoveNpc& command) const { return absent(command.npc); }
  Refusal operator()(const TakeOver& command) const { return absent(command.npc); }
  Refusal operator()(const Steer& command) const {
    if (Refusal refusal = absent(command.npc)) return refusal;
    if (!command.goal || setting.can_stand(setting.state_of(command.npc), cell_of(*command.goal))) return std::nullopt;
    return to_string(Value::point(*command.goal)) + " is a wall or off the map";
  }
  Refusal operator()(const PlaceNpc& command) const {
    if (Refusal refusal = (*this)(Steer{command.npc, command.place})) return refusal;
    const StateId state = setting.state_of(command.npc);
    if (!command.facing || setting.program.machine_of(state).field_columns[lang::kFacingField] != lang::kNoColumn) {
      return std::nullopt;
    }
    return fmt::format("the machine '{}' has no facing; give it the key `facing = 0`",
                       setting.program.machine_name(state));
  }
};

void queue_for_all(Engine& engine, const lang::Selector& selector, EventId event, Fixed value, NpcId sender = kNoNpc) {
  for (const Slot slot : select_slots(engine, selector))
    engine.queue.push_back({.receiver = slot, .sender = sender, .event = event, .value = value});
}

// One overload for each command that nothing objects to.
struct Effects {
  Engine& engine;
  NpcStore& npcs = engine.npcs;
  const lang::Symbols& symbols = engine.program->symbols;
  // Set since the last commit. A commit sorts all the tick's changes, so one for each wall would be quadratic.
  std::set<std::uint32_t> new_walls{};

  void commit_walls() {
    if (!new_walls.empty()) engine.landscape.commit();
    new_walls.clear();
  }
  Actor actor(NpcId npc) const { return {engine, engine.workers[0], npcs.slots.find(npc)}; }
  Walker walker(NpcId npc) const { return {engine, engine.workers[0], npcs.slots.find(npc)}; }

  void operator()(const SendEvent& command) const {
    const auto event = static_cast<EventId>(engine.program->usage.events.find(command.event).value_or(kNoEvent));
    if (const auto* npc = std::get_if<NpcId>(&command.to)) {
      engine.queue.push_back(
          {.receiver = npcs.slots.find(*npc), .sender = command.sender, .event = event, .value = command.value});
    } else {
      queue_for_all(engine, {symbols.find_selector(std::get<std::string>(command.to), {}).value_or(0)}, event,
                    command.value, command.sender);
    }
  }
  void operator()(const SetVariable& command) {
    if (npcs.has_bodies) commit_walls();  // a new radius needs a new route
    const Slot slot = npcs.slots.find(command.npc);
    actor(command.npc)
        .write(engine.program->find_column(npcs.state[slot], command.name).value_or(0), command.value.bits);
    npcs.publish_values(slot);
  }
  void operator()(const SetWorldVariable& command) const {
    engine.world[symbols.world.find(command.name).value_or(0)] = command.value.bits;
  }
  void operator()(const SpawnNpc& command) {
    commit_walls();
    const Birth birth{symbols.table.find_state(command.state).value_or(0), command.place};
    admit(engine, {&birth, 1});
  }
  void operator()(const RemoveNpc& command) const { actor(command.npc).despawn(); }
  // A cell that is opened and closed again counts as newly blocked, so both changes must be seen.
  void before_changing(Cell cell) {
    if (new_walls.contains(reading_rank(cell))) commit_walls();
    new_walls.insert(reading_rank(cell));
  }
  void operator()(const SetWall& command) {
    before_changing(command.cell);
    engine.landscape.set_wall(command.cell, command.wall);
  }
  void operator()(const SetTerrain& command) {
    before_changing(command.cell);
    engine.landscape.ground().set_terrain(command.cell,
                                          engine.program->scenario.map->find_terrain(command.terrain).value_or(0));
  }
  void operator()(const TakeOver& command) const {
    npcs.controlled[npcs.slots.find(command.npc)] = command.controlled ? 1 : 0;
    walker(command.npc).stop();
  }
  void operator()(const PlaceNpc& command) const {
    const Slot slot = npcs.slots.find(command.npc);
    actor(command.npc).detach();
    walker(command.npc).stop();
    actor(command.npc).gaze_at(lang::kNowhere);
    if (command.facing) actor(command.npc).write_optional(lang::kFacingField, *command.facing);
    npcs.publish_values(slot);
    // A game that places its player every frame is not drawn leaping.
    if (squared_distance(npcs.position(slot), command.place) > kOne * kOne) engine.log.leaps.push_back(command.npc);
    if (npcs.tracks_movement) {  // the leap is no part of its velocity
      npcs.last_x[slot] += command.place.x - npcs.x[slot];
      npcs.last_y[slot] += command.place.y - npcs.y[slot];
    }
    npcs.x[slot] = command.place.x;
    npcs.y[slot] = command.place.y;
    for (const auto& layer : engine.indexes->layers()) layer->follow_leap(slot);
  }
  void operator()(const Steer& command) {
    commit_walls();
    const Slot slot = npcs.slots.find(command.npc);
    if (npcs.has(slot, kCarried)) return;
    walker(command.npc).forget_arrival();
    if (command.goal) actor(command.npc).gaze_at(lang::kNowhere);
    if (!command.goal) {
      walker(command.npc).stop();
    } else if (!walker(command.npc).go_to(*command.goal) && npcs.has(slot, kRouted)) {
      npcs.flags[slot] |= kRefused;
    }
  }
};

}  // namespace

std::optional<std::string> objection_to(const Command& command, const CommandSetting& setting) {
  return std::visit(Objections{setting}, command);
}

std::optional<std::string> refusal_of(const Engine& engine, const Command& command) {
  const nav::Grid& walls = engine.landscape.walls();
  const auto can_stand = [&](StateId state, Cell cell) { return engine.can_stand(state, cell); };
  const auto state_of = [&](NpcId npc) {
    const Slot slot = engine.npcs.slots.find(npc);
    return slot == kNil || engine.npcs.has(slot, kHalted) ? kNoState : engine.npcs.state[slot];
  };
  if (auto reason = objection_to(command, {*engine.program, walls, state_of, can_stand})) return reason;
  return std::holds_alternative<SpawnNpc>(command) ? lack_of_room(engine) : std::nullopt;
}

void apply_commands(Engine& engine, std::span<const Command> commands) {
  Effects effects{engine};
  for (const Command& command : commands) {
    if (!refusal_of(engine, command)) std::visit(effects, command);
  }
  effects.commit_walls();
  engine.drop_sieve_trees();
}

void queue_input_rows(Engine& engine) {
  for (const program::InputRule& row :
       std::ranges::equal_range(engine.program->inputs, engine.tick, {}, &program::InputRule::tick)) {
    if (!row.id) {
      queue_for_all(engine, row.receivers, row.event, row.value);
    } else if (const Slot slot = engine.npcs.slots.find(*row.id); slot != kNil) {
      engine.queue.push_back({.receiver = slot, .event = row.event, .value = row.value});
    }
    if (engine.queue.size() > engine.event_limit) {
      throw RunError(row.where,
                     fmt::format("these inputs queue more than a tick's limit of {} events", engine.event_limit),
                     engine.tick, kNoNpc, "");
    }
  }
}

}  // namespace npcsim::sim
