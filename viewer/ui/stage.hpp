// The server's picture, kept in the forms that are quick to draw.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "client/session.hpp"
#include "draw/crowd.hpp"
#include "draw/haze.hpp"
#include "draw/terrain.hpp"
#include "ui/cast.hpp"

namespace npcsim::viewer {

class Stage : public SessionListener {
 public:
  void on_scene(const proto::Picture& picture) override;
  void on_snapshot(const proto::Picture& picture, double now_seconds) override;
  void toggle_hidden(const proto::Picture& picture, std::uint32_t state);
  void advance(double now_seconds) { crowd_.advance(now_seconds); }

  const Cast& cast() const { return cast_; }
  const Terrain& terrain() const { return terrain_; }
  std::span<const TerrainLook> terrain_looks() const { return terrain_looks_; }
  const Crowd& crowd() const { return crowd_; }
  // In place of the crowd, when that is too large.
  const std::optional<Haze>& haze() const { return haze_; }
  const std::optional<Haze>& minimap() const { return minimap_; }
  // The transitions lately taken in view, oldest first.
  const std::deque<proto::Taken>& recent() const { return recent_; }
  // The same for calls of `emit`, anywhere.
  const std::deque<proto::Emitted>& emitted() const { return emitted_; }
  // From 0 for one of the present tick, to 1 for one about to be forgotten.
  double age_of(std::uint32_t tick) const { return (tick_ - tick) / recent_ticks_; }

  std::uint64_t scene_version() const { return scene_version_; }
  // Rises whenever the minimap may look different.
  std::uint64_t minimap_version() const { return minimap_version_; }

 private:
  void learn_map(const proto::Picture& picture);
  void update_terrain(const proto::Picture& picture);
  void update_walls(const proto::Picture& picture);
  void update_recent(const proto::Snapshot& snapshot);
  void update_haze(std::optional<Haze>& haze, const std::optional<proto::Heat>& heat) const;

  Cast cast_;
  Terrain terrain_;
  std::vector<TerrainLook> terrain_looks_;
  Crowd crowd_;
  std::optional<Haze> haze_;
  std::optional<Haze> minimap_;
  std::deque<proto::Taken> recent_;
  std::deque<proto::Emitted> emitted_;
  double recent_ticks_ = 1;
  std::uint32_t tick_ = 0;
  std::uint64_t scene_version_ = 0;
  std::uint64_t map_version_ = 0;
  std::uint64_t ground_version_ = 0;
  std::uint64_t minimap_version_ = 0;
  std::map<std::uint32_t, proto::Ground> changed_ground_;  // as `terrain_` has it
  std::map<std::uint32_t, std::uint8_t> changed_terrain_;  // the same
};

}  // namespace npcsim::viewer
