// The instruction loop, and the operations that are one call on the Actor.
#include "sim/interpreter.hpp"

#include <algorithm>

#include "lang/arithmetic.hpp"
#include "sim/engine.hpp"

namespace npcsim::sim {

using lang::Op;

std::int64_t Interpreter::run(Actor& actor, const lang::Code& code, std::vector<NamedValue>* seen) {
  actor.worker_.dynamic_values.clear();
  return Interpreter(actor, code, seen).execute(0);
}

Value Interpreter::value_of(const Actor& actor, Type type, std::int64_t bits) {
  return type == Type::Npc ? Value::npc(actor.id_of(static_cast<Slot>(bits))) : Value{type, bits};
}

std::int64_t Interpreter::execute(std::uint32_t start) {
  const lang::Instruction* const first = bytecode_.instructions.data();
  const lang::Instruction* next = first + start;
  try {
    while (true) {
      const lang::Instruction& instruction = *next++;
      switch (instruction.op) {
        case Op::Return: return registers_[instruction.a];
        case Op::Jump: next = first + instruction.immediate; break;
        case Op::JumpIf:
          if (registers_[instruction.a] != 0) next = first + instruction.immediate;
          break;
        case Op::JumpUnless:
          if (registers_[instruction.a] == 0) next = first + instruction.immediate;
          break;
        default: registers_[instruction.result] = operate(instruction);
      }
    }
  } catch (const InputError& failure) {
    const Diagnostic& cause = failure.diagnostics().front();
    if (cause.where.file) throw;
    throw InputError(source_.locate(site_of(next[-1]).offset), cause.message);
  }
}

[[gnu::always_inline]] inline std::int64_t Interpreter::operate(const lang::Instruction& instruction) {
  const std::int64_t& a = registers_[instruction.a];
  const std::int64_t& b = registers_[instruction.b];
  const auto npc = [&] { return static_cast<Slot>(a); };
  const auto number = static_cast<std::uint32_t>(instruction.immediate);
  switch (instruction.op) {
    case Op::Constant: return instruction.immediate;
    case Op::Copy: return a;

    // Naming each operation lets the compiler pick its line of `apply`, and dispatch only once.
    case Op::Add: return lang::apply(Op::Add, a, b);
    case Op::Subtract: return lang::apply(Op::Subtract, a, b);
    case Op::Multiply: return lang::apply(Op::Multiply, a, b);
    case Op::Equal: return lang::apply(Op::Equal, a, b);
    case Op::Less: return lang::apply(Op::Less, a, b);
    case Op::LessEqual: return lang::apply(Op::LessEqual, a, b);
    case Op::Greater: return lang::apply(Op::Greater, a, b);
    case Op::GreaterEqual: return lang::apply(Op::GreaterEqual, a, b);
    case Op::Exists: return lang::apply(Op::Exists, a, b);

    case Op::Self: return actor_.own();
    case Op::Sender: return actor_.sender();
    case Op::EventValue: return actor_.event_value();
    case Op::Time: return actor_.time();
    case Op::ToId: return Value::npc(actor_.id_of(npc())).bits;
    case Op::ToNpc: return actor_.find(static_cast<NpcId>(a));
    case Op::IdOf: return to_fixed(actor_.id_of(Actor::existing(npc())));
    case Op::PlaceOf: return pack_point(actor_.place_of(npc()));
    case Op::PlaceOrNowhere: return pack_point(npc() == kNil ? lang::kNowhere : actor_.place_of(npc()));
    case Op::Controlled: return actor_.controlled(npc());
    case Op::Var: return actor_.engine_.npcs.values[number][actor_.own()];
    case Op::Column: return actor_.read(npc(), number);
    case Op::Field: return field(instruction);
    case Op::World: return actor_.read_world(number);
    case Op::SetVar: actor_.write(number, a); return 0;
    case Op::SetWorld: actor_.set_world(number, a); return 0;
    case Op::AddWorld: actor_.add_to_world(number, a); return 0;

    case Op::Distance: return actor_.distance(unpack_point(a));
    case Op::Sees: return actor_.sees(unpack_point(a));
    case Op::Moving: return actor_.moving();
    case Op::Arrived: return actor_.arrived();
    case Op::Random: return actor_.random();
    case Op::Chance: return actor_.chance(a);
    case Op::GoTo: return actor_.go_to(unpack_point(a));
    case Op::Flee: return actor_.flee(unpack_point(a));
    case Op::Wander: return actor_.wander(a);
    case Op::Stop: actor_.stop(); return 0;
    case Op::Send: actor_.send(npc(), static_cast<EventId>(b), registers_[site_of(instruction).operands[2]]); return 0;
    case Op::Spawn: actor_.spawn(static_cast<StateId>(number), unpack_point(a)); return 0;
    case Op::Despawn: actor_.despawn(); return 0;
    case Op::Block: actor_.block(); return 0;
    case Op::Unblock: actor_.unblock(); return 0;

    case Op::Nearest:
    case Op::NearestVisible:
    case Op::Count:
    case Op::Broadcast:
    case Op::Is: return query(instruction);
    case Op::Total:
    case Op::Entered:
    case Op::Sum:
    case Op::Mean:
    case Op::Lowest:
    case Op::Highest: return total(instruction);
    case Op::Call:
    case Op::Wrap:
    case Op::Unwrap:
    case Op::UnwrapPlace:
    case Op::Truth:
    case Op::Same:
    case Op::Note: return dynamic(instruction);
    default: return lang::apply(instruction.op, a, b);
  }
}

}  // namespace npcsim::sim
