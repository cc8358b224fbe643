// Keeps and spells transitions.
#include "replay/transition_log.hpp"

#include <fmt/core.h>

namespace npcsim::replay {

std::string to_string(const PastTransition& transition) {
  const std::string sender = transition.sender == kNoNpc ? "" : fmt::format(" from NPC {}", transition.sender);
  return fmt::format("tick {}: NPC {} {} -> {} ({}{})", transition.tick, transition.npc, transition.from, transition.to,
                     transition.cause, sender);
}

void TransitionLog::add_tick(const sim::World& world) {
  const program::Program& program = *world.program();
  std::span<const sim::TransitionRecord> records = world.transitions();
  if (npc_ == kNoNpc && records.size() > kLength) records = records.last(kLength);
  for (const sim::TransitionRecord& record : records) {
    if (npc_ != kNoNpc && record.npc != npc_) continue;
    if (transitions_.size() == kLength) transitions_.pop_front();
    transitions_.push_back({world.tick(), record.npc, program.table().state(record.from).full_name,
                            program.table().state(record.to).full_name, std::string(sim::cause_of(program, record)),
                            record.sender});
  }
}

}  // namespace npcsim::replay
