// The classic calls that a crowd makes at every think. Through lua/classic.lua, which has the rest, they take twice
// as long.
#include "script/bindings.hpp"
#include "script/values.hpp"

namespace npcsim::script {
namespace {

constexpr Fixed kDefaultSight = 6 * kOne;

int get_position(lua_State* lua) { return push_point(lua, actor_of(lua).place_of(check_npc(lua, 1))); }

int get_catcher(lua_State* lua) {
  const sim::Actor& actor = actor_of(lua);
  const lang::NamedList<lang::Symbol>& world = actor.program().symbols.world;
  const std::optional<std::uint32_t> catcher = world.find("catcher");
  if (!catcher) throw InputError("the world has no variable 'catcher'; declare it in [world]");
  return push_value(lua, actor.program().symbols.value_of(world[*catcher].value.type, actor.read_world(*catcher)));
}

Fixed sight_of(const sim::Actor& actor) {
  const lang::NamedList<lang::Symbol>& params = actor.program().symbols.params;
  const std::optional<std::uint32_t> sight = params.find("sight");
  if (!sight) return kDefaultSight;
  if (params[*sight].value.type != Type::Number) throw InputError("IsSeeEnemy needs the param 'sight' to be a number");
  return params[*sight].value.bits;
}

int sees_enemy(lua_State* lua) {
  const sim::Actor& actor = actor_of(lua);
  if (check_npc(lua, 1) != actor.self()) {
    throw InputError("only the NPC that is running can call IsSeeEnemy; write self:IsSeeEnemy(...)");
  }
  const Point place = check_place_or_nil(lua, 2);
  if (place == lang::kNowhere || actor.distance(place) > sight_of(actor)) return push_boolean(lua, false);
  Sandbox::of(lua).charge(kStepsToLook);
  return push_boolean(lua, actor.sees(place));
}

}  // namespace

void add_classic(lua_State* lua) {
  add_table(lua, "classic",
            {{"GetPos", bound<get_position>}, {"GetCatcher", bound<get_catcher>}, {"IsSeeEnemy", bound<sees_enemy>}});
}

}  // namespace npcsim::script
