// Sampling a run.
#include "net/debug/chart_samples.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "net/debug/allowance.hpp"
#include "proto/world.pb.h"

namespace npcsim::net {
namespace {

constexpr double kNoSample = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t kMaxChartValues = std::size_t{1} << 20;

double sample_metric(const sim::World& world, const program::Metric& metric) {
  try {
    const Value value = world.evaluate(metric.value);
    if (value.type == Type::Number) return to_double(value.bits);
    if (value.type == Type::Duration) return static_cast<double>(value.bits) / kMicrosPerSecond;
    return value.type == Type::Boolean ? static_cast<double>(value.bits) : kNoSample;
  } catch (const RunError&) {
    return kNoSample;  // such as a mean of nobody, which need not hold before the run's end
  }
}

}  // namespace

void ChartSamples::add_tick(const sim::World& world) {
  if (world.tick() % interval_ != 0 || samples_.contains(world.tick())) return;
  Sample& sample = samples_[world.tick()];
  sample.population.assign(world.population().begin(), world.population().end());
  const Allowance allowance(world);
  for (const program::Metric& metric : world.program()->metrics) sample.metrics.push_back(sample_metric(world, metric));

  const std::size_t values = sample.population.size() + sample.metrics.size() + 1;
  if (samples_.size() <= std::clamp<std::size_t>(kMaxChartValues / values, 2, kMaxSamples)) return;
  interval_ *= 2;
  std::erase_if(samples_, [this](const auto& kept) { return kept.first % interval_ != 0; });
}

void ChartSamples::renumber(const Renumbering& renumbering, const program::Program& before,
                            const program::Program& after) {
  std::map<std::string_view, std::size_t> old_metrics;
  for (const program::Metric& metric : before.metrics) old_metrics.emplace(metric.name, old_metrics.size());
  for (auto& [tick, old] : samples_) {
    Sample sample{std::vector<std::uint32_t>(after.states.size())};
    for (std::size_t state = 0; state < old.population.size(); ++state) {
      if (renumbering.states[state] != kNoState) sample.population[renumbering.states[state]] = old.population[state];
    }
    for (const program::Metric& metric : after.metrics) {
      const auto found = old_metrics.find(metric.name);
      sample.metrics.push_back(found == old_metrics.end() ? kNoSample : old.metrics[found->second]);
    }
    old = std::move(sample);
  }
}

void ChartSamples::describe(const program::Program& program, proto::Chart& chart) const {
  for (const auto& [tick, sample] : samples_) chart.add_ticks(tick);
  for (std::uint32_t state = 0; state < program.states.size(); ++state) {
    if (program.table().states()[state].initial != kNoState) continue;
    proto::Chart::Counts& counts = *chart.add_states();
    counts.set_state(state);
    for (const auto& [tick, sample] : samples_) counts.add_values(sample.population[state]);
  }
  for (std::size_t number = 0; number < program.metrics.size(); ++number) {
    proto::Chart::Metric& metric = *chart.add_metrics();
    metric.set_name(program.metrics[number].name);
    for (const auto& [tick, sample] : samples_) metric.add_values(sample.metrics[number]);
  }
}

}  // namespace npcsim::net
