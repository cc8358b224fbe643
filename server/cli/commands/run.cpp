// npcsim run: simulates as fast as it can.
#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/progress.hpp"
#include "cli/report/expected_hash.hpp"
#include "cli/report/series.hpp"
#include "cli/report/summary.hpp"
#include "cli/report/trace.hpp"
#include "replay/timeline.hpp"

namespace npcsim::cli {
namespace {

class RunCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Simulate a scenario as fast as possible and print a summary");
    declare_scenario(usage, scenario_);
    declare_seed(usage, options_.world.seed);
    declare_ticks(usage, ticks_);
    declare_scenario_options(usage, scenario_options_);
    declare_threads(usage, options_.world.threads);
    declare_json(usage, json_);
    traces_.declare(usage);
    usage.text("--series FILE", series_path_, "Write the metrics and each state's number of NPCs over time, as CSV");
    usage.whole("--series-every N", series_every_, 1, kLastTick,
                "Put only every Nth tick, and the last, in the series");
    usage.text("--chart FILE", chart_path_, "Draw the metrics and each state's number of NPCs over time, as SVG");
    usage.text("--record FILE", options_.record_path, "Write a recording, for replay, diff and serve");
    usage.whole("--hash-every N", options_.hash_every, 1, kLastTick,
                "Record the hash of every Nth tick (default: 1, 10 or 250, by the number of NPCs)");
    expected_hash_.declare(usage);
    usage.example("npcsim run tag", "One minute of tag");
    usage.example("npcsim run tag --seed 7 --set npcs=200 --set catchers=10 --json", "A larger game, for a script");
    usage.example("npcsim run monster --transitions moods.csv", "Who changed mood, when and why");
  }

  Exit run() override {
    if (series_every_ && series_path_.empty()) throw InputError("--series-every needs --series");
    if (options_.hash_every != 0 && options_.record_path.empty()) throw InputError("--hash-every needs --record");
    CompiledScenario scenario = load_scenario(scenario_, scenario_options_);
    open_files(scenario);

    options_.world.log_transitions = !traces_.transitions_path().empty();
    replay::Timeline timeline(std::move(scenario.bundle), scenario.program, options_);
    simulate(timeline);
    const sim::World& world = timeline.world();

    commit_files();
    print_summary(world, json_);
    return expected_hash_.check(world);
  }

 private:
  void open_files(const CompiledScenario& scenario) {
    require_safe_outputs(scenario.bundle, {traces_.trace_path(), traces_.transitions_path(), traces_.emits_path(),
                                           series_path_, chart_path_, options_.record_path});
    traces_.open();
    if (!series_path_.empty()) series_.emplace(series_path_, *scenario.program, series_every_.value_or(1), ticks_);
    if (!chart_path_.empty()) chart_.emplace(chart_path_, *scenario.program, ticks_);
  }

  void simulate(replay::Timeline& timeline) {
    Progress progress("ticks", ticks_);
    try {
      observe(timeline.world());
      while (timeline.tick() < ticks_) {
        timeline.step();
        observe(timeline.world());
        progress.update(timeline.tick());
      }
    } catch (const RunError&) {
      // The recording then leads up to the error, and gives it again.
      timeline.finish();
      throw;
    }
    timeline.finish();
  }

  void observe(const sim::World& world) {
    log_messages(world);
    traces_.add_tick(world);
    if (series_) series_->add_tick(world);
    if (chart_) chart_->add_tick(world);
  }

  void commit_files() {
    traces_.commit();
    if (series_) series_->commit();
    if (chart_) chart_->commit();
  }

  std::string scenario_;
  ScenarioOptions scenario_options_;
  replay::TimelineOptions options_;
  Tick ticks_ = kDefaultTicks;
  bool json_ = false;
  Traces traces_;
  std::string series_path_;
  std::optional<Tick> series_every_;
  std::string chart_path_;
  ExpectedHash expected_hash_;

  std::optional<SeriesFile> series_;
  std::optional<ChartFile> chart_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace npcsim::cli
