// A map from a file of any supported format: text rows, Moving AI or Tiled. These throw InputError.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "load/files.hpp"
#include "program/scenario.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxMapBytes = 512 * kMebibyte;

// `layer` names the wall layer of a Tiled map.
program::Map load_map(const std::string& path, const std::optional<std::string>& layer = {});

struct MapChoice {
  std::string path;
  Location named_at;
  SourceText layer;               // empty if none is named
  bool layer_is_required = true;  // otherwise a map of a format without layers ignores it
};

program::Map load_map(Files& files, const MapChoice& choice);

}  // namespace npcsim::load
