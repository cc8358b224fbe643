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

TEST(Timeline, ShortcutsChangeNoHash) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const ScratchFile file("shortcuts");
    Timeline timeline =
        start(bundle_of(kHive), {{.seed = seed}, kAmpleBytes, file.path(), 0, seed % 2 == 0 ? kAmpleBytes : 9000, 0});
    const auto hashes = play_restlessly(seed, timeline, {timeline.world().hash()});
    timeline.finish();
    for (int back = 0; back < 120; ++back) {
      timeline.seek(timeline.tick() - 1);
      ASSERT_EQ(timeline.world().hash(), hashes[timeline.tick()]) << "seed " << seed << ", tick " << timeline.tick();
    }
    expect_plays(file.open(), hashes);
  }
}

TEST(Timeline, AfterTheFirstStepBackTheNextRunNoTicksEvenPastACheckpoint) {
  Timeline timeline =
      start(bundle_of(kHive), {.rewind_bytes = kAmpleBytes, .shortcut_bytes = kAmpleBytes, .shortcut_time = 0});
  step_to(305, timeline);
  timeline.seek(304);
  for (Tick tick = 303; tick > 210; --tick) {
    timeline.begin_seek(tick);
    ASSERT_EQ(timeline.tick(), tick);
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

constexpr std::string_view kPen = R"(
  map.rows = ".#.."
  spawn = [{ machine = "ewe", at = [0, 0] }]
  [machine.ewe]
  vars = { wool = 0 }
  on.grow = { do = "wool += 1" }
)";

TEST(Timeline, CommandsBuildOnTheSpawnsAndWallsBeforeThem) {
  Timeline timeline = start(bundle_of(kPen));
  const sim::SpawnNpc in_wall{"ewe", centre_of({1, 0})};
  EXPECT_TRUE(timeline.submit(in_wall));
  EXPECT_TRUE(timeline.submit(sim::TakeOver{1}));
  for (const sim::Command& command :
       std::vector<sim::Command>{sim::SetWall{{1, 0}, false}, in_wall,
                                 sim::SetVariable{1, "wool", Value::number(4 * kOne)}, sim::SendEvent{NpcId{1}, "grow"},
                                 sim::TakeOver{1}, sim::Steer{1, centre_of({2, 0})}, sim::SetWall{{3, 0}}}) {
    EXPECT_EQ(timeline.submit(command), std::nullopt);
  }
  EXPECT_EQ(timeline.submit(sim::SpawnNpc{"ewe", centre_of({3, 0})}), "cell (3, 0) is about to become a wall");
  EXPECT_EQ(timeline.submit(sim::SetVariable{1, "horns", Value::number(0)}), "NPC 1 has no variable 'horns'");
  step_to(100, timeline);

  const sim::World& world = timeline.world();
  const sim::WorldState state = world.save();
  ASSERT_EQ(state.npcs.size(), 2U);
  EXPECT_TRUE(state.npcs[1].controlled);
  EXPECT_EQ(state.npcs[1].position, centre_of({2, 0}));
  EXPECT_EQ(world.evaluate(program::compile_question(*world.program(), {"sum(ewe, wool)"})), Value::number(5 * kOne));
  EXPECT_FALSE(world.open_cells().open({3, 0}));
}

TEST(Timeline, PromisesTheRightIdAfterAReloadHasVoidedASpawn) {
  Timeline timeline = start(bundle_of(std::string(kPen) + "[machine.ram]"));
  ASSERT_FALSE(timeline.submit(sim::SpawnNpc{"ram", centre_of({2, 0})}));
  timeline.reload(bundle_of(kPen), program_of(bundle_of(kPen)));
  ASSERT_FALSE(timeline.submit(sim::SpawnNpc{"ewe", centre_of({3, 0})}));
  EXPECT_EQ(timeline.pending().newest_npc(timeline.world()), 1U);
  timeline.step();
  EXPECT_EQ(timeline.world().save().npcs.at(1).position, centre_of({3, 0}));
  EXPECT_EQ(timeline.world().next_id(), 2U);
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

// Its map is noise, which does not compress away.
load::Bundle bundle_with_map(std::uint64_t map_seed, int speed) {
  load::Bundle bundle = bundle_of(
      "map = 'm.txt'\nspawn = [{ machine = 'm', count = 3 }]\n[machine.m]\n"
      "think = 'if not moving() then wander(4) end'\nspeed = " +
      std::to_string(speed));
  Dice dice(map_seed);
  std::string& map = bundle.files["m.txt"];
  for (int cell = 1; cell <= 300 * 301; ++cell) map += cell % 301 == 0 ? '\n' : (dice.below(8) == 0 ? '#' : '.');
  return bundle;
}

TEST(Timeline, AReloadNeitherHoldsNorRecordsAnUnchangedMapAgain) {
  const ScratchFile file("reloads");
  Timeline timeline = start(bundle_with_map(1, 1), {.rewind_bytes = kAmpleBytes, .record_path = file.path()});
  std::vector<std::uint64_t> hashes{timeline.world().hash()};
  const auto reload = [&](std::uint64_t map_seed, int speed) {
    timeline.reload(bundle_with_map(map_seed, speed), program_of(bundle_with_map(map_seed, speed)));
    timeline.step();
    hashes.resize(timeline.tick());
    hashes.push_back(timeline.world().hash());
    return timeline.rules().bundle->files.at("m.txt");
  };
  const std::size_t first_size = file.bytes().size();
  const auto second_map = reload(2, 2);
  const std::size_t second_size = file.bytes().size();
  EXPECT_GT(second_size, first_size * 3 / 2);
  EXPECT_EQ(file.bytes()[8], 1);  // the format

  for (int speed = 3; speed < 7; ++speed) EXPECT_EQ(reload(2, speed), second_map);
  EXPECT_LT(file.bytes().size(), second_size + first_size / 4);
  EXPECT_EQ(file.bytes()[8], 2);

  reload(1, 7);
  timeline.seek(3);
  EXPECT_EQ(reload(2, 8), second_map);
  timeline.step();
  hashes.push_back(timeline.world().hash());
  timeline.finish();
  const auto recording = file.open();
  expect_plays(recording, hashes);
  const auto map_at = [&](Tick tick) {
    return recording->inputs().at(tick).rule_changes.at(0).bundle->files.at("m.txt");
  };
  EXPECT_EQ(map_at(1), map_at(4));
}

TEST(Timeline, GoesOnAfterItsRecordingFails) {
  const ScratchFile file("changed");
  Timeline timeline = start(bundle_of(kHive), {.rewind_bytes = kAmpleBytes, .record_path = file.path()});
  step_to(120, timeline);
  ASSERT_EQ(truncate(file.path().c_str(), 20), 0);
  timeline.seek(10);
  EXPECT_THROW(timeline.submit(sim::SendEvent{"bee", "buzz"}), os::WriteError);
  step_to(100, timeline);
  EXPECT_EQ(timeline.last_tick(), 100U);
}

}  // namespace
}  // namespace npcsim::replay
