// A call of an entry of [functions] from outside code blocks, with arguments whose types show only when it runs.
// It is compiled as `__result(name(__argument(0), ...))`, where those two are external functions of the engine's own.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lang/compiler.hpp"

namespace npcsim::lang {

inline constexpr std::string_view kArgumentFunctionName = "__argument";
inline constexpr std::string_view kResultFunctionName = "__result";
inline constexpr std::uint32_t kArgumentFunction = UINT32_MAX - 1;
inline constexpr std::uint32_t kResultFunction = UINT32_MAX;

struct EntryCall {
  std::string name;
  std::size_t parameters = 0;
  Code code;
  std::string error;  // why this caller cannot call it; then there is no code
};

// It adds to the context's usage only if it succeeds, and never to its errors.
EntryCall compile_entry_call(const Context& context, const UserFunction& entry);

}  // namespace npcsim::lang
