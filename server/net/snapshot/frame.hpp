// A copy of the world after one tick, from which the network thread builds every client's snapshot while the
// simulation goes on. Once shared it never changes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/ids.hpp"
#include "sim/observations.hpp"

namespace npcsim::net {

enum class Ground : std::uint8_t { Open, Wall, Held };

// A cell that is not as the map has it.
struct GroundChange {
  std::uint32_t cell = 0;  // y * width + x
  Ground now = Ground::Open;
  Ground on_map = Ground::Open;
  std::uint8_t terrain = 0;  // both 0 in a scenario with only ground and wall
  std::uint8_t terrain_on_map = 0;
  friend bool operator==(const GroundChange&, const GroundChange&) = default;
};

using GroundChanges = std::vector<GroundChange>;  // by rising cell

// Cells from (x, y) up to, but without, (x + width, y + height). It may be empty.
struct Area {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t width = kMaxMapSide;
  std::int32_t height = kMaxMapSide;

  bool contains(Cell cell) const {
    return static_cast<std::uint32_t>(cell.x - x) < static_cast<std::uint32_t>(width) &&
           static_cast<std::uint32_t>(cell.y - y) < static_cast<std::uint32_t>(height);
  }
};

// The part of that rectangle which lies within (0, 0) and (right, bottom).
Area clipped(std::int64_t x, std::int64_t y, std::int64_t width, std::int64_t height, std::int32_t right,
             std::int32_t bottom);

class Frame {
 public:
  explicit Frame(const sim::NpcColumns& npcs);

  // Calls `visit(index)` for each NPC in the area, until that gives false.
  template <class Visit>
  void for_each_in(Area area, Visit visit) const {
    std::size_t first = 0;
    for (const CellBox& box : block_boxes()) {
      const std::size_t end = std::min(first + kBlock, id.size());
      if (box.last.x >= area.x && box.first.x < area.x + area.width && box.last.y >= area.y &&
          box.first.y < area.y + area.height) {
        for (std::size_t at = first; at < end; ++at) {
          if (area.contains(cell_of({x[at], y[at]})) && !visit(at)) return;
        }
      }
      first = end;
    }
  }

  Area on_map(Area area) const { return clipped(area.x, area.y, area.width, area.height, map_width, map_height); }

  std::vector<NpcId> id;
  std::vector<std::int32_t> x;
  std::vector<std::int32_t> y;
  std::vector<StateId> state;
  std::vector<std::uint32_t> population;
  std::shared_ptr<const GroundChanges> ground;
  std::int32_t map_width = 0;
  std::int32_t map_height = 0;
  Tick tick = 0;
  Tick first_tick = 0;
  Tick last_tick = 0;
  float actual_speed = 0;  // 0 while paused

 private:
  // Storage is mostly in spatial order, so a box round each block of NPCs rules out nearly all for a small area.
  static constexpr std::size_t kBlock = 128;
  std::span<const CellBox> block_boxes() const;

  mutable std::once_flag boxed_;
  mutable std::vector<CellBox> boxes_;
};

}  // namespace npcsim::net
