// What scripts can use, as a file of annotations for the Lua language server.
#pragma once

#include <string>

namespace npcsim::script {

std::string lua_annotations();

}  // namespace npcsim::script
