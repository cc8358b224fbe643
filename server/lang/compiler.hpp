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
  NameUsage& usage;
  Diagnostics& errors;
  const BrokenNames& broken;
  Mode mode = Mode::Constant;
  std::optional<StateId> subject;                     // what the NPC that runs the code is in, if one does
  const NamedList<Symbol>* properties = nullptr;      // of a map's object, which hide the params
  std::string_view entry = {};                        // of [functions], while an EntryCall of it is compiled
  std::span<const std::string_view> later_vars = {};  // of its machine, while starting values are compiled
};

// What an expression must give; by default anything.
struct Wanted {
  Wanted() = default;
  Wanted(Type of_type, std::uint32_t of_enum = 0) : type(of_type), enumeration(of_enum) {}
  // The first value of that variable, which takes its type.
  static Wanted to_define(std::string_view name) {
    Wanted wanted;
    wanted.variable = name;
    return wanted;
  }

  std::optional<Type> type;
  std::uint32_t enumeration = 0;
  std::string_view variable;
};

Code compile_block(const Context& context, const SourceText& source);
// Wanting a boolean makes it a condition, for which an NPC will do too.
Code compile_expression(const Context& context, const SourceText& source, const Wanted& wanted = {});
std::optional<Selector> compile_selector(const Context& context, const SourceText& source);
std::optional<Symbol> evaluate_constant(const Context& context, const SourceText& source, const Wanted& wanted = {});

}  // namespace npcsim::lang
