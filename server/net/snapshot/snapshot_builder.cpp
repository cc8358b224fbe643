// From a frame and a view to a snapshot.
#include "net/snapshot/snapshot_builder.hpp"

#include "net/snapshot/density.hpp"
#include "net/snapshot/describe.hpp"

namespace npcsim::net {
namespace {

// In id order; nothing if there are more than the view takes.
std::optional<std::vector<proto::Dot>> dots_in(const Frame& frame, Area area, const View& view,
                                               std::span<const DotShape> shapes) {
  const int shift = kFractionBits - static_cast<int>(view.precision);
  const std::int32_t half = (1 << shift) / 2;
  std::vector<proto::Dot> dots;
  frame.for_each_in(area, [&](std::size_t npc) {
    dots.push_back({frame.id[npc], (frame.x[npc] + half) >> shift, (frame.y[npc] + half) >> shift, frame.state[npc]});
    return dots.size() <= view.max_npcs;
  });
  if (dots.size() > view.max_npcs) return std::nullopt;
  for (std::size_t at = 0; at < std::min(shapes.size(), dots.size()); ++at) {
    dots[at].radius = shapes[at].radius;
    dots[at].facing = shapes[at].facing;
  }
  std::sort(dots.begin(), dots.end(), [](const proto::Dot& a, const proto::Dot& b) { return a.id < b.id; });
  return dots;
}

void add_cell(std::uint32_t cell, Ground ground, proto::Snapshot& snapshot) {
  switch (ground) {
    case Ground::Open: return snapshot.mutable_cells()->add_opened(cell);
    case Ground::Wall: return snapshot.mutable_cells()->add_walled(cell);
    case Ground::Held: return snapshot.mutable_cells()->add_held(cell);
  }
}

GroundChange undone(const GroundChange& change) {
  return {change.cell, change.on_map, change.on_map, change.terrain_on_map, change.terrain_on_map};
}

void add_difference(const GroundChange& before, const GroundChange& after, proto::Snapshot& snapshot) {
  if (before.now != after.now) add_cell(after.cell, after.now, snapshot);
  if (before.terrain == after.terrain) return;
  snapshot.mutable_cells()->add_painted(after.cell);
  snapshot.mutable_cells()->add_painted_terrains(after.terrain);
}

void add_cell_differences(std::span<const GroundChange> before, std::span<const GroundChange> after,
                          proto::Snapshot& snapshot) {
  auto old = before.begin();
  for (const GroundChange& change : after) {
    for (; old != before.end() && old->cell < change.cell; ++old) add_difference(*old, undone(*old), snapshot);
    const bool known = old != before.end() && old->cell == change.cell;
    add_difference(known ? *old : undone(change), change, snapshot);
    if (known) ++old;
  }
  for (; old != before.end(); ++old) add_difference(*old, undone(*old), snapshot);
}

}  // namespace

void SnapshotBuilder::build(const Frame& frame, const View& view, Micros now, proto::Snapshot& snapshot,
                            std::span<const DotShape> shapes) {
  if (precision_ != view.precision) {
    forget();
    precision_ = view.precision;
    snapshot.set_keyframe(true);
  }
  snapshot.set_tick(frame.tick);
  snapshot.set_precision(view.precision);
  snapshot.set_first_tick(frame.first_tick);
  snapshot.set_last_tick(frame.last_tick);
  snapshot.set_actual_speed(frame.actual_speed);
  snapshot.mutable_population()->Add(frame.population.begin(), frame.population.end());
  add_npcs(frame, view, shapes, snapshot);
  add_cells(frame, snapshot);
  add_minimap(frame, view, now, snapshot);
}

void SnapshotBuilder::add_npcs(const Frame& frame, const View& view, std::span<const DotShape> shapes,
                               proto::Snapshot& snapshot) {
  const Area area = frame.on_map(view.area);
  describe(area, *snapshot.mutable_area());
  if (std::optional<std::vector<proto::Dot>> dots = dots_in(frame, area, view, shapes)) {
    const proto::Corner corner{area.x << view.precision, area.y << view.precision};
    proto::encode_npcs(dots_, *dots, corner, *snapshot.mutable_npcs());
    dots_ = std::move(*dots);
  } else {
    describe_density(frame, area, view.density_bins, *snapshot.mutable_density());
    dots_.clear();
  }
}

void SnapshotBuilder::add_cells(const Frame& frame, proto::Snapshot& snapshot) {
  if (frame.ground == ground_) return;
  add_cell_differences(ground_ ? std::span(*ground_) : std::span<const GroundChange>(), *frame.ground, snapshot);
  ground_ = frame.ground;
}

void SnapshotBuilder::add_minimap(const Frame& frame, const View& view, Micros now, proto::Snapshot& snapshot) {
  // While the world is paused, no later snapshot may come to bring the minimap up to date.
  if (view.minimap_bins == 0 || (now < minimap_due_ && frame.actual_speed > 0)) return;
  describe_density(frame, frame.on_map({}), view.minimap_bins, *snapshot.mutable_minimap());
  minimap_due_ = now + kMicrosPerSecond;
}

}  // namespace npcsim::net
