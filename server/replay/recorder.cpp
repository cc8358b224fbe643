// Hashes and checkpoints each cost a pass over all NPCs, so a crowd gets them more rarely.
#include "replay/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "save/state_codec.hpp"

namespace npcsim::replay {
namespace {

constexpr Tick kTicksInFrame = 50;
constexpr std::size_t kHandfulOfNpcs = 250;
constexpr std::size_t kCrowdOfNpcs = 10'000;
constexpr std::chrono::milliseconds kFlushInterval{200};
constexpr std::uint64_t kCopyBytes = std::uint64_t{1} << 20;

bool is_crowd(const sim::World& world) { return world.npcs().id.size() > kCrowdOfNpcs; }

Tick ticks_between_hashes(const sim::World& world) {
  if (is_crowd(world)) return 250;
  return world.npcs().id.size() > kHandfulOfNpcs ? 10 : 1;
}

Tick ticks_between_checkpoints(const sim::World& world) { return is_crowd(world) ? 2500 : 500; }

void drop_ticks_after(Tick tick, stored::Ticks& ticks) {
  ticks.set_count(tick + 1 - ticks.first());
  if (ticks.count() < kMaxTicksInFrame) ticks.set_hashed(ticks.hashed() & ((std::uint64_t{1} << ticks.count()) - 1));
  ticks.mutable_hashes()->Truncate(std::popcount(ticks.hashed()));
  while (!ticks.inputs().empty() && ticks.inputs().rbegin()->tick() > tick) ticks.mutable_inputs()->RemoveLast();
}

}  // namespace

Recorder::Recorder(const std::string& path, const Rules& rules, const sim::World& world, Tick hash_every, Origin origin)
    : file_(path, os::File::Mode::Write), hash_every_(hash_every) {
  stored::Start start;
  start.set_release(NPCSIM_RELEASE);
  start.set_seed(world.seed());
  encode(rules, {}, *start.mutable_rules());
  start.set_hash(world.hash());
  start.set_halts_failing_npcs(world.options().halts_failing_npcs);
  if (origin == Origin::Checkpoint) start.set_tick(world.tick());
  append(preamble(start.has_tick() ? kNewestRecordingFormat : kRecordingFormat) + make_frame(FrameKind::Start, start));
  open_.set_first(world.tick() + 1);
  if (!is_crowd(world) || start.has_tick()) add_checkpoint(world);
}

Recorder::Recorder(const std::string& path, const Recording& source, Tick hash_every)
    : file_(path, os::File::Mode::Write), hash_every_(hash_every) {
  for (std::uint64_t offset = 0; offset < source.sound_bytes(); offset += kCopyBytes) {
    append(source.file().read(offset, std::min(kCopyBytes, source.sound_bytes() - offset)));
  }
  for (const auto& checkpoint : source.checkpoints()) checkpoint_offsets_[checkpoint.tick] = checkpoint.offset;
  open_.set_first(source.last_tick() + 1);
}

void Recorder::add_tick(const sim::World& world, const TickInputs& inputs, const Rules& before) {
  const Tick tick = world.tick();
  if (!inputs.empty()) add_inputs(tick, inputs, before, *open_.add_inputs());
  // A checkpoint has a hash, so that reading it back is checked too.
  const bool checkpoint_due = tick % ticks_between_checkpoints(world) == 0;
  if (checkpoint_due || tick % (hash_every_ != 0 ? hash_every_ : ticks_between_hashes(world)) == 0) {
    open_.set_hashed(open_.hashed() | std::uint64_t{1} << open_.count());
    open_.add_hashes(world.hash());
  }
  open_.set_count(open_.count() + 1);

  // A scenario's files may be large, and must not be written again at each flush.
  if (tick % kTicksInFrame == 0 || open_.count() == kMaxTicksInFrame || !inputs.rule_changes.empty()) seal_ticks();
  if (checkpoint_due) add_checkpoint(world);
  if (std::chrono::steady_clock::now() - flushed_at_ >= kFlushInterval) flush();
}

void Recorder::cut(Tick tick) {
  if (!file_.is_regular()) {
    throw os::WriteError(fmt::format("cannot take back what was written to '{}': it is not a file", file_.path()));
  }
  checkpoint_offsets_.erase(checkpoint_offsets_.upper_bound(tick), checkpoint_offsets_.end());
  if (tick + 1 < open_.first()) reopen_ticks_at(tick + 1);
  drop_ticks_after(tick, open_);
  flush();
}

void Recorder::reopen_ticks_at(Tick tick) {
  std::uint64_t offset = checkpoint_offsets_.empty() ? kPreambleBytes : checkpoint_offsets_.rbegin()->second;
  try {
    while (const std::optional<StoredFrame> frame = read_frame(file_, offset)) {
      if (frame->kind == FrameKind::Ticks) {
        frame->parse(open_);
        sealed_bytes_ = offset;
        if (last_tick() >= tick) return;
      }
      offset += frame->size();
    }
    throw Damage("it ends early");
  } catch (const Damage& damage) {
    throw os::WriteError(fmt::format("'{}' was changed while it was written: {}", file_.path(), damage.what()));
  }
}

void Recorder::flush() {
  flushed_at_ = std::chrono::steady_clock::now();
  if (!file_.is_regular()) return seal_ticks();
  file_.write_end(sealed_bytes_, open_.count() == 0 ? "" : make_frame(FrameKind::Ticks, open_));
}

void Recorder::finish(const sim::World& world, const Breach* breach) {
  seal_ticks();
  if (!is_crowd(world) && !checkpoint_offsets_.contains(world.tick())) add_checkpoint(world);
  stored::End end;
  end.set_hash(world.hash());
  if (breach != nullptr) {
    end.mutable_breach()->set_expectation(breach->expectation);
    end.mutable_breach()->set_text(breach->text);
    if (breach->npc != kNoNpc) end.mutable_breach()->set_npc(breach->npc);
  }
  write_end(end);
}

void Recorder::finish() { write_end({}); }

void Recorder::finish(const std::string& error, const TickInputs& inputs, const Rules& before) {
  stored::End end;
  end.set_error(error);
  if (!inputs.empty()) add_inputs(last_tick() + 1, inputs, before, *end.mutable_failed_inputs());
  write_end(end);
}

// A pipe's preamble cannot be changed any more, so it gets every file each time.
void Recorder::add_inputs(Tick tick, const TickInputs& inputs, const Rules& before, stored::TickInputs& message) {
  encode(tick, inputs, before, message, file_.is_regular() ? Unchanged::LeftOut : Unchanged::Repeated);
  const auto leaves_out = [](const stored::Rules& rules) { return rules.bundle().unchanged_files_size() > 0; };
  const bool places = file_.is_regular() && std::ranges::any_of(message.commands(), &proto::Command::has_place);
  if (places || std::ranges::any_of(message.rule_changes(), leaves_out))
    file_.overwrite(0, preamble(kNewestRecordingFormat));
}

void Recorder::append(std::string_view bytes) {
  file_.write_end(sealed_bytes_, bytes);
  sealed_bytes_ += bytes.size();
}

void Recorder::seal_ticks() {
  if (open_.count() == 0) return;
  append(make_frame(FrameKind::Ticks, open_));
  const Tick next = last_tick() + 1;
  open_.Clear();
  open_.set_first(next);
}

void Recorder::add_checkpoint(const sim::World& world) {
  std::string checkpoint = save::encode_state(world.save());
  // A recording is whole without it: seeking only takes longer.
  if (checkpoint.size() > kMaxMessageBytes) return;
  checkpoint_offsets_[world.tick()] = sealed_bytes_;
  append(make_frame(FrameKind::Checkpoint, std::move(checkpoint)));
}

void Recorder::write_end(const stored::End& end) {
  seal_ticks();
  append(make_frame(FrameKind::End, end));
  file_.close();
}

}  // namespace npcsim::replay
