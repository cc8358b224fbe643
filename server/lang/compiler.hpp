// From the text of a block, expression or selector to Code. Mistakes go to `errors`, and give an empty result.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "core/error.hpp"
#include "lang/code.hpp"
#include "lang/symbols.hpp"

namespace npcsim::lang {

enum class Mode : std::uint8_t {
  Constant,  // worked out at load
  Act,       // run by an NPC during a tick
  Observe,   // run between ticks, changing nothing
};

// Names whose definitions were refused. Using one adds no second error.
using BrokenNames = std::set<std::string, std::less<>>;

struct Context {
  const Symbols& symbols;
  Usage& usage;
  Diagnostics& errors;
  const BrokenNames& broken;
  Mode mode = Mode::Constant;
  std::optional<StateId> subject;  // what the NPC that runs the code is in, if one does
};

Code compile_block(const Context& context, const SourceText& source);
// Wanting a boolean makes it a condition, for which an NPC will do too.
Code compile_expression(const Context& context, const SourceText& source, std::optional<Type> wanted = {});
std::optional<Selector> compile_selector(const Context& context, const SourceText& source);
std::optional<Value> evaluate_constant(const Context& context, const SourceText& source,
                                       std::optional<Type> wanted = {});

}  // namespace npcsim::lang
