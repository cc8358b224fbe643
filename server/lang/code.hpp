// A compiled block or expression: instructions for a register machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/source.hpp"
#include "lang/tree.hpp"

namespace npcsim::lang {

using Register = std::uint8_t;
inline constexpr std::size_t kRegisters = 256;

struct Instruction {
  Op op = Op::Return;
  Register result = 0;
  Register a = 0;
  Register b = 0;
  std::int64_t immediate = 0;
};

// What an instruction needs more rarely.
struct Site {
  std::size_t offset = 0;
  std::vector<Register> operands;  // all of them; a Call's are dynamic
  std::uint32_t filter = 0;        // where these routines start; 0 for none
  std::uint32_t measure = 0;
  Register candidate = 0;
  std::string name;  // a Field's, or a Note's label
  std::vector<std::uint32_t> columns;
  StaticType type = StaticType::Nothing;
};

struct Bytecode {
  std::vector<Instruction> instructions;
  std::vector<Site> sites;  // one for each instruction
};

struct Code {
  SourceText source;
  Node tree;
  Bytecode plain;
  Bytecode noted;  // an expression's only: the same, and it reports the values that it sees

  bool empty() const { return plain.instructions.empty(); }
  Type type() const { return static_cast<Type>(tree.type); }
};

// A machine or state, and a condition that runs as each candidate.
struct Selector {
  StateId state = kAnyState;
  Code filter;
};

}  // namespace npcsim::lang
