#include "cli/args/map_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/log.hpp"
#include "load/builtins.hpp"
#include "load/map_file.hpp"
#include "load/map_section.hpp"

namespace npcsim::cli {

bool names_scenario(const std::string& argument) {
  std::error_code ignored;
  if (load::extension_of(argument) == ".toml" || std::filesystem::is_directory(argument, ignored)) return true;
  return !std::filesystem::exists(argument, ignored) && std::ranges::count(load::builtin_names(), argument) > 0;
}

void log_walls_taken(const program::Scenario& scenario) {
  if (!scenario.walls_taken.empty()) log_info("walls: " + scenario.walls_taken);
}

load::Loaded load_bare_map(const std::string& path, const ScenarioOptions& options) {
  if (!options.map.empty()) throw InputError(fmt::format("--map goes with a scenario, but '{}' is a map", path));
  load::MapChoice choice{.path = path, .rules = options.rules.value_or(program::kRulesVersion)};
  load::apply_request(to_request(path, options), choice);
  load::Loaded loaded;
  load::Files files(loaded.bundle.files, load::Files::Reach::Disk);
  load::MapDraft draft = load::draft_map(files, choice);
  log_warnings(draft.warnings);
  loaded.scenario.walls_taken = draft.walls_taken;
  loaded.scenario.map = std::make_shared<program::Map>(draft.finish());
  return loaded;
}

}  // namespace npcsim::cli
