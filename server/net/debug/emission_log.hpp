// The latest calls of `emit`, numbered as they come, so that each client can be sent those since its last snapshot.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>

#include "sim/observations.hpp"

namespace npcsim::proto {
class Snapshot;
}

namespace npcsim::net {

class EmissionLog {
 public:
  void add_tick(Tick tick, std::span<const sim::Emission> emissions);
  // After a seek: the ticks that it passed over are no news.
  void keep_only(Tick tick);

  // The last `most` from the number `first` on; without one, of the last tick. Gives the number to go on from.
  std::uint64_t describe(std::optional<std::uint64_t> first, std::size_t most, proto::Snapshot& snapshot) const;

 private:
  struct Entry {
    Tick tick = 0;
    sim::Emission emission;
  };

  std::deque<Entry> latest_;
  Tick last_tick_ = 0;
  std::uint64_t begin_ = 0;
  std::uint64_t last_tick_begin_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace npcsim::net
