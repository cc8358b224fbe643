#include "load/loader.hpp"

#include <fmt/core.h>

#include "load/files.hpp"
#include "load/scenario_reader.hpp"
#include "load/toml_value.hpp"

namespace npcsim::load {
namespace {

Attempt load_from(Bundle bundle, Files::Reach reach, const Natives& natives, MapMemory* memory = nullptr) {
  Attempt result{.loaded = {.bundle = std::move(bundle)}};
  const Request& request = result.loaded.bundle.request;
  program::Scenario& scenario = result.loaded.scenario;
  scenario.functions = natives.names;
  scenario.make_extension = natives.make_extension;
  scenario.machines = natives.machines;
  Files files(result.loaded.bundle.files, reach);
  try {
    Diagnostics errors;
    attempt(errors, [&] {
      const auto file = files.read(files.find_scenario(request.scenario), {});
      result.can_compile = read_scenario(file, request, files, scenario, errors, memory);
    });
    errors.throw_if_any();
  } catch (const InputError& failure) {
    result.errors = failure.diagnostics();
  }
  scenario = with_settings(std::move(scenario), request.settings);
  result.disk_paths = files.disk_paths();
  return result;
}

Loaded loaded_or_throw(Attempt result) {
  if (!result.errors.empty()) throw InputError(std::move(result.errors));
  return std::move(result.loaded);
}

}  // namespace

Attempt try_load(const Request& request, const Natives& natives, MapMemory* memory) {
  return load_from({request}, Files::Reach::Disk, natives, memory);
}

Loaded load_request(const Request& request, const Natives& natives) {
  return loaded_or_throw(try_load(request, natives));
}

Loaded load_bundle(Bundle bundle, const Natives& natives, MapMemory* memory) {
  return loaded_or_throw(load_from(std::move(bundle), Files::Reach::BundleOnly, natives, memory));
}

Loaded load_text(std::string_view text, const Request& request, const Natives& natives) {
  return loaded_or_throw(load_from({request, {{request.scenario, std::string(text)}}}, Files::Reach::Disk, natives));
}

program::Scenario with_settings(program::Scenario scenario, const Settings& settings) {
  scenario.overrides.clear();
  for (const auto& [name, value] : settings) {
    const Location where{std::make_shared<SourceFile>(SourceFile{fmt::format("--set {}={}", name, value)})};
    scenario.overrides.push_back({{name, where}, {value, where}});
  }
  return scenario;
}

}  // namespace npcsim::load
