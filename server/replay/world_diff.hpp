// The first field in which two worlds differ. Fields go by name, so the worlds may have different rules.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "sim/world.hpp"

namespace npcsim::replay {

// Nothing where a world lacks the field.
using FieldValue = std::variant<std::monostate, Value, std::string>;

struct Difference {
  Tick tick = 0;
  NpcId npc = kNoNpc;  // none for a field of the world
  std::string field;
  FieldValue a;
  FieldValue b;
};

// The lowest NPC that differs comes first, and the world's own fields last.
std::optional<Difference> first_difference(const sim::World& a, const sim::World& b);

}  // namespace npcsim::replay
