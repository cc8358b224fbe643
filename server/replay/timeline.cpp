// A change of rules is stamped with the next tick but applied at once, so that its errors can be answered.
#include "replay/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/text.hpp"
#include "load/map_memory.hpp"
#include "replay/history.hpp"
#include "replay/recorder.hpp"
#include "replay/shortcuts.hpp"
#include "save/command_codec.hpp"

namespace npcsim::replay {
namespace {

// "game.npcrec" becomes "game-2.npcrec".
std::string numbered_path(const std::string& path, int number) {
  const std::size_t stem = path.size() - (path.ends_with(kRecordingExtension) ? kRecordingExtension.size() : 0);
  return fmt::format("{}-{}{}", path.substr(0, stem), number, path.substr(stem));
}

}  // namespace

class Timeline::Impl {
 public:
  Impl(CompiledRules rules, const TimelineOptions& options)
      : setup_(options),
        history_(options.rewind_bytes),
        shortcuts_(options.shortcut_bytes, options.shortcut_time),
        current_(std::move(rules)) {
    restart(current_.rules);
    if (!options.record_path.empty()) {
      recorder_ = std::make_unique<Recorder>(options.record_path, current_.rules, *world_, options.hash_every);
    }
  }

  Impl(std::shared_ptr<const Recording> recording, Tick start, const TimelineOptions& options)
      : setup_(options),
        played_path_(recording->path()),
        recording_(std::move(recording)),
        history_(options.rewind_bytes, recording_->inputs(), recording_->first_tick(), recording_->last_tick()),
        shortcuts_(options.shortcut_bytes, options.shortcut_time) {
    if (os::same_file(options.record_path, recording_->path())) {
      throw InputError(fmt::format("cannot record to '{}' while playing it", options.record_path));
    }
    options_.seed = recording_->seed();
    options_.halts_failing_npcs = recording_->halts_failing_npcs();
    // A recording that ends in an error holds the commands of the failed tick.
    pending_ = sim::PendingCommands(std::exchange(history_.pending().commands, {}));
    // Run rather than restored, so that its hash is checked as well.
    if (start == 0 && !recording_->begins_at_checkpoint()) restart(recording_->first_rules());
    seek(start == 0 ? recording_->first_tick() : start);
    if (!options.record_path.empty()) {
      recorder_ = std::make_unique<Recorder>(options.record_path, *recording_, options.hash_every);
    }
  }

  Impl(save::Running running, const TimelineOptions& options)
      : setup_(options), is_games_(true), history_(0), shortcuts_(0, 0) {
    adopt(std::move(running));
  }

  std::optional<std::string> submit(sim::Command command) {
    recover();
    try {
      // What is applied must be what a recording gives back, where numbers are doubles.
      command = save::decode_command(save::encode_command(command));
      require_room();
    } catch (const InputError& error) {
      return error.what();
    }
    sim::PendingCommands branch;
    const bool in_past = tick_ < history_.last_tick();
    if (auto refusal = (in_past ? branch : pending_).add(*world_, std::move(command))) return refusal;
    const bool rewound = cut_history();
    if (rewound) pending_ = std::move(branch);
    if (rewound) cut_recording();
    return std::nullopt;
  }

  void change_rules(CompiledRules rules) {
    require_room();
    with_natives([&] { world_->reload(rules.program); });
    current_ = std::move(rules);
    const bool rewound = cut_history();
    history_.pending().rule_changes.push_back(current_.rules);
    ++changes_applied_;
    if (rewound) cut_recording();
  }

  void recover() {
    if (failure_ && !is_games_) seek(tick_);
  }

  void load(std::string_view bytes) {
    save::Running running = save::continue_save(save::read_save(bytes), current_, options_);
    const std::string path = std::exchange(setup_.record_path, {});
    std::exception_ptr write_error;
    try {
      finish();
    } catch (const os::WriteError&) {
      write_error = std::current_exception();
    }
    adopt(std::move(running));
    ++loads_;
    if (write_error) std::rethrow_exception(write_error);
    if (path.empty()) return;
    if (!os::is_regular_file(path)) throw os::WriteError(fmt::format("'{}' is not a file, so it ends at a load", path));
    ++recordings_;
    if (os::same_file(numbered_path(path, recordings_), played_path_)) ++recordings_;
    begin_recording(numbered_path(path, recordings_));
    setup_.record_path = path;
  }

  void record(const std::string& path) {
    if (failure_) throw InputError("a world whose last tick failed cannot be recorded");
    setup_.record_path.clear();
    finish();
    begin_history();
    begin_recording(path);
    setup_.record_path = path;
    recordings_ = 1;
  }

  void step() {
    recover();
    if (failure_) world_->step();  // which throws the same error again
    if (tick_ == kLastTick) throw InputError(fmt::format("a run cannot go past tick {}", kLastTick));
    apply_rule_changes();
    if (tick_ == history_.last_tick() && !pending_.commands().empty()) history_.pending().commands = pending_.take();
    const auto start = std::chrono::steady_clock::now();
    try {
      with_natives([this] { world_->step(history_.inputs(tick_ + 1).commands); });
    } catch (const RunError& error) {
      failure_ = error.diagnostics().front().message;
      keep_answers();
      if (is_games_) finish();  // the game may not live to do so
      throw;
    }
    keep_answers();
    shortcuts_.count_tick((std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1));
    if (tick_ < history_.last_tick() || !recorder_) return arrive();
    try {
      recorder_->add_tick(*world_, history_.inputs(tick_ + 1), ticked_rules_);
    } catch (const os::WriteError&) {
      setup_.record_path.clear();
      recorder_.reset();
      arrive();
      throw;
    }
    arrive();
  }

  void seek(Tick target) {
    begin_seek(target);
    while (tick_ < target) step();
  }

  void begin_seek(Tick target) {
    if (target < history_.first_tick() || target > history_.last_tick()) {
      throw InputError(fmt::format("tick {} is out of reach: there are ticks {} to {}", target, history_.first_tick(),
                                   history_.last_tick()));
    }
    // Otherwise a command that caused the error would cause it for ever.
    if (failure_ && tick_ == history_.last_tick()) history_.pending().commands.clear();
    // The first step back starts early enough to lay shortcuts for the next ones.
    const bool first_step_back =
        target < tick_ && tick_ - target <= shortcuts_.reach(history_) && !shortcuts_.cover(target);
    jump_near(first_step_back ? target - std::min(shortcuts_.reach(history_), target - history_.first_tick()) : target);
    if (tick_ < target) shortcuts_.aim(tick_, target, history_);
  }

  // Without the recorder after its first failure.
  void write(FunctionRef<void(Recorder&)> action) {
    try {
      if (recorder_) action(*recorder_);
    } catch (const os::WriteError&) {
      setup_.record_path.clear();
      recorder_.reset();
      throw;
    }
  }

  void finish(const Breach* breach = nullptr) {
    const std::unique_ptr<Recorder> recorder = std::move(recorder_);
    if (!recorder) return;
    if (tick_ < history_.last_tick()) return recorder->finish();
    if (failure_) return recorder->finish(*failure_, history_.inputs(tick_ + 1), ticked_rules_);
    // Changed rules have changed the world since its tick ended.
    changes_applied_ > 0 ? recorder->finish() : recorder->finish(*world_, breach);
  }

 private:
  friend class Timeline;

  void adopt(save::Running running) {
    world_ = std::move(running.world);
    world_->watch(watched_);
    current_ = std::move(running.rules);
    pending_ = std::move(running.pending);
    ++restores_;
    begin_history();
  }

  void begin_history() {
    recording_.reset();
    history_ = History(setup_.rewind_bytes, world_->tick());
    shortcuts_ = Shortcuts(setup_.shortcut_bytes, setup_.shortcut_time);
    collector_.take();
    arrive();
  }

  void begin_recording(const std::string& path) {
    recorder_ =
        std::make_unique<Recorder>(path, current_.rules, *world_, setup_.hash_every, Recorder::Origin::Checkpoint);
  }

  // For work of the next tick that may call native functions.
  void with_natives(FunctionRef<void()> work) {
    AnswerPlayer player(history_.inputs(tick_ + 1).answers);
    const std::unique_ptr<sim::World, void (*)(sim::World*)> untapping(
        &*world_, [](sim::World* world) { world->tap_natives(nullptr); });
    if (!played_path_.empty()) world_->tap_natives(&player);
    if (played_path_.empty() && recorder_) world_->tap_natives(&collector_);
    work();
  }

  void keep_answers() {
    if (std::vector<NativeAnswer> answers = collector_.take(); !answers.empty())
      history_.pending().answers = std::move(answers);
  }

  void require_room() const {
    const std::size_t inputs = pending_.commands().size() + history_.inputs(tick_ + 1).rule_changes.size();
    if (tick_ == history_.last_tick() && inputs >= setup_.max_inputs) {
      throw InputError(fmt::format("the next tick already has {} inputs, which is the limit", setup_.max_inputs));
    }
  }

  // Whether there was a future to cut.
  bool cut_history() {
    if (tick_ == history_.last_tick()) return false;
    history_.cut(tick_);
    shortcuts_.cut(tick_);
    pending_ = {};
    return true;
  }

  void cut_recording() {
    write([this](Recorder& recorder) { recorder.cut(tick_); });
  }

  void apply_rule_changes() {
    const std::vector<Rules>& changes = history_.inputs(tick_ + 1).rule_changes;
    for (; changes_applied_ < changes.size(); ++changes_applied_) {
      CompiledRules next = compile(changes[changes_applied_], current_, &map_memory_);
      with_natives([&] { world_->reload(next.program); });
      current_ = std::move(next);
    }
  }

  // To the latest known state that is not after `target`, which may be the present one.
  void jump_near(Tick target) {
    const Recording::Checkpoint* filed = filed_before(target);
    const History::Checkpoint* kept = history_.checkpoint_before(target);
    const History::Checkpoint* shortcut = shortcuts_.before(target);
    if (shortcut != nullptr && (kept == nullptr || kept->state.tick < shortcut->state.tick)) kept = shortcut;
    if (kept != nullptr && filed != nullptr && kept->state.tick < filed->tick) kept = nullptr;
    const Tick saved = kept != nullptr ? kept->state.tick : (filed != nullptr ? filed->tick : 0);
    if (world_ && !failure_ && saved <= tick_ && tick_ <= target) return;
    if (kept == nullptr && filed == nullptr) {
      if (!recording_ || recording_->begins_at_checkpoint()) throw InputError("there is no checkpoint to go back to");
      return restart(recording_->first_rules());
    }
    kept != nullptr ? restore(kept->rules, kept->state) : restore(filed->rules, recording_->read(*filed));
    arrive();
  }

  const Recording::Checkpoint* filed_before(Tick tick) const {
    const std::optional<Tick> until = history_.recorded_until();
    return until ? recording_->checkpoint_before(std::min(tick, *until)) : nullptr;
  }

  void restart(const Rules& rules) {
    current_ = compile(rules, current_, &map_memory_);
    sim::World fresh(current_.program, options_);
    if (world_) ++restores_;
    world_ = std::move(fresh);
    world_->watch(watched_);
    arrive();
  }

  void restore(const Rules& rules, const sim::WorldState& state) {
    CompiledRules compiled = compile(rules, current_, &map_memory_);
    if (world_) {
      world_->restore(compiled.program, state);
      ++restores_;
    } else {
      world_.emplace(compiled.program, state, options_);
    }
    current_ = std::move(compiled);
  }

  // The world has just run a tick, or has been put at one.
  void arrive() {
    tick_ = world_->tick();
    failure_.reset();
    if (history_.recorded_until() >= tick_) follow_recording();
    ticked_rules_ = current_.rules;
    changes_applied_ = 0;
    history_.visit(*world_, ticked_rules_);
    shortcuts_.visit(*world_, ticked_rules_, history_);
    if (tick_ == history_.last_tick()) apply_rule_changes();
  }

  void follow_recording() {
    const std::optional<std::uint64_t> recorded = recording_->hash_at(tick_);
    if (!recorded) return;
    const std::uint64_t actual = world_->hash();
    if (actual == *recorded) return;
    if (!drift_) drift_ = {tick_, *recorded, actual};
    const Recording::Checkpoint* filed = filed_before(tick_);
    if (filed != nullptr && filed->tick == tick_) restore(filed->rules, recording_->read(*filed));
  }

  TimelineOptions setup_;  // its `record_path` is empty once recording has stopped
  sim::WorldOptions options_ = setup_.world;
  bool is_games_ = false;
  std::string played_path_;  // empty for a live run
  std::vector<NpcId> watched_;
  std::shared_ptr<const Recording> recording_;
  History history_;
  Shortcuts shortcuts_;
  sim::PendingCommands pending_;
  std::unique_ptr<Recorder> recorder_;
  AnswerCollector collector_;
  int recordings_ = 1;

  std::optional<sim::World> world_;
  Tick tick_ = 0;  // the world's, unless it has failed in the next
  CompiledRules current_;
  load::MapMemory map_memory_;
  Rules ticked_rules_;               // those that `tick_` ran under
  std::size_t changes_applied_ = 0;  // of the next tick's changes of rules
  std::optional<std::string> failure_;
  std::optional<Drift> drift_;
  std::uint64_t restores_ = 0;
  std::uint64_t loads_ = 0;
};

Timeline::Timeline(load::Bundle bundle, std::shared_ptr<const program::Program> program, const TimelineOptions& options)
    : impl_(std::make_unique<Impl>(CompiledRules{{share(std::move(bundle), nullptr)}, std::move(program)}, options)) {}
Timeline::Timeline(std::shared_ptr<const Recording> recording, Tick start, const TimelineOptions& options)
    : impl_(std::make_unique<Impl>(std::move(recording), start, options)) {}
Timeline::Timeline(save::Running running, const TimelineOptions& options)
    : impl_(std::make_unique<Impl>(std::move(running), options)) {}
Timeline::Timeline(Timeline&&) noexcept = default;
Timeline& Timeline::operator=(Timeline&&) noexcept = default;
Timeline::~Timeline() = default;

const sim::World& Timeline::world() const { return *impl_->world_; }
const Rules& Timeline::rules() const { return impl_->current_.rules; }
Tick Timeline::first_tick() const { return impl_->history_.first_tick(); }
Tick Timeline::last_tick() const { return impl_->history_.last_tick(); }
bool Timeline::failed() const { return impl_->failure_.has_value(); }
std::uint64_t Timeline::restores() const { return impl_->restores_; }
const std::optional<Drift>& Timeline::drift() const { return impl_->drift_; }
const sim::PendingCommands& Timeline::pending() const { return impl_->pending_; }

std::optional<std::string> Timeline::submit(sim::Command command) { return impl_->submit(std::move(command)); }
void Timeline::step() { impl_->step(); }
void Timeline::seek(Tick tick) { impl_->seek(tick); }
void Timeline::begin_seek(Tick tick) { impl_->begin_seek(tick); }
void Timeline::load(std::string_view save) { impl_->load(save); }
std::uint64_t Timeline::loads() const { return impl_->loads_; }
void Timeline::record(const std::string& path) { impl_->record(path); }

void Timeline::finish(const Breach* breach) {
  impl_->setup_.record_path.clear();
  impl_->finish(breach);
}

std::string Timeline::save() const {
  return save::write_save(world(), rules(),
                          tick() == last_tick() ? pending().commands() : std::span<const sim::Command>());
}

void Timeline::set_param(const std::string& name, const std::string& value) {
  impl_->recover();
  impl_->change_rules(compile(save::with_param(rules(), name, value), impl_->current_));
}

void Timeline::reload(load::Bundle bundle, std::shared_ptr<const program::Program> program) {
  impl_->recover();
  impl_->change_rules({{share(std::move(bundle), rules().bundle.get())}, std::move(program)});
}

void Timeline::change_rules(CompiledRules rules) {
  impl_->recover();
  impl_->change_rules(std::move(rules));
}

void Timeline::log_transitions(bool wanted) {
  impl_->options_.log_transitions = wanted;
  impl_->world_->log_transitions(wanted);
}

void Timeline::watch(std::vector<NpcId> npcs) {
  impl_->watched_ = npcs;
  impl_->world_->watch(std::move(npcs));
}

void Timeline::flush() {
  impl_->write([](Recorder& recorder) { recorder.flush(); });
}

std::string describe(const Drift& drift, const Recording& recording) {
  const std::string cause = recording.release() == NPCSIM_RELEASE
                                ? "The build that recorded it gave other results than this one"
                                : fmt::format(
                                      "It was recorded by release {}, and a fix in release {} may have changed "
                                      "its results",
                                      printable(recording.release()), NPCSIM_RELEASE);
  return fmt::format(
      "'{}' no longer replays exactly: at tick {} it has the hash {:016x}, and running it again gives {:016x}. {}. "
      "It is shown from its checkpoints, which are as recorded; the ticks between them may differ",
      recording.path(), drift.tick, drift.recorded, drift.actual, cause);
}

}  // namespace npcsim::replay
