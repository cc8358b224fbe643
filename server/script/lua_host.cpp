// Lua's real globals belong to the library's modules. A script sees only what lua/loader.lua gives it.
#include "script/lua_host.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "script/bindings.hpp"
#include "script/modules.hpp"
#include "script/values.hpp"
#include "sim/npc/actor.hpp"

namespace npcsim::script {
namespace {

constexpr std::array kWithheld{"collectgarbage", "coroutine", "debug", "dofile",  "io",
                               "load",           "loadfile",  "os",    "package", "require"};

std::vector<std::shared_ptr<const SourceFile>> files_of(const std::vector<Script>& scripts) {
  std::vector<std::shared_ptr<const SourceFile>> files;
  files.reserve(scripts.size());
  for (const Script& script : scripts) files.push_back(script.file);
  return files;
}

void push_loader_function(lua_State* lua, const char* name) {
  lua_getglobal(lua, "loader");
  lua_getfield(lua, -1, name);
  lua_remove(lua, -2);
}

// What the loader lists: a problem, a function or a name.
struct Listed {
  std::string text;
  const Script* script = nullptr;
  Location where;
};

// Calls a function of the loader, and visits each entry of its result with the entry's `value` on the stack.
void visit_list(lua_State* lua, const char* function, std::span<const Script> scripts,
                FunctionRef<void(const Listed&)> visit) {
  push_loader_function(lua, function);
  lua_call(lua, 0, 1);
  for (lua_Integer index = 1; lua_geti(lua, 1, index) == LUA_TTABLE; ++index, lua_settop(lua, 1)) {
    for (const char* field : {"text", "script", "line", "value"}) lua_getfield(lua, 2, field);
    Listed entry{lua_tostring(lua, 3)};
    if (const auto number = static_cast<std::size_t>(lua_tointeger(lua, 4)); number > 0) {
      entry.script = &scripts[number - 1];
      entry.where = {entry.script->file, static_cast<int>(lua_tointeger(lua, 5))};
    }
    visit(entry);
  }
}

// The name in "attempt to call a nil value (global 'nerest')".
std::string missing_global(std::string_view message) {
  constexpr std::string_view kLead = "a nil value (global '";
  const std::size_t lead = message.find(kLead);
  if (lead == std::string_view::npos) return {};
  message.remove_prefix(lead + kLead.size());
  return std::string(message.substr(0, message.find('\'')));
}

}  // namespace

LuaHost::LuaHost(const std::vector<Script>& scripts) : sandbox_(files_of(scripts)) {
  sandbox_.run_trusted([this] { open_library(); });
  Diagnostics problems;
  for (std::size_t index = 0; index < scripts.size(); ++index) {
    try {
      run_file(scripts[index], index + 1);
    } catch (const InputError& failure) {
      problems.add(failure);
    }
  }
  problems.throw_if_any();
  list_functions(scripts);
  freeze(scripts);
  sandbox_.end_loading();
  printed_while_loading_ = std::move(sandbox_.call().printed_while_loading);
}

void LuaHost::open_library() {
  lua_State* const lua = sandbox_.lua();
  for (const luaL_Reg& standard :
       {luaL_Reg{LUA_GNAME, luaopen_base}, luaL_Reg{"string", luaopen_string}, luaL_Reg{"table", luaopen_table},
        luaL_Reg{"math", luaopen_math}, luaL_Reg{"utf8", luaopen_utf8}, luaL_Reg{"debug", luaopen_debug}}) {
    luaL_requiref(lua, standard.name, standard.func, 1);
  }
  lua_newtable(lua);
  add_primitives(lua);
  add_math(lua);
  add_points(lua);
  add_fields(lua);
  add_vocabulary(lua);
  add_classic(lua);
  lua_pushstring(lua, kStateAdvice);
  lua_setfield(lua, -2, "STATE_ADVICE");
  lua_setglobal(lua, "native");
  for (const Module& module : modules()) {
    if (luaL_loadbufferx(lua, module.text.data(), module.text.size(), "=library", "t") != LUA_OK) lua_error(lua);
    lua_call(lua, 0, 1);
    lua_setglobal(lua, module.name);
  }
}

void LuaHost::run_file(const Script& script, std::size_t number) {
  lua_State* const lua = sandbox_.lua();
  const auto call_loader = [&](const char* function) {
    push_loader_function(lua, function);
    lua_pushlstring(lua, script.file->text.data(), script.file->text.size());
    lua_pushinteger(lua, static_cast<lua_Integer>(number));
    lua_pushboolean(lua, static_cast<int>(!script.machine));
    lua_call(lua, 3, 0);
  };
  try {
    sandbox_.run_trusted([&] { call_loader("open"); }, {script.file});
    sandbox_.run_on_budget([&] { call_loader("run"); }, {script.file});
  } catch (const InputError& failure) {
    throw_with_hint(failure);
  }
}

void LuaHost::list_functions(const std::vector<Script>& scripts) {
  lua_State* const lua = sandbox_.lua();
  sandbox_.run_trusted([&] {
    visit_list(lua, "functions", scripts, [&](const Listed& entry) {
      functions_.push_back({entry.text, entry.where, entry.script == nullptr ? std::nullopt : entry.script->machine});
      references_.push_back(luaL_ref(lua, LUA_REGISTRYINDEX));
    });
  });
}

void LuaHost::freeze(const std::vector<Script>& scripts) {
  std::vector<Diagnostic> found;
  sandbox_.run_trusted([&] {
    visit_list(sandbox_.lua(), "freeze", scripts,
               [&](const Listed& entry) { found.push_back({entry.where, entry.text}); });
  });
  Diagnostics problems;
  for (const Diagnostic& problem : found) problems.error(problem.where, problem.message);
  problems.throw_if_any();
}

Value LuaHost::call(sim::Actor& actor, std::size_t function, std::span<const Value> arguments) {
  if (sandbox_.call().left_scratch) forget_last_call();
  sandbox_.call().actor = &actor;
  sandbox_.call().self = actor.id_of(actor.self());
  sandbox_.metered = actor.is_metered();
  Value result;
  try {
    if (functions_[function].machine) {
      call_state(function);
    } else {
      result = call_for_block(function, arguments);
    }
  } catch (const InputError& failure) {
    if (sandbox_.metered) actor.spend(sandbox_.work_done());
    if (sandbox_.ran_away()) actor.note_runaway();
    throw_with_hint(failure);
  }
  if (sandbox_.metered) actor.spend(sandbox_.work_done());
  return result;
}

void LuaHost::call_state(std::size_t function) {
  lua_rawgeti(sandbox_.lua(), LUA_REGISTRYINDEX, references_[function]);
  push_npc(sandbox_.lua(), sandbox_.call().self);
  sandbox_.call_on_budget(1, functions_[function].where);
}

Value LuaHost::call_for_block(std::size_t function, std::span<const Value> arguments) {
  lua_State* const lua = sandbox_.lua();
  Value result;
  const auto run = [&] {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, references_[function]);
    luaL_checkstack(lua, static_cast<int>(arguments.size()) + LUA_MINSTACK, nullptr);
    for (const Value& argument : arguments) push_value(lua, argument);
    lua_call(lua, static_cast<int>(arguments.size()), 1);
    result = to_result(lua, 1);
  };
  sandbox_.run_on_budget(run, functions_[function].where);
  return result;
}

void LuaHost::forget_last_call() {
  sandbox_.call().left_scratch = false;
  sandbox_.run_trusted([this] {
    push_loader_function(sandbox_.lua(), "forget");
    lua_call(sandbox_.lua(), 0, 0);
  });
}

void LuaHost::throw_with_hint(const InputError& failure) {
  Diagnostic problem = failure.diagnostics().front();
  const std::string name = missing_global(problem.message);
  if (std::ranges::find(kWithheld, name) != kWithheld.end()) {
    problem.message += "; scripts have no '" + name + "', so that a run depends on nothing outside it";
  } else if (!name.empty()) {
    std::vector<std::string> known;
    sandbox_.run_trusted(
        [&] { visit_list(sandbox_.lua(), "names", {}, [&](const Listed& entry) { known.push_back(entry.text); }); });
    std::ranges::sort(known);
    problem.message += suggestion(name, known);
  }
  throw InputError(std::move(problem.where), std::move(problem.message));
}

}  // namespace npcsim::script
