// Escaping for CSV, JSON, XML and shells.
#include "cli/report/formats.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "core/utf8.hpp"

namespace npcsim::cli {
namespace {

std::string json_byte(char letter) {
  if (letter == '"' || letter == '\\') return {'\\', letter};
  if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7F')
    return fmt::format("\\u{:04x}", static_cast<int>(letter));
  return {letter};
}

std::string xml_byte(char letter) {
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
  constexpr std::string_view kStandIn = "&#xFFFD;";
  std::string xml;
  for (const char byte : printable(text)) {
    xml += xml_byte(byte);
    // XML forbids U+FFFE and U+FFFF.
    if (xml.ends_with("\xEF\xBF\xBE") || xml.ends_with("\xEF\xBF\xBF")) xml.replace(xml.size() - 3, 3, kStandIn);
  }
  return mend_utf8(xml, kStandIn);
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
  for (const char byte : text) json += json_byte(byte);
  return mend_utf8(json + '"', "\\ufffd");
}

std::string json_value(Value value) {
  switch (value.type) {
    case Type::Number: return format_fixed(value.bits);
    case Type::Duration: return fmt::format("{}", static_cast<double>(value.bits) / kMicrosPerSecond);
    case Type::Boolean: return value.is_true() ? "true" : "false";
    case Type::Point:
      return fmt::format("[{}, {}]", format_fixed(unpack_point(value.bits).x),
                         format_fixed(unpack_point(value.bits).y));
    case Type::Enum: return json_text(value.name);
    case Type::Npc: break;
  }
  return value.is_nil() ? "null" : std::to_string(value.bits);
}

std::string json_array(const std::vector<std::string>& items) { return fmt::format("[{}]", fmt::join(items, ", ")); }

JsonObject& JsonObject::raw(std::string_view key, std::string_view json) {
  members_ += fmt::format("{}{}: {}", members_.empty() ? "" : ", ", json_text(key), json);
  return *this;
}

JsonObject& JsonObject::real(std::string_view key, double value) {
  return raw(key, std::isfinite(value) ? fmt::format("{:.6g}", value) : "null");
}

}  // namespace npcsim::cli
