// Runs compiled code as one Actor.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "lang/code.hpp"
#include "sim/actor.hpp"
#include "sim/observations.hpp"

namespace npcsim::sim {

class Interpreter {
 public:
  // Gives an expression's bits, in which an NPC is its slot. With `seen`, it notes the values that it meets.
  // An InputError leaves with the place in the code.
  static std::int64_t run(Actor& actor, const lang::Code& code, std::vector<NamedValue>* seen = nullptr);
  static Value value_of(const Actor& actor, Type type, std::int64_t bits);
  static Value call(Actor& actor, std::uint32_t function, std::span<const Value> arguments);

 private:
  Interpreter(Actor& actor, const lang::Code& code, std::vector<NamedValue>* seen)
      : actor_(actor), source_(code.source), bytecode_(seen != nullptr ? code.noted : code.plain), seen_(seen) {}

  std::int64_t execute(std::uint32_t start);
  std::int64_t operate(const lang::Instruction& instruction);
  // interpreter_queries.cpp
  std::int64_t query(const lang::Instruction& instruction);
  std::int64_t total(const lang::Instruction& instruction);
  std::int64_t field(const lang::Instruction& instruction);
  std::int64_t dynamic(const lang::Instruction& instruction);
  bool accepts(const lang::Site& site, Slot candidate);
  std::int64_t subroutine(std::uint32_t start);

  const lang::Site& site_of(const lang::Instruction& instruction) const {
    return bytecode_.sites[static_cast<std::size_t>(&instruction - bytecode_.instructions.data())];
  }

  Actor& actor_;
  const SourceText& source_;
  const lang::Bytecode& bytecode_;
  std::vector<NamedValue>* seen_;
  std::array<std::int64_t, lang::kRegisters> registers_;  // not cleared: code writes each before it reads it
};

}  // namespace npcsim::sim
