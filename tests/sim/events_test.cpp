// The order of delivery, what NPCs see of each other and of the world, and what stops a run.
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// NPCs 0 to count - 1 on one cell, of a machine that thinks at every tick.
std::string crowd_of(int count, const std::string& state) {
  return "[world]\nn = 0\n[machine.m]\nthink_every = '20ms'\nvars = { n = 0, pal = 'nil' }\n[machine.m.a]\n" + state +
         spawn_at({5, 5}) + "count = " + std::to_string(count) + "\n";
}

constexpr WorldOptions kScattered{.threads = 3, .job_size = 16, .shuffle_storage = true};

TEST(Events, ArriveByRoundThenSenderThenOrderOfSending) {
  World world = world_of(crowd_of(3, R"toml(
    think = "local first = nearest(m where it.id == 0); send(first, note, id * 2); send(first, note, id * 2 + 1)"
    on.note = { do = "n = n * 10 + value; if value == 2 then raise(note, 9) end" })toml"),
                         kScattered);
  step_with(world, {SendEvent{0U, "note", to_fixed(7)}});
  EXPECT_EQ(ask(world, "n", 0), "723459");
}

TEST(Events, FromOutsideMayNameASender) {
  World world = world_of(crowd_of(3, R"toml(on.note = { do = "pal = sender; n = n * 10 + value" })toml"));
  step_with(world, {SendEvent{0U, "note", to_fixed(1), 2}, SendEvent{"m", "note", to_fixed(2), 1},
                    SendEvent{0U, "note", to_fixed(3)}, SendEvent{0U, "note", to_fixed(4), 9}});
  EXPECT_EQ(ask(world, "n", 0) + ", " + ask(world, "pal", 0) + ", " + ask(world, "pal", 2), "321, NPC 2, NPC 1");
}

TEST(Events, CarryTheirSenderAndValue) {
  World world = world_of(crowd_of(2, R"toml(
    on.ask = { do = "pal = sender; send(nearest(m), tell)" }
    on.tell = { do = "pal = sender; n = value - 1" })toml"));
  send(world, 0, "ask");
  EXPECT_EQ(ask(world, "pal", 0) + ", " + ask(world, "pal", 1) + ", " + ask(world, "n", 1), "nil, NPC 0, -1");
}

TEST(Events, ThoseOfTheFirstEntriesAreDeliveredAtTickZero) {
  EXPECT_EQ(state_of(world_of(crowd_of(1, "enter = 'raise(go)'\non.go = 'b'\n[machine.m.b]")), 0), "m.b");
}

TEST(Events, ABroadcastReachesOthersWithinItsRadiusThatMeetItsCondition) {
  World world = world_of(crowd_of(3, R"toml(
    on.shout = { do = "broadcast(m where it.id ~= 1, 2, hear, 4)" }
    on.hear = { do = "n += value" })toml") +
                         spawn_at({7, 5}) + spawn_at({7, 6}));
  send(world, 0, "shout");
  std::string heard;
  for (NpcId npc = 0; npc < 5; ++npc) heard += ask(world, "n", npc);
  EXPECT_EQ(heard, "00440");
}

TEST(Events, InputRowsReachASelectorOrAnId) {
  World world = world_of(crowd_of(3, "on.add = { do = 'n += value' }") + R"(
    [[input]]
    at = "100ms"
    to = "m where it.id > 0"
    event = "add"
    value = 2
    [[input]]
    at = "40ms"
    to = 2
    event = "add"
    value = 10)");
  EXPECT_EQ(run_until(world, "n == 10", 2), 2U);
  EXPECT_EQ(run_until(world, "n == 12", 2), 5U);
  EXPECT_EQ(ask(world, "sum(m, n)"), "14");
}

TEST(Events, AnAlarmMayPassDownALineOfAnyLength) {
  World world = world_of(crowd_of(300, "on.alarm = { do = 'n = 1; send(nearest(m where it.id == id + 1), alarm)' }"));
  send(world, 0, "alarm");
  EXPECT_EQ(ask(world, "sum(m, n)"), "300");
}

TEST(Events, AnNpcMayReceiveIn64RoundsOfEachTick) {
  const auto echoing = [](const std::string& rounds) {
    return crowd_of(
        1, "think = 'raise(echo, 1)'\non.echo = { when = 'value < " + rounds + "', do = 'raise(echo, value + 1)' }");
  };
  EXPECT_EQ(error_in_run(echoing("64")), "no error");
  EXPECT_TRUE(mentions(error_in_run(echoing("65")), "event loop"));
}

TEST(Events, ALoopNamesItsNpcStatesAndEvents) {
  const std::string error = error_in_run(crowd_of(2, R"toml(
    think = "raise(ping)"
    on.ping = { to = "b", do = "raise(pong)" }
    [machine.m.b]
    on.pong = { to = "a", do = "raise(ping)" })toml"));
  for (const char* part : {"'ping' in m.a", "'pong' in m.b", "tick 1, NPC 0"}) EXPECT_TRUE(mentions(error, part));
}

TEST(Events, AFloodStopsTheRunAlikeOnAnyThreads) {
  const std::string flood = crowd_of(110, "enter = 'broadcast(m, 1, cry)'\non.cry = { do = 'broadcast(m, 1, cry)' }");
  const std::string error = error_in_run(flood);
  for (const char* part : {"1000000", "'cry'", "tick 0, NPC 0"}) EXPECT_TRUE(mentions(error, part));
  EXPECT_EQ(error_in_run(flood, 1, kScattered), error);
}

TEST(Isolation, OthersAreReadAsTheyWereWhenTheTickBegan) {
  World world = world_of(crowd_of(2, R"toml(
    enter = "n = id + 1; pal = nearest(m)"
    think = "n = pal.n"
    next = { when = "is(pal, a)", to = "b" }
    [machine.m.b])toml"));
  world.step();
  EXPECT_EQ(ask(world, "n", 0) + ask(world, "n", 1), "21");
  EXPECT_EQ(ask(world, "count(m.b)"), "2");
}

TEST(Isolation, WorldWritesApplyInIdOrderAndShowFromTheNextTick) {
  World sums = world_of(crowd_of(40, "think = 'world.n += 2; world.n -= 1; n = world.n'"), kScattered);
  run_to(sums, 2);
  EXPECT_EQ(ask(sums, "world.n") + " " + ask(sums, "highest(m, n)"), "80 40");

  // NPC 0 writes in a later phase than the others, and still comes first.
  World last = world_of(crowd_of(40, "think = 'world.n = id'\non.late = { do = 'world.n = 99' }"), kScattered);
  send(last, 0, "late");
  EXPECT_EQ(ask(last, "world.n"), "39");
}

TEST(Nil, IsHarmlessToSendGoToFleeSeesAndIs) {
  World world = world_of(crowd_of(1, R"toml(
    think = "send(pal, hello); if not (go_to(pal) or flee(pal) or sees(pal) or is(pal, any)) then n = 1 end")toml"));
  world.step();
  EXPECT_EQ(ask(world, "n", 0), "1");
}

TEST(RunErrors, NameTheLineTickAndNpc) {
  const auto failing = [](const std::string& code) {
    return error_in_run(crowd_of(3, "think = '''\nif time == 60ms and id == 2 then\n" + code + "\nend'''"));
  };
  for (const auto& [code, cause] : std::vector<std::pair<std::string, std::string>>{
           {"n = distance(pal)", "nil"},
           {"n = pal.n", "nil"},
           {"n = pal.x", "nil"},
           {"n = pal.id", "nil"},
           {"spawn(m, pal)", "nil"},
           {"n = count(m where it.pal.n > 0)", "nil"},
           {"n = 1 / n", "division by zero"},
           {"n = 1 % n", "division by zero"},
           {"n = id * 100000000 * 1000000", "overflow"},
           {"n = 140737488355327 + id", "overflow"},
           {"think_every = 1000000h * 100000 * id", "overflow"},
           {"go_to(cell(id * 20000, 0))", "overflow"},
           {"speed = -id", "negative"},
           {"spawn(m, cell(-1, 0))", "off the map"},
       }) {
    const std::string error = failing(code);
    for (const char* part : {"s.toml:9:", cause.c_str(), "(tick 3, NPC 2 in m.a)"}) EXPECT_TRUE(mentions(error, part));
  }
}

TEST(RunErrors, AWorldVariableMayOverflowToo) {
  EXPECT_TRUE(mentions(error_in_run(crowd_of(2, "think = 'world.n += 100000000000000'")), "overflow: world.n"));
}

TEST(RunErrors, TheLowestIdIsReportedWhateverThePhase) {
  const std::string state =
      "think = 'if id > 7 then n = 1 / n elseif id > 4 then raise(go) end'\non.go = { do = 'n = pal.n' }";
  EXPECT_TRUE(mentions(error_in_run(crowd_of(200, state), 1, kScattered), "NPC 5 "));
}

TEST(RunErrors, TheLowestOfThousandsIsReported) {
  EXPECT_TRUE(
      mentions(error_in_run(crowd_of(5000, "think = 'if id > 6 then n = 1 / n end'"), 1, kScattered), "NPC 7 "));
}

TEST(RunErrors, AStoppedWorldStaysStopped) {
  World world = world_of(crowd_of(1, "think = 'n = 1 / n'"));
  const std::string error = error_of([&] { world.step(); });
  EXPECT_TRUE(mentions(error, "tick 1"));
  EXPECT_EQ(error_of([&] { world.step(); }), error);
}

TEST(Lives, ASpawnedNpcEntersAtTheNextTickWithItsParentAsSender) {
  World world = world_of(crowd_of(2, R"toml(
    enter = "pal = sender"
    on.breed = { do = "spawn(m); spawn(b, cell(9, 9))" }
    [machine.m.b])toml"));
  step_with(world, {SendEvent{1U, "breed"}, SendEvent{0U, "breed"}});
  EXPECT_EQ(ask(world, "count(m)"), "2");
  world.step();
  EXPECT_EQ(ask(world, "pal", 2) + " " + ask(world, "here", 2), "NPC 0 (5.5, 5.5)");
  EXPECT_EQ(state_of(world, 3) + " " + ask(world, "here", 3), "m.b (9.5, 9.5)");
  EXPECT_EQ(ask(world, "pal", 4), "NPC 1");
}

TEST(Lives, ADespawnedNpcHandlesNoMoreAndReadsNilFromTheNextTick) {
  World world = world_of(crowd_of(2, R"toml(
    enter = "pal = nearest(m)"
    on.die = { do = "world.n += 1; despawn(); send(pal, mourn)" }
    on.mourn = { when = "pal and sender == pal", do = "n = 1; spawn(m)" })toml"));
  step_with(world, {SendEvent{1U, "die"}, SendEvent{1U, "die"}});
  EXPECT_EQ(ask(world, "world.n") + " " + ask(world, "n", 0) + " " + ask(world, "pal", 0), "1 1 nil");
  world.step();
  EXPECT_EQ(state_of(world, 1) + " " + state_of(world, 2), "gone m.a");
}

TEST(Lives, ReportsShowADespawnedNpcAsNil) {
  World world = world_of(R"toml(
    [world]
    boss = "nil"
    [machine.m]
    vars = { pal = "nearest(m)" }
    enter = "world.boss = self"
    [machine.m.a])toml" + spawn_at({0, 0}) +
                         "count = 2");
  EXPECT_EQ(to_string(world.world_variables()[0].value), "NPC 1");
  step_with(world, {RemoveNpc{1}});
  EXPECT_EQ(to_string(world.world_variables()[0].value), "nil");
  EXPECT_EQ(to_string(world.report(0).value_or(NpcReport{}).values.at(3).value), "nil");
}

TEST(Lives, RandomPlacesAreCentresInTheLargestRegion) {
  const World world = world_of(map_of("..#...") + "[machine.m.a]\n[[spawn]]\nmachine = 'm'\ncount = 100");
  EXPECT_EQ(ask(world, "lowest(m, x)") + " " + ask(world, "highest(m, x)"), "3.5 5.5");
  EXPECT_EQ(ask(world, "count(m where it.x % 1 == 0.5 and it.y == 0.5)"), "100");
}

TEST(Draws, AreEvenAndDependOnTheSeedButNotOnOtherNpcs) {
  const std::string drawing = "enter = 'n = random(); if chance(0.25) then pal = self end'";
  const World many = world_of(crowd_of(4000, drawing));
  EXPECT_NEAR(std::stod(ask(many, "mean(m, n)")), 0.5, 0.02);
  EXPECT_NEAR(std::stod(ask(many, "count(m where it.pal)")), 1000, 100);
  EXPECT_EQ(ask(many, "lowest(m, n) >= 0 and highest(m, n) < 1"), "true");
  EXPECT_EQ(ask(world_of(crowd_of(3, drawing)), "n", 2), ask(many, "n", 2));
  EXPECT_NE(ask(world_of(crowd_of(3, drawing), {.seed = 2}), "n", 2), ask(many, "n", 2));
}

}  // namespace
}  // namespace npcsim::sim::test
