// The instruction loop.
#include "sim/npc/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lang/arithmetic.hpp"
#include "sim/engine/engine.hpp"
#include "sim/npc/builtin_call.hpp"

namespace npcsim::sim {

using lang::Op;

std::int64_t Interpreter::run(Actor& actor, const lang::Code& code, std::vector<NamedValue>* seen) {
  actor.worker_.dynamic_values.clear();
  Interpreter interpreter(actor, code, seen != nullptr ? code.noted : code.plain, seen);
  if (const NanosecondClock clock = actor.engine_.options.profile_clock) [[unlikely]] {
    Profiler& profiler = actor.worker_.profiler;
    const Profiler::Timing timing(profiler, profiler.costs.code[&code], clock);
    return interpreter.execute(0);
  }
  return interpreter.execute(0);
}

Value Interpreter::value_of(const Actor& actor, Type type, std::int64_t bits) {
  return type == Type::Npc ? Value::npc(actor.id_of(static_cast<Slot>(bits)))
                           : actor.program().symbols.value_of(type, bits);
}

template <auto kMethod>
[[gnu::always_inline]] inline std::int64_t Interpreter::call_method(const lang::Instruction& instruction) {
  using Call = MethodCall<decltype(kMethod)>;
  if (Call::kSelects && instruction.has_criteria) return call_with_criteria(instruction);
  return Call::template run<kMethod>(actor_, {static_cast<StateId>(instruction.immediate), instruction.everyone},
                                     [&](std::size_t number) { return registers_[instruction.in[number]]; });
}

Fixed Interpreter::count_turns(Fixed first, Fixed last, Fixed step) {
  if (step == 0) throw InputError("this loop's step is 0");
  const Int128 turns = std::max<Int128>(divide_down(Int128{last} - first, Int128{step}) + 1, 0);
  if (turns > lang::kMaxLoopTurns - loop_turns_) {
    throw InputError(fmt::format("with this loop, the block passes the limit of {} turns", lang::kMaxLoopTurns));
  }
  loop_turns_ += static_cast<std::int64_t>(turns);
  return to_fixed(static_cast<std::int64_t>(turns));
}

// The switch has no default, so the compiler finds an operation that it lacks.
std::int64_t Interpreter::execute(std::uint32_t start) {
  const lang::Instruction* const first = bytecode_.instructions.data();
  const lang::Instruction* next = first + start;
  try {
    while (true) {
      const lang::Instruction& instruction = *next++;
      const auto operand = [&](std::size_t number) { return registers_[instruction.in[number]]; };
      const auto npc = [&] { return static_cast<Slot>(operand(0)); };
      const auto number = [&] { return static_cast<std::uint32_t>(instruction.immediate); };
      std::int64_t& result = registers_[instruction.result];
      switch (instruction.op) {
        case Op::Return: return operand(0);
        case Op::Jump: next = first + instruction.immediate; break;
        case Op::JumpIf:
          if (operand(0) != 0) next = first + instruction.immediate;
          break;
        case Op::JumpUnless:
          if (operand(0) == 0) next = first + instruction.immediate;
          break;
        case Op::Constant: result = instruction.immediate; break;
        case Op::Copy: result = operand(0); break;
        case Op::CountTurns: result = count_turns(operand(0), operand(1), operand(2)); break;

#define NPCSIM_CASE(name, function, ...) \
  case Op::name: result = lang::call_pure<lang::pure::function>(operand); break;
          NPCSIM_OPERATORS(NPCSIM_CASE)
          NPCSIM_PURE_FUNCTIONS(NPCSIM_CASE)
#undef NPCSIM_CASE
#define NPCSIM_CASE(name, method, ...) \
  case Op::name: result = call_method<&Actor::method>(instruction); break;
          NPCSIM_NPC_FUNCTIONS(NPCSIM_CASE)
          NPCSIM_COMPUTED_FIELDS(NPCSIM_CASE)
#undef NPCSIM_CASE

        case Op::Self: result = actor_.own(); break;
        case Op::Sender: result = actor_.sender(); break;
        case Op::EventValue: result = actor_.event_value(); break;
        case Op::Time: result = actor_.time(); break;
        case Op::ToId: result = npc_bits(actor_.id_of(npc())); break;
        case Op::ToNpc: result = actor_.find(static_cast<NpcId>(operand(0))); break;
        case Op::PlaceOrNowhere:
          if (number() == lang::kIsGoal) actor_.aim_at(npc());
          result = pack_point(npc() == kNil ? lang::kNowhere : actor_.place_of(npc()));
          break;
        case Op::Var: result = actor_.engine_.npcs.values.at(actor_.own(), number()); break;
        case Op::Column: result = actor_.read(npc(), number()); break;
        case Op::Field: result = field(instruction); break;
        case Op::Optional: result = actor_.read_optional(npc(), number()); break;
        case Op::World: result = actor_.read_world(number()); break;
        case Op::SetVar: actor_.write(number(), operand(0)); break;
        case Op::SetOptional: actor_.write_optional(number(), operand(0)); break;
        case Op::SetWorld: actor_.set_world(number(), operand(0)); break;
        case Op::AddWorld: actor_.add_to_world(number(), operand(0)); break;

        case Op::Call: result = call_external(instruction); break;
        case Op::Wrap: result = keep(value_of(actor_, static_cast<Type>(number()), operand(0))); break;
        case Op::Unwrap: result = unwrap(instruction, static_cast<Type>(number())); break;
        case Op::UnwrapPlace: result = unwrap_place(instruction); break;
        case Op::UnwrapEnum: result = unwrap_enum(instruction); break;
        case Op::Text: result = keep(Value::named(site_of(instruction).name)); break;
        case Op::Truth: result = dynamic(instruction, 0).is_true(); break;
        case Op::Same: result = dynamic(instruction, 0) == dynamic(instruction, 1); break;
        case Op::Note: note(instruction); break;

        // The emitter turns these into copies and jumps.
        case Op::Local:
        case Op::SetLocal:
        case Op::Sequence:
        case Op::While:
        case Op::If: __builtin_unreachable();
      }
    }
  } catch (const InputError& failure) {
    const Diagnostic& cause = failure.diagnostics().front();
    if (cause.where.file) throw;
    throw InputError(code_.locate(site_of(next[-1]).offset), cause.message);
  }
}

}  // namespace npcsim::sim
