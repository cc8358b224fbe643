// Spelling, help and ranges of the shared options.
#include "cli/args/shared_options.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/worker_pool.hpp"
#include "os/cores.hpp"
#include "program/scenario.hpp"

namespace npcsim::cli {
namespace {

constexpr std::uint64_t kLastSeed = std::numeric_limits<std::uint64_t>::max();

SeedRange parse_seed_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == text.npos && text.find_first_of("-,:", 1) != text.npos) {
    throw InputError(fmt::format("'{}' is neither one seed nor a range such as 1..20", text));
  }
  const SeedRange range{.first = parse_whole(text.substr(0, dots), 0, kLastSeed),
                        .last = parse_whole(dots == text.npos ? text : text.substr(dots + 2), 0, kLastSeed)};
  if (range.last < range.first) throw InputError(fmt::format("'{}' holds no seed: put the lower one first", text));
  if (range.size() == 0) throw InputError(fmt::format("'{}' holds too many seeds", text));
  return range;
}

}  // namespace

Setting parse_setting(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == text.npos || equals == 0 || equals + 1 == text.size()) {
    throw InputError(fmt::format("'{}' is not of the form NAME=VALUE", text));
  }
  return {.name = text.substr(0, equals), .value = text.substr(equals + 1)};
}

void declare_seed(Usage& usage, std::uint64_t& seed) {
  usage.whole("--seed N", seed, 0, kLastSeed, fmt::format("Fixes every random draw: 0 to 2^64 - 1 (default {})", seed));
}

void declare_seeds(Usage& usage, SeedRange& seeds) {
  usage.option(
      "--seed N", [&seeds](const std::string& value) { seeds.first = seeds.last = parse_whole(value, 0, kLastSeed); },
      "This seed alone");
  usage.option(
      "--seeds A..B", [&seeds](const std::string& value) { seeds = parse_seed_range(value); },
      fmt::format("The seeds from A to B, or a single one (default {}..{})", seeds.first, seeds.last));
  usage.latest().same_as = "--seed";
}

void declare_ticks(Usage& usage, Tick& ticks) {
  usage.whole("--ticks N", ticks, 0, kLastTick, fmt::format("How many ticks to run (default {})", ticks));
}

void declare_ticks(Usage& usage, std::optional<Tick>& ticks) {
  usage.whole("--ticks N", ticks, 0, kLastTick, "How many ticks to run (default: until stopped)");
}

void declare_threads(Usage& usage, unsigned& threads) {
  threads = os::available_cores();
  usage.whole("--threads N", threads, 1, WorkerPool::kMaxThreads,
              "Threads to use; no result depends on it (default: all available cores)");
}

void declare_idle_options(Usage& usage, std::initializer_list<std::string_view> spellings) {
  for (const std::string_view spelling : spellings) {
    usage.option(spelling, [](const std::string& value) { parse_whole(value, 0, kLastSeed); }, "Changes nothing here");
  }
}

void declare_json(Usage& usage, bool& json) { usage.flag("--json", json, "Print the result as JSON"); }

void declare_map_reading(Usage& usage, ScenarioOptions& options) {
  usage.text("--walls NAME", options.walls, "A layer, or objects' name or class, that blocks; may be repeated");
  usage.text("--layer NAME", options.layer, "The one layer whose every tile blocks, beside solid tiles").advice =
      "; to take several layers, repeat --walls";
  usage.text("--level NAME", options.level, "The level of an LDtk project");
  usage.whole("--rules N", options.rules, 1, program::kRulesVersion, "Follow this version of the rules");
}

void declare_scenario(Usage& usage, std::string& scenario) {
  usage.positional("SCENARIO", scenario,
                   "A built-in's name, a .toml file, a folder with scenario.toml, or a .csv table");
}

void declare_scenario_options(Usage& usage, ScenarioOptions& options) {
  const auto add = [&options](const std::string& value) { options.settings.push_back(parse_setting(value)); };
  usage.option("--set NAME=VALUE", add, "Override one of the scenario's params; may be repeated").repeatable = true;
  usage.latest().is_keyed = true;
  usage.text("--map FILE", options.map, "Use this map instead of the scenario's");
  declare_map_reading(usage, options);
}

}  // namespace npcsim::cli
