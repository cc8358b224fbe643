// The public Scenario: the loader and the compiler, with the host program's machines and functions.
#include <fmt/core.h>

#include <algorithm>
#include <npcsim/scenario.hpp>

#include "boundary.hpp"
#include "core/text.hpp"
#include "load/grid_map.hpp"
#include "load/loader.hpp"
#include "os/paths.hpp"
#include "sim/extension.hpp"
#include "sim/npc/actor.hpp"

namespace npcsim {
namespace {

using NamedFunctions = std::vector<std::pair<std::string, NativeFunction>>;

// All workers call the same function objects, so that the host program's captures exist once.
class NativeExtension final : public sim::Extension {
 public:
  explicit NativeExtension(std::shared_ptr<const NamedFunctions> functions) : functions_(std::move(functions)) {}

  Value call(sim::Actor& actor, std::uint32_t function, std::span<const Value> arguments) override {
    const auto& [name, body] = (*functions_)[function];
    arguments_.assign(arguments.size(), {});
    names_.assign(arguments.size(), std::nullopt);
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      if (arguments[at].type == Type::Enum) {
        names_[at] = arguments[at].name;
      } else {
        arguments_[at] = api::to_datum(arguments[at]);
      }
    }
    std::optional<std::string> named_result;
    NativeCall call{.tick = actor.tick(), .arguments = arguments_, .names = names_, .named_result = &named_result};
    if (actor.self() != sim::kNil) call.npc = actor.id_of(actor.self());
    try {
      const Datum result = body(call);
      return named_result && result == Datum() ? Value::named(*named_result) : api::to_value(result);
    } catch (const std::exception& failure) {
      throw InputError(fmt::format("'{}' failed: {}", name, failure.what()));
    } catch (...) {
      throw InputError(fmt::format("'{}' threw an exception", name));
    }
  }

 private:
  std::shared_ptr<const NamedFunctions> functions_;
  std::vector<Datum> arguments_;
  std::vector<std::optional<std::string>> names_;
};

load::Natives natives_of(const std::map<std::string, NativeFunction>& functions) {
  load::Natives natives;
  for (const auto& [name, body] : functions) {
    if (name.empty() || !body) throw Error(fmt::format("the native function '{}' needs a name and a body", name));
    natives.names.push_back(name);
  }
  natives.make_extension = [all = std::make_shared<const NamedFunctions>(functions.begin(), functions.end())] {
    return std::make_unique<NativeExtension>(all);
  };
  return natives;
}

load::FileSource source_of(const FileReader& reader) {
  if (!reader) return {};
  return [&reader](const std::string& path) {
    try {
      return reader(path);
    } catch (const std::exception& failure) {
      throw InputError(fmt::format("the host's reader failed on '{}': {}", path, failure.what()));
    } catch (...) {
      throw InputError(fmt::format("the host's reader threw an exception on '{}'", path));
    }
  };
}

// With the files that come from the options themselves.
load::Bundle start_bundle(const std::string& path, std::optional<std::string_view> text, const LoadOptions& options) {
  load::Bundle bundle{{.scenario = path,
                       .settings = {options.params.begin(), options.params.end()},
                       .map = options.map,
                       .walls = options.walls,
                       .level = options.level,
                       .rules = options.rules}};
  if (text) bundle.files.emplace(os::with_slashes(path), *text);
  if (const std::optional<Grid>& grid = options.grid) {
    if (options.map) throw Error("give a map's file or a grid, not both");
    bundle.request.map = load::kGridPath;
    bundle.files.emplace(load::kGridPath, load::write_grid_map(grid->width, grid->height, grid->cells, grid->terrains));
  }
  return bundle;
}

}  // namespace

Scenario::Scenario(const std::string& path, std::optional<std::string_view> text, const LoadOptions& options) {
  load::Natives natives = natives_of(options.functions);
  for (const Machine& made : options.machines)
    natives.machines.push_back({made.parts_->machine, made.parts_->settings});
  api::reporting_errors([&] {
    load::Loaded loaded = load::load_rest(start_bundle(path, text, options), natives, source_of(options.read_file));
    auto program = program::compile(std::move(loaded.scenario));
    const save::Rules rules{save::share(std::move(loaded.bundle), nullptr, std::move(natives))};
    parts_ = std::make_shared<const Parts>(Parts{{rules, std::move(program)}});
  });
}

Scenario Scenario::load(const std::string& name_or_path, const LoadOptions& options) {
  return {name_or_path, std::nullopt, options};
}

Scenario Scenario::parse(std::string_view text, const LoadOptions& options) { return {"scenario.toml", text, options}; }

Scenario Scenario::parse_as(const std::string& path, std::string_view text, const LoadOptions& options) {
  return {path, text, options};
}

std::chrono::microseconds Scenario::tick_length() const {
  return std::chrono::microseconds(parts_->rules.program->tick_length);
}

StateId Scenario::state(std::string_view name) const {
  const lang::Symbols& symbols = parts_->rules.program->symbols;
  if (const std::optional<StateId> found = symbols.table.find_state(name)) return *found;
  throw Error(symbols.unknown_selector(name, {}));
}

const std::string& Scenario::state_name(StateId state) const {
  return api::row_of(parts_->rules.program->table(), state).full_name;
}

bool Scenario::holds(StateId outer, StateId inner) const {
  return inner >= outer && inner < api::row_of(parts_->rules.program->table(), outer).end;
}

std::vector<std::string> Scenario::enum_values(std::string_view name) const {
  const auto& enums = parts_->rules.program->symbols.enums;
  if (const std::optional<std::uint32_t> number = enums.find(name)) return enums[*number].values;
  throw Error(fmt::format("no enum is called '{}'{}", name, suggestion(name, enums.names())));
}

std::vector<std::string> Scenario::warnings() const {
  std::vector<Diagnostic> found = parts_->rules.program->scenario.warnings;
  sort_diagnostics(found);
  std::vector<std::string> lines(found.size());
  std::ranges::transform(found, lines.begin(), [](const Diagnostic& warning) {
    return fmt::format("{}: {}", to_string(warning.where), warning.message);
  });
  return lines;
}

}  // namespace npcsim
