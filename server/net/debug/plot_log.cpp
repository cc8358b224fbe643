// A plot is compiled at the first tick at which its NPC lives, and again under new rules.
#include "net/debug/plot_log.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "net/debug/queries.hpp"
#include "net/snapshot/describe.hpp"

namespace npcsim::net {
namespace {

constexpr double kNoPlotValue = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t kMaxPlotNames = 256;

}  // namespace

void PlotLog::watch(const std::vector<PlotKey>& keys, const sim::World& world) {
  std::erase_if(plots_, [&](const auto& entry) { return std::ranges::count(keys, entry.first) == 0; });
  for (const PlotKey& key : keys) plots_.try_emplace(key);
  add_tick(world);
}

void PlotLog::add_tick(const sim::World& world) {
  if (plots_.empty()) return;
  Allowance allowance(world, max_drawing_steps(world));
  for (auto& [key, plot] : plots_) plot.sample(key, world, allowance);
}

void PlotLog::forget_after(Tick tick) {
  for (auto& [key, plot] : plots_) plot.samples.erase(plot.samples.upper_bound(tick), plot.samples.end());
}

void PlotLog::describe(const std::vector<PlotKey>& keys, const sim::World& world, proto::Chart& chart) {
  Allowance allowance(world, max_drawing_steps(world));
  for (const PlotKey& key : keys) {
    Plot& plot = plots_.at(key);
    proto::Chart::Plot& message = *chart.add_plots();
    if (const std::optional<Value> value = plot.value(key, world, allowance)) {
      message.set_present(as_utf8(to_string(*value)));
    }
    message.set_error(as_utf8(plot.error));
    for (const std::string& name : plot.names) message.add_names(as_utf8(name));
    for (const auto& [tick, value] : plot.samples) {
      message.add_ticks(tick);
      message.add_values(value);
    }
  }
}

std::optional<Value> PlotLog::Plot::value(const PlotKey& key, const sim::World& world, Allowance& allowance) {
  if (key.npc != kNoNpc && !world.find(key.npc)) return std::nullopt;
  // After a rewind and a command, the id may be another machine's.
  const auto names_of = key.npc != kNoNpc ? std::optional(machine_of(world, key.npc)) : std::nullopt;
  if (program != world.program() || machine != names_of) {
    program = world.program();
    machine = names_of;
    code.reset();
    error.clear();
    try {
      code = program::compile_question(*program, {key.expression}, names_of);
    } catch (const InputError& refusal) {
      error = refusal.diagnostics().front().message;
    }
  }
  if (!code || allowance.used_up()) return std::nullopt;
  try {
    Value result = world.evaluate(*code, key.npc);
    if (result.type == Type::Point) error = "a point cannot be plotted; plot its x or its y";
    return result;
  } catch (const RunError&) {
    allowance.count_error();
    return std::nullopt;
  }
}

void PlotLog::Plot::sample(const PlotKey& key, const sim::World& world, Allowance& allowance) {
  if (world.tick() % interval != 0) return;
  const std::optional<Value> now = value(key, world, allowance);
  samples[world.tick()] = now ? number_of(*now) : kNoPlotValue;
  if (samples.size() <= kMaxSamples) return;
  interval *= 2;
  std::erase_if(samples, [this](const auto& kept) { return kept.first % interval != 0; });
}

double PlotLog::Plot::number_of(const Value& value) {
  switch (value.type) {
    case Type::Number: return to_double(value.bits);
    case Type::Duration: return static_cast<double>(value.bits) / kMicrosPerSecond;
    case Type::Boolean:
    case Type::Npc: return value.is_nil() ? kNoPlotValue : static_cast<double>(value.bits);
    case Type::Point: return kNoPlotValue;
    case Type::Enum: break;
  }
  const auto place = static_cast<std::size_t>(std::ranges::find(names, value.name) - names.begin());
  if (place == kMaxPlotNames) return kNoPlotValue;
  if (place == names.size()) names.push_back(value.name);
  return static_cast<double>(place);
}

}  // namespace npcsim::net
