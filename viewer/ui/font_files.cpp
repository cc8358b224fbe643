// Each system arranges the folders under `fonts` in a way of its own.
#include "ui/font_files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace npcsim::viewer {
namespace {

std::string find_under(const std::filesystem::path& folder, std::string_view name) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && file != fs::recursive_directory_iterator(); file.increment(error)) {
    if (file->path().filename() == name && std::ifstream(file->path()).peek() != EOF) return file->path().string();
  }
  return {};
}

}  // namespace

std::string find_font_file(std::initializer_list<std::string_view> names) {
  const char* chosen = std::getenv("XDG_DATA_DIRS");
  for (const std::string_view name : names) {
    std::istringstream folders(chosen != nullptr && *chosen != 0 ? chosen : "/usr/local/share:/usr/share");
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (std::string path = find_under(folder + "/fonts", name); !path.empty()) return path;
    }
  }
  return {};
}

}  // namespace npcsim::viewer
