// A scenario's scripts, loaded into one sandbox and frozen, so that no call leaves a trace for the next.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/value.hpp"
#include "script/sandbox.hpp"
#include "script/scripts.hpp"

namespace npcsim::script {

struct Function {
  std::string name;
  Location where;                      // none for a classic call
  std::optional<std::size_t> machine;  // of which it is a state
};

class LuaHost {
 public:
  // Scripts without a machine come first. Throws InputError.
  explicit LuaHost(const std::vector<Script>& scripts);

  // By file and line, and then the classic calls that code blocks may use.
  const std::vector<Function>& functions() const { return functions_; }
  const std::vector<std::string>& printed_while_loading() const { return printed_while_loading_; }

  Value call(sim::Actor& actor, std::size_t function, std::span<const Value> arguments);

 private:
  void open_library();
  void run_file(const Script& script, std::size_t number);
  void freeze(const std::vector<Script>& scripts);
  void list_functions(const std::vector<Script>& scripts);
  void call_state(std::size_t function);
  Value call_for_block(std::size_t function, std::span<const Value> arguments);
  void forget_last_call();
  [[noreturn]] void throw_with_hint(const InputError& failure);

  Sandbox sandbox_;
  std::vector<Function> functions_;
  std::vector<int> references_;  // in Lua's registry, one for each of `functions_`
  std::vector<std::string> printed_while_loading_;
};

}  // namespace npcsim::script
