// What keeps queries cheap. Work is counted in steps, so nothing here depends on the clock.
#include <fmt/core.h>

#include <map>

#include "nav/line.hpp"
#include "sim/random_scenario.hpp"
#include "sim/spatial/viewshed.hpp"
#include "sim/store/id_map.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// Two armies far apart, with a wall between them.
World armies(int npcs) {
  std::string rows;
  for (int y = 0; y < 60; ++y) rows += std::string(100, '.') + '#' + std::string(100, '.') + '/';
  return world_of(fmt::format(R"toml(
[places]
west = {{ from = [0, 0], to = [59, 59] }}
east = {{ from = [140, 0], to = [199, 59] }}
[machine.m]
vars = {{ team = "x > 100 and 1 or 0", side = "id % 2", clan = "floor(id / 2)", level = "id", hp = 5, pal = "nil" }}
[[spawn]]
machine = "m"
count = {0}
at = "west"
[[spawn]]
machine = "m"
count = {0}
at = "east"
{1})toml",
                              npcs / 2, map_of(rows)));
}

std::uint64_t work_for_all(int npcs, const std::string& question) {
  const World world = armies(npcs);
  const lang::Code code = program::compile_question(*world.program(), {question}, 0);
  const World::WorkLimit limit(world, UINT64_MAX);
  for (const NpcId npc : world.npcs().id) world.evaluate(code, npc);
  return limit.spent();
}

TEST(Queries, WorkGrowsAboutLinearly) {
  for (const char* question : {
           "nearest(m where it.team ~= team)",
           "nearest(m where not (it.team == team) and it.hp > 0)",
           "nearest(m where it.clan == clan)",
           "nearest(m where it.hp < 0)",
           "nearest(m where it.level > level + 1000000)",
           "nearest(m where abs(it.level - level) < 2)",
           "nearest(m where it.pal and it.pal.hp > hp)",
           "nearest(m where it.team ~= team and sees(it))",
           "nearest_visible(m where it.team ~= team, 500)",
           "count(m where it.side == side)",
           "count(m where it.level < level)",
           "count(m where it.level > level - 9 and it.level < level + 9)",
           "hp <= 2 * mean(m, hp)",
           "count(m where it.level > mean(m, level))",
           "highest(m where it.side ~= side, level)",
       }) {
    EXPECT_LT(work_for_all(4000, question), 16 * work_for_all(400, question)) << question;
  }
}

TEST(Queries, AWorkLimitEndsACostlyQuestionAndLeavesTheWorldSound) {
  World world = armies(400);
  const std::string costly = "sum(m, count(m where (it.id + id) % 2 == 0))";
  {
    const World::WorkLimit limit(world, 10'000);
    EXPECT_TRUE(mentions(error_of([&] { ask(world, costly); }), "limit of 10000 steps"));
  }
  EXPECT_EQ(ask(world, costly), "80000");
  world.step();
}

TEST(Viewshed, HoldsAllThatIsInSightAndLittleElse) {
  std::size_t hidden = 0;
  std::size_t ruled_out = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    nav::Grid grid(3 + dice.below(130), 3 + dice.below(30));
    for (int walls = grid.width() * grid.height() * dice.below(40) / 100; walls > 0; --walls) {
      grid.set_open({dice.below(grid.width()), dice.below(grid.height())}, false);
    }
    // Borders and centres of cells are where lines graze corners.
    const auto coordinate = [&](std::int32_t side) {
      return dice.one_in(3) ? dice.below(side << kFractionBits) : dice.below(2 * side) << (kFractionBits - 1);
    };
    const Point eye{coordinate(grid.width()), coordinate(grid.height())};
    const Viewshed viewshed(grid, eye, 200);
    for (int target = 0; target < 600; ++target) {
      const Point point{coordinate(grid.width()), coordinate(grid.height())};
      const bool may_show = viewshed.may_show({cell_of(point), cell_of(point)});
      const bool seen = nav::in_sight(grid, eye, point);
      ASSERT_TRUE(may_show || !seen) << "seed " << seed << ", target " << target;
      hidden += seen ? 0 : 1;
      ruled_out += may_show ? 0 : 1;
    }
  }
  EXPECT_GT(ruled_out, hidden * 8 / 10);
}

TEST(IdMap, AgreesWithAPlainMapAsPagesThinOut) {
  Dice dice(1);
  IdMap ids;
  std::map<NpcId, Slot> plain;
  NpcId next = 0;
  for (int round = 0; round < 12; ++round) {
    for (int born = 0; born < 900; ++born) {
      next += dice.one_in(500) ? 3000 : 1;
      ids.add(next, plain[next] = dice.below(1000));
    }
    std::erase_if(plain, [&](auto& entry) {
      if (dice.one_in(round % 2 == 0 ? 2 : 20)) return false;
      ids.remove(entry.first);
      return true;
    });
    for (auto& [id, slot] : plain) ids.move(id, ++slot);
    std::vector<Slot> listed;
    ids.for_each([&](Slot slot) { listed.push_back(slot); });
    ASSERT_TRUE(std::ranges::equal(listed, plain, {}, {}, &std::pair<const NpcId, Slot>::second));
    for (NpcId id = 0; id < next + 2000; ++id) ASSERT_EQ(ids.find(id), plain.contains(id) ? plain[id] : kNil);
  }
}

}  // namespace
}  // namespace npcsim::sim::test
