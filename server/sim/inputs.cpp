// Clients' commands and the scenario's [[input]] rows.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "sim/actor.hpp"
#include "sim/observing.hpp"
#include "sim/phases.hpp"
#include "sim/walker.hpp"

namespace npcsim::sim {
namespace {

using Refusal = std::optional<std::string>;

std::optional<std::uint32_t> column_named(const Engine& engine, Slot slot, const std::string& name, Type& type) {
  const auto& vars = engine.program->symbols.vars[engine.table().state(engine.npcs.state[slot]).machine];
  if (const auto number = vars.find(name)) {
    type = vars[*number].value.type;
    return lang::kFirstVarColumn + *number;
  }
  if (name != "speed" && name != "think_every") return std::nullopt;
  type = name == "speed" ? Type::Number : Type::Duration;
  return name == "speed" ? lang::kSpeedColumn : lang::kThinkEveryColumn;
}

// One overload for each command: why it cannot be applied now.
struct Objections {
  const Engine& engine;
  const lang::Symbols& symbols = engine.program->symbols;

  Refusal absent(NpcId npc) const {
    const Slot slot = engine.npcs.slots.find(npc);
    if (slot != kNil && !engine.npcs.has(slot, kHalted)) return std::nullopt;
    return fmt::format("there is no NPC {}", npc);
  }
  static Refusal unfit(const std::string& name, Type type, Value value) {
    if (value.type != type) return fmt::format("'{}' is {}, and {} is not", name, describe(type), to_string(value));
    const bool sound = type == Type::Boolean ? value.bits == 0 || value.bits == 1
                                             : type != Type::Npc || (value.bits >= kNilBits && value.bits < kNoNpc);
    return sound ? Refusal() : fmt::format("the value for '{}' is malformed", name);
  }

  Refusal operator()(const SendEvent& command) const {
    const auto& events = engine.program->usage.events;
    if (!events.find(command.event)) {
      return fmt::format("the scenario has no event '{}'{}", command.event, suggestion(command.event, events.names()));
    }
    if (const auto* npc = std::get_if<NpcId>(&command.to)) return absent(*npc);
    const auto& selector = std::get<std::string>(command.to);
    return symbols.find_selector(selector, {}) ? Refusal() : symbols.unknown_selector(selector, {});
  }
  Refusal operator()(const SetVariable& command) const {
    if (Refusal refusal = absent(command.npc)) return refusal;
    Type type{};
    const auto column = column_named(engine, engine.npcs.slots.find(command.npc), command.name, type);
    if (!column) return fmt::format("NPC {} has no variable '{}'", command.npc, command.name);
    if (*column < lang::kFirstVarColumn && command.value.bits < 0) return command.name + " cannot be negative";
    return unfit(command.name, type, command.value);
  }
  Refusal operator()(const SetWorldVariable& command) const {
    const auto number = symbols.world.find(command.name);
    if (number) return unfit(command.name, symbols.world[*number].value.type, command.value);
    return fmt::format("[world] has no variable '{}'{}", command.name, suggestion(command.name, symbols.world.names()));
  }
  Refusal operator()(const SpawnNpc& command) const {
    if (!symbols.table.find_state(command.state)) return symbols.unknown_selector(command.state, {});
    if (!engine.terrain.walls().open(cell_of(command.place)))
      return to_string(Value::point(command.place)) + " is a wall or off the map";
    return lack_of_room(engine);
  }
  Refusal operator()(const SetWall& command) const {
    if (engine.terrain.walls().contains(command.cell)) return std::nullopt;
    return fmt::format("cell ({}, {}) is off the map", command.cell.x, command.cell.y);
  }
  Refusal operator()(const RemoveNpc& command) const { return absent(command.npc); }
  Refusal operator()(const TakeOver& command) const { return absent(command.npc); }
  Refusal operator()(const Steer& command) const {
    if (!command.goal || engine.terrain.walls().open(cell_of(*command.goal))) return absent(command.npc);
    return to_string(Value::point(*command.goal)) + " is a wall or off the map";
  }
};

void queue_for_all(Engine& engine, const lang::Selector& selector, EventId event, Fixed value) {
  for (const Slot slot : select_slots(engine, selector))
    engine.queue.push_back({.receiver = slot, .event = event, .value = value});
}

// One overload for each command that nothing objects to.
struct Effects {
  Engine& engine;
  NpcStore& npcs = engine.npcs;
  const lang::Symbols& symbols = engine.program->symbols;

  Actor actor(NpcId npc) const { return {engine, engine.workers[0], npcs.slots.find(npc)}; }
  Walker walker(NpcId npc) const { return {engine, engine.workers[0], npcs.slots.find(npc)}; }

  void operator()(const SendEvent& command) const {
    const auto event = static_cast<EventId>(engine.program->usage.events.find(command.event).value_or(kNoEvent));
    if (const auto* npc = std::get_if<NpcId>(&command.to)) {
      engine.queue.push_back({.receiver = npcs.slots.find(*npc), .event = event, .value = command.value});
    } else {
      queue_for_all(engine, {symbols.find_selector(std::get<std::string>(command.to), {}).value_or(0)}, event,
                    command.value);
    }
  }
  void operator()(const SetVariable& command) const {
    const Slot slot = npcs.slots.find(command.npc);
    Type type{};
    actor(command.npc).write(column_named(engine, slot, command.name, type).value_or(0), command.value.bits);
    npcs.publish_values(slot);
  }
  void operator()(const SetWorldVariable& command) const {
    engine.world[symbols.world.find(command.name).value_or(0)] = command.value.bits;
  }
  void operator()(const SpawnNpc& command) const {
    const Birth birth{symbols.table.find_state(command.state).value_or(0), command.place};
    admit(engine, {&birth, 1});
  }
  void operator()(const RemoveNpc& command) const { actor(command.npc).despawn(); }
  void operator()(const SetWall& command) const {
    engine.terrain.set_wall(command.cell, command.wall);
    engine.terrain.commit();
  }
  void operator()(const TakeOver& command) const {
    npcs.controlled[npcs.slots.find(command.npc)] = command.controlled ? 1 : 0;
    walker(command.npc).stop();
  }
  void operator()(const Steer& command) const {
    const Slot slot = npcs.slots.find(command.npc);
    npcs.clear(slot, kArrived | kRefused);
    if (!command.goal) {
      walker(command.npc).stop();
    } else if (!walker(command.npc).go_to(*command.goal) && npcs.has(slot, kRouted)) {
      npcs.flags[slot] |= kRefused;
    }
  }
};

}  // namespace

std::optional<std::string> refusal_of(const Engine& engine, const Command& command) {
  return std::visit(Objections{engine}, command);
}

void apply_commands(Engine& engine, std::span<const Command> commands) {
  for (const Command& command : commands) {
    if (!refusal_of(engine, command)) std::visit(Effects{engine}, command);
  }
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
