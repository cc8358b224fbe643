// Whole crowds: the hard scenes, and random ones. NPCSIM_TEST_SEEDS=N multiplies the number of random ones by N.
#include <fmt/core.h>

#include <cstdlib>
#include <set>

#include "sim/crowd_scenes.hpp"
#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// A body that just fills a gap may overlap its sides by 1/128 cell.
constexpr double kMostOverlap = 0.017;

// The benchmark plays them all.
TEST(Crowds, HardScenesEndWithoutOverlap) {
  const std::set<std::string> chosen{"door",  "stand", "tunnel", "ring",       "chase",
                                     "posts", "squad", "heap",   "long ticks", "tight"};
  for (const Scene& scene : crowd_scenes()) {
    if (!chosen.contains(scene.name)) continue;
    SCOPED_TRACE(scene.name);
    const Score score = play(scene, 1);
    EXPECT_LE(score.seconds, 1.5 * scene.aim_seconds);
    EXPECT_LE(score.overlap, kMostOverlap);
    EXPECT_LE(score.haste, 1e-9);
    EXPECT_LT(score.reversals, 0.5);
  }
}

// Blocks of wall on open ground. Each walker leaves when it arrives, so that all have room in the end.
std::string random_crowd(Dice& dice) {
  const Cell size{16 + dice.below(16), 12 + dice.below(12)};
  std::vector<std::string> rows(static_cast<std::size_t>(size.y), std::string(static_cast<std::size_t>(size.x), '.'));
  for (int blocks = dice.below(14); blocks > 0; --blocks) {
    const Cell corner{dice.below(size.x), dice.below(size.y)};
    const Cell extent =
        dice.one_in(2) ? Cell{1 + dice.below(9), 1 + dice.below(2)} : Cell{1 + dice.below(2), 1 + dice.below(9)};
    for (int y = corner.y; y < std::min(corner.y + extent.y, size.y); ++y) {
      for (int x = corner.x; x < std::min(corner.x + extent.x, size.x); ++x)
        rows[static_cast<std::size_t>(y)][static_cast<std::size_t>(x)] = '#';
    }
  }
  std::string toml =
      fmt::format("rules = 2\ntick = '{}'\nmap.rows = '''\n", dice.pick({"20ms", "20ms", "10ms", "33ms", "200ms"}));
  for (const std::string& row : rows) toml += row + "\n";
  toml += "'''\n";
  for (int machine = 0; machine < 3; ++machine) {
    const std::string radius = dice.pick({"0.35", "0.35", "0.2", "0.45", "0.5", machine == 0 ? "0.8" : "0.1"});
    const std::string speed = dice.pick({"5", "2", "3 + random() * 6", "25"});
    toml += fmt::format(R"toml([machine.m{0}]
      radius = {1}
      speed = "{2}"
      enter = "wander(area())"
      think = "if not moving() then despawn() end"
      [[spawn]]
      machine = "m{0}"
      count = {3}
      )toml",
                        machine, radius, speed, 2 + dice.below(machine == 0 ? 6 : 20));
  }
  return toml;
}

TEST(Crowds, RandomOnesKeepApartKeepToTheirSpeedAndArrive) {
  constexpr Micros kPatience = 120 * kMicrosPerSecond;
  const char* factor = std::getenv("NPCSIM_TEST_SEEDS");
  std::uint64_t ticks = 0;
  for (std::uint64_t seed = 1; seed <= 20 * (factor != nullptr ? std::stoull(factor) : 1); ++seed) {
    Dice dice(seed);
    const std::string toml = random_crowd(dice);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, toml));
    World world = world_of(toml, {.seed = seed});
    Referee referee;
    for (referee.watch(world); !world.npcs().id.empty() && world.tick() < world.program()->ticks_in(kPatience);
         ++ticks) {
      world.step();
      referee.watch(world);
    }
    EXPECT_EQ(world.npcs().id.size(), 0U);
    EXPECT_LE(referee.worst_overlap, kMostOverlap);
    EXPECT_LE(referee.worst_haste, 1e-9);
  }
  EXPECT_GT(ticks, 4000U);
}

// Too many for the reference, and enough for the grid to be shared out, sorted and folded.
TEST(Crowds, ALargeOneRunsAsInASingleJob) {
  const auto program = program_of(R"toml(map.size = [4000, 4000]
    places = { camp = { from = [3000, 100], to = [3190, 190] }, track = { from = [0, 900], to = [3999, 901] } }
    spawn = [{ machine = "m", count = 7000, at = "camp" }, { machine = "m", count = 2000, at = "track" }]
    [machine.m]
    radius = "id % 50 == 0 and 0.6 or 0.3"
    think = "if chance(0.01) then despawn() elseif chance(0.01) then spawn(m) elseif id % 3 > 0 and not moving() then wander(5) end")toml");
  World whole(program, {.job_size = 1 << 20});
  World divided(program, {.threads = 3, .job_size = 1024, .shuffle_storage = true});
  run_to(whole, 8);
  run_to(divided, 8);
  World restored(program, divided.save(), {.threads = 2});
  run_to(whole, 14);
  run_to(restored, 14);
  EXPECT_EQ(restored.hash(), whole.hash());
}

}  // namespace
}  // namespace npcsim::sim::test
