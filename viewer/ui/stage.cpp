// Following the picture, scene by scene and snapshot by snapshot.
#include "ui/stage.hpp"

#include <utility>

#include "ui/terrain_looks.hpp"

namespace npcsim::viewer {
namespace {

constexpr double kRecentMicroseconds = 1.2e6;
constexpr std::size_t kMostRecent = 200;

Passage passage_to(const proto::Snapshot& snapshot, std::uint32_t from_tick) {
  if (snapshot.tick() == from_tick) return Passage::SameTick;
  const bool onward = snapshot.tick() > from_tick && (snapshot.actual_speed() > 0 || snapshot.tick() - from_tick <= 2);
  return onward ? Passage::Onward : Passage::Jump;
}

}  // namespace

void Stage::on_scene(const proto::Picture& picture) {
  cast_.learn(picture.scene());
  ++scene_version_;
  crowd_ = {};
  haze_.reset();
  minimap_.reset();
  recent_.clear();
  emitted_.clear();
  recent_ticks_ = std::max(1.0, kRecentMicroseconds / std::max(1.0, static_cast<double>(picture.scene().tick_us())));
  std::vector<TerrainLook> looks = terrain_looks_of(picture.scene());
  if (std::exchange(map_version_, picture.map_version()) != picture.map_version() || looks != terrain_looks_) {
    terrain_looks_ = std::move(looks);
    learn_map(picture);
  }
  ++minimap_version_;
}

void Stage::on_snapshot(const proto::Picture& picture, double now_seconds) {
  const proto::Snapshot& snapshot = picture.snapshot();
  cast_.count(snapshot);
  crowd_.update(picture.npcs(), picture.unit(), passage_to(snapshot, tick_), now_seconds,
                {snapshot.leapt().data(), static_cast<std::size_t>(snapshot.leapt_size())});
  tick_ = snapshot.tick();
  if (std::exchange(ground_version_, picture.ground_version()) != picture.ground_version()) {
    picture.has_terrain() ? update_terrain(picture) : update_walls(picture);
    ++minimap_version_;
  }
  update_recent(snapshot);
  update_haze(haze_, picture.density());
  if (snapshot.has_minimap()) {
    update_haze(minimap_, picture.minimap());
    ++minimap_version_;
  }
}

void Stage::toggle_hidden(const proto::Picture& picture, std::uint32_t state) {
  cast_.toggle_hidden(picture.scene(), state);
  update_haze(haze_, picture.density());
  update_haze(minimap_, picture.minimap());
  ++minimap_version_;
}

void Stage::learn_map(const proto::Picture& picture) {
  changed_ground_.clear();
  changed_terrain_.clear();
  if (!picture.has_terrain()) {
    terrain_ = Terrain(picture.width(), picture.height(), picture.scene().walls().bits());
    return;
  }
  std::vector<std::uint8_t> cells;
  cells.reserve(static_cast<std::size_t>(picture.width()) * picture.height());
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) cells.push_back(picture.terrain(x, y));
  }
  terrain_ = Terrain(picture.width(), picture.height(), std::move(cells), terrain_looks_);
}

void Stage::update_terrain(const proto::Picture& picture) {
  const auto copy_cells = [&] {
    for (const auto& change : changed_terrain_) {
      const auto x = static_cast<int>(change.first % picture.width());
      const auto y = static_cast<int>(change.first / picture.width());
      terrain_.set_terrain(x, y, picture.terrain(x, y));
    }
  };
  copy_cells();  // those that may have changed back
  changed_terrain_ = picture.changed_terrain();
  copy_cells();
}

void Stage::update_walls(const proto::Picture& picture) {
  const auto copy_cells = [&] {
    for (const auto& change : changed_ground_) {
      const auto x = static_cast<int>(change.first % picture.width());
      const auto y = static_cast<int>(change.first / picture.width());
      terrain_.set_wall(x, y, picture.ground(x, y) == proto::Ground::Wall);
    }
  };
  copy_cells();  // those that may have changed back
  changed_ground_ = picture.changed_ground();
  copy_cells();
}

void Stage::update_recent(const proto::Snapshot& snapshot) {
  const auto update = [&](auto& kept, const auto& news) {
    for (const auto& each : news) {
      kept.push_back(each);
      if (kept.size() > kMostRecent) kept.pop_front();
    }
    std::erase_if(kept, [&](const auto& each) { return each.tick() > tick_ || age_of(each.tick()) >= 1; });
  };
  update(recent_, snapshot.taken());
  update(emitted_, snapshot.emitted());
}

void Stage::update_haze(std::optional<Haze>& haze, const std::optional<proto::Heat>& heat) const {
  if (!heat) return haze.reset();
  if (!haze) haze.emplace();
  const Bins bins = {heat->x, heat->y, static_cast<int>(heat->bin_size), static_cast<int>(heat->columns),
                     static_cast<int>(heat->rows)};
  haze->update(bins, heat->tallies, cast_.looks());
}

}  // namespace npcsim::viewer
