// Joins the loader to the compiler.
#include "cli/args/scenario_input.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/log.hpp"
#include "cli/report/formats.hpp"
#include "load/builtins.hpp"
#include "os/output.hpp"

namespace npcsim::cli {

std::string unspoken_folder_name(const std::string& scenario) {
  std::filesystem::path folder = std::filesystem::path(scenario).lexically_normal();
  if (folder.filename() == load::kScenarioFileName) folder = folder.parent_path();
  const auto is_dots = [](const std::filesystem::path& part) { return part.empty() || part == "." || part == ".."; };
  if (scenario.empty() || !std::all_of(folder.begin(), folder.end(), is_dots)) return {};
  std::error_code ignored;
  return std::filesystem::canonical("." / folder, ignored).filename().string();
}

load::Request to_request(const std::string& scenario, const ScenarioOptions& options) {
  load::Request request{.scenario = scenario};
  for (const Setting& setting : options.settings) request.settings.emplace_back(setting.name, setting.value);
  if (!options.map.empty()) request.map = options.map;
  if (!options.layer.empty()) request.layer = options.layer;
  request.walls = options.walls;
  if (!options.level.empty()) request.level = options.level;
  request.rules = options.rules;
  request.name = unspoken_folder_name(scenario);
  return request;
}

std::string spell_options(const load::Request& request) {
  std::string words;
  for (const auto& [name, value] : request.settings) words += " --set " + shell_word(fmt::format("{}={}", name, value));
  if (request.map) words += " --map " + shell_word(*request.map);
  if (request.layer) words += " --layer " + shell_word(*request.layer);
  for (const std::string& name : request.walls) words += " --walls " + shell_word(name);
  if (request.level) words += " --level " + shell_word(*request.level);
  if (request.rules) words += fmt::format(" --rules {}", *request.rules);
  return words;
}

void log_warnings(std::vector<Diagnostic> warnings) {
  sort_diagnostics(warnings);
  for (const Diagnostic& warning : warnings)
    log_warning(fmt::format("{}: {}", to_string(warning.where), warning.message));
}

load::Loaded load_uncompiled(const std::string& scenario, const ScenarioOptions& options) {
  load::Loaded loaded = load::load_request(to_request(scenario, options));
  log_warnings(loaded.scenario.warnings);
  return loaded;
}

CompiledScenario load_scenario(const std::string& scenario, const ScenarioOptions& options) {
  load::Loaded loaded = load_uncompiled(scenario, options);
  for (const std::string& line : loaded.scenario.script_output) log_info(line);
  const auto logged = std::ssize(loaded.scenario.warnings);
  const auto program = program::compile(std::move(loaded.scenario));
  log_warnings({program->scenario.warnings.begin() + logged, program->scenario.warnings.end()});
  return {.bundle = std::move(loaded.bundle), .program = program};
}

void require_safe_outputs(const load::Bundle& bundle, std::initializer_list<std::string_view> outputs) {
  os::require_distinct_files(outputs);
  for (const std::string_view output : outputs) {
    for (const auto& [path, bytes] : bundle.files) os::require_distinct_files({path, output});
  }
}

}  // namespace npcsim::cli
