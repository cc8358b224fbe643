// The parts of the library that are written in Lua. The build generates this list from lua/.
#pragma once

#include <span>
#include <string_view>

namespace npcsim::script {

struct Module {
  const char* name;
  std::string_view text;
};

// Each uses only those before it.
std::span<const Module> modules();

std::string_view annotations_template();

}  // namespace npcsim::script
