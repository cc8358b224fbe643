// A client's View, checked and with its defaults filled in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "net/snapshot/frame.hpp"

namespace npcsim::proto {
class View;
}

namespace npcsim::net {

// An expression to be sampled over time.
struct PlotKey {
  std::string expression;
  NpcId npc = kNoNpc;
  friend auto operator<=>(const PlotKey&, const PlotKey&) = default;
};

struct View {
  Area area;
  std::optional<Micros> interval = 50'000;  // none: snapshots come only on request
  std::uint32_t precision = 4;
  std::uint32_t max_npcs = 20'000;
  std::uint32_t density_bins = 256;
  std::uint32_t bytes_per_second = 1'800'000;
  std::uint32_t minimap_bins = 0;
  bool routes = false;
  bool taken = false;
  std::uint32_t max_emitted = 0;
  NpcId inspected = kNoNpc;
  std::uint32_t sight_radius = 0;
  bool shapes = false;
  bool leaps = false;
  std::uint32_t max_shown = 0;
  std::vector<PlotKey> plots;
};

// Numbers past a limit are brought within it. Throws InputError for a rate that is none, or too many plots.
View read_view(const proto::View& asked);

}  // namespace npcsim::net
