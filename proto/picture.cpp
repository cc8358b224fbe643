// Checking scenes and snapshots, and applying them to a picture.
#include "proto/picture.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "proto/framing.hpp"

namespace npcsim::proto {
namespace {

void require(bool sound, const char* what) {
  if (!sound) throw ProtocolError(std::string("the server sent ") + what);
}

bool below(std::uint32_t number, int size) { return number < static_cast<std::uint32_t>(size); }

void check_state(const Scene& scene, std::uint32_t state) {
  require(below(state, scene.states_size()), "an unknown state");
}

void check_transition(const Scene& scene, std::uint32_t transition) {
  require(below(transition, scene.transitions_size()), "an unknown transition");
}

void check_taken(const Scene& scene, const Taken& taken) {
  check_state(scene, taken.from_state());
  check_state(scene, taken.to_state());
  if (taken.has_transition()) check_transition(scene, taken.transition());
}

bool on_largest_map(std::int32_t place) { return static_cast<std::uint32_t>(place) <= kMaxSide; }

void check_area(const Area& area) {
  require(on_largest_map(area.x()) && on_largest_map(area.y()) && area.width() <= kMaxSide && area.height() <= kMaxSide,
          "an area that is off every map");
}

std::size_t row_bytes(const Area& area) { return (std::size_t{area.width()} + 7) / 8; }

void check_bitmap(const Bitmap& bitmap) {
  check_area(bitmap.area());
  require(bitmap.bits().size() == row_bytes(bitmap.area()) * bitmap.area().height(), "a bitmap of the wrong size");
}

void check_states(const Scene& scene) {
  for (int number = 0; number < scene.states_size(); ++number) {
    const State& state = scene.states(number);
    require(below(state.machine(), scene.machines_size()), "an unknown machine");
    require(!state.has_parent() || below(state.parent(), number), "a state before its parent");
    require(!state.has_initial() || !below(state.initial(), number + 1), "a state after its child");
    check_state(scene, state.initial());
  }
}

void check_scene(const Scene& scene) {
  require(scene.tick_us() > 0, "a tick of no length");
  check_bitmap(scene.walls());
  require(scene.walls().area().x() == 0 && scene.walls().area().y() == 0, "a map that does not start at (0, 0)");
  for (const Place& place : scene.places()) check_area(place.area());
  for (const Machine& machine : scene.machines()) check_state(scene, machine.root());
  check_states(scene);
  for (const Transition& transition : scene.transitions()) {
    check_state(scene, transition.from_state());
    check_state(scene, transition.to_state());
  }
}

}  // namespace

bool bit_at(const Bitmap& bitmap, std::int32_t x, std::int32_t y) {
  const Area& area = bitmap.area();
  const auto column = static_cast<std::uint32_t>(std::int64_t{x} - area.x());
  const auto row = static_cast<std::uint32_t>(std::int64_t{y} - area.y());
  if (column >= area.width() || row >= area.height()) return false;
  return (static_cast<unsigned char>(bitmap.bits()[row * row_bytes(area) + column / 8]) >> (column % 8) & 1) != 0;
}

void Picture::apply(Scene scene) {
  check_scene(scene);
  if (scene.has_walls()) {
    changed_ground_.clear();
    ++map_version_;
    ++ground_version_;
  } else {
    require(has_scene(), "a first scene without a map");
    scene.mutable_walls()->Swap(scene_.mutable_walls());
  }
  scene_ = std::move(scene);
  snapshot_.Clear();
  snapshot_.mutable_population()->Resize(scene_.states_size(), 0);
  has_snapshot_ = false;
  npcs_.clear();
  density_.reset();
  minimap_.reset();
}

void Picture::apply(Snapshot snapshot) {
  require(has_scene(), "a snapshot before its scene");
  require(snapshot.keyframe() || (has_snapshot_ && snapshot.precision() == snapshot_.precision()),
          "changes without a keyframe");
  require(snapshot.precision() <= kMaxPrecision, "too fine a precision");
  require(snapshot.population_size() == scene_.states_size(), "counts that do not fit the states");
  check_area(snapshot.area());
  for (const Taken& taken : snapshot.taken()) check_taken(scene_, taken);
  for (const Route& route : snapshot.routes()) require(route.points_size() % 2 == 0, "half a waypoint");
  if (snapshot.has_inspection()) check(snapshot.inspection());

  if (snapshot.keyframe() || snapshot.has_density()) npcs_.clear();
  const Corner corner{snapshot.area().x() << snapshot.precision(), snapshot.area().y() << snapshot.precision()};
  std::vector<Dot> npcs = decode_npcs(npcs_, snapshot.npcs(), corner);
  for (const Dot& dot : npcs) check_state(scene_, dot.state);
  npcs_ = std::move(npcs);
  density_ = snapshot.has_density() ? std::optional(decode(snapshot.density())) : std::nullopt;
  if (snapshot.has_minimap()) minimap_ = decode(snapshot.minimap());
  apply_cells(snapshot);
  snapshot_ = std::move(snapshot);
  has_snapshot_ = true;
}

void Picture::check(const Inspection& inspection) const {
  check_state(scene_, inspection.state());
  check_bitmap(inspection.sight());
  for (const Inspection::Timer& timer : inspection.timers()) check_transition(scene_, timer.transition());
  for (const Taken& taken : inspection.taken()) check_taken(scene_, taken);
  for (const WhyNot& why_not : inspection.why_not()) {
    check_state(scene_, why_not.state());
    if (why_not.has_transition()) check_transition(scene_, why_not.transition());
  }
}

void Picture::check(const Chart& chart) const {
  for (const Chart::Counts& counts : chart.states()) {
    check_state(scene_, counts.state());
    require(counts.values_size() == chart.ticks_size(), "a ragged chart");
  }
  for (const Chart::Metric& metric : chart.metrics()) {
    require(metric.values_size() == chart.ticks_size(), "a ragged chart");
  }
}

Ground Picture::ground(std::int32_t x, std::int32_t y) const {
  if (x < 0 || y < 0 || x >= width() || y >= height()) return Ground::Wall;
  const auto changed = changed_ground_.find(static_cast<std::uint32_t>(y * width() + x));
  if (changed != changed_ground_.end()) return changed->second;
  return bit_at(scene_.walls(), x, y) ? Ground::Wall : Ground::Open;
}

const Dot* Picture::find(std::uint32_t id) const {
  const auto found = std::partition_point(npcs_.begin(), npcs_.end(), [&](const Dot& dot) { return dot.id < id; });
  return found != npcs_.end() && found->id == id ? &*found : nullptr;
}

void Picture::apply_cells(const Snapshot& snapshot) {
  if (snapshot.keyframe() && !changed_ground_.empty()) {
    changed_ground_.clear();
    ++ground_version_;
  }
  const auto set = [&](std::uint32_t cell, Ground now) {
    require(below(cell, width() * height()), "a cell that is off the map");
    const auto index = static_cast<std::int32_t>(cell);
    changed_ground_.erase(cell);
    if (ground(index % width(), index / width()) != now) changed_ground_[cell] = now;
    ++ground_version_;
  };
  for (const std::uint32_t cell : snapshot.cells().opened()) set(cell, Ground::Open);
  for (const std::uint32_t cell : snapshot.cells().walled()) set(cell, Ground::Wall);
  for (const std::uint32_t cell : snapshot.cells().held()) set(cell, Ground::Held);
}

Heat Picture::decode(const Density& density) const {
  require(on_largest_map(density.x()) && on_largest_map(density.y()), "a density picture that is off every map");
  require(density.bin_size() > 0 && density.bin_size() <= kMaxSide, "bins of an impossible size");
  for (const Density::Layer& layer : density.layers()) check_state(scene_, layer.state());
  return {density.x(), density.y(), density.bin_size(), density.columns(), density.rows(), decode_layers(density)};
}

}  // namespace npcsim::proto
