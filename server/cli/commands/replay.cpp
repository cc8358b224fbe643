// npcsim replay: runs a recording again and checks its hashes.
#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/progress.hpp"
#include "cli/report/summary.hpp"
#include "replay/recording.hpp"
#include "replay/timeline.hpp"

namespace npcsim::cli {
namespace {

class ReplayCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Run a recording again, checking every hash, and print the summary");
    usage.positional("FILE", path_, "A recording, as --record writes it");
    usage.whole("--to TICK", to_, 0, kLastTick, "Go to this tick, from the nearest checkpoint");
    declare_threads(usage, options_.world.threads);
    declare_json(usage, json_);
    usage.example("npcsim replay game.npcrec", "Does it still play out as it did?");
    usage.example("npcsim replay game.npcrec --to 1500 --json", "The world half a minute in");
  }

  Exit run() override {
    const auto recording = std::make_shared<const replay::Recording>(path_);
    const bool past_the_end = !to_ || *to_ > recording->last_tick();
    if (recording->ending() == replay::Ending::Damaged && past_the_end) throw InputError(recording->problem());
    if (!recording->problem().empty()) log_warning(recording->problem());

    replay::Timeline timeline(recording, to_.value_or(0), options_);
    log_warnings(timeline.world().program()->scenario.warnings);
    if (!to_) play(timeline);
    if (timeline.drift()) log_warning(describe(*timeline.drift(), *recording));
    if (!to_ && recording->ending() == replay::Ending::Failed) timeline.step();  // into the same error
    print_summary(timeline.world(), json_);
    return timeline.drift() ? Exit::CheckFailed : Exit::Ok;
  }

 private:
  static void play(replay::Timeline& timeline) {
    Progress progress("ticks", timeline.last_tick());
    log_messages(timeline.world());
    while (timeline.tick() < timeline.last_tick() && !timeline.drift()) {
      timeline.step();
      log_messages(timeline.world());
      progress.update(timeline.tick());
    }
    // After a wrong hash, the checkpoints are the better witness.
    timeline.seek(timeline.last_tick());
  }

  std::string path_;
  std::optional<Tick> to_;
  replay::TimelineOptions options_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace npcsim::cli
