// Runs compiled code as one Actor.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "lang/code.hpp"
#include "sim/npc/actor.hpp"
#include "sim/observations.hpp"

namespace npcsim::sim {

// Of World::WorkLimit, at most.
inline std::int64_t steps_to_run(const lang::Code& code) { return 1 + std::ssize(code.plain.instructions) / 12; }

class Interpreter {
 public:
  // Gives an expression's bits, in which an NPC is its slot. With `seen`, it notes the values that it meets.
  // An InputError leaves with the place in the code.
  static std::int64_t run(Actor& actor, const lang::Code& code, std::vector<NamedValue>* seen = nullptr);
  static Value value_of(const Actor& actor, Type type, std::int64_t bits);
  static Value call(Actor& actor, std::uint32_t function, std::span<const Value> arguments);
  // It may be called while the actor runs other code.
  static Value call_entry(Actor& actor, const lang::EntryCall& entry, std::span<const Value> arguments);

 private:
  class SiteCriteria;

  Interpreter(Actor& actor, const lang::Code& code, const lang::Bytecode& bytecode, std::vector<NamedValue>* seen)
      : actor_(actor), code_(code), bytecode_(bytecode), seen_(seen) {}

  std::int64_t execute(std::uint32_t start);
  template <auto kMethod>
  std::int64_t call_method(const lang::Instruction& instruction);
  Fixed count_turns(Fixed first, Fixed last, Fixed step);
  // interpreter_sites.cpp
  std::int64_t call_with_criteria(const lang::Instruction& instruction);
  std::int64_t field(const lang::Instruction& instruction);
  std::int64_t subroutine(std::uint32_t start);
  Value& dynamic(const lang::Instruction& instruction, std::size_t operand);
  std::int64_t keep(Value value);
  std::int64_t unwrap(const lang::Instruction& instruction, Type wanted);
  std::int64_t unwrap_place(const lang::Instruction& instruction);
  std::int64_t unwrap_enum(const lang::Instruction& instruction);
  std::int64_t call_external(const lang::Instruction& instruction);
  void note(const lang::Instruction& instruction);

  const lang::Site& site_of(const lang::Instruction& instruction) const {
    return bytecode_.sites[static_cast<std::size_t>(&instruction - bytecode_.instructions.data())];
  }

  Actor& actor_;
  const lang::Code& code_;
  const lang::Bytecode& bytecode_;
  std::vector<NamedValue>* seen_;
  std::int64_t loop_turns_ = 0;
  std::array<std::int64_t, lang::kRegisters> registers_;  // not cleared: code writes each before it reads it
};

}  // namespace npcsim::sim
