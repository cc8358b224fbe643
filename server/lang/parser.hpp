// Turns code into a syntax tree, which borrows its text. Each function throws InputError at the first mistake.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/source.hpp"
#include "core/value.hpp"

namespace npcsim::lang {

inline constexpr int kMaxNesting = 200;

// Comments give `word` and (parts).
enum class Form : std::uint8_t {
  Literal,
  String,  // its contents
  Name,    // the name
  Member,  // the name after the dot (owner)
  Call,    // the function (arguments...)
  Unary,   // the operator (operand)
  Binary,  // the operator (left, right)
  Where,   // (selector, condition)
  Block,   // (statements...)
  Local,   // the name (value)
  Assign,  // the operator (target, value)
  If,      // (condition, then, else)
  For,     // the counter (first, last, step, block)
  Return,  // (value), or none
};

struct Syntax {
  Form form = Form::Block;
  std::string_view word;
  std::size_t offset = 0;  // of `word`
  std::string_view text;   // the whole of an expression
  Value value;
  std::vector<Syntax> parts;
  int height = 0;
};

Syntax parse_block(const SourceText& source);
// One expression, or a selector with `where`.
Syntax parse_expression(const SourceText& source);
// A function's body: one expression, or a block that may have `return`.
Syntax parse_function(const SourceText& source);

}  // namespace npcsim::lang
