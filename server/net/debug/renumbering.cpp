// Matching two programs by name.
#include "net/debug/renumbering.hpp"

#include <map>
#include <tuple>

namespace npcsim::net {
namespace {

using TransitionName = std::tuple<std::string_view, fsm::Trigger, std::string_view, std::string_view>;

TransitionName name_of(const fsm::Table& table, const fsm::TransitionRow& row) {
  return {table.state(row.source).full_name, row.trigger,
          row.event == kNoEvent ? std::string_view() : table.events()[row.event],
          row.target == kNoState ? std::string_view() : table.state(row.target).full_name};
}

}  // namespace

Renumbering::Renumbering(const program::Program& before, const program::Program& after) {
  for (const fsm::StateRow& row : before.table().states()) {
    const StateId now = after.table().find_state(row.full_name).value_or(kNoState);
    changes_any |= now != states.size();
    states.push_back(now);
  }

  std::multimap<TransitionName, TransitionId> unclaimed;
  for (const fsm::TransitionRow& row : after.table().transitions()) {
    unclaimed.emplace(name_of(after.table(), row), static_cast<TransitionId>(unclaimed.size()));
  }
  for (const fsm::TransitionRow& row : before.table().transitions()) {
    const auto [first, end] = unclaimed.equal_range(name_of(before.table(), row));
    const TransitionId now = first == end ? kNoTransition : first->second;
    if (first != end) unclaimed.erase(first);
    changes_any |= now != transitions.size();
    transitions.push_back(now);
  }
}

}  // namespace npcsim::net
