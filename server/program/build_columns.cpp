// The value columns of each machine's NPCs.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "lang/builtins.hpp"
#include "program/builder.hpp"

namespace npcsim::program {
namespace {

SourceText key_of(const MachineSettings& settings, const lang::StoredField& field) {
  const auto given = settings.fields.find(field.name);
  return given == settings.fields.end() ? SourceText{} : given->second;
}

bool is_letter(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

// Whether a script has the word, after one of these characters if any are given.
bool scripts_mention(const Scenario& scenario, std::string_view word, std::string_view after = "") {
  return std::ranges::any_of(scenario.script_files, [&](const auto& file) {
    const std::string& text = file->text;
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
      const char before = at == 0 ? ' ' : text[at - 1];
      if (!is_letter(text[at + word.size()]) &&
          (after.empty() ? !is_letter(before) : after.find(before) != std::string_view::npos))
        return true;
    }
    return false;
  });
}

std::vector<std::string_view> names_of(std::span<const Definition> variables) {
  std::vector<std::string_view> names;
  for (const Definition& variable : variables) names.emplace_back(variable.name.text);
  return names;
}

constexpr std::array kFieldsOfFacing{lang::kFacingField, lang::kFovField, lang::kTurnSpeedField};
constexpr std::string_view kBeforeAField = ".'\"";

}  // namespace

void Builder::define_vars(std::size_t machine) {
  MachineCode& code = program_.machines.emplace_back();
  code.terrain =
      scenario_.settings[machine].terrain.empty() ? scenario_.map->traits() : scenario_.settings[machine].terrain;
  code.field_columns.fill(lang::kNoColumn);
  for (std::uint32_t row = 0; row < lang::kStoredFields.size(); ++row) {
    if (lang::kStoredFields[row].column != lang::kNoColumn) add_field_column(machine, row);
  }
  code.columns.push_back({.name = "time_in_state", .type = Type::Duration});

  const std::vector<std::string_view> names = names_of(scenario_.settings[machine].vars);
  lang::Context acting = context(lang::Mode::Act, symbols_.table.root(machine));
  acting.later_vars = names;
  for (const Definition& variable : scenario_.settings[machine].vars) {
    if (symbols_.vars[machine].size() == kMaxVars) {
      errors_.error(variable.name.where, fmt::format("a machine may have at most {} vars", kMaxVars));
      break;
    }
    lang::Code value = check_name(variable.name) ? lang::compile_expression(acting, variable.value,
                                                                            lang::Wanted::to_define(variable.name.text))
                                                 : lang::Code{};
    if (value.empty()) {
      broken_.insert(variable.name.text);
      continue;
    }
    const Type type = value.type();
    symbols_.vars[machine].add({variable.name.text, {type, 0}, variable.name.where, value.tree.enumeration});
    const std::uint32_t enumeration = value.tree.enumeration;
    // Others may read it before it has its starting value, and a name must be one of its enum even then.
    const std::int64_t blank = type == Type::Enum ? Value::named(symbols_.enums[enumeration].values.front()).bits : 0;
    code.columns.push_back({variable.name.text, type, blank, std::move(value), true, enumeration});
  }
  code.required_columns = static_cast<std::uint32_t>(code.columns.size());
}

// Code that observes a machine's NPCs reads its heirs' variables in the same columns.
void Builder::check_inherited_vars() {
  for (std::size_t machine = 0; machine < symbols_.vars.size(); ++machine) {
    const auto base = symbols_.table.find_state(scenario_.settings[machine].extends.text);
    if (!base) continue;
    for (const lang::Symbol& inherited : symbols_.vars[symbols_.table.state(*base).machine]) {
      const auto number = symbols_.vars[machine].find(inherited.name);
      if (!number) continue;
      const lang::Symbol& own = symbols_.vars[machine][*number];
      if (own.value.type == inherited.value.type && own.enumeration == inherited.enumeration) continue;
      const bool is_enum = inherited.value.type == Type::Enum;
      errors_.error(own.where, fmt::format("'{}' must stay {}, as it is at {}", own.name,
                                           is_enum ? symbols_.describe_enum(inherited.enumeration)
                                                   : std::string(describe(inherited.value.type)),
                                           to_string(inherited.where)));
    }
  }
}

// Before the optional columns, since an entry may use a field.
void Builder::compile_script_calls() {
  for (std::uint32_t number = 0; number < symbols_.functions.size(); ++number) {
    const lang::UserFunction& entry = symbols_.functions[number];
    if (!entry.is_sound || symbols_.externals.find(entry.name) || !scripts_mention(scenario_, entry.name)) continue;
    std::vector<lang::EntryCall>& calls = program_.script_calls[number];
    for (std::size_t machine = 0; machine < scenario_.machines.size(); ++machine) {
      calls.push_back(lang::compile_entry_call(context(lang::Mode::Act, symbols_.table.root(machine)), entry));
    }
    calls.push_back(lang::compile_entry_call(context(lang::Mode::Observe), entry));
  }
}

void Builder::add_optional_columns(std::size_t machine) {
  MachineCode& code = program_.machines[machine];
  const auto add = [&](std::string name, Type type, std::int64_t fallback, ColumnRole role) {
    code.columns.push_back({.name = std::move(name), .type = type, .fallback = fallback, .role = role});
  };
  for (std::uint32_t region = 2; region <= std::min(code.regions, kMaxRegions); ++region) {
    add(fmt::format("region {}", region), Type::Number, kNoState, ColumnRole::RegionState);
    add(fmt::format("region {} entered", region), Type::Duration, 0, ColumnRole::RegionEntered);
  }
  for (std::uint32_t claim = 1; claim <= std::min(code.claims, kMaxClaims); ++claim) {
    add(fmt::format("claim {} wanted", claim), Type::Npc, kNilBits, ColumnRole::Claim);
    add(fmt::format("claim {} since", claim), Type::Number, 0, ColumnRole::Claim);
    add(fmt::format("claim {} held", claim), Type::Npc, kNilBits, ColumnRole::Claim);
  }
  for (std::uint32_t row = 0; row < lang::kStoredFields.size(); ++row) {
    if (lang::kStoredFields[row].column == lang::kNoColumn && uses_field(machine, row)) add_field_column(machine, row);
  }
  if (program_.usage.calls.contains({machine, lang::Op::Face}) || scripts_mention(scenario_, "face")) {
    code.gaze_column = static_cast<std::uint32_t>(code.columns.size());
    add("faced place", Type::Point, pack_point(lang::kNowhere), ColumnRole::Gaze);
  }
  // An NPC turns as it walks. So a facing that is only read, or only seems to be used by a script, would otherwise
  // change the hash of a run in which it changes nothing else.
  if (const std::uint32_t facing = code.field_columns[lang::kFacingField]; facing != lang::kNoColumn)
    code.columns[facing].is_hashed =
        std::ranges::any_of(kFieldsOfFacing, [&](std::uint32_t row) { return sets_field(machine, row); });
  if (scripts_mention(scenario_, "velocity", kBeforeAField)) program_.usage.reads_velocity = true;
  for (std::uint32_t column = lang::kFirstVarColumn; column < code.columns.size(); ++column) {
    if (code.columns[column].fallback != 0) code.nonzero_columns.push_back(column);
  }
}

void Builder::find_presets_columns() {
  for (SpawnRule& rule : program_.spawns) {
    for (Preset& preset : rule.presets) {
      if (std::exchange(preset.is_field, false))
        preset.number = program_.machine_of(rule.state).field_columns[preset.number];
    }
  }
}

// By its key or in a code block.
bool Builder::sets_field(std::size_t machine, std::uint32_t row) const {
  const lang::StoredField& field = lang::kStoredFields[row];
  return (field.has_key && !key_of(scenario_.settings[machine], field).empty()) ||
         program_.usage.fields_set.contains({machine, row}) ||
         (field.set_by && program_.usage.calls.contains({machine, *field.set_by}));
}

// What a script does cannot be foreseen, so a mention counts. A column that stays unused changes no result.
bool Builder::uses_field(std::size_t machine, std::uint32_t row) const {
  const lang::StoredField& field = lang::kStoredFields[row];
  if (sets_field(machine, row)) return true;
  if (field.writable && !symbols_.vars[machine].find(field.name) &&
      scripts_mention(scenario_, field.name, kBeforeAField))
    return true;
  if (field.set_by && scripts_mention(scenario_, lang::find_builtin(*field.set_by)->name)) return true;
  if (row != lang::kFacingField) return false;
  const auto is_read = [&](std::size_t read) {
    if (read == lang::kAnyState || read == machine) return true;
    return std::ranges::count(symbols_.heirs[symbols_.table.root(read)], symbols_.table.root(machine)) > 0;
  };
  return uses_field(machine, lang::kFovField) || uses_field(machine, lang::kTurnSpeedField) ||
         std::ranges::any_of(program_.usage.facings_read, is_read);
}

void Builder::add_field_column(std::size_t machine, std::uint32_t row) {
  const lang::StoredField& field = lang::kStoredFields[row];
  ValueColumn column{std::string(field.name), field.type, field.fallback, {}, field.writable};
  if (field.has_key) {
    column.lowest = field.lowest;
    column.highest = field.highest;
    const SourceText given = key_of(scenario_.settings[machine], field);
    const SourceText text = given.empty() ? SourceText{to_string(Value{field.type, field.fallback})} : given;
    const std::vector<std::string_view> names = names_of(scenario_.settings[machine].vars);
    lang::Context acting = context(lang::Mode::Act, symbols_.table.root(machine));
    acting.later_vars = names;
    column.starting_value = lang::compile_expression(acting, text, field.type);
    if (const lang::Node& value = column.starting_value.tree;
        value.op == lang::Op::Constant && !column.admits(value.immediate))
      errors_.error(text.where, fmt::format("{} {}", field.name, column.why_not(value.immediate)));
  }
  MachineCode& code = program_.machines[machine];
  code.field_columns[row] = static_cast<std::uint32_t>(code.columns.size());
  code.columns.push_back(std::move(column));
}

}  // namespace npcsim::program
