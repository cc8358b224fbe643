// The options that mean the same in every command that has them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/args/usage.hpp"
#include "core/ids.hpp"

namespace npcsim::cli {

inline constexpr std::uint64_t kDefaultSeed = 1;
inline constexpr Tick kDefaultTicks = 3000;

// Both ends count. It is never empty, and never all 2^64 seeds.
struct SeedRange {
  std::uint64_t first = kDefaultSeed;
  std::uint64_t last = kDefaultSeed;

  std::uint64_t size() const { return last - first + 1; }
};

struct Setting {
  std::string name;
  std::string value;
};

// "NAME=VALUE". Throws InputError.
Setting parse_setting(const std::string& text);

// What changes a scenario as it loads.
struct ScenarioOptions {
  std::vector<Setting> settings;
  std::string map;
  std::string layer;
  std::vector<std::string> walls;
  std::string level;
  std::optional<int> rules;
};

// The help of these three names the target's value as the default.
void declare_seed(Usage& usage, std::uint64_t& seed);
// With --seed, for a range of one.
void declare_seeds(Usage& usage, SeedRange& seeds);
void declare_ticks(Usage& usage, Tick& ticks);
// For a command that otherwise runs until it is stopped.
void declare_ticks(Usage& usage, std::optional<Tick>& ticks);
// Sets `threads` to its default, the cores available.
void declare_threads(Usage& usage, unsigned& threads);
// Of --seed, --ticks and --threads, those that cannot matter: a script may give one set of options to every command.
void declare_idle_options(Usage& usage, std::initializer_list<std::string_view> spellings);
void declare_json(Usage& usage, bool& json);
// --walls, --layer, --level and --rules.
void declare_map_reading(Usage& usage, ScenarioOptions& options);
// The positional argument SCENARIO.
void declare_scenario(Usage& usage, std::string& scenario);
// Those, --set and --map.
void declare_scenario_options(Usage& usage, ScenarioOptions& options);

}  // namespace npcsim::cli
