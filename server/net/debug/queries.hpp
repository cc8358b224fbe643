// Answers to clients' questions. They change nothing, and throw InputError with the reason for a refusal.
#pragma once

#include "net/snapshot/frame.hpp"
#include "net/snapshot/view.hpp"
#include "proto/wire.pb.h"
#include "sim/world.hpp"

namespace npcsim::net {

class ServedRun;

// The root state of that NPC's machine.
StateId machine_of(const sim::World& world, NpcId npc);
// None unless that state's machine has such a variable, and it holds a name.
std::optional<std::uint32_t> enum_of_variable(const program::Program& program, StateId state, std::string_view name);

void inspect(const ServedRun& run, NpcId npc, std::uint32_t sight_radius, proto::Inspection& inspection);
void evaluate(const sim::World& world, const proto::Evaluate& question, proto::NamedValue& value);
void select(const sim::World& world, const proto::Select& question, proto::Selection& selection);
void summarize(const sim::World& world, proto::Summary& summary);

// The routes, the transitions from the tick `since` on, and the inspection, as far as the view asks for them.
proto::Snapshot snapshot_details(const ServedRun& run, const Frame& frame, const View& view, Tick since);

}  // namespace npcsim::net
