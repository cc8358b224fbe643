#include "lang/symbols.hpp"

#include <fmt/core.h>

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

EventId Usage::note_sending(const std::string& event, const Location& where) {
  std::optional<std::uint32_t> number = events.find(event);
  if (!number && events.size() >= kNoEvent) {
    throw InputError(where, fmt::format("a scenario may name at most {} events", kNoEvent));
  }
  if (!number) number = events.add({event});
  sendings.push_back({static_cast<EventId>(*number), where});
  return sendings.back().event;
}

}  // namespace npcsim::lang
