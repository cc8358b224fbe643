// Answers to clients' questions. They change nothing, and throw InputError with the reason for a refusal.
#pragma once

#include "net/frame.hpp"
#include "net/view.hpp"
#include "proto/wire.pb.h"
#include "sim/world.hpp"

namespace npcsim::net {

class Run;

// The root state of that NPC's machine.
StateId machine_of(const sim::World& world, NpcId npc);

void inspect(const Run& run, NpcId npc, std::uint32_t sight_radius, proto::Inspection& inspection);
void evaluate(const sim::World& world, const proto::Evaluate& question, proto::NamedValue& value);
void select(const sim::World& world, const proto::Select& question, proto::Selection& selection);
void summarize(const sim::World& world, proto::Summary& summary);

// The routes, the transitions from the tick `since` on, and the inspection, as far as the view asks for them.
proto::Snapshot snapshot_details(const Run& run, const Frame& frame, const View& view, Tick since);

}  // namespace npcsim::net
