// Compares what the worlds would save, so that nothing which a hash covers is passed over. The most telling fields come
// first: a different state explains a different place, and that a different route.
#include "replay/world_diff.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "sim/state/state_reader.hpp"

namespace npcsim::replay {
namespace {

using Fields = std::vector<std::pair<std::string, FieldValue>>;

Value whole_number(std::uint64_t number) { return Value::number(to_fixed(static_cast<std::int64_t>(number))); }

std::string listed(const auto& elements, const auto& spell) {
  std::vector<std::string> parts;
  parts.reserve(std::size(elements));
  for (const auto& element : elements) parts.push_back(spell(element));
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

std::string spell_point(Point point) { return to_string(Value::point(point)); }
std::string spell_cell(Cell cell) { return fmt::format("({}, {})", cell.x, cell.y); }
std::string spell_due(Tick due) { return due == kNever ? "none" : fmt::format("tick {}", due); }

// Members are unpacked by position below, so that a new one fails to compile until it is compared.
class SavedWorld {
 public:
  // `exactly` adds what a hash covers but no result depends on, such as the order of variables.
  SavedWorld(const sim::World& world, bool exactly)
      : program_(*world.program()), state_(world.save()), exactly_(exactly) {
    sim::for_each_saved_npc(program_, state_, [&](const sim::SavedNpc& saved) { npcs_.push_back(saved); });
  }

  const std::vector<sim::SavedNpc>& npcs() const { return npcs_; }

  Fields fields_of(NpcId npc) const {
    const auto saved = std::ranges::lower_bound(npcs_, npc, {}, [](const sim::SavedNpc& one) { return one.record.id; });
    if (saved == npcs_.end() || saved->record.id != npc) return {{"exists", Value::boolean(false)}};
    const auto& [record, values, timers, histories, route] = *saved;
    const auto& [id, state, arrived, controlled, position, next_think, draws, route_points, progress, held, refused] =
        record;
    Fields fields{{"exists", Value::boolean(true)},
                  {"state", innermost_states(*saved)},
                  {"x", Value::number(position.x)},
                  {"y", Value::number(position.y)}};
    add_values(program_.machine_of(state), values, fields);
    const auto point_if_routed = [routed = route_points > 0](auto point) {
      return routed ? Value::point(*point) : Value::nil();
    };
    fields.insert(
        fields.end(),
        {{"controlled", Value::boolean(controlled)},
         {"route", listed(route.empty() ? route : route.subspan(1, route.size() - 2), spell_point)},
         {"arrived", Value::boolean(arrived)},
         {"held", held ? Value::point(centre_of(*held)) : Value::nil()},
         {"next_think", whole_number(next_think)},
         {"timers", listed(without_unused(timers, kNever), spell_due)},
         {"resumes", listed(without_unused(histories, kNoState), [&](StateId child) { return name_of(child); })},
         {"draws", whole_number(draws)},
         {"refused", Value::boolean(refused)},
         {"goal", point_if_routed(route.rbegin())},
         {"leg_start", point_if_routed(route.begin())},
         {"progress", whole_number(progress)}});
    add_body(id, fields);
    if (exactly_) {
      fields.emplace_back("columns", listed(program_.machine_of(state).columns,
                                            [](const program::ValueColumn& column) { return column.name; }));
      fields.emplace_back("entered_at", Value::duration(values[lang::kEnteredColumn]));
    }
    return fields;
  }

  // An optional field is not listed while it has its default.
  void fill_in_default(NpcId npc, const std::string& field, FieldValue& value) const {
    const auto saved = std::ranges::find(npcs_, npc, [](const sim::SavedNpc& one) { return one.record.id; });
    if (saved == npcs_.end() || !std::holds_alternative<std::monostate>(value)) return;
    const program::MachineCode& machine = program_.machine_of(saved->record.state);
    for (const program::ValueColumn& column : std::span(machine.columns).subspan(machine.required_columns)) {
      if (column.name == field) value = value_of(column, column.fallback);
    }
  }

  Fields own_fields() const {
    const auto& [seed, tick, next_id, transition_count, world, entered, taken, flipped_walls, changed_terrain, births,
                 npcs, values, timers, histories, route_points, bodies, movements] = state_;
    Fields fields;
    for (const lang::Symbol& variable : program_.symbols.world) {
      fields.emplace_back("world." + variable.name,
                          program_.symbols.value_of(variable.value.type, world[fields.size()]));
    }
    fields.emplace_back("spawning", listed(births, [&](const sim::Birth& birth) { return spell_birth(birth); }));
    fields.emplace_back("next_id", whole_number(next_id + births.size()));
    if (exactly_) {
      fields.emplace_back("world", listed(program_.symbols.world, [](const lang::Symbol& one) { return one.name; }));
      fields.emplace_back("changed_walls", listed(flipped_walls, spell_cell));
      fields.emplace_back("changed_terrain",
                          listed(changed_terrain, [](const nav::CellTerrain& one) { return spell_cell(one.cell); }));
    }
    return fields;
  }

 private:
  std::string name_of(StateId state) const {
    return state == kNoState ? "none" : program_.table().state(state).full_name;
  }

  std::string innermost_states(const sim::SavedNpc& saved) const {
    std::vector<std::string> names;
    for (std::uint32_t region = 0; region < program_.machine_of(saved.record.state).regions; ++region) {
      if (const StateId state = sim::innermost_in(program_, saved, region); state != kNoState)
        names.push_back(name_of(state));
    }
    return fmt::to_string(fmt::join(names, " "));
  }

  std::string spell_birth(const sim::Birth& birth) const {
    const auto& [state, place, parent, value] = birth;
    return fmt::format("{} at {} by {}{}", name_of(state), spell_point(place), to_string(Value::npc(parent)),
                       value == 0 ? "" : " with " + format_fixed(value));
  }

  void add_values(const program::MachineCode& machine, std::span<const std::int64_t> values, Fields& fields) const {
    for (std::size_t column = 0; column < values.size(); ++column) {
      const program::ValueColumn& about = machine.columns[column];
      if (column >= machine.required_columns && (values[column] == about.fallback || !about.is_hashed)) continue;
      const std::int64_t bits =
          column == lang::kEnteredColumn ? state_.tick * program_.tick_length - values[column] : values[column];
      fields.emplace_back(about.name, value_of(about, bits));
    }
  }

  void add_body(NpcId npc, Fields& fields) const {
    const auto body = std::ranges::lower_bound(state_.bodies, npc, {}, &sim::BodyRecord::npc);
    if (body == state_.bodies.end() || body->npc != npc) return;
    const auto words = std::bit_cast<sim::BodyWords>(*body);
    for (std::size_t word = 1; word < words.size(); ++word)
      fields.emplace_back(fmt::format("body.{}", sim::kBodyWordNames[word]), Value::number(to_fixed(words[word])));
  }

  FieldValue value_of(const program::ValueColumn& column, std::int64_t bits) const {
    if (column.role == program::ColumnRole::RegionState) return name_of(static_cast<StateId>(bits));
    return program_.value_in(column, bits);
  }

  template <class Element>
  std::vector<Element> without_unused(std::span<const Element> all, Element unused) const {
    std::vector<Element> kept(all.begin(), all.end());
    if (!exactly_) std::erase(kept, unused);
    return kept;
  }

  const program::Program& program_;
  sim::WorldState state_;
  bool exactly_;
  std::vector<sim::SavedNpc> npcs_;
};

// A variable may share its name with a field, so the nth of a name is compared with the nth.
FieldValue counterpart(const Fields& own, std::size_t place, const Fields& other) {
  const std::string& name = own[place].first;
  if (own.size() == other.size() && other[place].first == name) return other[place].second;
  auto earlier = std::ranges::count(std::span(own).first(place), name, &Fields::value_type::first);
  for (const auto& [each, value] : other) {
    if (each == name && earlier-- == 0) return value;
  }
  return {};
}

std::optional<Difference> compare_fields(Tick tick, NpcId npc, const Fields& a, const Fields& b) {
  if (a == b) return std::nullopt;
  for (std::size_t place = 0; place < a.size(); ++place) {
    const FieldValue other = counterpart(a, place, b);
    if (other != a[place].second) return Difference{tick, npc, a[place].first, a[place].second, other};
  }
  for (std::size_t place = 0; place < b.size(); ++place) {
    const FieldValue other = counterpart(b, place, a);
    if (other != b[place].second) return Difference{tick, npc, b[place].first, other, b[place].second};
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
      return Difference{tick, kNoNpc, "wall" + spell_cell(cell), Value::boolean(!a.open(cell)),
                        Value::boolean(!b.open(cell))};
    }
  }
  return std::nullopt;
}

// For maps of one size.
std::optional<Difference> compare_terrain(const sim::World& a, const sim::World& b) {
  const auto name_in = [](const sim::World& world, Cell cell) -> const std::string& {
    return world.program()->scenario.map->terrains[world.ground().terrain(cell)].name;
  };
  const auto is_plain = [](const sim::World& world) { return world.program()->scenario.map->terrains.size() == 2; };
  if (is_plain(a) && is_plain(b)) return std::nullopt;
  for (Cell cell; cell.y < a.walls().height(); ++cell.y) {
    for (cell.x = 0; cell.x < a.walls().width(); ++cell.x) {
      if (name_in(a, cell) != name_in(b, cell))
        return Difference{a.tick(), kNoNpc, "terrain" + spell_cell(cell), name_in(a, cell), name_in(b, cell)};
    }
  }
  return std::nullopt;
}

std::optional<Difference> compare_saved(Tick tick, const SavedWorld& a, const SavedWorld& b) {
  std::vector<NpcId> ids;
  for (const SavedWorld* side : {&a, &b}) {
    for (const sim::SavedNpc& saved : side->npcs()) ids.push_back(saved.record.id);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  for (const NpcId npc : ids) {
    std::optional<Difference> difference = compare_fields(tick, npc, a.fields_of(npc), b.fields_of(npc));
    if (!difference) continue;
    a.fill_in_default(npc, difference->field, difference->a);
    b.fill_in_default(npc, difference->field, difference->b);
    return difference;
  }
  return compare_fields(tick, kNoNpc, a.own_fields(), b.own_fields());
}

}  // namespace

std::optional<Difference> first_difference(const sim::World& a, const sim::World& b) {
  if (auto difference = compare_saved(a.tick(), {a, false}, {b, false})) return difference;
  if (auto difference = compare_walls(a.tick(), a.walls(), b.walls())) return difference;
  if (auto difference = compare_terrain(a, b)) return difference;
  return a.hash() == b.hash() ? std::nullopt : compare_saved(a.tick(), {a, true}, {b, true});
}

}  // namespace npcsim::replay
