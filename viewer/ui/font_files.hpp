// Finding the system's fonts.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace npcsim::viewer {

// The path of the first of these files that can be read under `fonts` in one of XDG_DATA_DIRS, or nothing.
std::string find_font_file(std::initializer_list<std::string_view> names);

}  // namespace npcsim::viewer
