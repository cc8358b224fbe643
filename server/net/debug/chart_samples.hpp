// State counts and metrics over the whole run, in bounded memory: when it is full, it keeps every other sample.
#pragma once

#include <map>
#include <vector>

#include "net/debug/renumbering.hpp"
#include "sim/world.hpp"

namespace npcsim::proto {
class Chart;
}

namespace npcsim::net {

class ChartSamples {
 public:
  static constexpr std::size_t kMaxSamples = 512;

  void add_tick(const sim::World& world);
  void forget_after(Tick tick) { samples_.erase(samples_.upper_bound(tick), samples_.end()); }
  void renumber(const Renumbering& renumbering, const program::Program& before, const program::Program& after);
  void describe(const program::Program& program, proto::Chart& chart) const;

 private:
  struct Sample {
    std::vector<std::uint32_t> population;
    std::vector<double> metrics;
  };

  std::map<Tick, Sample> samples_;
  Tick interval_ = 10;
};

}  // namespace npcsim::net
