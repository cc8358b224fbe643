// The summary, as text and as JSON.
#include "cli/report/summary.hpp"

#include <algorithm>

#include "cli/log.hpp"
#include "core/text.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

// The innermost states that hold anyone.
std::vector<sim::NamedValue> occupied_states(const sim::World& world) {
  std::vector<sim::NamedValue> occupied;
  const auto states = world.program()->table().states();
  const auto population = world.population();
  for (std::size_t id = 0; id < states.size(); ++id) {
    if (states[id].initial == kNoState && population[id] > 0) {
      occupied.push_back({states[id].full_name, Value::number(to_fixed(population[id]))});
    }
  }
  return occupied;
}

std::vector<sim::NamedValue> metric_values(const sim::World& world) {
  std::vector<sim::NamedValue> values;
  for (const program::Metric& metric : world.program()->metrics) {
    values.push_back({metric.name, world.evaluate(metric.value)});
  }
  return values;
}

JsonObject values_as_json(const std::vector<sim::NamedValue>& values) {
  JsonObject object;
  for (const auto& [name, value] : values) object.raw(name, json_value(value));
  return object;
}

std::string values_as_section(std::string_view title, const std::vector<sim::NamedValue>& values) {
  if (values.empty()) return {};
  std::size_t width = 0;
  for (const auto& [name, value] : values) width = std::max(width, name.size());
  std::string text = fmt::format("{}\n", title);
  for (const auto& [name, value] : values)
    text += fmt::format("  {:<{}}  {}\n", printable(name), width, to_string(value));
  return text;
}

}  // namespace

JsonObject summary_json(const sim::World& world) {
  JsonObject summary;
  summary.text("scenario", world.program()->scenario.name)
      .whole("seed", world.seed())
      .whole("ticks", world.tick())
      .whole("npcs", world.npcs().id.size())
      .text("hash", format_hash(world.hash()))
      .whole("transitions", world.transition_count())
      .object("states", values_as_json(occupied_states(world)))
      .object("metrics", values_as_json(metric_values(world)));
  return summary;
}

std::string summary_text(const sim::World& world) {
  return fmt::format(
      "scenario     {}\n"
      "seed         {}\n"
      "ticks        {}\n"
      "npcs         {}\n"
      "hash         {}\n"
      "transitions  {}\n"
      "{}{}",
      printable(world.program()->scenario.name), world.seed(), world.tick(), world.npcs().id.size(),
      format_hash(world.hash()), world.transition_count(), values_as_section("states", occupied_states(world)),
      values_as_section("metrics", metric_values(world)));
}

void print_summary(const sim::World& world, bool json) {
  os::standard_output().write(json ? summary_json(world).str() + '\n' : summary_text(world));
}

void log_messages(const sim::World& world) {
  for (const sim::Message& message : world.messages()) {
    const std::string speaker = message.npc == kNoNpc ? "" : fmt::format(", NPC {}", message.npc);
    log_info(fmt::format("tick {}{}: {}", world.tick(), speaker, message.text));
  }
}

}  // namespace npcsim::cli
