// Walls and places from a Tiled map, in XML or JSON.
#pragma once

#include <cstdint>
#include <memory>

#include "load/files.hpp"
#include "program/scenario.hpp"

namespace npcsim::load::tiled {

// Over all the layers that have to be decoded: twice the largest map.
inline constexpr std::int64_t kMaxDecodedTiles = std::int64_t{2} * kMaxMapSide * kMaxMapSide;

// `layer` may be empty. Tilesets and templates come from `files`. Throws InputError.
program::Map read_map(const std::shared_ptr<const SourceFile>& file, const SourceText& layer, Files& files);

}  // namespace npcsim::load::tiled
