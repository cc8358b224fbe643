#include "load/loader.hpp"

#include <fmt/core.h>

#include <set>

#include "load/files.hpp"
#include "load/scenario_reader.hpp"
#include "load/toml_value.hpp"

namespace npcsim::load {
namespace {

// The host program's machines are the last.
void settle_native_machines(const Natives& natives, program::Scenario& scenario) {
  std::set<std::string_view> names;
  for (const fsm::Machine& machine : scenario.machines) {
    if (!names.insert(machine.name()).second)
      throw InputError(fmt::format("the machine '{}' is defined twice", machine.name()));
  }
  auto settings = scenario.settings.end() - std::ssize(natives.machines);
  for (const NativeMachine& made : natives.machines) *settings++ = made.settings;
}

Attempt load_from(Bundle bundle, Files::Reach reach, const Natives& natives, MapMemory* memory = nullptr,
                  const FileSource& source = {}) {
  Attempt result{.loaded = {.bundle = std::move(bundle)}};
  const Request& request = result.loaded.bundle.request;
  program::Scenario& scenario = result.loaded.scenario;
  scenario.functions = natives.names;
  scenario.make_extension = natives.make_extension;
  scenario.native_count = static_cast<std::uint32_t>(natives.names.size());
  for (const NativeMachine& made : natives.machines) scenario.machines.push_back(made.machine);
  Files files(result.loaded.bundle.files, reach, source);
  try {
    Diagnostics errors;
    attempt(errors, [&] {
      const auto file = files.read(files.find_scenario(request.scenario), {});
      result.can_compile = read_scenario(file, request, files, scenario, errors, memory);
    });
    errors.throw_if_any();
    if (!natives.machines.empty()) settle_native_machines(natives, scenario);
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

Loaded load_rest(Bundle start, const Natives& natives, const FileSource& source) {
  return loaded_or_throw(load_from(std::move(start), Files::Reach::Disk, natives, nullptr, source));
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
