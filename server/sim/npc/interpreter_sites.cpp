// The operations that need their Site: selectors with criteria, others' variables and external calls.
#include <fmt/core.h>

#include <algorithm>

#include "lang/arithmetic.hpp"
#include "sim/engine/engine.hpp"
#include "sim/npc/builtin_call.hpp"
#include "sim/npc/interpreter.hpp"

namespace npcsim::sim {

class Interpreter::SiteCriteria final : public Criteria {
 public:
  SiteCriteria(Interpreter& interpreter, const lang::Site& site) : interpreter_(interpreter), site_(site) {}

  bool accepts(Slot candidate) override { return site_.filter == 0 || run(interpreter_, site_.filter, candidate) != 0; }

  // After an error the actor stays that member, so that the error names it.
  std::int64_t measure(Slot candidate) override {
    if (site_.measure == 0) return 0;
    Slot& self = interpreter_.actor_.self_;
    const Slot asker = std::exchange(self, site_.as_member ? candidate : self);
    const std::int64_t value = run(interpreter_, site_.measure, candidate);
    self = asker;
    return value;
  }

  std::int64_t cost() const override { return steps_to_run(interpreter_.code_); }
  const std::shared_ptr<const lang::Sieve>* sieve() const override { return &site_.sieve; }

  void work_out_member_terms(Slot member, std::span<lang::Range> terms) override {
    auto range = terms.begin();
    for (const lang::Sieve::Term& term : site_.sieve->member_terms) {
      const Actor& asker = interpreter_.actor_;
      Actor onlooker = Actor::observer(asker.engine_, asker.worker_, term.as_member ? member : kNil);
      Interpreter own(onlooker, interpreter_.code_, interpreter_.bytecode_, nullptr);
      *range++ = range_of(own, term, member);
    }
  }

  void work_out_asker_terms(std::span<lang::Range> terms) override {
    auto range = terms.begin();
    for (const lang::Sieve::Term& term : site_.sieve->asker_terms) *range++ = range_of(interpreter_, term, kNil);
  }

 private:
  std::int64_t run(Interpreter& interpreter, std::uint32_t start, Slot candidate) const {
    interpreter.registers_[site_.candidate] = candidate;
    return interpreter.subroutine(start);
  }

  lang::Range range_of(Interpreter& interpreter, const lang::Sieve::Term& term, Slot candidate) const {
    const Slot self = interpreter.actor_.self_;
    try {
      return lang::Range::exactly(run(interpreter, term.start, candidate));
    } catch (const InputError&) {
      interpreter.actor_.self_ = self;
      return term.code.type == lang::StaticType::Boolean ? lang::Range{0, 1, true} : lang::Range{};
    }
  }

  Interpreter& interpreter_;
  const lang::Site& site_;
};

std::int64_t Interpreter::call_with_criteria(const lang::Instruction& instruction) {
  const lang::Site& site = site_of(instruction);
  SiteCriteria criteria(*this, site);
  lang::Operands operands{};
  std::ranges::transform(site.operands, operands.begin(), [&](lang::Register number) { return registers_[number]; });
  return call_builtin(actor_, instruction.op,
                      {static_cast<StateId>(instruction.immediate), instruction.everyone, &criteria}, operands);
}

std::int64_t Interpreter::subroutine(std::uint32_t start) {
  std::vector<Value>& values = actor_.worker_.dynamic_values;
  const std::size_t outer_values = values.size();
  const std::int64_t result = execute(start);
  values.resize(outer_values);
  return result;
}

std::int64_t Interpreter::field(const lang::Instruction& instruction) {
  const lang::Site& site = site_of(instruction);
  const auto npc = static_cast<Slot>(registers_[instruction.in[0]]);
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
  std::optional<Profiler::Timing> timing;
  if (const NanosecondClock clock = actor.engine_.options.profile_clock) {
    timing.emplace(actor.worker_.profiler, actor.worker_.profiler.costs.functions[function], clock);
  }
  NativeTap* const tap = actor.engine_.native_tap;
  if (tap == nullptr || function >= actor.program().scenario.native_count)
    return extension->call(actor, function, arguments);
  return tap->call(actor, function, arguments, [&] { return extension->call(actor, function, arguments); });
}

Value Interpreter::call_entry(Actor& actor, const lang::EntryCall& entry, std::span<const Value> arguments) {
  if (!entry.error.empty()) throw InputError(fmt::format("'{}' cannot be called here: {}", entry.name, entry.error));
  if (arguments.size() != entry.parameters) {
    throw InputError(fmt::format("wrong number of arguments ({}) for '{}', which takes {}", arguments.size(),
                                 entry.name, entry.parameters));
  }
  // The code that called the script still needs its own.
  struct Outer {
    Worker& worker;
    std::span<const Value> arguments;
    std::vector<Value> values = std::exchange(worker.dynamic_values, {});
    ~Outer() {
      worker.entry_arguments = arguments;
      worker.dynamic_values = std::move(values);
    }
  };
  const Outer outer{actor.worker_, std::exchange(actor.worker_.entry_arguments, arguments)};
  actor.spend(steps_to_run(entry.code));
  run(actor, entry.code);
  return std::exchange(actor.worker_.entry_result, {});
}

// A register holds a dynamic value as its number in the worker's list.
Value& Interpreter::dynamic(const lang::Instruction& instruction, std::size_t operand) {
  return actor_.worker_.dynamic_values[static_cast<std::size_t>(registers_[instruction.in[operand]])];
}

std::int64_t Interpreter::keep(Value value) {
  actor_.worker_.dynamic_values.push_back(std::move(value));
  return std::ssize(actor_.worker_.dynamic_values) - 1;
}

std::int64_t Interpreter::unwrap(const lang::Instruction& instruction, Type wanted) {
  const Value& value = dynamic(instruction, 0);
  if (value.type == wanted) return wanted == Type::Npc ? actor_.find(static_cast<NpcId>(value.bits)) : value.bits;
  throw InputError(fmt::format("expected {}, but the function gave {}", describe(wanted), to_string(value)));
}

std::int64_t Interpreter::unwrap_place(const lang::Instruction& instruction) {
  if (dynamic(instruction, 0).type != Type::Npc) return unwrap(instruction, Type::Point);
  const auto npc = static_cast<Slot>(unwrap(instruction, Type::Npc));
  if (instruction.immediate == lang::kIsGoal) actor_.aim_at(npc);
  return pack_point(npc == kNil && instruction.immediate != 0 ? lang::kNowhere : actor_.place_of(npc));
}

std::int64_t Interpreter::unwrap_enum(const lang::Instruction& instruction) {
  const lang::Symbols& symbols = actor_.program().symbols;
  const auto wanted = static_cast<std::uint32_t>(instruction.immediate);
  const Value& value = dynamic(instruction, 0);
  if (value.type == Type::Enum && symbols.enums[wanted].has(value.bits)) return value.bits;
  throw InputError(
      fmt::format("expected {}, but the function gave {}", symbols.describe_enum(wanted), to_string(value)));
}

std::int64_t Interpreter::call_external(const lang::Instruction& instruction) {
  const std::vector<lang::Register>& operands = site_of(instruction).operands;
  std::vector<Value> arguments(operands.size());
  std::ranges::transform(operands, arguments.begin(), [&](lang::Register number) {
    return actor_.worker_.dynamic_values[static_cast<std::size_t>(registers_[number])];
  });
  const auto function = static_cast<std::uint32_t>(instruction.immediate);
  if (function < lang::kArgumentFunction) return keep(call(actor_, function, arguments));
  Worker& worker = actor_.worker_;
  if (function == lang::kResultFunction) return keep(worker.entry_result = arguments.at(0));
  return keep(worker.entry_arguments[static_cast<std::size_t>(arguments.at(0).bits >> kFractionBits)]);
}

void Interpreter::note(const lang::Instruction& instruction) {
  const lang::Site& site = site_of(instruction);
  const NamedValue met{site.name, site.type == lang::StaticType::Dynamic
                                      ? dynamic(instruction, 0)
                                      : value_of(actor_, static_cast<Type>(site.type), registers_[instruction.in[0]])};
  if (std::ranges::count(*seen_, met) == 0) seen_->push_back(met);
}

}  // namespace npcsim::sim
