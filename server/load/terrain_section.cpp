#include "load/terrain_section.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace npcsim::load {
namespace {

Fixed factor_in(const TomlValue& value, Fixed lowest, std::string_view wanted) {
  const bool is_number = value.kind == TomlKind::Integer || value.kind == TomlKind::Decimal;
  const std::optional<Fixed> number = is_number ? parse_decimal(value.text.text, kOne) : std::nullopt;
  if (!number || *number < lowest || *number > to_fixed(64)) value.refuse(wanted);
  return *number;
}

program::TerrainChange read_terrain_change(const TomlValue& entry, Diagnostics& errors) {
  constexpr Fixed kSixteenth = kOne / nav::kUnitCost;
  program::TerrainChange change{entry.key};
  attempt(errors, [&] {
    if (!entry.is_table()) entry.refuse("a table such as { cost = 2 } or { walk = false }");
    check_keys(entry, {"cost", "speed", "walk", "see"}, errors);
    if (const TomlValue* cost = entry.find("cost")) {
      const Fixed exact = factor_in(*cost, kSixteenth, "a number from 0.0625 to 64");
      change.cost = static_cast<std::uint16_t>((exact + kSixteenth / 2) / kSixteenth);
    }
    if (const TomlValue* speed = entry.find("speed"))
      change.speed = factor_in(*speed, kOne / 64, "a number from 0.015625 to 64");
    if (const TomlValue* walk = entry.find("walk")) change.walk = walk->boolean();
    if (const TomlValue* see = entry.find("see")) change.see = see->boolean();
  });
  return change;
}

void apply_change(const program::TerrainChange& change, program::TerrainKind& kind) {
  nav::TerrainTraits& traits = kind.traits;
  traits.cost = change.cost.value_or(traits.cost);
  traits.walk = change.walk.value_or(traits.walk);
  traits.see = change.see.value_or(traits.see);
  kind.has_own_speed = kind.has_own_speed || change.speed.has_value();
  const Fixed inverse_cost = (kOne * nav::kUnitCost + traits.cost / 2) / traits.cost;
  traits.speed = change.speed.value_or(kind.has_own_speed ? traits.speed : inverse_cost);
}

}  // namespace

Terrains read_terrains(std::span<const TomlValue* const> entries, Diagnostics& errors) {
  Terrains terrains = program::Map().terrains;
  for (const TomlValue* entry : entries) {
    const SourceText& name = entry->key;
    if (terrains.size() == nav::kMaxTerrains) {
      errors.error(name.where, fmt::format("more than the limit of {} terrains", nav::kMaxTerrains));
      break;
    }
    if (name.text == terrains[nav::kGround].name || name.text == terrains[nav::kWall].name) {
      errors.error(name.where, fmt::format("'{}' is built in; give this terrain another name", name.text));
      continue;
    }
    terrains.push_back({name.text});
    apply_change(read_terrain_change(*entry, errors), terrains.back());
  }
  return terrains;
}

std::vector<program::TerrainChange> read_terrain_changes(const TomlValue& table, Diagnostics& errors) {
  std::vector<program::TerrainChange> changes;
  attempt(errors, [&] {
    if (!table.is_table()) table.refuse("a table such as { mud = { cost = 1.5 } }");
    changes.reserve(table.items.size());
    for (const TomlValue& entry : table.items) changes.push_back(read_terrain_change(entry, errors));
  });
  return changes;
}

std::vector<nav::TerrainTraits> changed_traits(const Terrains& terrains,
                                               std::span<const program::TerrainChange> changes, Diagnostics& errors) {
  Terrains changed = terrains;
  for (const program::TerrainChange& change : changes) {
    attempt(errors, [&] { apply_change(change, changed[find_terrain(terrains, change.name)]); });
  }
  std::vector<nav::TerrainTraits> traits(changed.size());
  std::ranges::transform(changed, traits.begin(), &program::TerrainKind::traits);
  return traits;
}

nav::TerrainId find_terrain(const Terrains& terrains, const SourceText& name) {
  const auto found = std::ranges::find(terrains, name.text, &program::TerrainKind::name);
  if (found != terrains.end()) return static_cast<nav::TerrainId>(found - terrains.begin());
  std::vector<std::string> known(terrains.size());
  std::ranges::transform(terrains, known.begin(), &program::TerrainKind::name);
  const std::string hint = suggestion(name.text, known);
  throw InputError(name.where, fmt::format("no terrain is called '{}'{}", name.text,
                                           hint.empty() ? "; add it under [terrain]" : hint));
}

}  // namespace npcsim::load
