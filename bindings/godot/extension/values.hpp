// Between Godot's values and the library's.
#pragma once

#include <npcsim.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "variant.hpp"

namespace npcsim::godot {

// Throws the library's last error.
void check(npcsim_status status);

// In GDScript, no NPC is -1.
npcsim_id to_id(const Variant& npc);
Variant from_id(npcsim_id npc);

npcsim_point to_point(const Variant& vector);
Vector2 from_point(npcsim_point point);
Color from_color(std::uint32_t color);

std::int64_t to_integer(const Variant& value, std::string_view what, std::int64_t lowest, std::int64_t highest);

// An NPC becomes its id, and a duration its seconds.
Variant from_value(const npcsim_value& value);
// A bare number becomes `numbers_as`; {npc = 3} and {seconds = 1.5} say for themselves. `name` will hold its text.
npcsim_value to_value(const Variant& value, npcsim_type numbers_as, std::string& name);
// A param's value, as `--set` takes it.
std::string to_expression(const Variant& value);

Variant from_description(const npcsim_description& description);

}  // namespace npcsim::godot
