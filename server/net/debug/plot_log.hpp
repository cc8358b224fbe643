// The expressions that clients plot, sampled after each tick. When a plot is full, it keeps every other sample.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "net/debug/allowance.hpp"
#include "net/snapshot/view.hpp"

namespace npcsim::proto {
class Chart;
}

namespace npcsim::net {

class PlotLog {
 public:
  static constexpr std::size_t kMaxSamples = 1024;

  // Forgets all others.
  void watch(const std::vector<PlotKey>& keys, const sim::World& world);
  void add_tick(const sim::World& world);
  void forget_after(Tick tick);
  // The keys must be watched.
  void describe(const std::vector<PlotKey>& keys, const sim::World& world, proto::Chart& chart);

 private:
  struct Plot {
    std::shared_ptr<const program::Program> program;  // for which `code` or `error` was made
    std::optional<StateId> machine;                   // the same
    std::optional<lang::Code> code;
    std::string error;
    std::map<Tick, double> samples;
    std::vector<std::string> names;
    Tick interval = 1;

    std::optional<Value> value(const PlotKey& key, const sim::World& world, Allowance& allowance);
    void sample(const PlotKey& key, const sim::World& world, Allowance& allowance);
    double number_of(const Value& value);
  };

  std::map<PlotKey, Plot> plots_;
};

}  // namespace npcsim::net
