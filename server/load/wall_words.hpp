// What the names that level designers give to layers, classes and properties say about walls.
#pragma once

#include <cstdint>
#include <string_view>

namespace npcsim::load {

// "Walls" may be only art, but "Collisions" is made to block.
enum class WallLikeness : std::uint8_t { None, Likely, Sure };

// By its words: "MAP_COLLISION_LAYER" and "Walls2", but not "wall shadows" or "NoCollision".
WallLikeness layer_likeness(std::string_view name);
// Such as "wall shadows" or "Top Walls".
bool names_wall_art(std::string_view name);
// Of a name for one thing: "InvisibleWall", but not "wall torch".
bool names_a_wall(std::string_view name);
bool names_a_floor(std::string_view name);
// Drawn above people's heads.
bool names_overhead(std::string_view name);
// Such as "player start", which is no wall on whatever layer it lies.
bool names_a_marker(std::string_view name);

// In rising order of weight.
enum class Solidity : std::uint8_t { Unsaid, NotSolid, Solid, Walkable };

Solidity solidity_of(std::string_view property, std::string_view value);
// Such as collision = "full": it is about walls, but only its game knows what the value means.
bool is_unclear_solidity(std::string_view property, std::string_view value);

}  // namespace npcsim::load
