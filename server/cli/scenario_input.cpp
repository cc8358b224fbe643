// Joins the loader to the compiler.
#include "cli/scenario_input.hpp"

#include "cli/formats.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"

namespace npcsim::cli {

load::Request to_request(const std::string& scenario, const ScenarioOptions& options) {
  load::Request request{.scenario = scenario};
  for (const Setting& setting : options.settings) request.settings.emplace_back(setting.name, setting.value);
  if (!options.map.empty()) request.map = options.map;
  if (!options.layer.empty()) request.layer = options.layer;
  return request;
}

std::string spell_options(const load::Request& request) {
  std::string words;
  for (const auto& [name, value] : request.settings) words += " --set " + shell_word(fmt::format("{}={}", name, value));
  if (request.map) words += " --map " + shell_word(*request.map);
  if (request.layer) words += " --layer " + shell_word(*request.layer);
  return words;
}

CompiledScenario load_scenario(const std::string& scenario, const ScenarioOptions& options) {
  load::Loaded loaded = load::load_request(to_request(scenario, options));
  for (const std::string& line : loaded.scenario.script_output) log_info(line);
  return {.bundle = std::move(loaded.bundle), .program = program::compile(std::move(loaded.scenario))};
}

void require_safe_outputs(const load::Bundle& bundle, std::initializer_list<std::string_view> outputs) {
  require_distinct_files(outputs);
  for (const std::string_view output : outputs) {
    for (const auto& [path, bytes] : bundle.files) require_distinct_files({path, output});
  }
}

}  // namespace npcsim::cli
