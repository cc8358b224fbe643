// Colours as 0xRRGGBB, and the viewer's palette.
#pragma once

#include <cstdint>

namespace npcsim::viewer {

using Color = std::uint32_t;

inline constexpr unsigned kOpaque = 255;

// `over` on top of `under`, with an alpha from 0 to kOpaque. Red and blue share one multiplication.
constexpr Color blend(Color under, Color over, unsigned alpha) {
  const unsigned weight = alpha + (alpha >> 7);
  const Color red_blue = ((over & 0xff00ff) * weight + (under & 0xff00ff) * (256 - weight)) & 0xff00ff00;
  const Color green = ((over & 0x00ff00) * weight + (under & 0x00ff00) * (256 - weight)) & 0x00ff0000;
  return (red_blue | green) >> 8;
}

namespace palette {
inline constexpr Color kVoid = 0x0c0f14;
inline constexpr Color kFloor = 0x1a202b;
inline constexpr Color kGrid = 0x1f2633;
inline constexpr Color kWall = 0x384357;
inline constexpr Color kWallEdge = 0x505e78;
inline constexpr Color kHeld = 0x5c4a33;
inline constexpr Color kLine = 0xd68fb8;
inline constexpr Color kNpcLink = 0xffb070;
inline constexpr Color kPointLink = 0x7de3f4;
inline constexpr Color kLamplight = 0xffe9b0;

inline constexpr Color kPanel = 0x14181f;
inline constexpr Color kRaised = 0x212733;
inline constexpr Color kHover = 0x2d3544;
inline constexpr Color kBorder = 0x282f3c;
inline constexpr Color kText = 0xdfe5ee;
inline constexpr Color kDim = 0x8b96a9;
inline constexpr Color kFaint = 0x586377;
inline constexpr Color kAccent = 0x6cb6ff;
inline constexpr Color kChosen = 0x24466b;
inline constexpr Color kLit = 0xffd866;
inline constexpr Color kGood = 0x5fd38d;
inline constexpr Color kBad = 0xff7b72;
inline constexpr Color kWhite = 0xffffff;
}  // namespace palette

}  // namespace npcsim::viewer
