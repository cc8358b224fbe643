// A TOML document in the order in which it was written, with the exact place of every key and character.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/geometry.hpp"

namespace npcsim::load {

enum class TomlKind : std::uint8_t { String, Integer, Decimal, Boolean, Unusable, List, Table, InlineTable };

struct TomlValue {
  TomlKind kind = TomlKind::Table;
  SourceText key;   // the items of a list have the list's
  SourceText text;  // numbers in plain decimal; lists and tables have only the place
  std::vector<TomlValue> items;

  bool is_table() const { return kind == TomlKind::Table || kind == TomlKind::InlineTable; }
  const TomlValue* find(std::string_view name) const;
  // A list's items, or else this value alone.
  std::span<const TomlValue> one_or_many() const;

  // These throw InputError if the value is of another kind.
  const SourceText& string() const;
  const SourceText& expression() const;  // a number, a boolean or a string
  bool boolean() const;
  std::int64_t integer() const;
  Cell pair() const;
  const std::vector<TomlValue>& entries() const;
  const TomlValue& require(std::string_view name) const;
  [[noreturn]] void refuse(std::string_view wanted) const;

  // Empty if the table has no such key.
  SourceText string_at(std::string_view name) const;
  SourceText expression_at(std::string_view name) const;
};

// Throws InputError.
TomlValue parse_toml(const std::shared_ptr<const SourceFile>& file);

// In quotes, as a scenario would write it.
std::string toml_string(std::string_view text);

// "unknown key", with the nearest of `known`, or else all of them.
std::string unknown_key_message(const TomlValue& entry, std::span<const std::string_view> known);

// Reports each key of `table` that is not known, and returns whether all were.
bool check_keys(const TomlValue& table, std::initializer_list<std::string_view> known, Diagnostics& errors);

// Ends a step whose cause of failure is reported already.
[[noreturn]] inline void give_up() { throw InputError(std::vector<Diagnostic>{}); }

// Runs one step of reading, and notes its failure, so that the next step can go on. Returns whether it worked.
template <class Step>
bool attempt(Diagnostics& errors, const Step& step) {
  try {
    step();
    return true;
  } catch (const InputError& failure) {
    errors.add(failure);
    return false;
  }
}

}  // namespace npcsim::load
