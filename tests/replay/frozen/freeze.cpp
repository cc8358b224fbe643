// Writes, into the current folder, the recordings that hold later releases to format 1 and rules 1.
#include <string>

#include "load/builtins.hpp"
#include "replay/recording.hpp"
#include "replay/timeline.hpp"

namespace npcsim::replay {
namespace {

// Past the first periodic checkpoint.
constexpr Tick kFrozenTicks = 600;

Timeline record(const std::string& builtin, const std::string& name) {
  load::Loaded loaded = load::load_request({builtin});
  return {std::move(loaded.bundle),
          program::compile(std::move(loaded.scenario)),
          {.record_path = name + std::string(kRecordingExtension)}};
}

void run_until(Tick tick, Timeline& timeline) {
  while (timeline.tick() < tick) timeline.step();
}

void submit_at(Tick tick, sim::Command command, Timeline& timeline) {
  run_until(tick, timeline);
  if (const auto refusal = timeline.submit(std::move(command))) throw InputError(*refusal);
}

// Adds a world variable and a metric, so that the summary shows whether the reload took place.
void reload_with_additions(Timeline& timeline) {
  load::Bundle bundle = *timeline.rules().bundle;
  for (auto& [path, text] : bundle.files) {
    if (!path.ends_with(load::kScenarioFileName)) continue;
    text.insert(text.find("[metrics]\n"), "[world]\nbonus = 0\n\n");
    text.replace(text.find("[metrics]\n"), sizeof("[metrics]"), "[metrics]\nbonus = \"world.bonus\"\n");
  }
  load::Loaded loaded = load::load_bundle(std::move(bundle));
  timeline.reload(std::move(loaded.bundle), program::compile(std::move(loaded.scenario)));
}

// Every kind of input.
void freeze_session() {
  Timeline timeline = record("tag", "tag-with-inputs");
  const Point open_place = timeline.world().report(3)->position;
  submit_at(10, sim::TakeOver{0}, timeline);
  submit_at(10, sim::Steer{0, open_place}, timeline);
  submit_at(40, sim::SpawnNpc{"tag.escapee", open_place}, timeline);
  submit_at(60, sim::SendEvent{NpcId{1}, "tagged"}, timeline);
  submit_at(80, sim::SetVariable{2, "speed", Value::number(to_fixed(2))}, timeline);
  submit_at(100, sim::RemoveNpc{4}, timeline);
  submit_at(120, sim::SetWall{{0, 0}, false}, timeline);
  run_until(200, timeline);
  timeline.set_param("sight", "3");
  run_until(300, timeline);
  reload_with_additions(timeline);
  submit_at(550, sim::SetWorldVariable{"bonus", Value::number(to_fixed(7))}, timeline);
  run_until(kFrozenTicks, timeline);
  timeline.finish();
}

void freeze_all() {
  for (const std::string& name : load::builtin_names()) {
    Timeline timeline = record(name, name);
    run_until(kFrozenTicks, timeline);
    timeline.finish();
  }
  freeze_session();
}

}  // namespace
}  // namespace npcsim::replay

int main() { npcsim::replay::freeze_all(); }
