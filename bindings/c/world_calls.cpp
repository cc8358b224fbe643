// Making, stepping, changing and saving worlds.
#include "handles.hpp"
#include "values.hpp"

namespace npcsim::c {
namespace {

WorldOptions world_options_from(const npcsim_world_options* given) {
  if (given == nullptr) return {};
  require_size(given->size, sizeof *given, "npcsim_world_defaults");
  return {given->seed, given->threads, given->halt_failing_npcs != 0, given->list_transitions != 0};
}

std::string_view save_from(const void* bytes, std::size_t size) {
  return {list_of(static_cast<const char*>(bytes), size, "bytes").data(), size};
}

Vec2 centre_from(std::int32_t x, std::int32_t y) { return {x + 0.5, y + 0.5}; }

void set_variable(World& world, npcsim_id npc, const char* name, const npcsim_value& value) {
  if (value.type == NPCSIM_NAME) {
    const char* text = text_of(value.name, "the value's name");
    npc == NPCSIM_NO_NPC ? world.set_world_name(name, text) : world.set_name(npc, name, text);
  } else {
    npc == NPCSIM_NO_NPC ? world.set_world(name, datum_from(value)) : world.set(npc, name, datum_from(value));
  }
}

}  // namespace

extern "C" {

npcsim_status npcsim_world_defaults(npcsim_world_options* options, size_t size) {
  return guarded([&] {
    require_size(size, sizeof *options, "npcsim_world_defaults");
    required(options, "options") = {.size = size, .seed = 1, .threads = 1, .list_transitions = 1};
  });
}

npcsim_status npcsim_world_create(npcsim_scenario* scenario, const npcsim_world_options* options,
                                  npcsim_world** world) {
  return guarded([&] {
    npcsim_world*& result = required(world, "world");
    result = add_world(World(find_scenario(scenario)->scenario, world_options_from(options)));
  });
}

npcsim_status npcsim_world_destroy(npcsim_world* world) {
  return guarded([&] { destroy_world(world); });
}

npcsim_status npcsim_world_step(npcsim_world* world) {
  return with_world(world, [](HeldWorld& held) { held.to_advance().step(); });
}

npcsim_status npcsim_world_spawn(npcsim_world* world, const char* state, const npcsim_point* place, npcsim_id* npc) {
  return with_world(world, [&](HeldWorld& held) {
    const npcsim_id id = held.world.spawn(text_of(state, "state"), vec2_from(required(place, "place")));
    if (npc != nullptr) *npc = id;
  });
}

npcsim_status npcsim_world_remove(npcsim_world* world, npcsim_id npc) {
  return with_world(world, [&](HeldWorld& held) { held.world.remove(npc); });
}

npcsim_status npcsim_world_place(npcsim_world* world, npcsim_id npc, const npcsim_point* place, const double* facing) {
  return with_world(world, [&](HeldWorld& held) {
    held.world.place(npc, vec2_from(required(place, "place")),
                     facing != nullptr ? std::optional(*facing) : std::nullopt);
  });
}

npcsim_status npcsim_world_take_over(npcsim_world* world, npcsim_id npc, int32_t controlled) {
  return with_world(world, [&](HeldWorld& held) { held.world.take_over(npc, controlled != 0); });
}

npcsim_status npcsim_world_steer(npcsim_world* world, npcsim_id npc, const npcsim_point* goal) {
  return with_world(world, [&](HeldWorld& held) {
    held.world.steer(npc, goal != nullptr ? std::optional(vec2_from(*goal)) : std::nullopt);
  });
}

npcsim_status npcsim_world_send(npcsim_world* world, npcsim_id npc, const char* event, double value) {
  return npcsim_world_send_as(world, NPCSIM_NO_NPC, npc, event, value);
}

npcsim_status npcsim_world_send_all(npcsim_world* world, const char* selector, const char* event, double value) {
  return npcsim_world_send_all_as(world, NPCSIM_NO_NPC, selector, event, value);
}

npcsim_status npcsim_world_send_as(npcsim_world* world, npcsim_id sender, npcsim_id npc, const char* event,
                                   double value) {
  return with_world(world, [&](HeldWorld& held) { held.world.send_as(sender, npc, text_of(event, "event"), value); });
}

npcsim_status npcsim_world_send_all_as(npcsim_world* world, npcsim_id sender, const char* selector, const char* event,
                                       double value) {
  return with_world(world, [&](HeldWorld& held) {
    held.world.send_all_as(sender, text_of(selector, "selector"), text_of(event, "event"), value);
  });
}

npcsim_status npcsim_world_set(npcsim_world* world, npcsim_id npc, const char* name, const npcsim_value* value) {
  return with_world(
      world, [&](HeldWorld& held) { set_variable(held.world, npc, text_of(name, "name"), required(value, "value")); });
}

npcsim_status npcsim_world_set_wall(npcsim_world* world, int32_t x, int32_t y, int32_t wall) {
  return with_world(world, [&](HeldWorld& held) { held.world.set_wall(centre_from(x, y), wall != 0); });
}

npcsim_status npcsim_world_set_terrain(npcsim_world* world, int32_t x, int32_t y, const char* terrain) {
  return with_world(world,
                    [&](HeldWorld& held) { held.world.set_terrain(centre_from(x, y), text_of(terrain, "terrain")); });
}

npcsim_status npcsim_world_set_param(npcsim_world* world, const char* name, const char* value) {
  return with_world(
      world, [&](HeldWorld& held) { held.to_advance().set_param(text_of(name, "name"), text_of(value, "value")); });
}

npcsim_status npcsim_world_reload(npcsim_world* world, npcsim_scenario* scenario) {
  return with_world(world, [&](HeldWorld& held) { held.to_advance().reload(find_scenario(scenario)->scenario); });
}

npcsim_status npcsim_world_save(npcsim_world* world, const void** bytes, size_t* size) {
  return with_world(world, [&](HeldWorld& held) {
    const void*& first = required(bytes, "bytes");
    size_t& length = required(size, "size");
    held.save = held.world.save();
    first = held.save.data();
    length = held.save.size();
  });
}

npcsim_status npcsim_world_load(npcsim_scenario* scenario, const npcsim_world_options* options, const void* bytes,
                                size_t size, npcsim_world** world) {
  return guarded([&] {
    npcsim_world*& result = required(world, "world");
    result =
        add_world(World::load(find_scenario(scenario)->scenario, save_from(bytes, size), world_options_from(options)));
  });
}

npcsim_status npcsim_world_restore(npcsim_world* world, const void* bytes, size_t size) {
  return with_world(world, [&](HeldWorld& held) { held.to_advance().restore(save_from(bytes, size)); });
}

}  // extern "C"
}  // namespace npcsim::c
