// From a command's arguments to a compiled scenario.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "cli/args/shared_options.hpp"
#include "load/loader.hpp"
#include "program/program.hpp"

namespace npcsim::cli {

// For ".", ".." or a bare scenario.toml, the name of that folder. Otherwise empty.
std::string unspoken_folder_name(const std::string& scenario);
load::Request to_request(const std::string& scenario, const ScenarioOptions& options);

// The options that would make the same request, each with a space in front and quoted for a shell.
std::string spell_options(const load::Request& request);

// By file and line, each once.
void log_warnings(std::vector<Diagnostic> warnings);

// Logs the loader's warnings. Throws InputError.
load::Loaded load_uncompiled(const std::string& scenario, const ScenarioOptions& options);

struct CompiledScenario {
  load::Bundle bundle;
  std::shared_ptr<const program::Program> program;
};

// Logs the compiler's warnings too. Throws InputError with all that is wrong.
CompiledScenario load_scenario(const std::string& scenario, const ScenarioOptions& options);

// Throws if one of the outputs would replace another, or a file that the scenario was read from.
void require_safe_outputs(const load::Bundle& bundle, std::initializer_list<std::string_view> outputs);

}  // namespace npcsim::cli
