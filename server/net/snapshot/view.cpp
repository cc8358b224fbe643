// Reading a View.
#include "net/snapshot/view.hpp"

#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "net/limits.hpp"
#include "proto/codec.hpp"
#include "proto/wire.pb.h"

namespace npcsim::net {
namespace {

constexpr double kMinSnapshotRate = 0.01;
constexpr double kMaxSnapshotRate = 240;
constexpr std::uint32_t kMaxMinimapBins = 256;

std::optional<Micros> interval_at(double rate) {
  if (std::isnan(rate) || rate < 0) throw InputError("a view's rate must be 0 or more");
  if (rate == 0) return std::nullopt;
  return static_cast<Micros>(std::ceil(kMicrosPerSecond / std::clamp(rate, kMinSnapshotRate, kMaxSnapshotRate)));
}

}  // namespace

View read_view(const proto::View& asked) {
  View view;
  if (asked.has_area()) {
    const proto::Area& area = asked.area();
    view.area = clipped(area.x(), area.y(), area.width(), area.height(), kMaxMapSide, kMaxMapSide);
  }
  if (asked.has_rate()) view.interval = interval_at(asked.rate());
  if (asked.has_precision()) view.precision = std::min(asked.precision(), proto::kMaxPrecision);
  if (asked.has_max_npcs()) view.max_npcs = std::min(asked.max_npcs(), kMaxListedNpcs);
  if (asked.density_bins() != 0) view.density_bins = std::min(asked.density_bins(), proto::kMaxDensityBins);
  if (asked.bytes_per_second() != 0) view.bytes_per_second = asked.bytes_per_second();
  view.minimap_bins = std::min(asked.minimap_bins(), kMaxMinimapBins);
  view.routes = asked.routes();
  view.taken = asked.taken();
  view.max_emitted = std::min(asked.max_emitted(), kMaxEmitted);
  if (asked.has_inspect()) view.inspected = asked.inspect().npc();
  view.sight_radius = asked.inspect().sight_radius();
  view.shapes = asked.shapes();
  view.leaps = asked.leaps();
  view.max_shown = std::min(asked.max_shown(), kMaxShown);
  if (std::cmp_greater(asked.plots_size(), proto::kMaxPlots)) {
    throw InputError("a view may have at most " + std::to_string(proto::kMaxPlots) + " plots");
  }
  for (const proto::Evaluate& plot : asked.plots()) {
    view.plots.push_back({plot.expression(), plot.has_npc() ? plot.npc() : kNoNpc});
  }
  return view;
}

}  // namespace npcsim::net
