// The operations that need their Site: selectors with conditions, totals, others' variables and external calls.
#include <fmt/core.h>

#include <algorithm>

#include "lang/arithmetic.hpp"
#include "sim/engine.hpp"
#include "sim/interpreter.hpp"

namespace npcsim::sim {

using lang::Op;

std::int64_t Interpreter::query(const lang::Instruction& instruction) {
  const lang::Site& site = site_of(instruction);
  const auto selector = static_cast<StateId>(instruction.immediate);
  const std::int64_t a = registers_[instruction.a];
  const auto condition = [&](Slot candidate) { return accepts(site, candidate); };
  const Filter filter = site.filter == 0 ? Filter() : Filter(condition);
  switch (instruction.op) {
    case Op::Nearest: return actor_.nearest(selector, a, filter);
    case Op::NearestVisible: return actor_.nearest_visible(selector, a, filter);
    case Op::Count: return to_fixed(actor_.count(selector, a, filter));
    case Op::Is: {
      const Actor::Observing only_looking(actor_);
      return actor_.is(static_cast<Slot>(a), selector) && accepts(site, static_cast<Slot>(a));
    }
    default:
      actor_.broadcast(selector, a, static_cast<EventId>(registers_[instruction.b]), registers_[site.operands[2]],
                       filter);
      return 0;
  }
}

bool Interpreter::accepts(const lang::Site& site, Slot candidate) {
  if (site.filter == 0) return true;
  registers_[site.candidate] = candidate;
  return subroutine(site.filter) != 0;
}

std::int64_t Interpreter::subroutine(std::uint32_t start) {
  std::vector<Value>& values = actor_.worker_.dynamic_values;
  const std::size_t outer_values = values.size();
  const std::int64_t result = execute(start);
  values.resize(outer_values);
  return result;
}

std::int64_t Interpreter::total(const lang::Instruction& instruction) {
  const Engine& engine = actor_.engine_;
  const lang::Site& site = site_of(instruction);
  const auto selector = static_cast<StateId>(instruction.immediate);
  if (instruction.op == Op::Entered) {
    return to_fixed(selector == lang::kAnyState ? engine.next_id
                                                : static_cast<std::int64_t>(engine.entered[selector] % (1ULL << 47)));
  }
  if (instruction.op == Op::Total && site.filter == 0) return to_fixed(engine.population_of(selector));

  std::int64_t count = 0;
  Int128 sum = 0;
  std::int64_t lowest = INT64_MAX;
  std::int64_t highest = INT64_MIN;
  // In id order, so that an error is the lowest id's.
  engine.npcs.slots.for_each([&](Slot member) {
    if (!engine.selects(selector, engine.npcs.seen_state[member]) || !accepts(site, member)) return;
    ++count;
    if (site.measure == 0) return;
    const Slot asker = std::exchange(actor_.self_, member);
    const std::int64_t value = subroutine(site.measure);
    actor_.self_ = asker;
    sum += value;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  });
  if (count == 0) return 0;
  switch (instruction.op) {
    case Op::Sum: return lang::narrow(sum);
    case Op::Mean: return lang::narrow(divide_down<Int128>(sum, count));
    case Op::Lowest: return lowest;
    case Op::Highest: return highest;
    default: return to_fixed(count);
  }
}

std::int64_t Interpreter::field(const lang::Instruction& instruction) {
  const lang::Site& site = site_of(instruction);
  const auto npc = static_cast<Slot>(registers_[instruction.a]);
  const StateId state = actor_.state_of(npc);
  const std::uint32_t column = site.columns[actor_.program().table().state(state).machine];
  if (column == lang::kNoColumn) {
    throw InputError(fmt::format("NPC {} is a '{}', which has no such variable '{}'", actor_.id_of(npc),
                                 actor_.program().machine_name(state), site.name));
  }
  return actor_.read(npc, column);
}

Value Interpreter::call(Actor& actor, std::uint32_t function, std::span<const Value> arguments) {
  std::unique_ptr<Extension>& extension = actor.worker_.extension;
  if (!extension) extension = actor.program().scenario.make_extension();
  return extension->call(actor, function, arguments);
}

// A register holds a dynamic value as its number in the worker's list.
std::int64_t Interpreter::dynamic(const lang::Instruction& instruction) {
  std::vector<Value>& values = actor_.worker_.dynamic_values;
  const lang::Site& site = site_of(instruction);
  const auto value_in = [&](lang::Register number) { return values[static_cast<std::size_t>(registers_[number])]; };
  const auto keep = [&](Value value) {
    values.push_back(value);
    return static_cast<std::int64_t>(values.size() - 1);
  };
  const auto unwrap = [&](Type wanted) -> std::int64_t {
    const Value value = value_in(instruction.a);
    if (value.type == wanted) return wanted == Type::Npc ? actor_.find(static_cast<NpcId>(value.bits)) : value.bits;
    throw InputError(fmt::format("expected {}, but the function gave {}", describe(wanted), to_string(value)));
  };

  switch (instruction.op) {
    case Op::Wrap: return keep(value_of(actor_, static_cast<Type>(instruction.immediate), registers_[instruction.a]));
    case Op::Unwrap: return unwrap(static_cast<Type>(instruction.immediate));
    case Op::UnwrapPlace: {
      if (value_in(instruction.a).type != Type::Npc) return unwrap(Type::Point);
      const auto npc = static_cast<Slot>(unwrap(Type::Npc));
      return pack_point(npc == kNil && instruction.immediate != 0 ? lang::kNowhere : actor_.place_of(npc));
    }
    case Op::Truth: return value_in(instruction.a).is_true();
    case Op::Same: return value_in(instruction.a) == value_in(instruction.b);
    case Op::Call: {
      std::vector<Value> arguments(site.operands.size());
      std::ranges::transform(site.operands, arguments.begin(), value_in);
      return keep(call(actor_, static_cast<std::uint32_t>(instruction.immediate), arguments));
    }
    default: {
      const NamedValue note{site.name, site.type == lang::StaticType::Dynamic
                                           ? value_in(instruction.a)
                                           : value_of(actor_, static_cast<Type>(site.type), registers_[instruction.a])};
      if (std::ranges::count(*seen_, note) == 0) seen_->push_back(note);
      return registers_[instruction.result];
    }
  }
}

}  // namespace npcsim::sim
