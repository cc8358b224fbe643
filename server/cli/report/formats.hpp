// Users' text and our numbers, as CSV, JSON, XML and a shell need them.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.hpp"

namespace npcsim::cli {

// Quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe in front: not for numbers.
std::string csv_text(std::string_view text);

// For an attribute or an element, on one line. What XML cannot hold is spelt out or becomes U+FFFD.
std::string xml_text(std::string_view text);

// One word for a POSIX shell, quoted where needed.
std::string shell_word(std::string_view text);

// For a table of numbers: a duration is its seconds, and a boolean 1 or 0.
std::string csv_number(Value value);

// 16 hex digits.
std::string format_hash(std::uint64_t hash);

// With its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(std::string_view text);

// A duration is its seconds, a point [x, y], an NPC its id, and nil null.
std::string json_value(Value value);

// Of items that are JSON already.
std::string json_array(const std::vector<std::string>& items);

// An object on one line, with its keys in the order of adding.
class JsonObject {
 public:
  JsonObject& raw(std::string_view key, std::string_view json);
  JsonObject& text(std::string_view key, std::string_view value) { return raw(key, json_text(value)); }
  JsonObject& boolean(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
  JsonObject& whole(std::string_view key, std::integral auto value) { return raw(key, std::to_string(value)); }
  // To six significant digits; null if it is not finite.
  JsonObject& real(std::string_view key, double value);
  JsonObject& object(std::string_view key, const JsonObject& value) { return raw(key, value.str()); }

  std::string str() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

}  // namespace npcsim::cli
