#include "lang/builtins.hpp"

#include <fmt/core.h>

namespace npcsim::lang {

std::string Builtin::usage() const {
  std::string text = fmt::format("{}(", name);
  for (const Parameter& parameter : parameters) {
    text += fmt::format("{}{}{}", parameter.optional ? "[" : "", &parameter == parameters.begin() ? "" : ", ",
                        parameter.name);
  }
  return text.append(parameters.size() - parameters.required(), ']') + ')';
}

const Builtin* find_builtin(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltins, name, &Builtin::name);
  return found == kBuiltins.end() ? nullptr : found;
}

std::span<const std::string_view> first_lua_globals() {
  // clang-format off
  static constexpr auto kNames = std::to_array<std::string_view>({
      "FindNearestNPC", "GetCatcher", "IsCatch", "SetCatcher", "_G", "_VERSION", "abs", "add_to_world", "arrived",
      "assert", "block", "broadcast", "cell", "chance", "count", "despawn", "distance", "error", "flee", "floor",
      "getmetatable", "go_to", "inside", "ipairs", "is", "math", "max", "min", "moving", "nearest", "nearest_visible",
      "next", "pairs", "params", "pcall", "place", "point", "print", "raise", "random", "rawequal", "rawget", "rawlen",
      "rawset", "sees", "select", "send", "set_state", "setmetatable", "spawn", "stop", "string", "table", "tonumber",
      "tostring", "type", "unblock", "utf8", "vec2", "wander", "world", "xpcall"});
  // clang-format on
  return kNames;
}

}  // namespace npcsim::lang
