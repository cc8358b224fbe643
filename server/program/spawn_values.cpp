#include "program/spawn_values.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace npcsim::program {
namespace {

std::optional<Fixed> read_number(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  const std::optional<Fixed> size = parse_decimal(text.substr(is_negative || text.starts_with('+') ? 1 : 0), kOne);
  return size && is_negative ? std::optional(-*size) : size;
}

std::string_view without(std::string_view text, std::string_view edges) {
  text.remove_prefix(std::min(text.find_first_not_of(edges), text.size()));
  return text.substr(0, text.find_last_not_of(edges) + 1);
}

}  // namespace

std::string loose_name(std::string_view name) {
  std::string loose(name);
  for (char& letter : loose) {
    if (letter == ' ' || letter == '-') letter = '_';
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return loose;
}

std::optional<Point> read_point(std::string_view x, std::string_view y) {
  const std::optional<Fixed> across = read_number(x);
  const std::optional<Fixed> down = read_number(y);
  if (!across || !down || std::max(std::abs(*across), std::abs(*down)) > INT32_MAX) return std::nullopt;
  return Point{static_cast<std::int32_t>(*across), static_cast<std::int32_t>(*down)};
}

std::optional<Cell> read_cell(std::string_view text) {
  text = without(text, " ()[]");
  const std::size_t gap = text.find_first_of(",; ");
  if (gap == std::string_view::npos) return std::nullopt;
  const std::optional<Point> point = read_point(text.substr(0, gap), without(text.substr(gap), ",; "));
  return point ? std::optional(cell_of(*point)) : std::nullopt;
}

lang::NamedList<lang::Symbol> constants_of(const MapObject& object) {
  lang::NamedList<lang::Symbol> constants;
  for (const ObjectProperty& property : object.properties) {
    if (property.type != ObjectProperty::Type::Number && property.type != ObjectProperty::Type::Boolean) continue;
    const Value value{property.type == ObjectProperty::Type::Number ? Type::Number : Type::Boolean, property.value};
    constants.add({property.name, value});
    constants.add({loose_name(property.name), value});
  }
  return constants;
}

lang::NamedList<lang::Symbol> constants_of(const SpawnTable& table, std::size_t row) {
  lang::NamedList<lang::Symbol> constants;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const std::string_view text = table.text(row, column);
    if (const auto number = read_number(text)) constants.add({table.columns[column].name, Value::number(*number)});
    if (text == "true" || text == "false") constants.add({table.columns[column].name, Value::boolean(text == "true")});
  }
  return constants;
}

std::vector<Preset> SpawnValues::of_object(const MapObject& object, StateId state, Diagnostics& errors) {
  std::vector<Preset> presets;
  const std::optional<Target>& own_area = target_of(state, "area");
  if (own_area && object.area) add_place(*own_area, *object.area, object.where, presets, errors);
  for (const ObjectProperty& property : object.properties) {
    const std::optional<Target>& target = target_of(state, property.name);
    if (!target || property.type == ObjectProperty::Type::Nothing) continue;
    Location where{object.where.file, object.where.line, object.where.column};
    where.via = std::make_shared<const std::string>(fmt::format("in the property '{}'", property.name));
    if (property.type == ObjectProperty::Type::Place) {
      add_place(*target, static_cast<PlaceId>(property.value), where, presets, errors);
    } else if (property.type == ObjectProperty::Type::Text) {
      if (!property.text.empty()) add_text(*target, {property.text, where}, presets, errors);
    } else {
      const Value value{property.type == ObjectProperty::Type::Number ? Type::Number : Type::Boolean, property.value};
      add_text(*target, {to_string(value), where}, presets, errors);
    }
  }
  return presets;
}

std::vector<Preset> SpawnValues::of_row(const SpawnTable& table, std::size_t row, StateId state, Diagnostics& errors) {
  std::vector<Preset> presets;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const std::optional<Target>& as_written = target_of(state, table.columns[column].title.text);
    const std::optional<Target>& target = as_written ? as_written : target_of(state, table.columns[column].name);
    if (!target) continue;
    used_columns_.insert(column);
    const std::string_view text = table.text(row, column);
    if (!text.empty()) add_text(*target, {std::string(text), table.where(row, column)}, presets, errors);
  }
  return presets;
}

std::vector<const SpawnTable::Column*> SpawnValues::idle_columns(const SpawnTable& table,
                                                                 std::string_view count) const {
  const std::set<std::string_view> placing{"x", "y", "at", "machine", "state"};
  std::vector<const SpawnTable::Column*> idle;
  for (std::size_t number = 0; number < table.columns.size() && !targets_.empty(); ++number) {
    const SpawnTable::Column& column = table.columns[number];
    const bool is_used = used_columns_.contains(number) || placing.contains(column.name) ||
                         count.find(column.name) != std::string_view::npos;
    if (!is_used && !column.may_be_note) idle.push_back(&column);
  }
  return idle;
}

const std::optional<SpawnValues::Target>& SpawnValues::target_of(StateId state, const std::string& name) {
  const std::size_t machine = program_.table().state(state).machine;
  const auto [known, is_new] = targets_.try_emplace({machine, name});
  std::optional<Target>& target = known->second;
  if (!is_new) return target;
  const lang::NamedList<lang::Symbol>& vars = program_.symbols.vars[machine];
  std::optional<std::uint32_t> number = vars.find(name);
  for (std::uint32_t each = 0; each < vars.size() && !number; ++each) {
    if (loose_name(vars[each].name) == loose_name(name)) number = each;
  }
  if (number) {
    const lang::Symbol& variable = vars[*number];
    target = {{lang::kFirstVarColumn + *number}, variable.name, variable.value.type, variable.enumeration};
  } else if (const auto row = lang::find_stored_field(loose_name(name)); row && lang::kStoredFields[*row].has_key) {
    program_.usage.fields_set.emplace(machine, *row);
    target = {{*row, true}, std::string(lang::kStoredFields[*row].name), lang::kStoredFields[*row].type};
  }
  return target;
}

// Anything that is not plain is read as a constant of the language, such as "2s" or "sight * 2".
void SpawnValues::add_text(const Target& target, const SourceText& text, std::vector<Preset>& presets,
                           Diagnostics& errors) {
  std::optional<std::int64_t> bits = read_plainly(target, text.text);
  if (!bits && target.type == Type::Enum) {
    const bool is_area = target.enumeration == program_.symbols.area_enum;
    errors.error(text.where, is_area ? program_.symbols.unknown_place(text.text)
                                     : fmt::format("'{}' is {}, and '{}' is not", target.name,
                                                   program_.symbols.describe_enum(target.enumeration), text.text));
    return;
  }
  if (!bits) {
    const std::optional<lang::Symbol> constant = evaluate_(text, target.type);
    if (!constant) return;
    bits = constant->value.bits;
  }
  if (target.preset.is_field) {
    const lang::StoredField& field = lang::kStoredFields[target.preset.number];
    const ValueColumn column{.name = target.name, .lowest = field.lowest, .highest = field.highest};
    if (!column.admits(*bits)) errors.error(text.where, fmt::format("{} {}", target.name, column.why_not(*bits)));
  }
  presets.push_back({target.preset.number, target.preset.is_field, *bits});
}

void SpawnValues::add_place(const Target& target, PlaceId place, const Location& where, std::vector<Preset>& presets,
                            Diagnostics& errors) {
  const std::int64_t area = program_.area_of(place);
  if (target.type == Type::Point) {
    presets.push_back({target.preset.number, false, pack_point(program_.symbols.area(area).centre)});
  } else if (target.type == Type::Enum && target.enumeration == program_.symbols.area_enum) {
    presets.push_back({target.preset.number, false, area});
  } else {
    errors.error(where, fmt::format("this gives an area to '{0}', which is {1}; declare it as {0} = \"area()\"",
                                    target.name, describe(target.type)));
  }
}

std::optional<std::int64_t> SpawnValues::read_plainly(const Target& target, const std::string& text) const {
  const lang::Symbols& symbols = program_.symbols;
  if (target.type == Type::Number) return read_number(text);
  if (target.type == Type::Boolean) {
    const std::string word = loose_name(text);
    if (word == "true" || word == "yes" || word == "1") return 1;
    if (word == "false" || word == "no" || word == "0") return 0;
  } else if (target.type == Type::Point) {
    if (const auto place = symbols.places.find(text)) return symbols.places[*place].value.bits;
    if (const auto cell = read_cell(text)) return pack_point(centre_of(*cell));
  } else if (target.type == Type::Enum) {
    const lang::Enumeration& enumeration = symbols.enums[target.enumeration];
    if (const std::int64_t bits = Value::named(text).bits; enumeration.has(bits)) return bits;
    const auto alike = std::ranges::find(enumeration.values, loose_name(text), loose_name);
    if (alike != enumeration.values.end()) return Value::named(*alike).bits;
  }
  return std::nullopt;
}

}  // namespace npcsim::program
