#include "program/lineage.hpp"

#include <map>
#include <tuple>

namespace npcsim::program {

bool is_same_place(const Location& a, const Location& b) {
  return a.file && b.file && a.line == b.line && a.column == b.column && a.file->path == b.file->path;
}

std::optional<std::size_t> base_machine(const Program& program, std::size_t machine) {
  const std::optional<StateId> root = program.table().find_state(program.scenario.settings[machine].extends.text);
  if (!root) return std::nullopt;
  return program.table().state(*root).machine;
}

std::vector<StateId> base_states(const Program& program) {
  std::vector<StateId> bases;
  bases.reserve(program.states.size());
  for (const fsm::StateRow& row : program.table().states()) {
    const std::string& base = program.scenario.settings[row.machine].extends.text;
    const std::string name = row.path.empty() ? base : base + "." + row.path;
    bases.push_back(base.empty() ? kNoState : program.table().find_state(name).value_or(kNoState));
  }
  return bases;
}

std::vector<TransitionId> base_transitions(const Program& program) {
  const auto key_in = [&](StateId state, TransitionId id) {
    const Location& where = program.transitions[id].where;
    return std::tuple(state, where.line, where.column, where.file ? std::string_view(where.file->path) : "");
  };
  std::map<decltype(key_in(0, 0)), TransitionId> written;
  for (TransitionId id = 0; id < program.transitions.size(); ++id) {
    const StateId source = program.table().transition(id).source;
    if (!program.symbols.heirs[source].empty()) written.emplace(key_in(source, id), id);
  }
  const std::vector<StateId> states = base_states(program);
  std::vector<TransitionId> bases(program.transitions.size(), kNoTransition);
  for (TransitionId id = 0; id < bases.size(); ++id) {
    const auto found = written.find(key_in(states[program.table().transition(id).source], id));
    if (found != written.end()) bases[id] = found->second;
  }
  return bases;
}

}  // namespace npcsim::program
