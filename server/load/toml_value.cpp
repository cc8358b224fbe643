#include "load/toml_value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "core/text.hpp"

namespace npcsim::load {

const TomlValue* TomlValue::find(std::string_view name) const {
  for (const TomlValue& entry : entries()) {
    if (entry.key.text == name) return &entry;
  }
  return nullptr;
}

std::span<const TomlValue> TomlValue::one_or_many() const {
  return kind == TomlKind::List ? std::span(items) : std::span(this, 1);
}

const SourceText& TomlValue::string() const {
  if (kind != TomlKind::String) refuse("a string in quotes");
  return text;
}

const SourceText& TomlValue::expression() const {
  if (kind > TomlKind::Boolean || text.empty()) refuse("a number, true, false or an expression in quotes");
  return text;
}

bool TomlValue::boolean() const {
  if (kind != TomlKind::Boolean) refuse("true or false");
  return text.text == "true";
}

std::int64_t TomlValue::integer() const {
  if (kind != TomlKind::Integer) refuse("a whole number");
  return std::stoll(text.text);
}

Cell TomlValue::pair() const {
  if (kind != TomlKind::List || items.size() != 2) refuse("two whole numbers, such as [3, 4]");
  const auto coordinate = [](const TomlValue& item) {
    const std::int64_t number = item.integer();
    if (number < 0 || number > kMaxMapSide) item.refuse(fmt::format("from 0 to the limit of {}", kMaxMapSide));
    return static_cast<std::int32_t>(number);
  };
  return {coordinate(items[0]), coordinate(items[1])};
}

const std::vector<TomlValue>& TomlValue::entries() const {
  if (!is_table()) refuse("a table");
  return items;
}

const TomlValue& TomlValue::require(std::string_view name) const {
  const TomlValue* entry = find(name);
  if (entry == nullptr) throw InputError(text.where, fmt::format("'{}' needs the key '{}'", key.text, name));
  return *entry;
}

void TomlValue::refuse(std::string_view wanted) const {
  std::string found = text.text;
  if (kind == TomlKind::String) found = text.empty() ? "an empty string" : "a string";
  if (kind == TomlKind::List) found = fmt::format("a list of {}", items.size());
  if (is_table()) found = "a table";
  throw InputError(text.where, fmt::format("'{}' must be {}, not {}", key.text, wanted, found));
}

SourceText TomlValue::string_at(std::string_view name) const {
  const TomlValue* entry = find(name);
  return entry == nullptr ? SourceText{} : entry->string();
}

SourceText TomlValue::expression_at(std::string_view name) const {
  const TomlValue* entry = find(name);
  return entry == nullptr ? SourceText{} : entry->expression();
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') quoted += '\\';
    quoted += byte;
  }
  return quoted + '"';
}

std::string unknown_key_message(const TomlValue& entry, std::span<const std::string_view> known) {
  const std::vector<std::string> names(known.begin(), known.end());
  constexpr auto kTopLevelValues = std::to_array<std::string_view>({"format", "rules", "include", "tick", "map"});
  const bool is_misplaced = std::ranges::count(kTopLevelValues, entry.key.text) > 0;
  std::string hint = is_misplaced ? "; it belongs above the file's first [header]" : suggestion(entry.key.text, names);
  if (hint.empty()) {
    for (const std::string& name : names) hint += (hint.empty() ? "; the keys here are " : ", ") + name;
  }
  return fmt::format("unknown key '{}'{}", entry.key.text, hint);
}

bool check_keys(const TomlValue& table, std::initializer_list<std::string_view> known, Diagnostics& errors) {
  bool all_known = true;
  for (const TomlValue& entry : table.entries()) {
    if (std::find(known.begin(), known.end(), entry.key.text) != known.end()) continue;
    errors.error(entry.key.where, unknown_key_message(entry, known));
    all_known = false;
  }
  return all_known;
}

}  // namespace npcsim::load
