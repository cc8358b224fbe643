#include "os/paths.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace npcsim::os {

std::string with_slashes(std::string path) {
  std::replace(path.begin(), path.end(), static_cast<char>(std::filesystem::path::preferred_separator), '/');
  return path;
}

bool is_absolute(std::string_view path) { return to_system_path(path).has_root_path(); }

std::filesystem::path to_system_path(std::string_view path) {
#ifdef _WIN32
  try {
    return std::u8string(path.begin(), path.end());
  } catch (const std::filesystem::filesystem_error&) {
    throw InputError("a path must be UTF-8 text");
  }
#else
  return path;
#endif
}

std::string from_system_path(const std::filesystem::path& path) {
#ifdef _WIN32
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
#else
  return path.string();
#endif
}

}  // namespace npcsim::os
