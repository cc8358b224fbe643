// What is checked at once, and applied when the next step begins.
#include "values.hpp"
#include "world.hpp"

namespace npcsim::godot {
namespace {

Variant done(npcsim_status status) {
  check(status);
  return {};
}

Variant spawn(World& world, Method::Arguments given) {
  const npcsim_point point = to_point(given[1]);
  npcsim_id npc = NPCSIM_NO_NPC;
  check(npcsim_world_spawn(world.handle(), given[0].text().c_str(), &point, &npc));
  return from_id(npc);
}

Variant remove(World& world, Method::Arguments given) {
  return done(npcsim_world_remove(world.handle(), to_id(given[0])));
}

Variant place(World& world, Method::Arguments given) {
  const npcsim_point point = to_point(given[1]);
  const bool turns = given[2].type() != kNil;
  const double facing = turns ? given[2].as(kFloat, "a facing").real() : 0;
  return done(npcsim_world_place(world.handle(), to_id(given[0]), &point, turns ? &facing : nullptr));
}

Variant take_over(World& world, Method::Arguments given) {
  return done(npcsim_world_take_over(world.handle(), to_id(given[0]), given[1].boolean() ? 1 : 0));
}

Variant steer(World& world, Method::Arguments given) {
  const npcsim_point goal = to_point(given[1]);
  return done(npcsim_world_steer(world.handle(), to_id(given[0]), &goal));
}

Variant stop(World& world, Method::Arguments given) {
  return done(npcsim_world_steer(world.handle(), to_id(given[0]), nullptr));
}

Variant send(World& world, Method::Arguments given) {
  return done(
      npcsim_world_send_as(world.handle(), to_id(given[3]), to_id(given[0]), given[1].text().c_str(), given[2].real()));
}

Variant send_all(World& world, Method::Arguments given) {
  return done(npcsim_world_send_all_as(world.handle(), to_id(given[3]), given[0].text().c_str(),
                                       given[1].text().c_str(), given[2].real()));
}

// GDScript has only numbers for ids and durations, so the variable says which one is meant.
npcsim_type type_of_numbers(World& world, bool of_world, std::string_view name) {
  const npcsim_description& rules = world.description();
  for (const npcsim_variable& it : std::span(rules.variables, rules.variable_count)) {
    if (it.name != name || (it.machine == NPCSIM_NO_STATE) != of_world) continue;
    if (it.type == NPCSIM_DURATION || it.type == NPCSIM_NPC) return it.type;
  }
  return NPCSIM_NUMBER;
}

Variant set_value(World& world, Method::Arguments given) {
  const npcsim_id npc = to_id(given[0]);
  const std::string name = given[1].text();
  std::string text;
  const npcsim_value value = to_value(given[2], type_of_numbers(world, npc == NPCSIM_NO_NPC, name), text);
  return done(npcsim_world_set(world.handle(), npc, name.c_str(), &value));
}

Variant set_wall(World& world, Method::Arguments given) {
  const Vector2i cell = given[0].cell();
  return done(npcsim_world_set_wall(world.handle(), cell.x, cell.y, given[1].boolean() ? 1 : 0));
}

Variant set_terrain(World& world, Method::Arguments given) {
  const Vector2i cell = given[0].cell();
  return done(npcsim_world_set_terrain(world.handle(), cell.x, cell.y, given[1].text().c_str()));
}

}  // namespace

void add_command_methods(std::vector<Method>& methods) {
  const Parameter npc{"npc", kInt};
  const Parameter point{"place", kVector2};
  const Parameter cell{"cell", kVector2i};
  const Parameter event{"event", kString};
  const Parameter value{"value", kFloat, 0.0};
  const Parameter sender{"sender", kInt, std::int64_t{-1}};
  methods.insert(methods.end(), {
                                    {"spawn", kInt, {{"state", kString}, point}, spawn},
                                    {"remove", kBool, {npc}, remove},
                                    {"place", kBool, {npc, point, {"facing", kAny, Variant()}}, place},
                                    {"take_over", kBool, {npc, {"controlled", kBool, true}}, take_over},
                                    {"steer", kBool, {npc, {"goal", kVector2}}, steer},
                                    {"stop", kBool, {npc}, stop},
                                    {"send", kBool, {npc, event, value, sender}, send},
                                    {"send_all", kBool, {{"selector", kString}, event, value, sender}, send_all},
                                    {"set_value", kBool, {npc, {"name", kString}, {"value", kAny}}, set_value},
                                    {"set_wall", kBool, {cell, {"wall", kBool, true}}, set_wall},
                                    {"set_terrain", kBool, {cell, {"terrain", kString}}, set_terrain},
                                });
}

}  // namespace npcsim::godot
