// Checking scenes and snapshots, and applying them to a picture.
#include "proto/picture.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "proto/framing.hpp"
#include "proto/terrain_runs.hpp"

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

void check_enum(const Scene& scene, const NamedValue& value) {
  require(!value.has_enumeration() || below(value.enumeration(), scene.enums_size()), "an unknown enum");
}

// The first release's servers name none.
void add_built_in_terrains(Scene& scene) {
  for (const bool open : {true, false}) {
    Terrain& terrain = *scene.add_terrains();
    terrain.set_name(open ? "ground" : "wall");
    terrain.set_cost(1);
    terrain.set_speed(1);
    terrain.set_walk(open);
    terrain.set_see(open);
  }
}

void check_scene(const Scene& scene) {
  require(scene.terrains_size() > kWallTerrain && scene.terrains_size() <= 256, "an impossible number of terrains");
  for (const NamedValue& param : scene.params()) check_enum(scene, param);
  for (const Place& place : scene.unnamed_places()) check_area(place.area());
  require(scene.tick_us() > 0, "a tick of no length");
  check_bitmap(scene.walls());
  require(scene.walls().area().x() == 0 && scene.walls().area().y() == 0, "a map that does not start at (0, 0)");
  for (const Place& place : scene.places()) check_area(place.area());
  for (const Machine& machine : scene.machines()) {
    check_state(scene, machine.root());
    require(below(machine.extends(), scene.machines_size()), "an unknown machine");
    require(machine.terrains().empty() || machine.terrains_size() == scene.terrains_size(), "a ragged view of terrain");
  }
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
  if (scene.terrains().empty()) add_built_in_terrains(scene);
  check_scene(scene);
  const bool new_map = scene.has_walls();
  std::vector<std::uint8_t> loaded;
  if (new_map && !scene.terrain_runs().empty()) {
    loaded = decode_terrain_runs(scene.terrain_runs(),
                                 std::size_t{scene.walls().area().width()} * scene.walls().area().height());
  }
  const std::uint8_t highest = !new_map         ? highest_loaded_terrain_
                               : loaded.empty() ? kWallTerrain
                                                : std::ranges::max(loaded);
  require(highest < scene.terrains_size(), "an unknown terrain");
  highest_loaded_terrain_ = highest;
  scene.clear_terrain_runs();
  // Their numbers were the last scene's. The keyframe brings them back.
  if (!changed_terrain_.empty()) ++ground_version_;
  changed_terrain_.clear();
  if (new_map) {
    loaded_terrain_ = std::move(loaded);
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
  for (const Shown& shown : snapshot.shown()) {
    for (const std::uint32_t state : shown.other_states()) check_state(scene_, state);
  }
  if (snapshot.has_inspection()) {
    Inspection& inspection = *snapshot.mutable_inspection();
    if (inspection.states().empty()) inspection.add_states(inspection.state());  // from the first release
    check(inspection);
  }

  if (snapshot.keyframe() || snapshot.has_density()) npcs_.clear();
  const Corner corner{snapshot.area().x() << snapshot.precision(), snapshot.area().y() << snapshot.precision()};
  std::vector<Dot> npcs = decode_npcs(npcs_, snapshot.npcs(), corner);
  for (const Dot& dot : npcs) check_state(scene_, dot.state);
  npcs_ = std::move(npcs);
  density_ = snapshot.has_density() ? std::optional(decode(snapshot.density())) : std::nullopt;
  if (snapshot.has_minimap()) minimap_ = decode(snapshot.minimap());
  apply_cells(snapshot);
  apply_terrain(snapshot);
  snapshot_ = std::move(snapshot);
  has_snapshot_ = true;
}

void Picture::check(const Inspection& inspection) const {
  check_state(scene_, inspection.state());
  for (const std::uint32_t state : inspection.states()) check_state(scene_, state);
  for (const NamedValue& variable : inspection.variables()) check_enum(scene_, variable);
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
  for (const Chart::Plot& plot : chart.plots()) require(plot.values_size() == plot.ticks_size(), "a ragged plot");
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

std::uint8_t Picture::terrain(std::int32_t x, std::int32_t y) const {
  if (!has_terrain() || x < 0 || y < 0 || x >= width() || y >= height()) {
    return ground(x, y) == Ground::Wall ? kWallTerrain : kGroundTerrain;
  }
  const auto cell = static_cast<std::uint32_t>(y * width() + x);
  if (const auto changed = changed_terrain_.find(cell); changed != changed_terrain_.end()) return changed->second;
  if (!loaded_terrain_.empty()) return loaded_terrain_[cell];
  return bit_at(scene_.walls(), x, y) ? kWallTerrain : kGroundTerrain;
}

const Terrain& Picture::traits(std::uint8_t terrain, std::uint32_t machine) const {
  const auto& own = scene_.machines(static_cast<int>(machine)).terrains();
  return own.empty() ? scene_.terrains(terrain) : own[terrain];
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

void Picture::apply_terrain(const Snapshot& snapshot) {
  if (snapshot.keyframe() && !changed_terrain_.empty()) {
    changed_terrain_.clear();
    ++ground_version_;
  }
  const CellChanges& cells = snapshot.cells();
  require(cells.painted_size() == cells.painted_terrains_size(), "painted cells without their terrains");
  for (int number = 0; number < cells.painted_size(); ++number) {
    const std::uint32_t cell = cells.painted(number);
    require(below(cell, width() * height()), "a cell that is off the map");
    require(has_terrain() && below(cells.painted_terrains(number), scene_.terrains_size()), "an unknown terrain");
    const auto index = static_cast<std::int32_t>(cell);
    const auto now = static_cast<std::uint8_t>(cells.painted_terrains(number));
    changed_terrain_.erase(cell);
    if (terrain(index % width(), index / width()) != now) changed_terrain_[cell] = now;
    ++ground_version_;
  }
}

Heat Picture::decode(const Density& density) const {
  require(on_largest_map(density.x()) && on_largest_map(density.y()), "a density picture that is off every map");
  require(density.bin_size() > 0 && density.bin_size() <= kMaxSide, "bins of an impossible size");
  for (const Density::Layer& layer : density.layers()) check_state(scene_, layer.state());
  return {density.x(), density.y(), density.bin_size(), density.columns(), density.rows(), decode_layers(density)};
}

}  // namespace npcsim::proto
