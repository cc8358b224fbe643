// A script's calls of the scenario's other functions: the host program's, and the entries of [functions].
#include <fmt/core.h>

#include "script/bindings.hpp"
#include "script/values.hpp"
#include "sim/npc/interpreter.hpp"

namespace npcsim::script {
namespace {

std::vector<Value> arguments_of(lua_State* lua) {
  Sandbox::of(lua).charge(kStepsToSearch);
  std::vector<Value> arguments;
  for (int index = 1; index <= lua_gettop(lua); ++index) arguments.push_back(to_argument(lua, index));
  return arguments;
}

std::uint32_t own_number(lua_State* lua) { return static_cast<std::uint32_t>(lua_tointeger(lua, lua_upvalueindex(1))); }

int call_native(lua_State* lua) {
  return push_value(lua, sim::Interpreter::call(actor_of(lua), own_number(lua), arguments_of(lua)));
}

int call_entry(lua_State* lua) {
  sim::Actor& actor = actor_of(lua);
  const program::Program& program = actor.program();
  const auto compiled = program.script_calls.find(own_number(lua));
  if (compiled == program.script_calls.end()) {
    throw InputError(fmt::format("'{}' can be called only by a script that spells out its name",
                                 program.symbols.functions[own_number(lua)].name));
  }
  const std::size_t caller =
      actor.self() == sim::kNil ? program.machines.size() : program.table().state(actor.state_of(actor.self())).machine;
  return push_value(lua, sim::Interpreter::call_entry(actor, compiled->second[caller], arguments_of(lua)));
}

}  // namespace

bool push_scenario_function(lua_State* lua, const program::Program& program, std::string_view name) {
  const std::optional<std::uint32_t> external = program.symbols.externals.find(name);
  const bool is_native = external && *external < program.scenario.native_count;
  const std::optional<std::uint32_t> number = is_native ? external : program.symbols.functions.find(name);
  if (!number) return false;
  lua_pushinteger(lua, *number);
  lua_pushcclosure(lua, is_native ? bound<call_native> : bound<call_entry>, 1);
  return true;
}

}  // namespace npcsim::script
