// What a client knows of a server's world, built from the scenes and snapshots that it was sent.
// All that it accepts is checked: each state, transition, machine, terrain and enum number is in the scene, parents
// come before their children, and each bitmap has its bytes. Anything else throws ProtocolError; then start again with
// a new Picture.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "proto/codec.hpp"
#include "proto/world.pb.h"

namespace npcsim::proto {

inline constexpr std::uint32_t kMaxSide = 16'384;  // of a map

inline constexpr std::uint8_t kGroundTerrain = 0;
inline constexpr std::uint8_t kWallTerrain = 1;

enum class Ground : std::uint8_t { Open, Wall, Held };

// False outside its area.
bool bit_at(const Bitmap& bitmap, std::int32_t x, std::int32_t y);

// A decoded Density.
struct Heat {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::uint32_t bin_size = 1;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  std::vector<Tally> tallies;
};

class Picture {
 public:
  // Empties the picture until the keyframe that follows.
  void apply(Scene scene);
  void apply(Snapshot snapshot);
  // For what comes in a Reply.
  void check(const Inspection& inspection) const;
  void check(const Chart& chart) const;

  bool has_scene() const { return scene_.has_walls(); }
  bool has_snapshot() const { return has_snapshot_; }
  // With `walls`, also when the last one left them out, and with at least two terrains. Without `terrain_runs`.
  const Scene& scene() const { return scene_; }
  // The last one. Its `population` has a count for each state, and its inspection at least one of `states`.
  const Snapshot& snapshot() const { return snapshot_; }

  std::int32_t width() const { return static_cast<std::int32_t>(scene_.walls().area().width()); }
  std::int32_t height() const { return static_cast<std::int32_t>(scene_.walls().area().height()); }
  // Wall off the map.
  Ground ground(std::int32_t x, std::int32_t y) const;
  // Where the ground differs from `scene().walls()`, by y * width + x.
  const std::map<std::uint32_t, Ground>& changed_ground() const { return changed_ground_; }
  // Whether the scene has any but ground and wall.
  bool has_terrain() const { return scene_.terrains_size() > kWallTerrain + 1; }
  // The wall's off the map.
  std::uint8_t terrain(std::int32_t x, std::int32_t y) const;
  // As that machine sees it.
  const Terrain& traits(std::uint8_t terrain, std::uint32_t machine) const;
  // Where it differs from the map as loaded, by y * width + x. Empty without `has_terrain`.
  const std::map<std::uint32_t, std::uint8_t>& changed_terrain() const { return changed_terrain_; }
  // These rise whenever the map as loaded changes, and whenever `changed_ground()` or `changed_terrain()` does.
  std::uint64_t map_version() const { return map_version_; }
  std::uint64_t ground_version() const { return ground_version_; }

  // In id order; none while there is a `density`.
  std::span<const Dot> npcs() const { return npcs_; }
  const Dot* find(std::uint32_t id) const;
  // A Dot's x and y times this are in cells.
  double unit() const { return 1.0 / (1U << snapshot_.precision()); }
  const std::optional<Heat>& density() const { return density_; }
  const std::optional<Heat>& minimap() const { return minimap_; }

 private:
  void apply_cells(const Snapshot& snapshot);
  void apply_terrain(const Snapshot& snapshot);
  Heat decode(const Density& density) const;

  Scene scene_;
  Snapshot snapshot_;
  bool has_snapshot_ = false;
  std::map<std::uint32_t, Ground> changed_ground_;
  std::vector<std::uint8_t> loaded_terrain_;  // empty if the walls tell everything
  std::uint8_t highest_loaded_terrain_ = 0;
  std::map<std::uint32_t, std::uint8_t> changed_terrain_;
  std::uint64_t map_version_ = 0;
  std::uint64_t ground_version_ = 0;
  std::vector<Dot> npcs_;
  std::optional<Heat> density_;
  std::optional<Heat> minimap_;
};

}  // namespace npcsim::proto
