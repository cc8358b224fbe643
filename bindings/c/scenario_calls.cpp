// Loading and describing scenarios.
#include <fmt/core.h>

#include <algorithm>

#include "core/geometry.hpp"
#include "handles.hpp"
#include "values.hpp"

namespace npcsim::c {
namespace {

NativeFunction function_from(const npcsim_native& native) {
  if (native.function == nullptr) refuse_null("a native's function");
  return [function = native.function, user = native.user](const NativeCall& call) {
    std::vector<npcsim_value> arguments(call.arguments.size());
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      const std::optional<std::string>& name = call.names[at];
      arguments[at] = name ? name_value(name->c_str()) : value_from(call.arguments[at]);
    }
    const npcsim_call given{call.npc.value_or(NPCSIM_NO_NPC), call.tick, arguments.data(), arguments.size()};
    npcsim_value result{};
    if (const std::int32_t status = function(user, &given, &result); status != 0) {
      throw Error(result.name != nullptr ? result.name : fmt::format("it returned {}", status));
    }
    return result.type == NPCSIM_NAME ? call.name(text_of(result.name, "the result's name")) : datum_from(result);
  };
}

FileReader reader_from(npcsim_file_reader read, void* user) {
  return [read, user](const std::string& path) -> std::optional<std::string> {
    const void* bytes = nullptr;
    std::size_t size = 0;
    if (read(user, path.c_str(), &bytes, &size) != 0) return std::nullopt;
    const std::span<const char> content = list_of(static_cast<const char*>(bytes), size, "bytes");
    return std::string(content.begin(), content.end());
  };
}

std::vector<std::string> strings_from(const char* const* first, std::size_t count, const char* name) {
  std::vector<std::string> strings;
  for (const char* text : list_of(first, count, name)) strings.emplace_back(text_of(text, name));
  return strings;
}

Grid grid_from(const npcsim_grid& grid) {
  // Before any cell is read, so that a wrong size reads none.
  if (std::min(grid.width, grid.height) < 1 || std::max(grid.width, grid.height) > kMaxMapSide) {
    throw Error(
        fmt::format("a grid's sides are from 1 to {} cells, not {} and {}", kMaxMapSide, grid.width, grid.height));
  }
  const auto cells = list_of(grid.cells, static_cast<std::size_t>(std::ptrdiff_t{grid.width} * grid.height), "cells");
  return {grid.width,
          grid.height,
          {cells.begin(), cells.end()},
          strings_from(grid.terrains, grid.terrain_count, "terrains")};
}

LoadOptions load_options_from(const npcsim_load_options& given) {
  require_size(given.size, sizeof given, "npcsim_load_defaults");
  LoadOptions options{.walls = strings_from(given.walls, given.wall_count, "walls")};
  for (const npcsim_param& param : list_of(given.params, given.param_count, "params")) {
    options.params[text_of(param.name, "a param's name")] = text_of(param.value, "a param's value");
  }
  for (const npcsim_native& native : list_of(given.natives, given.native_count, "natives")) {
    if (!options.functions.emplace(text_of(native.name, "a native's name"), function_from(native)).second) {
      throw Error(fmt::format("the native function '{}' is given twice", native.name));
    }
  }
  if (given.read_file != nullptr) options.read_file = reader_from(given.read_file, given.read_file_user);
  if (given.map != nullptr) options.map = given.map;
  if (given.grid != nullptr) options.grid = grid_from(*given.grid);
  if (given.level != nullptr) options.level = given.level;
  if (given.rules != 0) options.rules = given.rules;
  return options;
}

npcsim_type type_from(ValueType type) {
  switch (type) {
    case ValueType::Boolean: return NPCSIM_BOOLEAN;
    case ValueType::Number: return NPCSIM_NUMBER;
    case ValueType::Duration: return NPCSIM_DURATION;
    case ValueType::Point: return NPCSIM_POINT;
    case ValueType::Npc: return NPCSIM_NPC;
    case ValueType::Name: break;
  }
  return NPCSIM_NAME;
}

void describe_for_c(const Scenario& scenario, HeldDescription& held) {
  held = {.source = scenario.describe(), .warnings = scenario.warnings()};
  const Description& about = held.source;
  const auto names = [&](const std::vector<std::string>& strings) {
    std::vector<const char*>& list = held.name_lists.emplace_back(strings.size());
    std::ranges::transform(strings, list.begin(), [](const std::string& text) { return text.c_str(); });
    return list.data();
  };
  for (const Description::State& state : about.states) {
    held.states.push_back(
        {state.name.c_str(), state.color, state.machine, state.parent.value_or(NPCSIM_NO_STATE), state.end});
  }
  for (const Description::Variable& variable : about.variables) {
    held.variables.push_back({variable.name.c_str(), names(variable.values), variable.values.size(),
                              type_from(variable.type), variable.machine.value_or(NPCSIM_NO_STATE),
                              static_cast<std::uint8_t>(variable.writable)});
  }
  for (const auto& [name, walk, see] : about.terrains) {
    held.terrains.push_back({name.c_str(), static_cast<std::uint8_t>(walk), static_cast<std::uint8_t>(see)});
  }
  for (const auto& [name, value] : about.params) held.params.push_back({name.c_str(), value.c_str()});
  held.whole = {.name = about.name.c_str(),
                .tick_seconds = std::chrono::duration<double>(scenario.tick_length()).count(),
                .width = about.width,
                .height = about.height,
                .states = held.states.data(),
                .state_count = held.states.size(),
                .variables = held.variables.data(),
                .variable_count = held.variables.size(),
                .terrains = held.terrains.data(),
                .terrain_count = held.terrains.size(),
                .params = held.params.data(),
                .param_count = held.params.size(),
                .events = names(about.events),
                .event_count = about.events.size(),
                .warnings = names(held.warnings),
                .warning_count = held.warnings.size()};
}

}  // namespace

extern "C" {

npcsim_status npcsim_load_defaults(npcsim_load_options* options, size_t size) {
  return guarded([&] {
    require_size(size, sizeof *options, "npcsim_load_defaults");
    required(options, "options") = {.size = size};
  });
}

npcsim_status npcsim_scenario_load(const char* path, const npcsim_load_options* options, npcsim_scenario** scenario) {
  return guarded([&] {
    npcsim_scenario*& result = required(scenario, "scenario");
    const std::string name = text_of(path, "path");
    const LoadOptions own = options != nullptr ? load_options_from(*options) : LoadOptions();
    const bool has_text = options != nullptr && options->text != nullptr;
    result = add_scenario(has_text ? Scenario::parse_as(name, options->text, own) : Scenario::load(name, own));
  });
}

npcsim_status npcsim_scenario_destroy(npcsim_scenario* scenario) {
  return guarded([&] { destroy_scenario(scenario); });
}

npcsim_status npcsim_scenario_describe(npcsim_scenario* scenario, const npcsim_description** description) {
  return guarded([&] {
    const std::shared_ptr<HeldScenario> held = find_scenario(scenario);
    std::call_once(held->described, [&] { describe_for_c(held->scenario, held->description); });
    required(description, "description") = &held->description.whole;
  });
}

}  // extern "C"
}  // namespace npcsim::c
