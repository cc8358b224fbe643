// Lists fields with the most telling first: a different state explains a different place, and that a different route.
#include "replay/world_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace npcsim::replay {
namespace {

using Fields = std::vector<std::pair<std::string, FieldValue>>;

Value whole_number(std::uint64_t number) { return Value::number(to_fixed(static_cast<std::int64_t>(number))); }

template <class Element>
std::string listed(const std::vector<Element>& elements, const auto& spell) {
  std::string text;
  for (const Element& element : elements) text += (text.empty() ? "" : ", ") + spell(element);
  return text.empty() ? "none" : text;
}

std::string spell_point(Point point) { return to_string(Value::point(point)); }

Fields fields_of(const sim::World& world, NpcId id) {
  const std::optional<sim::NpcReport> npc = world.report(id);
  if (!npc) return {{"exists", Value::boolean(false)}};
  const auto state_name = [&](StateId state) {
    return state == kNoState ? "none" : world.program()->table().state(state).full_name;
  };
  Fields fields{{"exists", Value::boolean(true)},
                {"state", state_name(npc->state)},
                {"x", Value::number(npc->position.x)},
                {"y", Value::number(npc->position.y)}};
  for (const auto& [name, value] : npc->values) fields.emplace_back(name, value);
  fields.insert(fields.end(),
                {{"controlled", Value::boolean(npc->controlled)},
                 {"route", listed(npc->route, spell_point)},
                 {"arrived", Value::boolean(npc->arrived)},
                 {"held", npc->held ? Value::point(centre_of(*npc->held)) : Value::nil()},
                 {"next_think", whole_number(npc->next_think)},
                 {"timers", listed(npc->timers, [](const auto& timer) { return fmt::format("tick {}", timer.due); })},
                 {"resumes", listed(npc->resumes, state_name)},
                 {"draws", whole_number(npc->draws)}});
  return fields;
}

Fields fields_of(const sim::World& world) {
  const fsm::Table& table = world.program()->table();
  const auto spell_birth = [&](const sim::Birth& birth) {
    return table.state(birth.state).full_name + " at " + spell_point(birth.place);
  };
  Fields fields;
  for (const auto& [name, value] : world.world_variables()) fields.emplace_back("world." + name, value);
  fields.emplace_back("spawning", listed(world.save().births, spell_birth));
  fields.emplace_back("next_id", whole_number(world.next_id()));
  return fields;
}

FieldValue value_in(const Fields& fields, std::size_t likely_place, const std::string& name) {
  if (likely_place < fields.size() && fields[likely_place].first == name) return fields[likely_place].second;
  const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
  return found == fields.end() ? FieldValue() : found->second;
}

std::optional<Difference> compare_fields(Tick tick, NpcId npc, const Fields& a, const Fields& b) {
  for (const Fields* side : {&a, &b}) {
    for (std::size_t place = 0; place < side->size(); ++place) {
      const std::string& name = (*side)[place].first;
      Difference difference{tick, npc, name, value_in(a, place, name), value_in(b, place, name)};
      if (difference.a != difference.b) return difference;
    }
  }
  return std::nullopt;
}

std::optional<Difference> compare_walls(Tick tick, const nav::Grid& a, const nav::Grid& b) {
  if (a.width() != b.width() || a.height() != b.height()) {
    const auto size = [](const nav::Grid& grid) { return fmt::format("{} x {}", grid.width(), grid.height()); };
    return Difference{tick, kNoNpc, "map size", size(a), size(b)};
  }
  if (a == b) return std::nullopt;
  for (Cell cell; cell.y < a.height(); ++cell.y) {
    for (cell.x = 0; cell.x < a.width(); ++cell.x) {
      if (a.open(cell) == b.open(cell)) continue;
      return Difference{tick, kNoNpc, fmt::format("wall({}, {})", cell.x, cell.y), Value::boolean(!a.open(cell)),
                        Value::boolean(!b.open(cell))};
    }
  }
  return std::nullopt;
}

std::vector<NpcId> ids_in_either(const sim::World& a, const sim::World& b) {
  std::vector<NpcId> ids(a.npcs().id.begin(), a.npcs().id.end());
  ids.insert(ids.end(), b.npcs().id.begin(), b.npcs().id.end());
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace

std::optional<Difference> first_difference(const sim::World& a, const sim::World& b) {
  for (const NpcId npc : ids_in_either(a, b)) {
    if (auto difference = compare_fields(a.tick(), npc, fields_of(a, npc), fields_of(b, npc))) return difference;
  }
  if (auto difference = compare_fields(a.tick(), kNoNpc, fields_of(a), fields_of(b))) return difference;
  return compare_walls(a.tick(), a.walls(), b.walls());
}

}  // namespace npcsim::replay
