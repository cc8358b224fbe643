// Worlds made from scenario text, and asked in the scenario language.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/world.hpp"

namespace npcsim::sim::test {

std::shared_ptr<const program::Program> program_of(const std::string& toml);
World world_of(const std::string& toml, const WorldOptions& options = {});

void run_to(World& world, Tick tick);
void step_with(World& world, const std::vector<Command>& commands);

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
