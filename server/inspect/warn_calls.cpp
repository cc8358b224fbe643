// Events that nobody answers, goals that cannot be stood on, and claims that nobody made.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "inspect/findings.hpp"
#include "lang/builtins.hpp"

namespace npcsim::inspect {
namespace {

// Gathers the verdicts on each copy of a text, and warns if all are against it.
class Jury {
 public:
  // An empty complaint clears the text. `matter` tells apart what one place is judged for.
  void add(const Location& where, std::string_view matter, std::string complaint) {
    Location written = without_inheritance(where);
    const bool is_original = !where.via || (written.via && *written.via == *where.via);
    const std::string key = fmt::format("{} {} {}", to_string(written), written.via ? *written.via : "", matter);
    const auto [verdict, is_new] = verdicts_.try_emplace(key);
    if (is_new || complaint.empty() || (is_original && !verdict->second.message.empty()))
      verdict->second = {std::move(written), std::move(complaint)};
  }

  void report(Findings& findings) const {
    for (const auto& [key, verdict] : verdicts_) {
      if (!verdict.message.empty()) findings.warn(verdict.where, verdict.message);
    }
  }

 private:
  std::map<std::string, Diagnostic> verdicts_;
};

class EventSurvey {
 public:
  explicit EventSurvey(const program::Program& program)
      : program_(program), table_(program.table()), answerers_(table_.events().size()) {
    for (const fsm::TransitionRow& row : table_.transitions()) {
      if (row.trigger == fsm::Trigger::Event) answerers_[row.event].insert(table_.state(row.source).machine);
    }
  }

  // Empty if there is none. A receiver may change its state before the event arrives, so its whole machine counts.
  std::string complaint(const std::string& event, StateId receivers) const {
    const std::optional<EventId> id = table_.find_event(event);
    if (!id) {
      return fmt::format("the event '{}' is sent, but no state answers it{}", event,
                         suggestion(event, table_.events()));
    }
    const auto answers = [&](StateId state) { return answerers_[*id].contains(table_.state(state).machine); };
    if (receivers == lang::kAnyState || answers(receivers)) return {};
    if (std::ranges::any_of(program_.symbols.heirs[receivers], answers)) return {};
    return fmt::format("the event '{}' is sent to '{}', but no state of that machine answers it, as '{}' would", event,
                       program_.machine_name(receivers), program_.scenario.machines[*answerers_[*id].begin()].name());
  }

 private:
  const program::Program& program_;
  const fsm::Table& table_;
  std::vector<std::set<std::size_t>> answerers_;  // the machines, by EventId
};

// One for each machine that runs the call, where that is known.
std::vector<StateId> receivers_of(const program::Program& program, const LuaLiteral& event) {
  const fsm::Table& table = program.table();
  std::vector<StateId> receivers;
  for (std::size_t machine = 0; machine < program.machines.size(); ++machine) {
    if (!event.receivers.empty()) {
      receivers.push_back(program.symbols.find_selector(event.receivers, machine).value_or(lang::kAnyState));
    } else if (const auto state = table.find_state(program.scenario.machines[machine].name() + "." + event.own_move_of);
               state && program.states[*state].think_function) {
      receivers.push_back(*state);
    }
  }
  if (receivers.empty()) receivers.push_back(lang::kAnyState);
  return receivers;
}

// Ids count through the spawns.
void warn_of_inputs_by_id(Findings& findings, const EventSurvey& survey) {
  const program::Program& program = findings.program;
  std::map<std::uint64_t, StateId> by_end;
  for (std::uint64_t end = 0; const program::SpawnRule& spawn : program.spawns)
    by_end.try_emplace(end += spawn.count, spawn.state);
  for (const program::InputRule& input : program.inputs) {
    const auto spawn = input.id ? by_end.upper_bound(*input.id) : by_end.end();
    if (spawn == by_end.end() || input.event >= program.table().events().size()) continue;
    std::string complaint = survey.complaint(program.event_name(input.event), spawn->second);
    if (!complaint.empty()) findings.warn(input.where, std::move(complaint));
  }
}

void warn_of_unanswered_events(Findings& findings, const EventSurvey& survey) {
  const program::Program& program = findings.program;
  Jury jury;
  for (const auto& [event, where, receivers] : program.usage.sendings) {
    jury.add(where, program.event_name(event), survey.complaint(program.event_name(event), receivers));
  }
  for (const LuaLiteral& event : findings.scripts.events) {
    for (const StateId receivers : receivers_of(program, event))
      jury.add(event.where, event.text, survey.complaint(event.text, receivers));
  }
  jury.report(findings);
  warn_of_inputs_by_id(findings, survey);
}

// Empty if the machine can stand there.
std::string why_no_goal(const program::Program& program, std::size_t machine, Cell goal, bool ground_changes) {
  const program::Map& map = *program.scenario.map;
  const std::string start = fmt::format("this goes nowhere: cell ({}, {}) is", goal.x, goal.y);
  if (!map.walls.contains(goal)) return start + " off the map";
  const nav::TerrainId terrain = map.terrain_at(goal);
  if (ground_changes || program.machines[machine].terrain[terrain].walk) return {};
  if (terrain == nav::kWall) return start + " a wall";
  return fmt::format("{} {}, where '{}' cannot walk", start, map.terrains[terrain].name,
                     program.scenario.machines[machine].name());
}

void warn_of_hopeless_constants(Findings& findings) {
  const program::Program& program = findings.program;
  const bool ground_changes =
      findings.scripts_mention("set_terrain") ||
      std::ranges::any_of(program.usage.calls, [](const auto& call) { return call.second == lang::Op::SetTerrain; });
  std::set<std::size_t> spawned;
  for (const StateId state : program.usage.spawned) spawned.insert(program.table().state(state).machine);
  for (const program::SpawnRule& spawn : program.spawns) spawned.insert(program.table().state(spawn.state).machine);

  Jury jury;
  for (const auto& [op, argument, where, machine] : program.usage.constant_calls) {
    if (op == lang::Op::Chance && argument > kOne) {
      jury.add(where, "", "this chance is always true: a probability lies between 0 and 1");
    }
    if (op == lang::Op::Stuck && machine) {
      const bool has_body = program.machines[*machine].field_columns[lang::kRadiusField] != lang::kNoColumn;
      jury.add(where, "", has_body ? "" : "stuck() is always false, since this machine has no 'radius'");
    }
    if (op != lang::Op::GoTo || !machine) continue;
    std::string complaint = why_no_goal(program, *machine, cell_of(unpack_point(argument)), ground_changes);
    // One that is spawned stands or falls alone, whatever the rest of its family can walk on.
    if (spawned.contains(*machine) && !complaint.empty()) jury.add(where, "spawned", complaint);
    jury.add(where, "", std::move(complaint));
  }
  jury.report(findings);
}

// The compiler does not know what `claimed` is, since a claim's code may come after the code that reads it.
class ClaimSurvey {
 public:
  ClaimSurvey(const program::Program& program, const EventSurvey& events) : program_(program), events_(events) {
    program.for_each_code(
        [&](const lang::Code& code, std::string_view /*key*/, std::string_view /*owner*/) { visit(code, code.tree); });
  }

  const Jury& jury() const { return jury_; }

 private:
  static bool is_own_claim(const lang::Node& node) {
    return node.op == lang::Op::Claimed && node.immediate != lang::kAnyState;
  }

  // Null without one.
  const lang::Code* claim_read_by(const lang::Node& claimed) const {
    auto state = static_cast<StateId>(claimed.immediate);
    while (state != kNoState && program_.states[state].claim.empty()) state = program_.table().state(state).parent;
    return state == kNoState ? nullptr : &program_.states[state].claim;
  }

  // Of a claim such as nearest(bed).
  StateId selector_of(const lang::Node& claimed) const {
    const lang::Code* claim = claim_read_by(claimed);
    const lang::Builtin* builtin = claim == nullptr ? nullptr : lang::find_builtin(claim->tree.op);
    const bool selects = builtin != nullptr && builtin->parameters.has(lang::Argument::Selector);
    return selects ? static_cast<StateId>(claim->tree.immediate) : lang::kAnyState;
  }

  std::string complaint_about(const lang::Node& use) const {
    const StateId selected = selector_of(use.operands[0]);
    if (selected == lang::kAnyState) return {};
    if (use.op == lang::Op::Send) {
      const std::string& event = program_.event_name(static_cast<EventId>(use.operands[1].immediate));
      return program_.table().find_event(event) ? events_.complaint(event, selected) : "";
    }
    const auto has_it = [&](StateId state) {
      return use.columns[program_.table().state(state).machine] != lang::kNoColumn;
    };
    if (has_it(selected) || std::ranges::any_of(program_.symbols.heirs[selected], has_it)) return {};
    return fmt::format("the machine '{}' has no variable '{}', so reading it will stop the run",
                       program_.machine_name(selected), use.name);
  }

  void visit(const lang::Code& code, const lang::Node& node) {
    if (is_own_claim(node)) {
      // A function may serve states with and without a claim.
      Location where = code.locate(node.offset);
      where.via = nullptr;
      const bool has_claim = claim_read_by(node) != nullptr;
      jury_.add(where, "",
                has_claim ? "" : "'claimed' is always nil here: neither this state nor a parent has a claim");
    }
    if ((node.op == lang::Op::Send || node.op == lang::Op::Field) && is_own_claim(node.operands[0])) {
      jury_.add(code.locate(node.offset), "use", complaint_about(node));
    }
    for (const auto* parts : {&node.operands, &node.filter, &node.measure}) {
      for (const lang::Node& part : *parts) visit(code, part);
    }
  }

  const program::Program& program_;
  const EventSurvey& events_;
  Jury jury_;
};

}  // namespace

void warn_of_idle_calls(Findings& findings) {
  const EventSurvey events(findings.program);
  warn_of_unanswered_events(findings, events);
  warn_of_hopeless_constants(findings);
  ClaimSurvey(findings.program, events).jury().report(findings);
}

}  // namespace npcsim::inspect
