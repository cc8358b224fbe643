// What a script reads and writes by name: NPCs' fields and variables, `world`, `params`, and bare names.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "script/bindings.hpp"
#include "script/values.hpp"
#include "sim/npc/builtin_call.hpp"

namespace npcsim::script {
namespace {

const lang::NamedList<lang::Symbol>& vars_of(const sim::Actor& actor, sim::Slot npc) {
  const program::Program& program = actor.program();
  return program.symbols.vars[program.table().state(actor.state_of(npc)).machine];
}

std::optional<Value> find_field(sim::Actor& actor, sim::Slot npc, std::string_view name) {
  const StateId state = actor.state_of(npc);
  if (const auto column = actor.program().find_column(state, name)) {
    return actor.program().value_in(actor.program().machine_of(state).columns[*column], actor.read(npc, *column));
  }
  if (const lang::ComputedField* field = lang::find_computed_field(name)) {
    const sim::Selection asking{npc == actor.self() ? actor.running_state() : lang::kAnyState};
    const std::int64_t bits = sim::call_builtin(actor, field->op, asking, {npc});
    return field->type == Type::Npc ? Value::npc(actor.id_of(static_cast<sim::Slot>(bits))) : Value{field->type, bits};
  }
  const auto unused = lang::find_stored_field(name);
  if (!unused) return std::nullopt;
  return Value{lang::kStoredFields[*unused].type, lang::kStoredFields[*unused].fallback};
}

// Expects the table of methods as the running function's upvalue.
[[noreturn]] void throw_unknown_field(lua_State* lua, sim::Slot npc, std::string_view name) {
  const sim::Actor& actor = actor_of(lua);
  std::vector<std::string> known = vars_of(actor, npc).names();
  known.insert(known.end(), lang::kFieldNames.begin(), lang::kFieldNames.end());
  for (lua_pushnil(lua); lua_next(lua, lua_upvalueindex(1)) != 0; lua_pop(lua, 1)) {
    known.emplace_back(lua_tostring(lua, -2));
  }
  std::ranges::sort(known);
  const std::string hint = suggestion(name, known);
  throw InputError(fmt::format("the machine '{}' has no variable '{}'{}",
                               actor.program().machine_name(actor.state_of(npc)), name,
                               hint.empty() ? "; declare it in its 'vars'" : hint));
}

int read_field(lua_State* lua) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  const sim::Slot npc = check_npc(lua, 1);
  const std::string_view name = check_text(lua, 2);
  const std::optional<Value> value = find_field(actor_of(lua), npc, name);
  if (!value) throw_unknown_field(lua, npc, name);
  return push_value(lua, *value);
}

int write_field(lua_State* lua) {
  sim::Actor& actor = actor_of(lua);
  const sim::Slot npc = check_npc(lua, 1);
  const std::string_view name = check_text(lua, 2);
  if (npc != actor.self())
    throw InputError(fmt::format("an NPC can set only its own '{}'; send the other an event", name));
  const StateId state = actor.state_of(npc);
  if (const auto number = actor.program().find_column(state, name)) {
    if (const program::ValueColumn& column = actor.program().machine_of(state).columns[*number]; column.writable) {
      actor.write(*number, to_variable(lua, 3, column.type, column.enumeration, name));
      return 0;
    }
  }
  if (find_field(actor, npc, name)) throw InputError(fmt::format("'{}' can only be read", name));
  throw_unknown_field(lua, npc, name);
}

std::uint32_t check_world_variable(lua_State* lua, int index) {
  const lang::NamedList<lang::Symbol>& world = actor_of(lua).program().symbols.world;
  const std::string_view name = check_text(lua, index);
  if (const auto variable = world.find(name)) return *variable;
  const std::string hint = suggestion(name, world.names());
  throw InputError(
      fmt::format("the world has no variable '{}'{}", name, hint.empty() ? "; declare it in [world]" : hint));
}

int read_world(lua_State* lua) {
  const sim::Actor& actor = actor_of(lua);
  const std::uint32_t variable = check_world_variable(lua, 2);
  return push_value(lua, actor.program().symbols.value_of(actor.program().symbols.world[variable].value.type,
                                                          actor.read_world(variable)));
}

int write_world(lua_State* lua) {
  sim::Actor& actor = actor_of(lua);
  const std::uint32_t variable = check_world_variable(lua, 2);
  const lang::Symbol& symbol = actor.program().symbols.world[variable];
  Sandbox::of(lua).charge(kStepsToQueue);
  actor.set_world(variable, to_variable(lua, 3, symbol.value.type, symbol.enumeration, symbol.name));
  return 0;
}

int add_to_world(lua_State* lua) {
  sim::Actor& actor = actor_of(lua);
  const std::uint32_t variable = check_world_variable(lua, 1);
  const lang::Symbol& symbol = actor.program().symbols.world[variable];
  const Type type = symbol.value.type;
  if (type != Type::Number && type != Type::Duration) {
    throw InputError(fmt::format("'{}' holds {}, which cannot be added to", symbol.name, describe(type)));
  }
  luaL_checktype(lua, 2, LUA_TNUMBER);
  Sandbox::of(lua).charge(kStepsToQueue);
  actor.add_to_world(variable, to_variable(lua, 2, type, 0, symbol.name));
  return 0;
}

int read_param(lua_State* lua) {
  const lang::NamedList<lang::Symbol>& params = actor_of(lua).program().symbols.params;
  const auto param = params.find(check_text(lua, 2));
  return param ? push_value(lua, params[*param].value) : 0;
}

int write_param(lua_State* /*lua*/) { throw InputError("params are constants; keep what changes in 'world'"); }

// Such a name was nil in release 1.0, and scripts may count on that, as in `radius or 5`.
bool is_left_to_scripts(const sim::Actor& actor, std::string_view name) {
  const program::Program& program = actor.program();
  if (program.find_column(actor.state_of(actor.self()), name)) return false;
  return lang::find_stored_field(name) ||
         (name == "velocity" && !program.usage.reads_velocity && !program.has_field(lang::kRadiusField));
}

// Its second argument is a table of what to give if nothing else has the name.
int read_bare_name(lua_State* lua) {
  sim::Actor* const actor = Sandbox::of(lua).call().actor;
  if (actor == nullptr || lua_type(lua, 1) != LUA_TSTRING) return 0;
  const std::string_view name = check_text(lua, 1);
  const lang::NamedList<lang::Symbol>& params = actor->program().symbols.params;
  if (const auto param = params.find(name)) return push_value(lua, params[*param].value);
  const bool is_variable = actor->self() != sim::kNil && vars_of(*actor, actor->self()).find(name);
  if (!is_variable && actor->program().symbols.enums_of_name.contains(name)) return push_value(lua, Value::named(name));
  if (actor->self() != sim::kNil && !is_left_to_scripts(*actor, name)) {
    if (const auto value = find_field(*actor, actor->self(), name)) return push_value(lua, *value);
  }
  if (name == "self") return push_npc(lua, actor->id_of(actor->self()));
  if (name == "sender") return push_npc(lua, actor->id_of(actor->sender()));
  if (name == "value") return push_number(lua, actor->event_value());
  if (name == "time") return push_value(lua, Value::duration(actor->time()));
  if (push_scenario_function(lua, actor->program(), name)) return 1;
  lua_pushvalue(lua, 1);
  lua_rawget(lua, 2);
  return 1;
}

// A global named like a variable would look as if it lasted.
int claim_scratch(lua_State* lua) {
  const sim::Actor& actor = actor_of(lua);
  const std::string_view name = check_text(lua, 1);
  if (actor.self() != sim::kNil && vars_of(actor, actor.self()).find(name)) {
    throw InputError(
        fmt::format("this sets a global that ends with the call; write 'self.{}' to set the variable", name));
  }
  Sandbox::of(lua).call().left_scratch = true;
  return 0;
}

int is_self(lua_State* lua) {
  return push_boolean(lua, lua_islightuserdata(lua, 1) && id_at(lua, 1) == Sandbox::of(lua).call().self);
}

int name_npc(lua_State* lua) {
  lua_pushfstring(lua, "NPC %I", static_cast<lua_Integer>(id_at(lua, 1)));
  return 1;
}

void push_closed_metatable(lua_State* lua, const char* name) {
  lua_newtable(lua);
  for (const char* field : {"__name", "__metatable"}) {
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, field);
  }
}

// A userdata, since `rawset` could hide state in a table.
void add_view(lua_State* lua, const char* name, lua_CFunction read, lua_CFunction write) {
  lua_newuserdatauv(lua, 0, 0);
  push_closed_metatable(lua, name);
  add_functions(lua, {{"__index", read}, {"__newindex", write}});
  lua_setmetatable(lua, -2);
  lua_setfield(lua, -2, name);
}

void add_npc_type(lua_State* lua) {
  push_npc(lua, 0);
  push_closed_metatable(lua, "NPC");
  add_functions(lua, {{"__tostring", name_npc}});
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -4, "npc_metatable");
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -5, "npc_methods");
  const std::array<luaL_Reg, 3> accessors{{{"__index", bound<read_field>}, {"__newindex", bound<write_field>}, {}}};
  luaL_setfuncs(lua, accessors.data(), 1);
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

}  // namespace

void add_fields(lua_State* lua) {
  add_npc_type(lua);
  add_view(lua, "world", bound<read_world>, bound<write_world>);
  add_view(lua, "params", bound<read_param>, bound<write_param>);
  add_functions(lua, {{"add_to_world", bound<add_to_world>},
                      {"is_self", bound<is_self>},
                      {"read_bare_name", bound<read_bare_name>},
                      {"claim_scratch", bound<claim_scratch>}});
}

}  // namespace npcsim::script
