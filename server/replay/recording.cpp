// Reads a recording's frames in order, as far as they are sound.
#include "replay/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "replay/frames.hpp"
#include "replay/input_codec.hpp"
#include "save/state_codec.hpp"

namespace npcsim::replay {

class Recording::Indexer {
 public:
  explicit Indexer(Recording& recording) : recording_(recording), file_(*recording.file_) {}

  void read_all() {
    check_preamble(file_);
    try {
      while (read_next()) {
      }
      if (!ended_) stop(Ending::Cut, fmt::format("is cut at byte {}", file_.size()));
    } catch (const Damage& damage) {
      stop_at_damage(damage.what());
    } catch (const InputError& error) {
      stop_at_damage(error.what());
    }
    if (!started()) throw InputError(recording_.problem_);
  }

 private:
  bool started() const {
    return !recording_.hashes_.empty() && !(recording_.begins_at_checkpoint_ && recording_.checkpoints_.empty());
  }

  bool read_next() {
    if (ended_ && offset_ < file_.size()) throw Damage("it follows the recording's end");
    const std::optional<StoredFrame> frame = read_frame(file_, offset_);
    if (!frame) return false;
    const FrameKind awaited = recording_.hashes_.empty() ? FrameKind::Start : FrameKind::Checkpoint;
    if (started() ? frame->kind == FrameKind::Start : frame->kind != awaited) throw Damage("it is out of order");
    if (frame->kind == FrameKind::Start) read_start(*frame);
    if (frame->kind == FrameKind::Ticks) read_ticks(*frame);
    if (frame->kind == FrameKind::Checkpoint)
      recording_.checkpoints_.push_back({recording_.last_tick_, rules_, offset_});
    if (frame->kind == FrameKind::End) read_end(*frame);
    offset_ += frame->size();
    if (!ended_) recording_.sound_bytes_ = offset_;
    return true;
  }

  void read_start(const StoredFrame& frame) {
    stored::Start start;
    frame.parse(start);
    recording_.release_ = start.release();
    recording_.seed_ = start.seed();
    recording_.first_rules_ = rules_ = decode(start.rules(), {});
    if (start.tick() > kLastTick) throw Damage("its tick is past the last");
    recording_.halts_failing_npcs_ = start.halts_failing_npcs();
    recording_.begins_at_checkpoint_ = start.has_tick();
    recording_.last_tick_ = start.tick();
    recording_.hashes_.push_back({start.tick(), start.hash()});
  }

  void read_ticks(const StoredFrame& frame) {
    stored::Ticks ticks;
    frame.parse(ticks);
    if (ticks.first() != recording_.last_tick_ + 1) throw Damage("its ticks do not follow those before it");
    if (ticks.count() == 0 || ticks.count() > std::min(kMaxTicksInFrame, kLastTick - recording_.last_tick_) ||
        std::popcount(ticks.hashed()) != ticks.hashes_size()) {
      throw Damage("its counts are wrong");
    }
    const Tick last = recording_.last_tick_ + ticks.count();
    recording_.inputs_.merge(decode_inputs(ticks, last));
    auto hash = ticks.hashes().begin();
    for (std::uint32_t bit = 0; bit < ticks.count(); ++bit) {
      if ((ticks.hashed() >> bit & 1) != 0) recording_.hashes_.push_back({ticks.first() + bit, *hash++});
    }
    recording_.last_tick_ = last;
  }

  std::map<Tick, TickInputs> decode_inputs(const stored::Ticks& ticks, Tick last) {
    std::map<Tick, TickInputs> decoded;
    Tick earliest = ticks.first();
    for (const stored::TickInputs& message : ticks.inputs()) {
      if (message.tick() < earliest || message.tick() > last) throw Damage("its inputs are out of order");
      earliest = message.tick() + 1;
      const TickInputs& inputs = decoded[message.tick()] = decode(message, rules_);
      if (!inputs.rule_changes.empty()) rules_ = inputs.rule_changes.back();
    }
    return decoded;
  }

  void read_end(const StoredFrame& frame) {
    stored::End end;
    frame.parse(end);
    const Tick last = recording_.last_tick_;
    if (end.has_failed_inputs()) recording_.inputs_.emplace(last + 1, decode(end.failed_inputs(), rules_));
    if (end.has_hash() && !recording_.hash_at(last)) recording_.hashes_.push_back({last, end.hash()});
    if (const stored::Breach& breach = end.breach(); end.has_breach()) {
      recording_.breach_ = {breach.expectation(), breach.text(), breach.has_npc() ? breach.npc() : kNoNpc};
    }
    ended_ = true;
    recording_.ending_ = end.has_error() ? Ending::Failed : Ending::Finished;
    if (end.has_error()) {
      recording_.problem_ = fmt::format("'{}' ends at tick {}, because the next one failed: {}", file_.path(), last,
                                        printable(end.error()));
    }
  }

  void stop_at_damage(std::string_view cause) {
    stop(Ending::Damaged, fmt::format("is damaged in the frame at byte {} ({})", offset_, cause));
  }

  void stop(Ending ending, std::string_view what) {
    recording_.ending_ = ending;
    recording_.problem_ = started()
                              ? fmt::format("'{}' {}; it plays to tick {}", file_.path(), what, recording_.last_tick_)
                              : fmt::format("'{}' {}, before its first tick", file_.path(), what);
  }

  Recording& recording_;
  const os::File& file_;
  std::uint64_t offset_ = kPreambleBytes;
  Rules rules_;
  bool ended_ = false;
};

bool is_recording(const std::string& path) {
  if (path.ends_with(kRecordingExtension)) return true;
  return os::is_regular_file(path) && os::File(path, os::File::Mode::Read).read(0, kMagic.size()) == kMagic;
}

Recording::Recording(const std::string& path) : file_(std::make_unique<os::File>(path, os::File::Mode::Read)) {
  Indexer(*this).read_all();
}

Recording::Recording(const std::string& name, std::string bytes)
    : file_(std::make_unique<os::File>(name, std::move(bytes))) {
  Indexer(*this).read_all();
}

Recording::~Recording() = default;

const std::string& Recording::path() const { return file_->path(); }

std::optional<std::uint64_t> Recording::hash_at(Tick tick) const {
  const auto found = std::ranges::lower_bound(hashes_, tick, {}, &TickHash::tick);
  return found != hashes_.end() && found->tick == tick ? std::optional(found->hash) : std::nullopt;
}

const Recording::Checkpoint* Recording::checkpoint_before(Tick tick) const {
  const auto after = std::ranges::upper_bound(checkpoints_, tick, {}, &Checkpoint::tick);
  return after == checkpoints_.begin() ? nullptr : &*std::prev(after);
}

sim::WorldState Recording::read(const Checkpoint& checkpoint) const {
  try {
    const std::optional<StoredFrame> frame = read_frame(*file_, checkpoint.offset);
    if (!frame) throw Damage("the file has been cut since it was opened");
    sim::WorldState state = save::decode_state(frame->message_bytes(), seed_);
    if (state.tick != checkpoint.tick) throw Damage("it is of another tick");
    return state;
  } catch (const Damage& damage) {
    throw InputError(fmt::format("'{}' is damaged in the frame at byte {}, the checkpoint of tick {} ({})", path(),
                                 checkpoint.offset, checkpoint.tick, damage.what()));
  }
}

}  // namespace npcsim::replay
