// What a script will do cannot be foreseen, so whatever it mentions by name counts as used.
#include "inspect/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "inspect/lua_scan.hpp"

namespace npcsim::inspect {
namespace {

class Inspector {
 public:
  explicit Inspector(const program::Program& program)
      : program_(program),
        table_(program.table()),
        scripts_(scan_scripts(program.scenario)),
        hidden_by_(table_.transitions().size(), kNoTransition),
        tried_(table_.transitions().size()),
        reached_(table_.states().size()) {}

  std::vector<Diagnostic> run() {
    find_tried_transitions();
    warn_of_hidden_transitions();
    find_reached_states();
    warn_of_unreached_states();
    warn_of_unanswered_events();
    warn_of_unknown_states();
    warn_of_unused_names();
    warn_of_hopeless_calls();
    return std::move(warnings_);
  }

 private:
  StateId state_count() const { return static_cast<StateId>(table_.states().size()); }

  void warn(const Location& where, std::string message) {
    warnings_.push_back({where.file ? where : program_.scenario.where, std::move(message), Severity::Warning});
  }

  bool scripts_quote(const std::string& text) const { return scripts_.strings.contains(text); }
  bool scripts_mention(const std::string& name) const { return scripts_.names.contains(name) || scripts_quote(name); }

  bool is_certain(TransitionId id) const {
    const lang::Code& guard = program_.transitions[id].guard;
    return guard.empty() || guard.source.text == "true";
  }

  void try_chain(TransitionId id) {
    for (; id != kNoTransition && !tried_[id]; id = table_.transition(id).otherwise) {
      tried_[id] = true;
      if (!is_certain(id)) continue;
      for (TransitionId later = table_.transition(id).otherwise;
           later != kNoTransition && hidden_by_[later] == kNoTransition; later = table_.transition(later).otherwise) {
        hidden_by_[later] = id;
      }
      return;
    }
  }

  std::optional<Tick> fixed_delay(TransitionId id) const {
    const lang::Node& delay = program_.transitions[id].delay.tree;
    return delay.op == lang::Op::Constant ? std::optional(program_.ticks_in(delay.immediate)) : std::nullopt;
  }

  // A timer that is sure to leave the state cancels all that would fire after it.
  void try_timers(StateId state) {
    std::pair<Tick, TransitionId> first_to_leave{kNever, kNoTransition};
    for (const TransitionId id : table_.state(state).timers) {
      const fsm::TransitionRow& row = table_.transition(id);
      if (!is_certain(id) || row.target == kNoState || row.kept == state) continue;
      if (const std::optional<Tick> delay = fixed_delay(id)) first_to_leave = std::min(first_to_leave, {*delay, id});
    }
    for (const TransitionId id : table_.state(state).timers) {
      tried_[id] = std::pair(fixed_delay(id).value_or(0), id) <= first_to_leave;
      hidden_by_[id] = first_to_leave.second;
    }
  }

  void find_tried_transitions() {
    for (StateId state = 0; state < state_count(); ++state) {
      try_timers(state);
      if (table_.state(state).initial != kNoState) continue;
      try_chain(table_.state(state).first_next);
      for (EventId event = 0; event < table_.events().size(); ++event) try_chain(table_.answer(state, event));
    }
  }

  void warn_of_hidden_transitions() {
    for (TransitionId id = 0; id < tried_.size(); ++id) {
      if (tried_[id]) continue;
      warn(program_.transitions[id].where,
           fmt::format("this transition of '{}' is never taken: the one at {} always comes first",
                       table_.state(table_.transition(id).source).full_name,
                       to_string(program_.transitions[hidden_by_[id]].where)));
    }
  }

  // Clients and host programs may spawn any machine, so each one's root is a start.
  std::vector<StateId> starting_states() const {
    std::vector<StateId> starts(program_.usage.spawned.begin(), program_.usage.spawned.end());
    for (const program::SpawnRule& spawn : program_.spawns) starts.push_back(spawn.state);
    for (StateId state = 0; state < state_count(); ++state) {
      const fsm::StateRow& row = table_.state(state);
      if (row.parent == kNoState || scripts_quote(row.path) || scripts_quote(row.full_name)) starts.push_back(state);
    }
    return starts;
  }

  void find_reached_states() {
    std::vector<std::vector<StateId>> targets(reached_.size());
    for (TransitionId id = 0; id < tried_.size(); ++id) {
      const fsm::TransitionRow& row = table_.transition(id);
      if (tried_[id] && row.target != kNoState) targets[row.source].push_back(row.target);
    }
    for (std::vector<StateId> waiting = starting_states(); !waiting.empty();) {
      StateId state = table_.innermost(waiting.back());
      waiting.pop_back();
      for (; state != kNoState && !reached_[state]; state = table_.state(state).parent) {
        reached_[state] = true;
        waiting.insert(waiting.end(), targets[state].begin(), targets[state].end());
      }
    }
  }

  void warn_of_unreached_states() {
    for (StateId state = 0; state < state_count(); ++state) {
      const fsm::StateRow& row = table_.state(state);
      if (reached_[state] || !reached_[row.parent]) continue;
      warn(program_.states[state].where,
           fmt::format("the state '{}' is unreachable: nothing leads to it", row.full_name));
    }
  }

  void warn_if_unanswered(const std::string& event, const Location& where) {
    if (table_.find_event(event)) return;
    warn(where,
         fmt::format("the event '{}' is sent, but no state answers it{}", event, suggestion(event, table_.events())));
  }

  void warn_of_unanswered_events() {
    for (const auto& [event, where] : program_.usage.sendings) warn_if_unanswered(program_.event_name(event), where);
    for (const LuaLiteral& event : scripts_.events) warn_if_unanswered(event.text, event.where);
  }

  void warn_of_unknown_states() {
    std::vector<std::string> paths;
    for (const fsm::StateRow& row : table_.states()) {
      if (row.parent != kNoState) paths.push_back(row.path);
    }
    std::ranges::sort(paths);
    for (const LuaLiteral& state : scripts_.states) {
      if (std::ranges::binary_search(paths, state.text)) continue;
      warn(state.where, fmt::format("no machine has a state '{}'{}", state.text, suggestion(state.text, paths)));
    }
  }

  template <class IsRead>
  void warn_of_unused(std::string_view kind, const lang::NamedList<lang::Symbol>& symbols, IsRead is_read) {
    for (std::uint32_t number = 0; number < symbols.size(); ++number) {
      const lang::Symbol& symbol = symbols[number];
      if (is_read(number) || scripts_mention(symbol.name)) continue;
      warn(symbol.where, fmt::format("the {} '{}' is unused: nothing reads it", kind, symbol.name));
    }
  }

  void warn_of_unused_names() {
    const lang::Symbols& symbols = program_.symbols;
    const lang::Usage& usage = program_.usage;
    warn_of_unused("param", symbols.params, [&](std::uint32_t param) {
      return usage.params_read.contains(param) ||
             (symbols.params[param].name == "sight" && scripts_mention("IsSeeEnemy"));
    });
    warn_of_unused("world variable", symbols.world, [&](std::uint32_t variable) {
      // The classic calls use `catcher`.
      return usage.world_read.contains(variable) ||
             (symbols.world[variable].name == "catcher" && program_.scenario.has_scripts);
    });
    for (std::size_t machine = 0; machine < symbols.vars.size(); ++machine) {
      warn_of_unused("variable", symbols.vars[machine], [&](std::uint32_t var) {
        return usage.vars_read.contains({machine, lang::kFirstVarColumn + var});
      });
    }
  }

  void warn_of_hopeless_calls() {
    const nav::Grid& walls = program_.scenario.map->walls;
    for (const auto& [op, argument, where] : program_.usage.constant_calls) {
      if (op == lang::Op::Chance && argument > kOne) {
        warn(where, "this chance is always true: a probability lies between 0 and 1");
      }
      if (const Cell goal = cell_of(unpack_point(argument)); op == lang::Op::GoTo && !walls.open(goal)) {
        warn(where, fmt::format("this goes nowhere: cell ({}, {}) is {}", goal.x, goal.y,
                                walls.contains(goal) ? "a wall" : "off the map"));
      }
    }
  }

  const program::Program& program_;
  const fsm::Table& table_;
  LuaScan scripts_;
  std::vector<TransitionId> hidden_by_;  // by TransitionId, where it is not `tried_`
  std::vector<bool> tried_;              // by TransitionId: in some state, nothing certain comes before it
  std::vector<bool> reached_;            // by StateId
  std::vector<Diagnostic> warnings_;
};

}  // namespace

std::vector<Diagnostic> find_warnings(const program::Program& program) {
  std::vector<Diagnostic> warnings = Inspector(program).run();
  sort_diagnostics(warnings);
  return warnings;
}

}  // namespace npcsim::inspect
