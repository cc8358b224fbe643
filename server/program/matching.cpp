#include "program/matching.hpp"

#include <deque>
#include <map>
#include <string>

namespace npcsim::program {
namespace {

using Likeness = std::vector<std::string>;

// Counterparts share at least the first kEssentials parts.
constexpr std::size_t kEssentials = 3;

Likeness likeness_of(const Program& program, TransitionId id) {
  const fsm::TransitionRow& row = program.table().transition(id);
  const TransitionCode& code = program.transitions[id];
  std::string cause = row.trigger == fsm::Trigger::Event ? program.event_name(row.event) : code.delay.whole_text();
  if (code.delay.tree.op == lang::Op::Constant) cause = std::to_string(code.delay.tree.immediate);
  return {program.table().state(row.source).full_name,
          std::to_string(static_cast<int>(row.trigger)),
          std::move(cause),
          row.target == kNoState ? "" : program.table().state(row.target).full_name,
          code.action.source.text,
          code.guard.source.text};
}

}  // namespace

std::vector<StateId> match_states(const Program& from, const Program& to) {
  std::vector<StateId> matches;
  matches.reserve(to.states.size());
  for (const fsm::StateRow& state : to.table().states()) {
    matches.push_back(from.table().find_state(state.full_name).value_or(kNoState));
  }
  return matches;
}

std::vector<TransitionId> match_transitions(const Program& from, const Program& to) {
  std::vector<TransitionId> matches(to.transitions.size(), kNoTransition);
  std::vector<bool> matched(from.transitions.size());
  for (std::size_t parts = kEssentials + 3; parts >= kEssentials; --parts) {
    const auto key = [parts](const Program& program, TransitionId id) {
      Likeness likeness = likeness_of(program, id);
      likeness.resize(parts);
      return likeness;
    };
    std::map<Likeness, std::deque<TransitionId>> unmatched;
    for (TransitionId id = 0; id < matched.size(); ++id) {
      if (!matched[id]) unmatched[key(from, id)].push_back(id);
    }
    for (TransitionId id = 0; id < matches.size(); ++id) {
      const auto alike = matches[id] == kNoTransition ? unmatched.find(key(to, id)) : unmatched.end();
      if (alike == unmatched.end() || alike->second.empty()) continue;
      matches[id] = alike->second.front();
      matched[matches[id]] = true;
      alike->second.pop_front();
    }
  }
  return matches;
}

}  // namespace npcsim::program
