// The functions of code blocks, for scripts. Selectors, events and states are strings, and `where` is a function.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "lang/arithmetic.hpp"
#include "script/bindings.hpp"
#include "script/values.hpp"

namespace npcsim::script {
namespace {

sim::Actor& actor_for(lua_State* lua, std::uint64_t steps) {
  Sandbox::of(lua).charge(steps);
  return actor_of(lua);
}

StateId check_selector(lua_State* lua, int index) {
  const sim::Actor& actor = actor_of(lua);
  const lang::Symbols& symbols = actor.program().symbols;
  const std::string_view name = check_text(lua, index);
  std::optional<std::size_t> machine;
  if (actor.self() != sim::kNil) machine = symbols.table.state(actor.state_of(actor.self())).machine;
  if (const std::optional<StateId> state = symbols.find_selector(name, machine)) return *state;
  throw InputError(symbols.unknown_selector(name, machine));
}

EventId check_event(lua_State* lua, int index) {
  return static_cast<EventId>(actor_of(lua).program().usage.events.find(check_text(lua, index)).value_or(kNoEvent));
}

Fixed optional_number(lua_State* lua, int index) { return lua_isnoneornil(lua, index) ? 0 : check_number(lua, index); }

Fixed check_radius(lua_State* lua, int index) {
  luaL_checktype(lua, index, LUA_TNUMBER);
  return lua_tonumber(lua, index) >= to_double(lang::kNoRadius) ? lang::kNoRadius : check_number(lua, index);
}

Fixed optional_radius(lua_State* lua, int index) {
  return lua_isnoneornil(lua, index) ? lang::kNoRadius : check_radius(lua, index);
}

bool has_condition(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return false;
  luaL_checktype(lua, index, LUA_TFUNCTION);
  return true;
}

struct Candidate {
  std::int64_t squared_distance;
  NpcId id;
  sim::Slot slot;
  friend auto operator<=>(const Candidate&, const Candidate&) = default;
};

Point own_place(const sim::Actor& actor) { return actor.place_of(actor.self()); }

// A script's condition can count its own calls, so it meets candidates in a set order: the nearest first.
std::vector<Candidate> candidates_within(lua_State* lua, StateId selector, Fixed radius) {
  sim::Actor& actor = actor_of(lua);
  std::vector<Candidate> found;
  actor.count(selector, radius, [&](sim::Slot npc) {
    found.push_back({squared_distance(own_place(actor), actor.place_of(npc)), actor.id_of(npc), npc});
    return false;
  });
  Sandbox::of(lua).charge(found.size());
  std::sort(found.begin(), found.end());
  return found;
}

bool meets(lua_State* lua, int condition, const Candidate& candidate) {
  lua_pushvalue(lua, condition);
  push_npc(lua, candidate.id);
  lua_call(lua, 1, 1);
  const bool met = lua_toboolean(lua, -1) != 0;
  lua_pop(lua, 1);
  return met;
}

std::vector<sim::Slot> all_that_meet(lua_State* lua, int condition, StateId selector, Fixed radius) {
  std::vector<sim::Slot> met;
  for (const Candidate& candidate : candidates_within(lua, selector, radius)) {
    if (meets(lua, condition, candidate)) met.push_back(candidate.slot);
  }
  std::sort(met.begin(), met.end());
  return met;
}

// Looks in ever wider rings, so that a near answer costs little.
NpcId nearest_that_meets(lua_State* lua, int condition, StateId selector, Fixed radius, bool visible) {
  const sim::Actor& actor = actor_of(lua);
  std::size_t asked = 0;
  for (Fixed ring = 4 * kOne;; ring *= 2) {
    const std::vector<Candidate> candidates = candidates_within(lua, selector, std::min(ring, radius));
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
                  actor.id_of(visible ? actor.nearest_visible(selector, radius) : actor.nearest(selector, radius)));
}

int nearest(lua_State* lua) { return find_nearest(lua, optional_radius(lua, 2), false); }
int nearest_visible(lua_State* lua) { return find_nearest(lua, check_radius(lua, 2), true); }

int nearest_to(lua_State* lua) {
  sim::Actor& actor = actor_for(lua, kStepsToLook);
  return push_npc(lua, actor.id_of(actor.nearest_to(check_npc(lua, 1))));
}

int count(lua_State* lua) {
  sim::Actor& actor = actor_for(lua, kStepsToSearch);
  const StateId selector = check_selector(lua, 1);
  const Fixed radius = optional_radius(lua, 2);
  if (has_condition(lua, 3)) return push_number(lua, to_fixed(std::ssize(all_that_meet(lua, 3, selector, radius))));
  // A metric has no NPC of its own.
  const bool is_total = actor.self() == sim::kNil && radius == lang::kNoRadius;
  return push_number(lua, to_fixed(is_total ? actor.total(selector) : actor.count(selector, radius)));
}

int distance(lua_State* lua) {
  const Point place = check_place(lua, 1);
  if (lua_gettop(lua) == 1) return push_number(lua, actor_of(lua).distance(place));
  const Point other = check_place(lua, 2);
  const Int128 dx = Int128{place.x} - other.x;
  const Int128 dy = Int128{place.y} - other.y;
  return push_number(lua, root_up(lang::narrow(dx * dx + dy * dy)));
}

int sees(lua_State* lua) { return push_boolean(lua, actor_for(lua, kStepsToLook).sees(check_place_or_nil(lua, 1))); }

int is(lua_State* lua) {
  const sim::Slot npc = check_npc_or_nil(lua, 1);
  return push_boolean(lua, actor_of(lua).is(npc, check_selector(lua, 2)));
}

int moving(lua_State* lua) { return push_boolean(lua, actor_of(lua).moving()); }
int arrived(lua_State* lua) { return push_boolean(lua, actor_of(lua).arrived()); }

int cell(lua_State* lua) {
  const Fixed x = check_number(lua, 1);
  return push_point(lua, lang::cell_centre(x, check_number(lua, 2)));
}

std::uint32_t check_place_name(lua_State* lua) {
  const lang::Symbols& symbols = actor_of(lua).program().symbols;
  const std::string_view name = check_text(lua, 1);
  if (const auto found = symbols.places.find(name)) return *found;
  throw InputError(symbols.unknown_place(name));
}

int named_place(lua_State* lua) {
  return push_value(lua, actor_of(lua).program().symbols.places[check_place_name(lua)].value);
}

int inside(lua_State* lua) {
  const sim::Actor& actor = actor_of(lua);
  const auto [first, last] = actor.program().symbols.place_cells[check_place_name(lua)];
  const auto [x, y] = cell_of(lua_isnone(lua, 2) ? own_place(actor) : check_place_or_nil(lua, 2));
  return push_boolean(lua, x >= first.x && x <= last.x && y >= first.y && y <= last.y);
}

int random_fraction(lua_State* lua) { return push_number(lua, actor_of(lua).random()); }
int chance(lua_State* lua) { return push_boolean(lua, actor_of(lua).chance(check_number(lua, 1))); }

int go_to(lua_State* lua) {
  return push_boolean(lua, actor_for(lua, kStepsToSearch).go_to(check_place_or_nil(lua, 1)));
}
int flee(lua_State* lua) { return push_boolean(lua, actor_for(lua, kStepsToSearch).flee(check_place_or_nil(lua, 1))); }
int wander(lua_State* lua) { return push_boolean(lua, actor_for(lua, kStepsToSearch).wander(check_number(lua, 1))); }

template <void (sim::Actor::*Action)()>
int act(lua_State* lua) {
  (actor_for(lua, kStepsToQueue).*Action)();
  return 0;
}

int raise_event(lua_State* lua) {
  sim::Actor& actor = actor_for(lua, kStepsToQueue);
  const EventId event = check_event(lua, 1);
  actor.send(actor.self(), event, optional_number(lua, 2));
  return 0;
}

int send_event(lua_State* lua) {
  const sim::Slot receiver = check_npc_or_nil(lua, 1);
  const EventId event = check_event(lua, 2);
  actor_for(lua, kStepsToQueue).send(receiver, event, optional_number(lua, 3));
  return 0;
}

int broadcast(lua_State* lua) {
  sim::Actor& actor = actor_for(lua, kStepsToSearch);
  const StateId selector = check_selector(lua, 1);
  const Fixed radius = check_radius(lua, 2);
  const EventId event = check_event(lua, 3);
  const Fixed value = optional_number(lua, 4);
  if (!has_condition(lua, 5)) {
    actor.broadcast(selector, radius, event, value);
    return 0;
  }
  const std::vector<sim::Slot> met = all_that_meet(lua, 5, selector, radius);
  actor.broadcast(selector, radius, event, value, [&](sim::Slot npc) { return std::ranges::binary_search(met, npc); });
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

int spawn(lua_State* lua) {
  sim::Actor& actor = actor_for(lua, kStepsToLook);
  const StateId state = check_selector(lua, 1);
  luaL_argcheck(lua, state != lang::kAnyState, 1, "'any' is not a machine");
  actor.spawn(state, lua_isnone(lua, 2) ? own_place(actor) : check_place(lua, 2));
  return 0;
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

}  // namespace

void add_vocabulary(lua_State* lua) {
  add_functions(lua, {{"nearest_to", bound<nearest_to>}, {"print", bound<print_line>}});
  add_table(lua, "vocabulary",
            {{"nearest", bound<nearest>},
             {"nearest_visible", bound<nearest_visible>},
             {"count", bound<count>},
             {"distance", bound<distance>},
             {"sees", bound<sees>},
             {"is", bound<is>},
             {"moving", bound<moving>},
             {"arrived", bound<arrived>},
             {"cell", bound<cell>},
             {"place", bound<named_place>},
             {"inside", bound<inside>},
             {"random", bound<random_fraction>},
             {"chance", bound<chance>},
             {"go_to", bound<go_to>},
             {"flee", bound<flee>},
             {"wander", bound<wander>},
             {"stop", bound<act<&sim::Actor::stop>>},
             {"raise", bound<raise_event>},
             {"send", bound<send_event>},
             {"broadcast", bound<broadcast>},
             {"set_state", bound<set_state>},
             {"spawn", bound<spawn>},
             {"despawn", bound<act<&sim::Actor::despawn>>},
             {"block", bound<act<&sim::Actor::block>>},
             {"unblock", bound<act<&sim::Actor::unblock>>}});
}

}  // namespace npcsim::script
