// The names that code can use. Each definition sees those before it.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "lang/lexer.hpp"
#include "program/builder.hpp"

namespace npcsim::program {
namespace {

// An override has no place in a file, so messages name the setting instead.
SourceText located_setting(const Definition& setting) {
  if (setting.value.where.file) return setting.value;
  const std::string shown = fmt::format("--set {}={}", setting.name.text, setting.value.text);
  return {setting.value.text, {std::make_shared<SourceFile>(SourceFile{shown, {}})}};
}

// On a command line, a switch is as often set with a digit as with a word.
SourceText spelt_for(Type type, SourceText setting) {
  if (type == Type::Boolean && (setting.text == "0" || setting.text == "1")) {
    setting.text = setting.text == "1" ? "true" : "false";
  }
  return setting;
}

SourceText or_default(const SourceText& text, const char* fallback) {
  return text.empty() ? SourceText{fallback} : text;
}

}  // namespace

void Builder::define_names() {
  symbols_.table = fsm::Table(scenario_.machines);
  symbols_.vars.resize(scenario_.machines.size());
  for (const std::string& event : symbols_.table.events()) program_.usage.events.add({event});
  for (const std::string& function : scenario_.functions) symbols_.functions.add({function});
}

void Builder::define_places() {
  std::set<std::string_view> seen;
  for (const Place& place : scenario_.map->places) {
    if (!seen.insert(place.name).second) symbols_.ambiguous_places.insert(place.name);
  }
  for (const auto& [name, cells] : scenario_.map->places) {
    if (symbols_.ambiguous_places.contains(name)) continue;
    const Cell middle{(cells.first.x + cells.last.x) >> 1, (cells.first.y + cells.last.y) >> 1};
    symbols_.places.add({name, Value::point(centre_of(middle))});
    symbols_.place_cells.push_back(cells);
  }
}

void Builder::define_params() {
  std::map<std::string, const Definition*> overrides;
  for (const Definition& setting : scenario_.overrides) overrides[setting.name.text] = &setting;

  std::vector<std::string> known;
  for (const Definition& param : scenario_.params) {
    const std::string& name = param.name.text;
    known.push_back(name);
    std::optional<Value> value = check_name(param.name) ? constant(param.value) : std::nullopt;
    if (const auto setting = overrides.extract(name); setting && value) {
      value = constant(spelt_for(value->type, located_setting(*setting.mapped())), value->type);
    }
    if (value) {
      symbols_.params.add({name, *value, param.name.where});
    } else {
      broken_.insert(name);
    }
  }
  for (const auto& [name, setting] : overrides) {
    const std::string where = scenario_.where.file ? scenario_.where.file->path : "the scenario";
    errors_.error(located_setting(*setting).where,
                  fmt::format("{} has no param '{}'{}", where, name, suggestion(name, known)));
  }
}

void Builder::define_world() {
  for (const Definition& variable : scenario_.world) {
    if (const auto value = constant(variable.value)) {
      symbols_.world.add({variable.name.text, *value, variable.name.where});
    } else {
      broken_.insert(variable.name.text);
    }
  }
}

void Builder::define_tick() {
  constexpr Micros kUsualTick = 20'000;
  constexpr Micros kLongestTick = 3600 * kMicrosPerSecond;
  program_.tick_length = kUsualTick;
  const auto length = scenario_.tick.empty() ? std::nullopt : constant(scenario_.tick, Type::Duration);
  if (!length) return;
  if (length->bits > 0 && length->bits <= kLongestTick) {
    program_.tick_length = length->bits;
  } else {
    errors_.error(scenario_.tick.where,
                  fmt::format("tick must be above zero and at most 1h, not {}", to_string(*length)));
  }
}

void Builder::define_vars(std::size_t machine) {
  const MachineSettings& settings = scenario_.settings[machine];
  const lang::Context acting = context(lang::Mode::Act, symbols_.table.root(machine));
  MachineCode& code = program_.machines.emplace_back();
  const auto add_setting = [&](const SourceText& text, const char* name, Type type) {
    const lang::Node& value = code.starting_values.emplace_back(lang::compile_expression(acting, text, type)).tree;
    if (value.op == lang::Op::Constant && value.immediate < 0) {
      errors_.error(text.where, fmt::format("{} cannot be negative", name));
    }
  };
  add_setting(or_default(settings.speed, "5"), "speed", Type::Number);
  add_setting(or_default(settings.think_every, "100ms"), "think_every", Type::Duration);
  code.starting_values.resize(lang::kFirstVarColumn);

  for (const Definition& variable : settings.vars) {
    if (symbols_.vars[machine].size() == kMaxVars) {
      errors_.error(variable.name.where, fmt::format("a machine may have at most {} vars", kMaxVars));
      break;
    }
    lang::Code value = check_name(variable.name) ? lang::compile_expression(acting, variable.value) : lang::Code{};
    if (value.empty()) {
      broken_.insert(variable.name.text);
      continue;
    }
    symbols_.vars[machine].add({variable.name.text, {value.type(), 0}, variable.name.where});
    code.starting_values.push_back(std::move(value));
  }
  code.columns = static_cast<std::uint32_t>(code.starting_values.size());
}

bool Builder::check_name(const SourceText& name) {
  if (lang::is_name(name.text)) return true;
  errors_.error(name.where, fmt::format("code could not use '{}' as a name: it must be one word of letters, digits "
                                        "and _, and no keyword",
                                        name.text));
  return false;
}

}  // namespace npcsim::program
