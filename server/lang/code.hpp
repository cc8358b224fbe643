// A compiled block or expression: instructions for a register machine.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/source.hpp"
#include "lang/sieve.hpp"
#include "lang/tree.hpp"

namespace npcsim::lang {

using Register = std::uint8_t;
inline constexpr std::size_t kRegisters = 256;

struct Instruction {
  Op op = Op::Return;
  Register result = 0;
  std::array<Register, kMaxOperands> in{};
  bool has_criteria = false;  // its Site has a filter or a measure
  bool everyone = false;      // see Node
  std::int64_t immediate = 0;
};

// What an instruction needs more rarely.
struct Site {
  std::size_t offset = 0;
  std::vector<Register> operands;  // all of them; a Call's are dynamic
  std::uint32_t filter = 0;        // where these routines start; 0 for none
  std::uint32_t measure = 0;
  Register candidate = 0;
  bool as_member = false;
  std::shared_ptr<const Sieve> sieve;  // none for a query that is nested deeply in others
  std::string name;                    // a Field's, or a Note's label
  std::vector<std::uint32_t> columns;
  StaticType type = StaticType::Nothing;
};

struct Bytecode {
  std::vector<Instruction> instructions;
  std::vector<Site> sites;  // one for each instruction
};

// A function's text, at one of its calls.
struct InlinedText {
  std::size_t first_offset = 0;
  std::string function;
  std::shared_ptr<const SourceText> text;
  std::size_t called_at = 0;
};

struct Code {
  SourceText source;
  std::vector<InlinedText> inlined;  // offsets count through `source`, and on through each of these
  Node tree;
  Bytecode plain;
  Bytecode noted;  // an expression's only: the same, and it reports the values that it sees

  bool empty() const { return plain.instructions.empty(); }
  // All the text that it was compiled from.
  std::string whole_text() const;
  Location locate(std::size_t offset) const;
  // Gives its first offset.
  std::size_t add_inlined(std::string function, std::shared_ptr<const SourceText> text, std::size_t called_at);
  Type type() const { return static_cast<Type>(tree.type); }
};

// A machine or state, and a condition that runs as each candidate.
struct Selector {
  StateId state = kAnyState;
  Code filter;
};

}  // namespace npcsim::lang
