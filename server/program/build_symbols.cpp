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

}  // namespace

void Builder::define_names() {
  symbols_.table = fsm::Table(scenario_.machines);
  symbols_.vars.resize(scenario_.machines.size());
  for (const std::string& event : symbols_.table.events()) program_.usage.events.add({event});
  for (const std::string& function : scenario_.functions) symbols_.externals.add({function});
  std::vector<lang::FunctionText> functions;
  functions.reserve(scenario_.code_functions.size());
  for (const auto& [heading, body] : scenario_.code_functions) functions.push_back({heading, body});
  symbols_.functions = lang::define_functions(functions, errors_);
  symbols_.lacks_map = scenario_.lacks_map;
  broken_.insert(scenario_.unread_names.begin(), scenario_.unread_names.end());
}

void Builder::define_heirs() {
  const fsm::Table& table = symbols_.table;
  symbols_.heirs.resize(table.states().size());
  const auto base_of = [&](std::size_t machine) { return table.find_state(scenario_.settings[machine].extends.text); };
  for (std::size_t id = 0; id < table.states().size(); ++id) {
    const fsm::StateRow& row = table.states()[id];
    for (auto base = base_of(row.machine); base; base = base_of(table.state(*base).machine)) {
      const auto same = row.path.empty() ? base : table.find_state(table.state(*base).full_name + "." + row.path);
      if (same) symbols_.heirs[*same].push_back(static_cast<StateId>(id));
    }
  }
}

void Builder::define_enums() {
  for (const auto& [name, values] : scenario_.enums) {
    check_name(name);
    const std::uint32_t number = symbols_.enums.add({name.text});
    for (const SourceText& value : values) {
      if (symbols_.enums[number].has(Value::named(value.text).bits)) {
        errors_.error(value.where, fmt::format("the enum '{}' has '{}' twice", name.text, value.text));
      } else if (check_name(value)) {
        symbols_.add_enum_value(number, value.text);
        symbols_.enums_of_name[value.text].push_back(number);
      }
    }
  }
}

// Terrains and areas are values of two enums that every scenario has.
void Builder::define_places() {
  const Map& map = *scenario_.map;
  symbols_.terrain_enum = symbols_.enums.add({"terrain"});
  for (const TerrainKind& terrain : map.terrains) {
    symbols_.terrain_bits.push_back(symbols_.add_enum_value(symbols_.terrain_enum, terrain.name));
    symbols_.enums_of_name[terrain.name].push_back(symbols_.terrain_enum);
  }

  symbols_.area_enum = symbols_.enums.add({"area"});
  symbols_.add_area(lang::kWholeMap, {{}, {map.walls.width() - 1, map.walls.height() - 1}}, {});
  std::set<std::string_view> seen;
  for (const Place& place : map.places) {
    if (!seen.insert(place.name).second) symbols_.ambiguous_places.insert(place.name);
  }
  for (PlaceId place = 0; place < map.places.size(); ++place) {
    const auto& [name, cells] = map.places[place];
    if (symbols_.ambiguous_places.contains(name)) continue;
    symbols_.places.add({name, Value::point(symbols_.area(program_.area_of(place)).centre)});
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
    auto value = check_name(param.name) ? define_constant(param.value, lang::Wanted::to_define(name)) : std::nullopt;
    if (const auto setting = overrides.extract(name); setting && value) {
      const Type type = value->value.type;
      value = define_constant(spelt_for(type, located_setting(*setting.mapped())), {type, value->enumeration});
    }
    if (value) {
      symbols_.params.add({name, value->value, param.name.where, value->enumeration});
    } else {
      broken_.insert(name);
    }
  }
  for (const auto& [name, setting] : overrides) {
    if (broken_.contains(name)) continue;
    const std::string where = scenario_.where.file ? scenario_.where.file->path : "the scenario";
    errors_.error(located_setting(*setting).where,
                  fmt::format("{} has no param '{}'{}", where, name, suggestion(name, known)));
  }
}

void Builder::define_world() {
  for (const Definition& variable : scenario_.world) {
    if (const auto value = define_constant(variable.value, lang::Wanted::to_define(variable.name.text))) {
      symbols_.world.add({variable.name.text, value->value, variable.name.where, value->enumeration});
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

bool Builder::check_name(const SourceText& name) {
  if (lang::is_name(name.text)) return true;
  errors_.error(name.where, fmt::format("code could not use '{}' as a name: it must be one word of letters, digits "
                                        "and _, and no keyword",
                                        name.text));
  return false;
}

}  // namespace npcsim::program
