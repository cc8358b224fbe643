// Timelines under seeded inputs and seeks, against a list of the hashes that each tick had.
#include "replay/support.hpp"

namespace npcsim::replay {
namespace {

constexpr std::size_t kAmpleBytes = std::size_t{64} << 20;

// Steps, meddles and goes back at random. It returns the hashes of the history that is left, by tick.
std::vector<std::uint64_t> play_restlessly(std::uint64_t seed, Timeline& timeline, std::vector<std::uint64_t> hashes) {
  Dice dice(seed);
  for (int turn = 0; turn < 60; ++turn) {
    if (dice.below(5) == 0) {
      const Tick back = std::min<Tick>(dice.below(150), timeline.last_tick() - timeline.first_tick());
      timeline.seek(timeline.last_tick() - back);
    }
    for (int inputs = dice.below(3); inputs > 0; --inputs) meddle(dice, timeline);
    hashes.resize(timeline.last_tick() + 1);
    for (int steps = 1 + dice.below(50); steps > 0; --steps) {
      timeline.step();
      if (timeline.tick() == hashes.size()) hashes.push_back(timeline.world().hash());
      EXPECT_EQ(timeline.world().hash(), hashes[timeline.tick()]) << "seed " << seed << ", tick " << timeline.tick();
    }
  }
  return hashes;
}

void expect_plays(const std::shared_ptr<const Recording>& recording, const std::vector<std::uint64_t>& hashes) {
  ASSERT_EQ(recording->ending(), Ending::Finished) << recording->problem();
  ASSERT_EQ(recording->last_tick() + 1, hashes.size());
  Timeline timeline(recording, 0, {});
  for (Tick tick = 0; tick < hashes.size(); ++tick) {
    timeline.seek(tick);
    ASSERT_EQ(timeline.world().hash(), hashes[tick]) << "tick " << tick;
  }
  Dice dice(hashes.back());
  for (int jump = 0; jump < 5; ++jump) {
    const Tick tick = dice.below(hashes.size());
    timeline.seek(tick);
    EXPECT_EQ(timeline.world().hash(), hashes[tick]) << "tick " << tick;
  }
  EXPECT_FALSE(timeline.drift());
}

TEST(Timeline, RecordsTheHistoryThatIsLeftAfterRewinds) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    const ScratchFile file("live");
    Timeline timeline = start(bundle_of(kHive), {{.seed = seed}, seed % 2 == 0 ? kAmpleBytes : 1, file.path()});
    const auto hashes = play_restlessly(seed, timeline, {timeline.world().hash()});
    timeline.finish();
    expect_plays(file.open(), hashes);
  }
}

TEST(Timeline, BranchesFromARecordingWithoutChangingIt) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE(seed);
    const ScratchFile trunk("trunk");
    const ScratchFile branch("branch");
    Timeline live = start(bundle_of(kHive), {{.seed = seed}, kAmpleBytes, trunk.path()});
    const auto hashes = play_restlessly(seed, live, {live.world().hash()});
    live.finish();
    const std::string before = trunk.bytes();

    Timeline played(trunk.open(), live.last_tick() / 2, {{}, kAmpleBytes, branch.path()});
    const auto branched = play_restlessly(seed + 100, played, hashes);
    played.finish();
    EXPECT_NE(branched, hashes);
    expect_plays(branch.open(), branched);
    EXPECT_EQ(trunk.bytes(), before);
  }
}

TEST(Timeline, ForgetsItsOldestTicksWhenOverBudget) {
  Timeline timeline = start(bundle_of(kHive), {.rewind_bytes = 1});
  step_to(450, timeline);
  EXPECT_EQ(timeline.first_tick(), 300U);
  EXPECT_THROW(timeline.seek(299), InputError);
  EXPECT_THROW(timeline.seek(451), InputError);
  timeline.seek(300);
  EXPECT_EQ(timeline.tick(), 300U);
}

TEST(Timeline, KeepsItsFutureAfterARefusedInput) {
  Timeline timeline = start(bundle_of(kHive), {.rewind_bytes = kAmpleBytes});
  step_to(50, timeline);
  timeline.seek(20);
  EXPECT_TRUE(timeline.submit(sim::RemoveNpc{999}));
  EXPECT_THROW(timeline.set_param("no_such_param", "1"), InputError);
  EXPECT_EQ(timeline.last_tick(), 50U);
}

TEST(Timeline, RecordsTheCommandThatCausedAnErrorAndRecoversWithoutIt) {
  const load::Bundle bundle = bundle_of(R"(
    map = { size = [2, 2] }
    spawn = [{ machine = "m" }]
    [machine.m]
    vars = { share = 0 }
    on.split = { do = "share = 1 / value" })");
  const ScratchFile file("error");
  Timeline timeline = start(bundle, {.rewind_bytes = kAmpleBytes, .record_path = file.path()});
  step_to(7, timeline);
  ASSERT_FALSE(timeline.submit(sim::SendEvent{NpcId{0}, "split"}));
  EXPECT_THROW(timeline.step(), RunError);
  timeline.finish();
  timeline.step();
  EXPECT_EQ(timeline.tick(), 8U);

  const auto recording = file.open();
  EXPECT_EQ(recording->ending(), Ending::Failed);
  EXPECT_EQ(recording->last_tick(), 7U);
  EXPECT_THROW(Timeline(recording, 7, {}).step(), RunError);
}

TEST(Timeline, GoesOnAfterItsRecordingFails) {
  const ScratchFile file("changed");
  Timeline timeline = start(bundle_of(kHive), {.rewind_bytes = kAmpleBytes, .record_path = file.path()});
  step_to(120, timeline);
  ASSERT_EQ(truncate(file.path().c_str(), 20), 0);
  timeline.seek(10);
  EXPECT_THROW(timeline.submit(sim::SendEvent{"bee", "buzz"}), RecordingError);
  step_to(100, timeline);
  EXPECT_EQ(timeline.last_tick(), 100U);
}

}  // namespace
}  // namespace npcsim::replay
