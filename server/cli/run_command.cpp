// npcsim run: simulates as fast as it can.
#include <charconv>

#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/progress.hpp"
#include "cli/report/series.hpp"
#include "cli/scenario_input.hpp"
#include "cli/summary.hpp"
#include "cli/trace.hpp"
#include "replay/timeline.hpp"

namespace npcsim::cli {
namespace {

std::uint64_t parse_hash(const std::string& text) {
  constexpr std::size_t kHashDigits = 16;
  std::uint64_t hash = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != kHashDigits || std::from_chars(text.data(), end, hash, 16).ptr != end) {
    throw InputError(fmt::format("'{}' is not a hash of 16 hex digits", text));
  }
  return hash;
}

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
    usage.text("--trace FILE", trace_path_, "Write each NPC's state and position after each tick, as CSV");
    usage.whole("--trace-every N", trace_every_, 1, kLastTick, "Trace only the ticks that are multiples of N");
    usage.text("--transitions FILE", transitions_path_, "Write each transition with its cause, as CSV");
    usage.text("--series FILE", series_path_, "Write the metrics and each state's number of NPCs over time, as CSV");
    usage.whole("--series-every N", series_every_, 1, kLastTick,
                "Put only every Nth tick, and the last, in the series");
    usage.text("--chart FILE", chart_path_, "Draw the metrics and each state's number of NPCs over time, as SVG");
    usage.text("--record FILE", options_.record_path, "Write a recording, for replay, diff and serve");
    usage.whole("--hash-every N", options_.hash_every, 1, kLastTick,
                "Record the hash of every Nth tick (default: 1, 10 or 250, by the number of NPCs)");
    usage.option(
        "--expect-hash HASH", [this](const std::string& value) { expected_hash_ = parse_hash(value); },
        "Exit 1 unless the run ends with this hash");
    usage.example("npcsim run tag", "One minute of tag");
    usage.example("npcsim run tag --seed 7 --set npcs=200 --set catchers=10 --json", "A larger game, for a script");
    usage.example("npcsim run monster --transitions moods.csv", "Who changed mood, when and why");
  }

  Exit run() override {
    if (trace_every_ && trace_path_.empty()) throw InputError("--trace-every needs --trace");
    if (series_every_ && series_path_.empty()) throw InputError("--series-every needs --series");
    if (options_.hash_every != 0 && options_.record_path.empty()) throw InputError("--hash-every needs --record");
    CompiledScenario scenario = load_scenario(scenario_, scenario_options_);
    open_files(scenario);

    options_.world.log_transitions = transitions_.has_value();
    replay::Timeline timeline(std::move(scenario.bundle), scenario.program, options_);
    simulate(timeline);
    const sim::World& world = timeline.world();

    commit_files();
    print_summary(world, json_);
    return check_hash(world);
  }

 private:
  void open_files(const CompiledScenario& scenario) {
    require_safe_outputs(scenario.bundle,
                         {trace_path_, transitions_path_, series_path_, chart_path_, options_.record_path});
    if (!trace_path_.empty()) trace_.emplace(trace_path_, *scenario.program);
    if (!transitions_path_.empty()) transitions_.emplace(transitions_path_, *scenario.program);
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
    if (trace_ && world.tick() % trace_every_.value_or(1) == 0) trace_->add_tick(world);
    if (transitions_) transitions_->add_tick(world);
    if (series_) series_->add_tick(world);
    if (chart_) chart_->add_tick(world);
  }

  void commit_files() {
    if (trace_) trace_->commit();
    if (transitions_) transitions_->commit();
    if (series_) series_->commit();
    if (chart_) chart_->commit();
  }

  Exit check_hash(const sim::World& world) const {
    if (!expected_hash_ || world.hash() == *expected_hash_) return Exit::Ok;
    standard_output().flush();
    write_standard_error(fmt::format("npcsim: the hash is {}, but {} was expected\n", format_hash(world.hash()),
                                     format_hash(*expected_hash_)));
    return Exit::CheckFailed;
  }

  std::string scenario_;
  ScenarioOptions scenario_options_;
  replay::TimelineOptions options_;
  Tick ticks_ = kDefaultTicks;
  bool json_ = false;
  std::string trace_path_;
  std::optional<Tick> trace_every_;
  std::string transitions_path_;
  std::string series_path_;
  std::optional<Tick> series_every_;
  std::string chart_path_;
  std::optional<std::uint64_t> expected_hash_;

  std::optional<TraceFile> trace_;
  std::optional<TransitionsFile> transitions_;
  std::optional<SeriesFile> series_;
  std::optional<ChartFile> chart_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace npcsim::cli
