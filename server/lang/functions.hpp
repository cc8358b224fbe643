// The functions of [functions], parsed once. The checker inlines them where they are called.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "lang/named_list.hpp"
#include "lang/parser.hpp"

namespace npcsim::lang {

// Of the functions' text, counted again at each call.
inline constexpr std::size_t kMaxInlinedInBlock = 100'000;
inline constexpr std::size_t kMaxInlinedInScenario = 5'000'000;
inline constexpr std::size_t kMaxCallDepth = 32;

struct UserFunction {
  struct Input {
    std::string name;
    bool is_name = false;      // it stands for a selector, an event or another name, and not for a value
    bool is_assigned = false;  // by the body
    int uses = 0;              // by the body, or by a function that it is handed on to
  };

  std::string name;
  std::vector<Input> parameters;
  std::shared_ptr<const SourceText> text;  // which `body` borrows
  Syntax body;                             // a Block, or else an expression
  bool uses_it = false;                    // the caller's
  bool is_sound = true;                    // otherwise its error is reported already
};

using UserFunctions = NamedList<UserFunction>;

struct FunctionText {
  SourceText heading;  // "loudness(source, level)"
  SourceText body;
};

// Reports mistakes of syntax, and cycles.
UserFunctions define_functions(std::span<const FunctionText> written, Diagnostics& errors);

// Whether the name `it` is used other than for a candidate of the code's own queries.
bool mentions_it(const Syntax& syntax, const UserFunctions& functions);

}  // namespace npcsim::lang
