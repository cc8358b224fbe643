// Facing, the cone of sight, and velocity.
#include <fmt/core.h>

#include "core/angles.hpp"
#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

World guard_with(const std::string& keys) {
  return world_of("map.size = [30, 30]\n[machine.thief]\n[machine.m]\n" + keys + spawn_at({10, 10}) +
                  spawn_at({7, 10}, "thief") + spawn_at({15, 12}, "thief"));
}

TEST(Facing, ItSeesOnlyWithinItsCone) {
  const World world = guard_with("fov = 90");
  EXPECT_EQ(ask(world, "sees(cell(15, 15)) and sees(cell(15, 5)) and sees(here)", 0), "true");
  EXPECT_EQ(ask(world, "sees(cell(15, 16)) or sees(cell(9, 10))", 0), "false");
  EXPECT_EQ(ask(world, "nearest_visible(thief, 20).id", 0), "2");
  EXPECT_EQ(ask(world, "nearest(thief).id", 0), "1");
  EXPECT_EQ(ask(guard_with("fov = 90\nfacing = -180"), "nearest_visible(thief, 20).id + facing", 0), "181");
}

TEST(Facing, ItTurnsTheShorterWayAtItsSpeedAndIsNotSlowed) {
  for (const char* body : {"", "radius = 0.3\n"}) {
    World world = guard_with(body + std::string("turn_speed = 100\nenter = 'go_to(cell(10, 0))'"));
    run_to(world, 10);
    EXPECT_EQ(ask(world, "facing", 0), "340");
    EXPECT_EQ(run_until(world, "facing == 270", 0), 45U);
    EXPECT_NEAR(run_until(world, "arrived()", 0), 100, 1);
  }
}

TEST(Facing, FaceHoldsWhileItWalksUntilTheNextMove) {
  World world = guard_with(
      "enter = 'go_to(cell(20, 10)); face(cell(15, 20))'\non.halt = { do = 'stop()' }\non.go = { do = 'go_to(here - "
      "point(9, 0))' }");
  run_to(world, 51);
  EXPECT_EQ(ask(world, "facing", 0), "90");
  send(world, 0, "halt");
  run_to(world, 60);
  EXPECT_EQ(ask(world, "facing > 90 and facing < 92", 0), "true");
  send(world, 0, "go");
  EXPECT_EQ(ask(world, "facing", 0), "180");
}

TEST(Facing, OneThatTurnsAtOnceCanLookInTheSameBlock) {
  const std::string look = "fov = 20\nvars.saw = false\nenter = 'face(cell(3, 3)); saw = sees(cell(3, 3))'\n";
  EXPECT_EQ(ask(guard_with(look), "saw", 0), "true");
  EXPECT_EQ(ask(guard_with(look + "turn_speed = 720"), "saw", 0), "false");
}

TEST(Facing, ReadingItOrVelocityChangesNoHash) {
  const std::string walk = "enter = 'go_to(cell(10, 20))'\n";
  World plain = guard_with(walk);
  World measured = guard_with(walk + "[metrics]\nturned = 'mean(m, facing)'\npace = 'mean(m, length(velocity))'");
  run_to(plain, 20);
  run_to(measured, 20);
  EXPECT_EQ(ask(measured, "facing + round(velocity.y)", 0), "95");
  EXPECT_EQ(plain.hash(), measured.hash());
  EXPECT_TRUE(mentions(error_of([&] { ask(plain, "velocity", 0); }), "velocities are not kept"));
}

TEST(Facing, QuickBearingsAreCloseToExactAngles) {
  Dice dice(1);
  for (int round = 0; round < 5000; ++round) {
    const std::int32_t range = 2 << dice.below(29);
    const Point to{dice.below(range) - range / 2, dice.below(range) - range / 2};
    ASSERT_LE(std::abs(turn_between(angle_of(to), bearing_between({}, to).value_or(0))), kOne / 1000)
        << to.x << ", " << to.y;
  }
}

}  // namespace
}  // namespace npcsim::sim::test
