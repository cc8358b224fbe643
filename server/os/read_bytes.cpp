#include "os/read_bytes.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/error.hpp"
#include "os/paths.hpp"

namespace npcsim::os {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

std::FILE* open_to_read(const std::string& path) {
#ifdef _WIN32
  return _wfopen(to_system_path(path).c_str(), L"rbN");
#else
  return std::fopen(path.c_str(), "rbe");
#endif
}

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
  const std::unique_ptr<std::FILE, CloseFile> file(open_to_read(path));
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

}  // namespace npcsim::os
