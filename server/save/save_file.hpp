// A save: all that is needed to continue a run, as bytes. It holds its scenario too, so that it can be carried over to
// an edited one by a reload.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "save/rules.hpp"
#include "sim/pending_commands.hpp"
#include "sim/world.hpp"

namespace npcsim::save {

inline constexpr std::string_view kSaveMagic = "\x89NPCSAV\n";
inline constexpr std::uint32_t kSaveFormat = 1;
inline constexpr std::size_t kSaveHeaderBytes = 24;

// A run between two ticks.
struct Running {
  sim::World world;
  CompiledRules rules;
  sim::PendingCommands pending;
};

// What a save holds, checked as far as can be without a scenario.
struct Save {
  std::string packed_bundle;
  load::Settings params;
  sim::WorldState state;
  std::vector<sim::Command> commands;
};

// These throw InputError, which names the cause.
std::string write_save(const sim::World& world, const Rules& rules, std::span<const sim::Command> pending);
Save read_save(std::string_view bytes);
// The rules that it was made under. If those are `like`'s files, they are not read again.
CompiledRules rules_of(const Save& save, const CompiledRules& like);
// Goes on under `scenario`, with the save's seed and changed params.
Running continue_save(Save save, const CompiledRules& scenario, const sim::WorldOptions& options);

// Puts the header, with its checksums, before a message Save.
std::string seal_save(std::string_view message, std::uint32_t format = kSaveFormat);

}  // namespace npcsim::save
