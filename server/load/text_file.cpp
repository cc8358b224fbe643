#include "load/text_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/error.hpp"
#include "core/text.hpp"

namespace npcsim::load {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

[[noreturn]] void refuse_unreadable(const std::string& path, int error_number) {
  throw InputError(fmt::format("cannot read '{}': {}", path, std::generic_category().message(error_number)));
}

[[noreturn]] void refuse_large(const std::string& path, std::size_t max_bytes) {
  const std::string limit =
      max_bytes % kMebibyte == 0 ? fmt::format("{} MiB", max_bytes / kMebibyte) : fmt::format("{} bytes", max_bytes);
  throw InputError(fmt::format("cannot read '{}': it is larger than the limit of {}", path, limit));
}

}  // namespace

std::string read_bytes(const std::string& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rbe"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) refuse_unreadable(path, errno);
  if (S_ISDIR(status.st_mode)) refuse_unreadable(path, EISDIR);
  const auto stated_size = static_cast<std::size_t>(status.st_size);
  if (stated_size > max_bytes) refuse_large(path, max_bytes);

  std::string bytes;
  bytes.reserve(stated_size);
  std::array<char, 16'384> block{};
  for (std::size_t count = block.size(); count == block.size();) {
    count = std::fread(block.data(), 1, block.size(), file.get());
    if (count > max_bytes - bytes.size()) refuse_large(path, max_bytes);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) refuse_unreadable(path, errno);
  return bytes;
}

std::shared_ptr<const SourceFile> read_text(const std::string& path, std::size_t max_bytes) {
  return decode_text(path, read_bytes(path, max_bytes));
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
