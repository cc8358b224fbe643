// An event arrives in the tick of its sending, when its receiver still sees the sender as that tick began.
#include <fmt/core.h>

#include <map>
#include <set>

#include "inspect/findings.hpp"

namespace npcsim::inspect {
namespace {

using lang::Op;

class StaleReadSurvey {
 public:
  explicit StaleReadSurvey(Findings& findings) : findings_(findings), program_(findings.program) {
    for (TransitionId id = 0; id < program_.transitions.size(); ++id) {
      const fsm::TransitionRow& row = program_.table().transition(id);
      if (row.trigger != fsm::Trigger::Event) continue;
      const program::TransitionCode& code = program_.transitions[id];
      for (const lang::Code* part : {&code.guard, &code.score, &code.action}) note_reads(*part, part->tree, row.event);
      if (row.target == kNoState) continue;
      note_reads(program_.states[row.target].enter, program_.states[row.target].enter.tree, row.event);
    }
  }

  void check_block(const lang::Code& code, StateId owner) {
    if (reads_.empty()) return;
    std::set<std::string> assigned;
    follow(code, code.tree, program_.machine_of(owner), assigned);
  }

 private:
  void note_reads(const lang::Code& code, const lang::Node& node, EventId event) {
    if (node.op == Op::Field && node.operands[0].op == Op::Sender)
      reads_[event].try_emplace(node.name, code.locate(node.offset));
    for (const auto* parts : {&node.operands, &node.filter, &node.measure}) {
      for (const lang::Node& part : *parts) note_reads(code, part, event);
    }
  }

  // `assigned` has the variables that some way to this node has set.
  void follow(const lang::Code& code, const lang::Node& node, const program::MachineCode& machine,
              std::set<std::string>& assigned) {
    if (node.op == Op::If) {
      follow(code, node.operands[0], machine, assigned);
      std::set<std::string> otherwise = assigned;
      follow(code, node.operands[1], machine, assigned);
      follow(code, node.operands[2], machine, otherwise);
      assigned.merge(otherwise);
      return;
    }
    for (const lang::Node& part : node.operands) follow(code, part, machine, assigned);
    if (node.op == Op::SetVar) assigned.insert(machine.columns[static_cast<std::size_t>(node.immediate)].name);
    if (node.op != Op::Send && node.op != Op::Broadcast) return;
    const auto event = static_cast<EventId>(node.operands[1].immediate);
    const Location where = without_inheritance(code.locate(node.offset));
    for (const auto& [name, read_at] : reads_[event]) {
      if (!assigned.contains(name) || !warned_.emplace(to_string(where), name).second) continue;
      findings_.warn(where,
                     fmt::format("'{0}' was just set, but 'sender.{0}' at {1} reads it as the tick began; pass a "
                                 "number as the event's value, or send '{2}' in a later tick",
                                 name, to_string(read_at), program_.event_name(event)));
    }
  }

  Findings& findings_;
  const program::Program& program_;
  std::map<EventId, std::map<std::string, Location>> reads_;  // of the sender's variables, by those who answer
  std::set<std::pair<std::string, std::string>> warned_;
};

}  // namespace

void warn_of_stale_reads(Findings& findings) {
  const program::Program& program = findings.program;
  StaleReadSurvey survey(findings);
  for (std::size_t id = 0; id < program.states.size(); ++id) {
    const program::StateCode& state = program.states[id];
    for (const lang::Code* block : {&state.enter, &state.exit, &state.think})
      survey.check_block(*block, static_cast<StateId>(id));
  }
  for (TransitionId id = 0; id < program.transitions.size(); ++id)
    survey.check_block(program.transitions[id].action, program.table().transition(id).source);
}

}  // namespace npcsim::inspect
