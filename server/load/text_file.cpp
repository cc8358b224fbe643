#include "load/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace npcsim::load {

std::shared_ptr<const SourceFile> read_text(const std::string& path, std::size_t max_bytes) {
  return decode_text(path, os::read_bytes(path, max_bytes));
}

Location locate(const std::shared_ptr<const SourceFile>& file, std::size_t offset) {
  const std::string_view before = std::string_view(file->text).substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto characters = std::count_if(line.begin(), line.end(), [](char byte) { return !continues_character(byte); });
  return {file, static_cast<int>(std::count(before.begin(), before.end(), '\n')) + 1, static_cast<int>(characters) + 1};
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\n\r";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string describe_character(std::string_view text) {
  std::size_t size = 1;
  while (size < text.size() && continues_character(text[size])) ++size;
  const std::string_view character = text.substr(0, size);
  if (character == " ") return "a space";
  if (character == "\t") return "a tab";
  if (character == "\u00A0") return "a no-break space";
  return fmt::format("'{}'", character);
}

}  // namespace npcsim::load
