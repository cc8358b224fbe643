// Worlds made from scenario text, and asked in the scenario language.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/world.hpp"

namespace npcsim::sim::test {

// A [[spawn]] row, which more of its keys may follow.
std::string spawn_at(Cell cell, const std::string& machine = "m");
// "..#/..." as a [map].
std::string map_of(std::string rows);

std::shared_ptr<const program::Program> program_of(const std::string& toml);
World world_of(const std::string& toml, const WorldOptions& options = {});

void run_to(World& world, Tick tick);
void step_with(World& world, const std::vector<Command>& commands);

// One tick in which a client sends this event.
void send(World& world, NpcId npc, const std::string& event);
// Steps until the NPC meets the condition, and gives the tick; kNever if 1,000 ticks are not enough.
Tick run_until(World& world, const std::string& condition, NpcId npc);

// The expression's value as text, as a metric or as that NPC would read it.
std::string ask(const World& world, const std::string& expression, NpcId npc = kNoNpc);
// "tag.catcher.wait", or "gone".
std::string state_of(const World& world, NpcId npc);

// What the action throws as an InputError, or "no error".
std::string error_of(const std::function<void()>& action);
// The error that stops the scenario within so many ticks.
std::string error_in_run(const std::string& toml, Tick ticks = 10, const WorldOptions& options = {});
testing::AssertionResult mentions(const std::string& text, const std::string& part);

}  // namespace npcsim::sim::test
