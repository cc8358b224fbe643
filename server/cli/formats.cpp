// Escaping for CSV, JSON, XML and shells.
#include "cli/formats.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"

namespace npcsim::cli {
namespace {

// The length of the well-formed multi-byte UTF-8 character that `text` starts with, or 0.
std::size_t utf8_sequence_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = 2 + static_cast<std::size_t>(lead >= 0xE0) + static_cast<std::size_t>(lead >= 0xF0);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  for (const char byte : text.substr(1, length - 1)) {
    if (!continues_character(byte)) return 0;
  }
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool no_character = (lead == 0xED && second >= 0xA0) || (lead == 0xF4 && second >= 0x90);
  return overlong || no_character ? 0 : length;
}

std::string json_ascii(char letter) {
  if (letter == '"' || letter == '\\') return {'\\', letter};
  if (letter < ' ' || letter == '\x7F') return fmt::format("\\u{:04x}", static_cast<int>(letter));
  return {letter};
}

std::string xml_ascii(char letter) {
  switch (letter) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    default: return {letter};
  }
}

}  // namespace

std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  const bool looks_like_formula = first != text.npos && std::string_view("=+-@").find(text[first]) != text.npos;
  std::string field = (looks_like_formula ? "'" : "") + printable(text);
  if (field.find_first_of(",;\"\t") == field.npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string xml_text(std::string_view text) {
  const std::string line = printable(text);
  std::string xml;
  for (std::string_view rest = line; !rest.empty();) {
    const std::size_t length = utf8_sequence_length(rest);
    if (static_cast<unsigned char>(rest[0]) < 0x80) {
      xml += xml_ascii(rest[0]);
    } else {
      const bool allowed = length > 0 && !rest.starts_with("\xEF\xBF\xBE") && !rest.starts_with("\xEF\xBF\xBF");
      xml += allowed ? rest.substr(0, length) : "&#xFFFD;";
    }
    rest.remove_prefix(length > 0 ? length : 1);
  }
  return xml;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
  if (!text.empty() && text.find_first_not_of(kPlain) == text.npos) return std::string(text);
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + '\'';
}

std::string csv_number(Value value) {
  return value.type == Type::Boolean ? std::to_string(value.bits) : json_value(value);
}

std::string format_hash(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string json_text(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const std::size_t length = utf8_sequence_length(text);
    if (length > 0) {
      json += text.substr(0, length);
    } else {
      json += static_cast<unsigned char>(text[0]) < 0x80 ? json_ascii(text[0]) : "\\ufffd";
    }
    text.remove_prefix(length > 0 ? length : 1);
  }
  return json + '"';
}

std::string json_value(Value value) {
  switch (value.type) {
    case Type::Number: return format_fixed(value.bits);
    case Type::Duration: return fmt::format("{}", static_cast<double>(value.bits) / kMicrosPerSecond);
    case Type::Boolean: return value.is_true() ? "true" : "false";
    case Type::Point:
      return fmt::format("[{}, {}]", format_fixed(unpack_point(value.bits).x),
                         format_fixed(unpack_point(value.bits).y));
    case Type::Npc: break;
  }
  return value.is_nil() ? "null" : std::to_string(value.bits);
}

std::string json_array(const std::vector<std::string>& items) {
  std::string json;
  for (const std::string& item : items) json += (json.empty() ? "" : ", ") + item;
  return '[' + json + ']';
}

JsonObject& JsonObject::raw(std::string_view key, std::string_view json) {
  members_ += fmt::format("{}{}: {}", members_.empty() ? "" : ", ", json_text(key), json);
  return *this;
}

JsonObject& JsonObject::real(std::string_view key, double value) {
  return raw(key, std::isfinite(value) ? fmt::format("{:.6g}", value) : "null");
}

}  // namespace npcsim::cli
