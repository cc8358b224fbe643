// Builds one client's snapshots: each is the difference between what that client holds and a frame.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "net/snapshot/frame.hpp"
#include "net/snapshot/shapes.hpp"
#include "net/snapshot/view.hpp"
#include "proto/codec.hpp"

namespace npcsim::proto {
class Snapshot;
}

namespace npcsim::net {

class SnapshotBuilder {
 public:
  // Fills in all that a frame holds. The snapshot must then be sent, since the next one builds on it.
  void build(const Frame& frame, const View& view, Micros now, proto::Snapshot& snapshot,
             std::span<const DotShape> shapes = {});
  // Makes the next snapshot a keyframe.
  void forget() { *this = {}; }

 private:
  void add_npcs(const Frame& frame, const View& view, std::span<const DotShape> shapes, proto::Snapshot& snapshot);
  void add_cells(const Frame& frame, proto::Snapshot& snapshot);
  void add_minimap(const Frame& frame, const View& view, Micros now, proto::Snapshot& snapshot);

  std::optional<std::uint32_t> precision_;
  std::vector<proto::Dot> dots_;
  std::shared_ptr<const GroundChanges> ground_;
  Micros minimap_due_ = 0;
};

}  // namespace npcsim::net
