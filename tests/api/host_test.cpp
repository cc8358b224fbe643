// What a game needs: its player, what happened, columns, its own files and functions, and surviving a content bug.
#include <algorithm>
#include <cmath>
#include <map>
#include <npcsim/npcsim.hpp>

#include "api/session.hpp"
#include "api/support.hpp"

namespace npcsim::test {
namespace {

TEST(Host, TheScriptedSessionGivesItsHash) {
  World world = begin_session();
  play_session(world);
  EXPECT_EQ(world.tick(), 190U);
  EXPECT_EQ(world.hash(), session_hash());
  EXPECT_EQ(world.get(6, "gold"), Datum(16.5));
}

constexpr const char* kYard = R"toml(
map = { size = [20, 10] }
enums.job = ["farmer", "hauler"]
params = { reach = 3 }
world = { heard = 0 }
[machine.player]
facing = 0
on.shout = { do = "broadcast(cat, reach, noise)" }
[machine.cat]
vars = { job = "hauler", friend = "nil", nap = "1500ms", home = "here", lives = 9, fed = true }
[machine.cat.idle]
on.noise = { to = "startled", do = "friend = sender; world.heard += 1" }
[machine.cat.startled]
enter = "emit(hiss, lives); spawn(mouse); despawn()"
[machine.mouse]
[[spawn]]
machine = "cat"
at = [15, 5]
)toml";

TEST(Host, LaterCommandsFindAPlacedNpcWhereItWasPut) {
  const Scenario scenario = Scenario::parse(kYard);
  World world(scenario);
  const NpcId player = world.spawn("player", {1.5, 1.5});
  world.send(player, "shout");
  world.step();
  EXPECT_EQ(world.get_world("heard"), Datum(0.0));
  EXPECT_EQ(world.born(), std::vector<NpcId>{player});

  world.place(player, {14.25, 5.5}, -90);
  world.send(player, "shout");
  world.step();
  EXPECT_EQ(world.get(player, "position"), Datum(Vec2{14.25, 5.5}));
  EXPECT_EQ(world.get(player, "facing"), Datum(270.0));
  EXPECT_EQ(world.emitted(), (std::vector<Emitted>{{0, "hiss", 9}}));
  const StateChange startled{0, scenario.state("cat.idle"), scenario.state("cat.startled"), "noise", player};
  EXPECT_EQ(world.transitions(), std::vector{startled});
  EXPECT_EQ(world.died(), std::vector<NpcId>{0});
  EXPECT_TRUE(world.born().empty());

  world.step();
  EXPECT_EQ(world.born(), std::vector<NpcId>{2});
  EXPECT_TRUE(world.died().empty() && world.transitions().empty());
}

TEST(Host, APlacedBodyPushesOthersAside) {
  World world(Scenario::parse("[machine.m]\nradius = 0.4\n[[spawn]]\nmachine = 'm'\nat = [20, 20]"));
  const NpcId player = world.spawn("m", {1.5, 1.5});
  for (int tick = 0; tick < 20; ++tick) world.step();
  world.place(player, {20.6, 20.5});
  for (int tick = 0; tick < 50; ++tick) world.step();
  const Vec2 one = world.npcs().position(0);
  const Vec2 other = world.npcs().position(1);
  const double apart = std::hypot(one.x - other.x, one.y - other.y);
  EXPECT_TRUE(apart > 0.75 && apart < 2) << apart;
}

TEST(Host, WrongCommandsAreRefused) {
  World world(Scenario::parse(kYard));
  expect_error([&] { world.place(7, {1, 1}); }, "there is no NPC 7");
  expect_error([&] { world.place(0, {25, 1}); }, "is a wall or off the map");
  expect_error([&] { world.place(0, {1, 1}, 90); }, "the machine 'cat' has no facing");
  expect_error([&] { world.place(0, {NAN, 1}); }, "not a number that a world can hold");
  expect_error([&] { world.set_wall({-1, 0}); }, "off the map");
  expect_error([&] { world.set_param("raech", "1"); }, "did you mean 'reach'");
  expect_error([&] { world.route(7); }, "there is no NPC 7");
  expect_error([&] { world.column("lifes"); }, "did you mean 'lives'");
  expect_error([&] { world.reload(Scenario::parse("map = { size = [9, 9] }\n[machine.cat]")); }, "map's size");
  World untouched(Scenario::parse(kYard));
  world.step();
  untouched.step();
  EXPECT_EQ(world.hash(), untouched.hash());
}

TEST(Host, ASteeredNpcHasARouteAndAVelocity) {
  World world(Scenario::parse(kYard));
  world.set_wall({0.5, 0.5});
  world.take_over(0);
  world.steer(0, Vec2{5.5, 5.5});
  world.step();
  EXPECT_EQ(world.route(0), (std::vector<Vec2>{{5.5, 5.5}}));
  EXPECT_NEAR(world.column("velocity").at(0), -5, 0.01);
  EXPECT_EQ(world.changed_cells(), (std::vector<Vec2>{{0.5, 0.5}}));
  EXPECT_EQ(world.scenario().describe().terrains[world.terrain_cells().at(0)].name, "wall");
  world.steer(0, std::nullopt);
  world.step();
  EXPECT_TRUE(world.route(0).empty());
  EXPECT_EQ(world.column("velocity"), (std::vector<double>{0, 0}));
}

TEST(Host, AColumnHoldsEveryTypeAsNumbers) {
  World world(Scenario::parse(kYard));
  const NpcId player = world.spawn("player", {1.5, 2.5});
  world.set(0, "friend", Npc{player});
  world.step();
  const auto of = [&](NpcId npc, const char* name, std::size_t width = 1, std::size_t part = 0) {
    const std::vector<double> column = world.column(name);
    EXPECT_EQ(column.size(), 2 * width) << name;
    return column.at(world.find(npc).value() * width + part);
  };
  EXPECT_EQ((std::vector{of(0, "lives"), of(0, "job"), of(0, "friend"), of(0, "nap"), of(0, "fed"), of(0, "home", 2),
                         of(0, "time_in_state"), of(0, "facing"), of(player, "speed"), of(player, "position", 2, 1)}),
            (std::vector<double>{9, 1, 1, 1.5, 1, 15.5, 0.02, 0, 5, 2.5}));
  EXPECT_TRUE(std::isnan(of(player, "lives")) && std::isnan(of(player, "home", 2, 1)));

  std::vector<double> short_buffer{7};
  EXPECT_EQ(world.read_column("lives", short_buffer), 2U);
  EXPECT_EQ(short_buffer[0], 7);
  world.remove(player);
  world.step();
  EXPECT_EQ(world.column("friend"), std::vector<double>{-1});
}

TEST(Host, AColumnOfNumbersIsExactAtAnySize) {
  World world(Scenario::parse("[machine.m]\nvars = { n = 0 }\n[[spawn]]\nmachine = 'm'"));
  for (const double number : {0.0, -0x1p-16, 0x1p35 - 0x1p-16, 0x1p35, -0x1p35, -0x1p35 - 0x1p-16, 1e13}) {
    world.set(0, "n", number);
    world.step();
    EXPECT_EQ(world.column("n"), std::vector{number});
  }
}

TEST(Host, TheListsAccountForEveryChange) {
  World world(Scenario::load("wolves", {.params = {{"regrowth", "2s"}}}), {.threads = 2});
  std::map<NpcId, int> alive;
  std::size_t deaths = 0;
  for (; world.tick() < 400; world.step()) {
    for (const NpcId npc : world.born()) EXPECT_TRUE(alive.emplace(npc, 0).second);
    for (const NpcId npc : world.died()) deaths += alive.erase(npc);
    ASSERT_EQ(alive.size(), world.npcs().size());
    for (const NpcId npc : world.npcs().ids) ASSERT_TRUE(alive.contains(npc));
  }
  EXPECT_GT(deaths, 0U);
}

TEST(Host, AScenarioDescribesItself) {
  const Description about = Scenario::parse(kYard, {.params = {{"reach", "2 + 2"}}}).describe();
  EXPECT_EQ(std::pair(about.width, about.height), std::pair(20, 10));
  ASSERT_EQ(about.states.size(), 5U);
  EXPECT_EQ(about.states[3].name, "cat.startled");
  EXPECT_TRUE(about.states[3].parent == 1 && about.states[3].machine == 1 && about.states[1].end == 4);
  const auto job = std::ranges::find(about.variables, "job", &Description::Variable::name);
  ASSERT_NE(job, about.variables.end());
  EXPECT_TRUE(job->machine == 1 && job->type == ValueType::Name && job->values.back() == "hauler");
  EXPECT_TRUE(about.variables.back().name == "heard" && !about.variables.back().machine);
  EXPECT_EQ(about.params.at(0).value, "4");
  EXPECT_EQ(about.events, (std::vector<std::string>{"shout", "noise"}));
}

LoadOptions from_pack(std::map<std::string, std::string> pack) {
  return {.read_file = [files = std::move(pack)](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  }};
}

TEST(Host, FilesComeFromAPack) {
  const std::string main = "map = '../maps/./hall.txt'\n[machine.m]";
  const LoadOptions whole = from_pack({{"res://ai/scenario.toml", main}, {"res://maps/hall.txt", "..#\n..."}});
  EXPECT_EQ(World(Scenario::load("res://ai", whole)).terrain_cells(), (std::vector<std::uint8_t>{0, 0, 1, 0, 0, 0}));
  EXPECT_EQ(Scenario::parse_as("res://ai/new.toml", main, whole).describe().width, 3);
  EXPECT_EQ(Scenario::load("tag", whole).describe().name, "tag");

  expect_error([&] { Scenario::load("ai/a.toml", from_pack({{"ai/a.toml", main}})); },
               "ai/a.toml:1:8: 'maps/hall.txt' is not among the host's files");
  const FileReader broken = [](const std::string&) -> std::string { throw std::runtime_error("bad sector"); };
  expect_error([&] { Scenario::load("a.toml", {.read_file = broken}); }, "failed on 'a.toml': bad sector");
}

TEST(Host, AMapComesFromAnArray) {
  const auto cells_of = [](Grid grid) {
    const char* text = "terrain = { mud = { cost = 2 } }\nplaces.gate = [1, 0]\n[machine.m]";
    return World(Scenario::parse(text, {.grid = std::move(grid)})).terrain_cells();
  };
  EXPECT_EQ(cells_of({3, 1, {0, 0, 200}}), (std::vector<std::uint8_t>{0, 0, 1}));
  EXPECT_EQ(cells_of({2,
                      2,
                      {0, 1, 2, 10},
                      {"wall", "mud", "ground", "wall", "wall", "wall", "wall", "wall", "wall", "wall", "mud"}}),
            (std::vector<std::uint8_t>{1, 2, 0, 2}));
  expect_error([&] { cells_of({2, 2, {0, 0, 0}}); }, "the map is 2 by 2, but has 3 cells");
  expect_error([&] { cells_of({2, 1, {0, 1}, {"mud"}}); }, "cell (1, 0) is 1, but only 1 terrains are named");
  expect_error([&] { cells_of({2, 1, {0, 0}, {"mdu"}}); }, "'mdu'");
  expect_error([&] { cells_of({-2, -1, {0, 0}}); }, "<array>");
}

TEST(Host, RulesAndWallsAreChosenAsOnTheCommandLine) {
  const auto walls_with = [](LoadOptions options) {
    options.map = NPCSIM_SOURCE_DIR "/tests/load/maps/several-wall-layers.tmx";
    return std::ranges::count(World(Scenario::parse("[machine.m]", options)).terrain_cells(), 1);
  };
  EXPECT_GT(walls_with({.walls = {"rocks", "pond"}}), walls_with({.walls = {"rocks"}}));
  expect_error([&] { walls_with({.rules = 2}); }, "which layers hold the walls?");
  expect_error([&] { walls_with({.walls = {"moat"}}); }, "moat");
  expect_error([&] { walls_with({.rules = 9}); }, "rules 9");
}

constexpr const char* kPriced = R"toml(
script = "shop.lua"
[functions]
"price(count)" = "count * 2"
"bill(count)" = "price(count) + tip"
[machine.m]
vars = { tip = 1, by_block = "price(10)", by_lua = 0, by_entry = 0 }
enter = "shop()"
[[spawn]]
machine = "m"
)toml";

std::vector<Datum> prices_with(std::map<std::string, NativeFunction> functions) {
  LoadOptions options =
      from_pack({{"shop.lua", "function shop() self.by_lua = price(3); self.by_entry = bill(5) end"}});
  options.functions = std::move(functions);
  const World world(Scenario::parse(kPriced, options));
  return {world.get(0, "by_block"), world.get(0, "by_lua"), world.get(0, "by_entry")};
}

TEST(Host, ANativeFunctionReplacesItsEntryForBlocksAndLua) {
  EXPECT_EQ(prices_with({}), (std::vector<Datum>{20.0, 6.0, 11.0}));
  const auto dearer = [](const NativeCall& call) { return std::get<double>(call.arguments[0]) * 100; };
  EXPECT_EQ(prices_with({{"price", dearer}}), (std::vector<Datum>{1000.0, 300.0, 501.0}));
}

constexpr const char* kBuggy = R"toml(
[machine.bed]
[machine.m]
vars = { prey = "nil", thinks = 0, pokes = 0 }
think_every = "20ms"
on.poke = { do = "pokes += 1" }
[machine.m.resting]
claim = "nearest(bed)"
think = "thinks += 1; if id == 1 and thinks == 5 then wander(5); thinks = prey.thinks end"
after = { every = "100ms", do = "pokes += 10" }
[[spawn]]
machine = "bed"
[[spawn]]
machine = "m"
)toml";

TEST(Host, AFailingNpcIsHaltedAndTheWorldGoesOn) {
  const Scenario scenario = Scenario::parse(kBuggy);
  World world(scenario, {.halt_failing_npcs = true});
  const NpcId next_in_line = world.spawn("m", {1.5, 1.5});
  while (world.halted().empty() && world.tick() < 20) world.step();
  ASSERT_EQ(world.halted().size(), 1U);
  EXPECT_EQ(world.halted()[0].npc, 1U);
  EXPECT_NE(world.halted()[0].error.find("scenario.toml:9:"), std::string::npos) << world.halted()[0].error;
  EXPECT_TRUE(world.route(1).empty());
  EXPECT_EQ(world.claimed(next_in_line), 0U);

  // It stays halted, also in a world that would not halt others.
  World loaded = World::load(scenario, world.save());
  const Datum pokes = world.get(1, "pokes");
  for (World* each : {&world, &loaded}) {
    each->send_all("m", "poke");
    for (int tick = 0; tick < 10; ++tick) each->step();
    EXPECT_TRUE(each->halted().empty());
    EXPECT_EQ(std::pair(each->get(1, "thinks"), each->get(1, "pokes")), std::pair(Datum(5.0), pokes));
    EXPECT_EQ(each->get(next_in_line, "thinks"), Datum(14.0));
  }
  EXPECT_EQ(loaded.hash(), world.hash());
  world.remove(1);
  world.step();
  EXPECT_EQ(world.died(), std::vector<NpcId>{1});
}

TEST(Host, EveryOneOfACrowdThatFailsIsReported) {
  const Scenario scenario =
      Scenario::parse("[machine.m]\nspeed = '1 / (id % 2)'\n[[spawn]]\nmachine = 'm'\ncount = 5000");
  World world(scenario, {.threads = 2, .halt_failing_npcs = true});
  ASSERT_EQ(world.halted().size(), 2500U);
  EXPECT_EQ(world.halted().back().npc, 4998U);
  World loaded = World::load(scenario, world.save());
  world.step();
  loaded.step();
  EXPECT_EQ(loaded.hash(), world.hash());
}

}  // namespace
}  // namespace npcsim::test
