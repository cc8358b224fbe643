// Both files read the same values, metrics first.
#include "cli/report/series.hpp"

#include "cli/report/formats.hpp"
#include "core/error.hpp"

namespace npcsim::cli {
namespace {

constexpr Tick kChartPoints = 1000;
constexpr std::uint32_t kMetricColor = 0x2B6CB0;

std::vector<StateId> innermost_states(const program::Program& program) {
  std::vector<StateId> innermost;
  const auto states = program.table().states();
  for (std::size_t id = 0; id < states.size(); ++id) {
    if (states[id].initial == kNoState) innermost.push_back(static_cast<StateId>(id));
  }
  return innermost;
}

// A metric is written for the end of a run, and may well divide by zero before that.
std::optional<Value> value_so_far(const program::Metric& metric, const sim::World& world) {
  try {
    return world.evaluate(metric.value);
  } catch (const RunError&) {
    return std::nullopt;
  }
}

std::vector<std::optional<Value>> sample(const sim::World& world) {
  std::vector<std::optional<Value>> values;
  for (const program::Metric& metric : world.program()->metrics) values.push_back(value_so_far(metric, world));
  for (const StateId state : innermost_states(*world.program())) {
    values.emplace_back(Value::number(to_fixed(world.population()[state])));
  }
  return values;
}

double as_double(Value value) {
  if (value.type == Type::Number) return to_double(value.bits);
  return static_cast<double>(value.bits) / (value.type == Type::Duration ? kMicrosPerSecond : 1);
}

double seconds_at(const sim::World& world) {
  return static_cast<double>(world.tick()) * static_cast<double>(world.program()->tick_length) / kMicrosPerSecond;
}

}  // namespace

SeriesFile::SeriesFile(const std::string& path, const program::Program& program, Tick every, Tick last)
    : file_(path), every_(every), last_(last) {
  file_.write("tick,seconds");
  for (const program::Metric& metric : program.metrics) {
    const bool taken = metric.name == "tick" || metric.name == "seconds";
    file_.print(",{}", csv_text((taken ? "metric." : "") + metric.name));
  }
  for (const StateId state : innermost_states(program)) {
    file_.print(",{}", csv_text(fmt::format("count({})", program.table().state(state).full_name)));
  }
  file_.write("\n");
}

void SeriesFile::add_tick(const sim::World& world) {
  if (world.tick() % every_ != 0 && world.tick() != last_) return;
  file_.print("{},{}", world.tick(), seconds_at(world));
  for (const std::optional<Value>& value : sample(world)) file_.print(",{}", value ? csv_number(*value) : "");
  file_.write("\n");
}

ChartFile::ChartFile(const std::string& path, const program::Program& program, Tick last)
    : file_(path), every_(last / (kChartPoints + 1) + 1), last_(last), chart_{.title = program.scenario.name} {
  for (const program::Metric& metric : program.metrics) {
    const std::string_view unit = metric.value.type() == Type::Duration ? " (seconds)" : "";
    chart_.panels.push_back({fmt::format("{}{}", metric.name, unit), {{.color = kMetricColor}}});
  }
  std::optional<std::size_t> machine;
  for (const StateId state : innermost_states(program)) {
    const fsm::StateRow& row = program.table().state(state);
    if (machine != row.machine) chart_.panels.push_back({program.machine_name(state) + ": NPCs in each state"});
    machine = row.machine;
    chart_.panels.back().lines.push_back({row.path, program.states[state].color});
  }
}

void ChartFile::add_tick(const sim::World& world) {
  if (world.tick() % every_ != 0 && world.tick() != last_) return;
  if (world.tick() == 0) chart_.title += fmt::format(", seed {}", world.seed());
  chart_.seconds.push_back(seconds_at(world));
  const std::vector<std::optional<Value>> values = sample(world);
  auto value = values.begin();
  for (ChartPanel& panel : chart_.panels) {
    for (ChartLine& line : panel.lines) {
      const std::optional<Value>& next = *value++;
      line.values.push_back(next ? std::optional(as_double(*next)) : std::nullopt);
    }
  }
}

void ChartFile::commit() {
  file_.write(draw_svg(chart_));
  file_.commit();
}

}  // namespace npcsim::cli
