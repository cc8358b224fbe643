// Recordings that are cut or damaged at any byte, and those whose results this build does not repeat.
#include <algorithm>

#include "proto/recording.pb.h"
#include "replay/diff.hpp"
#include "replay/frames.hpp"
#include "replay/support.hpp"

namespace npcsim::replay {
namespace {

constexpr Tick kRecordedTicks = 520;

// A frame's place in the file, and the last tick of all frames before it.
struct FrameStart {
  std::uint64_t offset = 0;
  std::optional<Tick> ticks_before;
};

class RecordedHive : public testing::Test {
 protected:
  RecordedHive() {
    const ScratchFile file("whole");
    Timeline timeline = start(bundle_of(kHive), {.record_path = file.path()});
    Dice dice(5);
    hashes_.push_back(timeline.world().hash());
    while (timeline.tick() < kRecordedTicks) {
      if (dice.below(25) == 0) meddle(dice, timeline);
      timeline.step();
      hashes_.push_back(timeline.world().hash());
    }
    timeline.finish();
    bytes_ = file.bytes();
    list_frames();
  }

  void list_frames() {
    const os::File file("memory", bytes_);
    FrameStart next{kPreambleBytes};
    frames_.emplace_back();
    while (const std::optional<StoredFrame> frame = read_frame(file, next.offset)) {
      frames_.push_back(next);
      proto::recording::Ticks ticks;
      if (frame->kind == FrameKind::Ticks) frame->parse(ticks);
      next = {next.offset + frame->size(), next.ticks_before.value_or(0) + ticks.count()};
    }
  }

  const FrameStart& frame_at(std::uint64_t byte) const {
    return *std::prev(std::ranges::upper_bound(frames_, byte, {}, &FrameStart::offset));
  }

  // Checks that it keeps all ticks before the frame of `byte`, and returns what it says is wrong.
  std::string problem_of(std::string bytes, std::uint64_t byte, Ending ending) const {
    const std::optional<Tick> last = frame_at(byte).ticks_before;
    try {
      const auto recording = std::make_shared<const Recording>("r", std::move(bytes));
      EXPECT_EQ(recording->ending(), ending) << "byte " << byte;
      EXPECT_EQ(recording->last_tick(), last) << "byte " << byte;
      // Where it stops is all that the other bytes of the frame could change.
      if (byte == frame_at(byte).offset) {
        EXPECT_EQ(Timeline(recording, recording->last_tick(), {}).world().hash(), hashes_[recording->last_tick()]);
      }
      return recording->problem();
    } catch (const InputError& error) {
      EXPECT_FALSE(last) << "byte " << byte;
      return error.what();
    }
  }

  // The same recording as a build with other results would have made it: the one hash of `tick` is another.
  std::shared_ptr<const Recording> with_wrong_hash(Tick tick) const {
    const os::File file("memory", bytes_);
    std::string bytes = preamble();
    for (const FrameStart& place : std::span(frames_).subspan(1)) {
      const StoredFrame frame = *read_frame(file, place.offset);
      if (frame.kind != FrameKind::Ticks) {
        bytes += file.read(place.offset, frame.size());
        continue;
      }
      proto::recording::Ticks ticks;
      frame.parse(ticks);
      if (tick - ticks.first() < ticks.count()) ticks.set_hashes(static_cast<int>(tick - ticks.first()), 0);
      bytes += make_frame(FrameKind::Ticks, ticks);
    }
    return std::make_shared<const Recording>("drifting", bytes);
  }

  std::string bytes_;
  std::vector<std::uint64_t> hashes_;
  std::vector<FrameStart> frames_;
};

TEST_F(RecordedHive, CutAtAnyByteKeepsEveryWholeFrame) {
  for (std::size_t size = 0; size < bytes_.size() && !HasFailure(); ++size) {
    const std::string problem = problem_of(bytes_.substr(0, size), size, Ending::Cut);
    EXPECT_NE(problem.find("is cut at byte " + std::to_string(size)), problem.npos) << problem;
  }
}

TEST_F(RecordedHive, DamagedAtAnyByteNamesTheFrame) {
  Dice dice(1);
  for (std::size_t byte = 0; byte < bytes_.size() && !HasFailure(); ++byte) {
    std::string damaged = bytes_;
    damaged[byte] = static_cast<char>(damaged[byte] ^ (1 + dice.below(255)));
    const std::string problem = problem_of(damaged, byte, Ending::Damaged);
    EXPECT_NE(problem.find("damaged"), problem.npos) << problem;
    EXPECT_NE(problem.find("at byte " + std::to_string(frame_at(byte).offset)), problem.npos) << problem;
  }
}

TEST_F(RecordedHive, NoticesAFrameOfTicksThatIsMissingOrRepeated) {
  const std::uint64_t begin = frames_[3].offset;
  const std::uint64_t end = frames_[4].offset;
  ASSERT_LT(frames_[3].ticks_before, frames_[4].ticks_before);
  EXPECT_EQ(Recording("r", bytes_.substr(0, begin) + bytes_.substr(end)).ending(), Ending::Damaged);
  EXPECT_EQ(Recording("r", bytes_.substr(0, end) + bytes_.substr(begin)).ending(), Ending::Damaged);
  EXPECT_EQ(Recording("r", bytes_ + "more").ending(), Ending::Damaged);
}

TEST_F(RecordedHive, PassesOverAFrameOfAnUnknownKind) {
  bytes_.insert(frames_[4].offset, make_frame(static_cast<FrameKind>(99), proto::recording::End()));
  const Recording recording("r", bytes_);
  EXPECT_EQ(recording.ending(), Ending::Finished);
  EXPECT_EQ(recording.last_tick(), kRecordedTicks);
}

TEST_F(RecordedHive, ReportsTheTickOfAWrongHash) {
  for (const Tick tick : {1, 50, 333, 500}) {
    Timeline timeline(with_wrong_hash(tick), 0, {});
    step_to(tick - 1, timeline);
    EXPECT_FALSE(timeline.drift());
    step_to(kRecordedTicks, timeline);
    ASSERT_TRUE(timeline.drift());
    EXPECT_EQ(timeline.drift()->tick, tick);
    EXPECT_EQ(timeline.drift()->actual, hashes_[tick]);
  }
}

TEST_F(RecordedHive, DiffNamesAHashThatRunningAgainDoesNotExplain) {
  const Comparison comparison = compare({std::make_shared<const Recording>("r", bytes_), with_wrong_hash(77)}, 1);
  ASSERT_TRUE(comparison.first);
  EXPECT_EQ(comparison.first->tick, 77U);
  EXPECT_EQ(comparison.first->field, "hash");
  EXPECT_FALSE(comparison.drift[0]);
  EXPECT_TRUE(comparison.drift[1]);
}

}  // namespace
}  // namespace npcsim::replay
