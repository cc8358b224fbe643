// A layer's or a chunk's tiles, from CSV or base64, plain or compressed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/function_ref.hpp"
#include "load/tiled/element.hpp"

namespace npcsim::load::tiled {

// A tile's id in its map, 0 for none. The four bits above these say how it is flipped.
using Gid = std::uint32_t;
inline constexpr Gid kGidBits = 0x0FFF'FFFF;
inline constexpr Gid kFlippedAcross = 0x8000'0000;
inline constexpr Gid kFlippedDown = 0x4000'0000;
inline constexpr Gid kFlippedDiagonally = 0x2000'0000;  // this one is done first

using TileSink = FunctionRef<void(std::span<const Gid>)>;

// Hands `sink` exactly `count` tiles, with their flips and a few at a time, or throws InputError.
// `holder` is `layer` itself or one of its chunks.
void decode_tiles(const Element& layer, const Element& holder, std::size_t count, TileSink sink);

}  // namespace npcsim::load::tiled
