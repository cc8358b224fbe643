// A map from a file of any supported format: text rows, Moving AI or Tiled.
#pragma once

#include <optional>
#include <string>

#include "program/scenario.hpp"

namespace npcsim::load {

// `layer` names the wall layer of a Tiled map. Throws InputError.
program::Map load_map(const std::string& path, const std::optional<std::string>& layer = {});

}  // namespace npcsim::load
