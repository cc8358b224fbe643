// Paths are UTF-8 text with '/' between their parts, on every system.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace npcsim::os {

// A path as a user gave it. On Windows its backslashes become '/'; elsewhere they can be part of a name.
std::string with_slashes(std::string path);
// Whether it starts at the root, or on Windows at a drive.
bool is_absolute(std::string_view path);

// Throws InputError on Windows if the text is not UTF-8.
std::filesystem::path to_system_path(std::string_view path);
std::string from_system_path(const std::filesystem::path& path);

}  // namespace npcsim::os
