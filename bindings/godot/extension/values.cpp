#include "values.hpp"

#include <array>
#include <charconv>

namespace npcsim::godot {
namespace {

Variant from_texts(const char* const* texts, std::size_t count) {
  Variant all = Variant::make(kStrings);
  for (const char* text : std::span(texts, count)) all.call("append", {text});
  return all;
}

npcsim_value number_as(const Variant& value, npcsim_type type) {
  if (type != NPCSIM_NPC) return {.type = type, .number = value.as(kFloat, "a number").real()};
  const npcsim_id npc = to_id(value);
  return {.type = npc == NPCSIM_NO_NPC ? NPCSIM_NIL : NPCSIM_NPC, .npc = npc};
}

}  // namespace

void check(npcsim_status status) {
  if (status != NPCSIM_OK) throw Failure(npcsim_last_error());
}

std::int64_t to_integer(const Variant& value, std::string_view what, std::int64_t lowest, std::int64_t highest) {
  const std::int64_t number = value.as(kInt, what).integer();
  if (number < lowest || number > highest) {
    throw Failure(std::string(what) + " must be from " + std::to_string(lowest) + " to " + std::to_string(highest) +
                  ", not " + std::to_string(number));
  }
  return number;
}

npcsim_id to_id(const Variant& npc) {
  return static_cast<npcsim_id>(to_integer(npc, "an NPC's id", -1, std::int64_t{NPCSIM_NO_NPC} - 1));
}

Variant from_id(npcsim_id npc) { return npc == NPCSIM_NO_NPC ? std::int64_t{-1} : std::int64_t{npc}; }

npcsim_point to_point(const Variant& vector) {
  const Vector2 point = vector.as(kVector2, "a place").vector();
  return {point.x, point.y};
}

Vector2 from_point(npcsim_point point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

Color from_color(std::uint32_t color) {
  const auto part = [&](unsigned shift) { return static_cast<float>((color >> shift) & 0xFFU) / 255; };
  return {part(16), part(8), part(0), 1};
}

Variant from_value(const npcsim_value& value) {
  switch (value.type) {
    case NPCSIM_BOOLEAN: return value.number != 0;
    case NPCSIM_NUMBER:
    case NPCSIM_DURATION: return value.number;
    case NPCSIM_POINT: return from_point(value.point);
    case NPCSIM_NPC: return from_id(value.npc);
    case NPCSIM_NAME: return value.name;
    default: return {};
  }
}

npcsim_value to_value(const Variant& value, npcsim_type numbers_as, std::string& name) {
  switch (value.type()) {
    case kNil: return {};
    case kBool: return {.type = NPCSIM_BOOLEAN, .number = value.boolean() ? 1.0 : 0.0};
    case kInt:
    case kFloat: return number_as(value, numbers_as);
    case kVector2:
    case kVector2i: return {.type = NPCSIM_POINT, .point = to_point(value)};
    case kString:
    case kStringName: name = value.as(kString, "a name").text(); return {.type = NPCSIM_NAME, .name = name.c_str()};
    case kDictionary:
      if (const auto entries = value.entries(); entries.size() == 1) {
        if (entries[0].first == "npc") return number_as(entries[0].second, NPCSIM_NPC);
        if (entries[0].first == "seconds") return number_as(entries[0].second, NPCSIM_DURATION);
      }
      throw Failure("a Dictionary as a value must be {npc = id} or {seconds = number}");
    default: throw Failure("a scenario has no values of type " + value.type_name());
  }
}

std::string to_expression(const Variant& value) {
  if (value.type() == kBool) return value.boolean() ? "true" : "false";
  if (value.type() == kInt) return std::to_string(value.integer());
  if (value.type() != kFloat) return value.as(kString, "a param that is no number or boolean").text();
  std::array<char, 400> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), value.real(), std::chars_format::fixed).ptr};
}

Variant from_description(const npcsim_description& it) {
  constexpr std::array kTypeNames{"npc", "boolean", "number", "duration", "point", "npc", "name"};
  const auto name_of = [&](npcsim_state_id state) { return state == NPCSIM_NO_STATE ? "" : it.states[state].name; };
  const Variant states = Variant::make(kArray);
  for (const npcsim_state& state : std::span(it.states, it.state_count)) {
    states.call("append", {Variant::dictionary({{"name", state.name},
                                                {"color", from_color(state.color)},
                                                {"machine", name_of(state.machine)},
                                                {"parent", name_of(state.parent)}})});
  }
  const Variant variables = Variant::make(kArray);
  for (const npcsim_variable& variable : std::span(it.variables, it.variable_count)) {
    variables.call("append", {Variant::dictionary({{"name", variable.name},
                                                   {"machine", name_of(variable.machine)},
                                                   {"type", kTypeNames.at(static_cast<std::size_t>(variable.type))},
                                                   {"values", from_texts(variable.values, variable.value_count)},
                                                   {"writable", variable.writable != 0}})});
  }
  const Variant terrains = Variant::make(kArray);
  for (const npcsim_terrain& terrain : std::span(it.terrains, it.terrain_count)) {
    terrains.call(
        "append",
        {Variant::dictionary({{"name", terrain.name}, {"walk", terrain.walk != 0}, {"see", terrain.see != 0}})});
  }
  Variant params = Variant::make(kDictionary);
  for (const npcsim_param& param : std::span(it.params, it.param_count)) params.set(param.name, param.value);
  return Variant::dictionary({{"name", it.name},
                              {"tick_seconds", it.tick_seconds},
                              {"size", Vector2i{it.width, it.height}},
                              {"states", states},
                              {"variables", variables},
                              {"terrains", terrains},
                              {"params", params},
                              {"events", from_texts(it.events, it.event_count)},
                              {"warnings", from_texts(it.warnings, it.warning_count)}});
}

}  // namespace npcsim::godot
