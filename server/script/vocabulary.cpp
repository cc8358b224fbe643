// The functions of code blocks, for scripts: those that Lua has in a form of its own, and then the rest of the table.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "lang/arithmetic.hpp"
#include "script/bindings.hpp"
#include "script/table_calls.hpp"

namespace npcsim::script {
namespace {

// Looks in ever wider rings, so that a near answer costs little.
NpcId nearest_that_meets(lua_State* lua, int condition, StateId selector, Fixed radius, bool visible) {
  const sim::Actor& actor = actor_of(lua);
  std::size_t asked = 0;
  for (Fixed ring = 4 * kOne;; ring *= 2) {
    const std::vector<Candidate> candidates = candidates_within(lua, {selector}, std::min(ring, radius));
    for (; asked < candidates.size(); ++asked) {
      const Candidate& candidate = candidates[asked];
      if ((!visible || actor.sees(actor.place_of(candidate.slot))) && meets(lua, condition, candidate))
        return candidate.id;
    }
    if (ring >= radius) return kNoNpc;
  }
}

int find_nearest(lua_State* lua, Fixed radius, bool visible) {
  sim::Actor& actor = actor_for(lua, kStepsToLook);
  const StateId selector = check_selector(lua, 1);
  if (has_condition(lua, 3)) return push_npc(lua, nearest_that_meets(lua, 3, selector, radius, visible));
  return push_npc(lua,
                  actor.id_of(visible ? actor.nearest_visible({selector}, radius) : actor.nearest({selector}, radius)));
}

int nearest(lua_State* lua) { return find_nearest(lua, optional_radius(lua, 2), false); }
int nearest_visible(lua_State* lua) { return find_nearest(lua, check_radius(lua, 2), true); }

int nearest_to(lua_State* lua) {
  sim::Actor& actor = actor_for(lua, kStepsToLook);
  return push_npc(lua, actor.id_of(actor.nearest_to(check_npc(lua, 1))));
}

int distance(lua_State* lua) {
  const Point place = check_place(lua, 1);
  if (lua_gettop(lua) == 1) return push_number(lua, actor_of(lua).distance(place));
  const Point other = check_place(lua, 2);
  const Int128 dx = Int128{place.x} - other.x;
  const Int128 dy = Int128{place.y} - other.y;
  return push_number(lua, root_up(lang::narrow(dx * dx + dy * dy)));
}

int all_within(lua_State* lua) {
  actor_for(lua, kStepsToSearch);
  const Fixed radius = optional_radius(lua, 2);
  const bool everyone = actor_of(lua).self() == sim::kNil && radius == lang::kNoRadius;
  const bool has_test = has_condition(lua, 3);
  const std::vector<Candidate> candidates = candidates_within(lua, {check_selector(lua, 1), everyone}, radius);
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const Candidate& candidate : candidates) {
    if (has_test && !meets(lua, 3, candidate)) continue;
    push_npc(lua, candidate.id);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

// Release 1.0 passed over any arguments, so all but two numbers still give a fraction.
int random_number(lua_State* lua) {
  if (lua_type(lua, 1) != LUA_TNUMBER || lua_type(lua, 2) != LUA_TNUMBER) lua_settop(lua, 0);
  return call_from_table(lua, *lang::find_builtin(lang::Op::Random));
}

// Release 1.0 passed over a second argument, so one that is no place still is.
int wander(lua_State* lua) {
  if (lua_type(lua, 1) == LUA_TSTRING) return call_from_table(lua, *lang::find_builtin(lang::Op::WanderIn));
  if (!lua_isuserdata(lua, 2) && !lua_istable(lua, 2)) lua_settop(lua, 1);
  return call_from_table(lua, *lang::find_builtin(lang::Op::Wander));
}

int emit_text(lua_State* lua) {
  const std::string_view name = check_text(lua, 1);
  const Fixed value = lua_isnoneornil(lua, 2) ? 0 : check_number(lua, 2);
  actor_for(lua, kStepsToLook + name.size()).emit_text(std::string(name), value);
  return 0;
}

int set_state(lua_State* lua) {
  sim::Actor& actor = actor_for(lua, kStepsToQueue);
  const sim::Slot npc = check_npc(lua, 1);
  const std::string_view path = check_text(lua, 2);
  const fsm::Table& table = actor.program().table();
  const StateId root = table.root(table.state(actor.state_of(npc)).machine);
  const std::string& machine = table.state(root).full_name;
  if (const std::optional<StateId> target = table.find_state(machine + "." + std::string(path))) {
    actor.change_state(npc, *target);
    return 0;
  }
  std::vector<std::string> known;
  for (StateId state = root + 1; state < table.state(root).end; ++state) known.push_back(table.state(state).path);
  throw InputError(fmt::format("the machine '{}' has no state '{}'{}", machine, path, suggestion(path, known)));
}

int print_line(lua_State* lua) {
  constexpr std::size_t kLongestLine = 4000;
  Sandbox::of(lua).charge(kStepsToSearch);
  const std::string_view whole = check_text(lua, 1);
  std::size_t size = std::min(whole.size(), kLongestLine);
  while (size > 0 && size < whole.size() && continues_character(whole[size])) --size;
  std::string line = std::string(whole.substr(0, size)) + (size < whole.size() ? "..." : "");
  if (Call& call = Sandbox::of(lua).call(); call.actor == nullptr) {
    call.printed_while_loading.push_back(std::move(line));
  } else {
    call.actor->print(std::move(line));
  }
  return 0;
}

template <std::size_t kRow>
int call_row(lua_State* lua) {
  return call_from_table(lua, lang::kBuiltins[kRow]);
}

template <std::size_t... kRows>
constexpr std::array<lua_CFunction, sizeof...(kRows)> row_functions(std::index_sequence<kRows...> /*rows*/) {
  return {bound<call_row<kRows>>...};
}

void add_rows(lua_State* lua, bool first_release) {
  constexpr auto kFunctions = row_functions(std::make_index_sequence<lang::kBuiltins.size()>());
  for (std::size_t row = 0; row < kFunctions.size(); ++row) {
    const std::string name(lang::kBuiltins[row].name);
    if (std::ranges::binary_search(lang::first_lua_globals(), name) == first_release) {
      add_functions(lua, {{name.c_str(), kFunctions[row]}});
    }
  }
}

}  // namespace

void add_vocabulary(lua_State* lua) {
  add_functions(lua, {{"nearest_to", bound<nearest_to>}, {"print", bound<print_line>}});
  lua_newtable(lua);
  add_rows(lua, true);
  add_functions(lua, {{"nearest", bound<nearest>},
                      {"nearest_visible", bound<nearest_visible>},
                      {"distance", bound<distance>},
                      {"random", bound<random_number>},
                      {"wander", bound<wander>},
                      {"set_state", bound<set_state>}});
  lua_setfield(lua, -2, "vocabulary");
  lua_newtable(lua);
  add_rows(lua, false);
  add_functions(lua, {{"all", bound<all_within>}, {"emit", bound<emit_text>}});
  lua_setfield(lua, -2, "later_vocabulary");
}

}  // namespace npcsim::script
