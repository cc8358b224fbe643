#include "lang/symbols.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace npcsim::lang {

std::optional<StateId> Symbols::find_selector(std::string_view name, std::optional<std::size_t> machine) const {
  if (machine) {
    const std::string& root = table.state(table.root(*machine)).full_name;
    if (const auto own = table.find_state(fmt::format("{}.{}", root, name))) return own;
  }
  if (const auto found = table.find_state(name)) return found;
  return name == "any" ? std::optional(kAnyState) : std::nullopt;
}

std::string Symbols::unknown_selector(std::string_view name, std::optional<std::size_t> machine) const {
  std::vector<std::string> known{"any"};
  std::string hint;
  for (const fsm::StateRow& state : table.states()) {
    known.push_back(state.full_name);
    if (machine == state.machine) known.push_back(state.path);
    if (hint.empty() && state.full_name.ends_with(fmt::format(".{}", name))) {
      hint = fmt::format("; did you mean '{}'?", state.full_name);
    }
  }
  return fmt::format("no machine or state is called '{}'{}", name, hint.empty() ? suggestion(name, known) : hint);
}

std::string Symbols::unknown_place(std::string_view name) const {
  if (ambiguous_places.contains(name)) {
    return fmt::format("several objects are called '{}'; give the one that you mean a name of its own", name);
  }
  return fmt::format("no place is called '{}'{}", name, suggestion(name, places.names()));
}

std::int64_t Symbols::add_enum_value(std::uint32_t enumeration, std::string_view name) {
  const auto bits = static_cast<std::int64_t>(hash_text(name));
  if (enums.edit(enumeration).bits.insert(bits).second) enums.edit(enumeration).values.emplace_back(name);
  enum_names.try_emplace(bits, name);
  return bits;
}

std::int64_t Symbols::add_area(std::string_view name, CellBox cells, std::span<const Point> points) {
  const std::int64_t bits = add_enum_value(area_enum, name);
  areas[bits] = {cells, centre_of({(cells.first.x + cells.last.x) >> 1, (cells.first.y + cells.last.y) >> 1}), points};
  return bits;
}

std::string Symbols::name_of(std::int64_t enum_bits) const {
  const auto found = enum_names.find(enum_bits);
  return found == enum_names.end() ? "?" : found->second;
}

std::string Symbols::describe_enum(std::uint32_t enumeration) const {
  constexpr std::size_t kMostListed = 8;
  if (enumeration == area_enum) return "an area";
  const std::span<const std::string> values = enums[enumeration].values;
  return fmt::format("a value of the enum '{}' ({}{})", enums[enumeration].name,
                     fmt::join(values.first(std::min(values.size(), kMostListed)), ", "),
                     values.size() > kMostListed ? ", ..." : "");
}

EventId NameUsage::note_sending(const std::string& event, const Location& where, StateId receivers) {
  std::optional<std::uint32_t> number = events.find(event);
  if (!number && events.size() >= kNoEvent) {
    throw InputError(where, fmt::format("a scenario may name at most {} events", kNoEvent));
  }
  if (!number) number = events.add({event});
  sendings.push_back({static_cast<EventId>(*number), where, receivers});
  return sendings.back().event;
}

}  // namespace npcsim::lang
