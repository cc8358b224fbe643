#include "script/table_calls.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "script/bindings.hpp"
#include "sim/npc/builtin_call.hpp"

namespace npcsim::script {
namespace {

using lang::Argument;

// The answers of a script's condition and expression, gathered before the engine asks for them.
class GatheredCriteria final : public sim::Criteria {
 public:
  // Either index may be 0, for none.
  GatheredCriteria(lua_State* lua, const std::vector<Candidate>& candidates, int condition, int measure) {
    for (const Candidate& candidate : candidates) {
      if (condition != 0 && !meets(lua, condition, candidate)) continue;
      accepted_.emplace_back(candidate.slot, measure == 0 ? 0 : measure_of(lua, measure, candidate));
    }
    std::ranges::sort(accepted_);
  }

  bool accepts(sim::Slot candidate) override {
    return std::ranges::binary_search(accepted_, candidate, {}, &Entry::first);
  }
  std::int64_t measure(sim::Slot candidate) override {
    return std::ranges::lower_bound(accepted_, candidate, {}, &Entry::first)->second;
  }

 private:
  using Entry = std::pair<sim::Slot, Fixed>;

  static Fixed measure_of(lua_State* lua, int measure, const Candidate& candidate) {
    lua_pushvalue(lua, measure);
    push_npc(lua, candidate.id);
    lua_call(lua, 1, 1);
    luaL_argcheck(lua, lua_type(lua, -1) == LUA_TNUMBER, measure, "this function must give a number");
    const Fixed value = check_number(lua, -1);
    lua_pop(lua, 1);
    return value;
  }

  std::vector<Entry> accepted_;
};

std::int64_t check_operand(lua_State* lua, int index, const lang::Parameter& parameter) {
  const bool left_out = parameter.optional && lua_isnoneornil(lua, index);
  switch (parameter.kind) {
    case Argument::Number:
    case Argument::Quantity: return left_out ? parameter.fallback : check_number(lua, index);
    case Argument::Radius: return left_out ? lang::kNoRadius : check_radius(lua, index);
    case Argument::Point:
      // `angle(prey)` would look like a bearing, but be measured from the map's corner.
      luaL_argcheck(lua, !lua_islightuserdata(lua, index), index, "expected a point, such as npc - here, not an NPC");
      return left_out ? parameter.fallback : pack_point(check_place(lua, index));
    case Argument::Place:
    case Argument::PlaceOrNil:
      if (left_out && lua_isnone(lua, index)) return pack_point(actor_of(lua).place_of(actor_of(lua).self()));
      return pack_point(parameter.kind == Argument::Place ? check_place(lua, index) : check_place_or_nil(lua, index));
    case Argument::Npc: return check_npc_or_nil(lua, index);
    case Argument::Event: return actor_of(lua).program().usage.events.find(check_text(lua, index)).value_or(kNoEvent);
    case Argument::Area: {
      if (left_out) return parameter.fallback;
      const lang::Symbols& symbols = actor_of(lua).program().symbols;
      const std::string_view name = check_text(lua, index);
      if (const auto bits = static_cast<std::int64_t>(hash_text(name)); symbols.areas.contains(bits)) return bits;
      throw InputError(symbols.unknown_place(name));
    }
    case Argument::Terrain:
      return to_variable(lua, index, Type::Enum, actor_of(lua).program().symbols.terrain_enum, parameter.name);
    case Argument::Selector: return check_selector(lua, index);
    case Argument::Machine: {
      const StateId state = check_selector(lua, index);
      luaL_argcheck(lua, state != lang::kAnyState, index, "'any' is not a machine");
      return state;
    }
    case Argument::Emitted: break;  // a script may emit any text, so `emit` has a form of its own
    case Argument::Measure: luaL_checktype(lua, index, LUA_TFUNCTION); break;
  }
  return index;
}

int push_result(lua_State* lua, lang::StaticType type, std::int64_t bits) {
  if (type == lang::StaticType::Nothing) return 0;
  if (type == lang::StaticType::Npc) return push_npc(lua, actor_of(lua).id_of(static_cast<sim::Slot>(bits)));
  if (type == lang::StaticType::Enum)
    return push_value(lua, actor_of(lua).program().symbols.value_of(Type::Enum, bits));
  return push_value(lua, {static_cast<Type>(type), bits});
}

}  // namespace

int call_from_table(lua_State* lua, const lang::Builtin& builtin) {
  Sandbox::of(lua).charge(static_cast<std::uint64_t>(builtin.cost));
  lang::Operands operands{};
  auto* operand = operands.begin();
  sim::Selection selection;
  std::optional<Fixed> radius;
  int measure = 0;
  int index = 0;
  for (const lang::Parameter& parameter : builtin.parameters) {
    const std::int64_t bits = check_operand(lua, ++index, parameter);
    if (parameter.kind == Argument::Radius) radius = bits;
    if (parameter.is_operand()) {
      *operand++ = bits;
    } else if (parameter.kind == Argument::Measure) {
      measure = index;
    } else {
      selection.state = static_cast<StateId>(bits);
    }
  }
  if (builtin.effect == lang::Effect::Pure && lang::is_pure(builtin.op)) {
    return push_result(lua, builtin.result, lang::evaluate_pure(builtin.op, operands));
  }

  sim::Actor& actor = actor_of(lua);
  if (builtin.effect == lang::Effect::Observes && !actor.observing()) {
    throw InputError(fmt::format("'{}' is a total, for [[expect]] and [metrics] only", builtin.name));
  }
  if ((builtin.op == lang::Op::GoTo || builtin.op == lang::Op::GoNear) && lua_islightuserdata(lua, 1))
    actor.aim_at(check_npc_or_nil(lua, 1));
  // A metric has no NPC of its own.
  selection.everyone =
      builtin.effect == lang::Effect::Observes ||
      (builtin.effect == lang::Effect::Gathers && actor.self() == sim::kNil && radius == lang::kNoRadius);
  const int condition = radius && has_condition(lua, index + 1) ? index + 1 : 0;
  if (condition == 0 && measure == 0) {
    return push_result(lua, builtin.result, sim::call_builtin(actor, builtin.op, selection, operands));
  }
  // A route's limit is a cost, and cheap ground carries further than that.
  if (builtin.op == lang::Op::NearestByRoute)
    radius = std::min(
        radius.value_or(0) * nav::kUnitCost + 4 * kOne + 6 * actor.read_optional(actor.self(), lang::kRadiusField),
        lang::kNoRadius);
  GatheredCriteria criteria(lua, candidates_within(lua, selection, radius.value_or(lang::kNoRadius)), condition,
                            measure);
  selection.criteria = &criteria;
  return push_result(lua, builtin.result, sim::call_builtin(actor, builtin.op, selection, operands));
}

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

std::vector<Candidate> candidates_within(lua_State* lua, const sim::Selection& selection, Fixed radius) {
  sim::Actor& actor = actor_of(lua);
  std::vector<Candidate> found;
  actor.for_each(selection, radius, [&](sim::Slot npc) {
    const bool has_centre = actor.self() != sim::kNil;
    found.push_back(
        {has_centre ? squared_distance(actor.place_of(actor.self()), actor.place_of(npc)) : 0, actor.id_of(npc), npc});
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

}  // namespace npcsim::script
