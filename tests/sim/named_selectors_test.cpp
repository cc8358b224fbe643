#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// Ten players with the ids 0 to 9, of whom the even ones are team 0.
std::string match_with(const std::string& more) {
  return R"toml(
    [functions]
    "everyone()" = "player"
    "mates()" = "player where it.team == team"
    "side(team)" = "everyone() where it.team == team"
    "above(kind, least)" = "kind where it.id > least"
    "seniors(kind)" = "count(above(kind, 6))"
    "first_side()" = "player where team == 0"
    [machine.player]
    vars = { team = "id % 2", n = 0 }
    )toml" +
         more + "\n" + spawn_at({1, 1}, "player") + "count = 10\n";
}

std::string as_player_two(const std::string& expression) {
  return ask(world_of(match_with("enter = 'n = " + expression + "'")), "n", 2);
}

TEST(NamedSelectors, StandWhereverASelectorDoes) {
  EXPECT_EQ(as_player_two("count(everyone())"), "9");
  EXPECT_EQ(as_player_two("count(mates())"), "4");
  EXPECT_EQ(as_player_two("sum(mates() where it.id > id, it.id)"), "18");
  EXPECT_EQ(as_player_two("most(side(1 - team), it.id).id"), "9");
  EXPECT_EQ(as_player_two("count(above(mates(), id + 2))"), "2");
  EXPECT_EQ(as_player_two("seniors(mates())"), "1");
}

TEST(NamedSelectors, KeepTheirParametersToThemselves) {
  EXPECT_EQ(as_player_two("count(side(1) where team == 0)"), "5");
  EXPECT_EQ(as_player_two("count(mates() where count(above(player, it.id)) > 2)"), "3");
}

TEST(NamedSelectors, SelectForAClient) {
  const World world = world_of(match_with(""));
  EXPECT_EQ(world.select(program::compile_selector(*world.program(), {"first_side() where id > 4"})),
            (std::vector<NpcId>{6, 8}));
}

TEST(NamedSelectors, AreNoValues) {
  EXPECT_TRUE(mentions(error_in_run(match_with("enter = 'go_to(mates())'")), "but nearest(mates()) and count"));
  EXPECT_TRUE(mentions(error_in_run(match_with("[metrics]\nall = 'entered(side(1))'")), "takes no 'where'"));
}

}  // namespace
}  // namespace npcsim::sim::test
