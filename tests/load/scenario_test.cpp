// TOML scenarios: every key, places in the source, errors, includes and bundles.
#include <random>

#include "support.hpp"

namespace npcsim::load {
namespace {

std::string scenario_errors(const std::string& text, const FileSet& files = {}) {
  return errors_of([&] { scenario_of(text, files); });
}

std::string spelt(const std::vector<program::Definition>& definitions) {
  std::string text;
  for (const program::Definition& definition : definitions)
    text += definition.name.text + "=" + definition.value.text + " ";
  return text;
}

TEST(Scenario, KeepsTheOrderOfTheFile) {
  const program::Scenario scenario = scenario_of(R"toml(
    tick = "10ms"
    params = { z = 1_000, a = 1e-3, m = true, hex = 0x10, text = "z + 1", minus = -2.5 }
    world.alarm = false
    metrics.total = "count(any)"
    [machine.z]
    speed = 2
    think_every = "1s"
    vars = { prey = "nil", health = 3 }
    initial = "a"
    [machine.z.z]
    on.z = "a.inner"
    on.a = [{ when = "x > 1", to = "z" }, { do = "stop()" }, "a"]
    [machine.z.a.inner]
    [machine.a]
  )toml");
  EXPECT_EQ(scenario.tick.text, "10ms");
  EXPECT_EQ(spelt(scenario.params), "z=1000 a=0.001 m=true hex=16 text=z + 1 minus=-2.5 ");
  EXPECT_EQ(spelt(scenario.world) + spelt(scenario.metrics), "alarm=false total=count(any) ");
  EXPECT_EQ(spelt(scenario.settings.at(0).vars), "prey=nil health=3 ");
  EXPECT_EQ(scenario.settings[0].fields.at("speed").text + scenario.settings[0].fields.at("think_every").text, "21s");
  const fsm::Machine& machine = scenario.machines.at(0);
  EXPECT_EQ(transitions_of(machine), "z z a.inner/z a z/z a a");
  EXPECT_EQ(machine.path(machine.current()), "a.inner");
  EXPECT_EQ(scenario.machines.at(1).name(), "a");
}

TEST(Scenario, ReadsAStatesKeys) {
  const fsm::Machine machine = scenario_of(R"toml([machine.m]
    resume = true
    color = "#4c9"
    enter = "a"
    exit = "b"
    think = "c"
    after = [{ delay = "1s", do = "d" }, { every = "2s", when = "e" }]
    [[machine.m.next]]
    to = "s"
    [machine.m.s])toml")
                                   .machines.at(0);
  const fsm::State& root = machine.state(fsm::kRoot);
  EXPECT_TRUE(root.behaviour.resume);
  EXPECT_EQ(root.behaviour.color, 0x44CC99U);
  EXPECT_EQ(root.behaviour.enter.text + root.behaviour.exit.text + root.behaviour.think.text, "abc");
  ASSERT_EQ(root.transitions.size(), 3U);
  EXPECT_EQ(root.transitions[0].trigger, fsm::Trigger::After);
  EXPECT_EQ(root.transitions[0].delay.text + root.transitions[0].action.text, "1sd");
  EXPECT_EQ(root.transitions[1].trigger, fsm::Trigger::Every);
  EXPECT_EQ(root.transitions[1].delay.text + root.transitions[1].guard.text, "2se");
  EXPECT_EQ(root.transitions[2].trigger, fsm::Trigger::Next);
}

TEST(Scenario, ReadsMapsPlacesAndRows) {
  const program::Scenario scenario = scenario_of(R"toml(
    map.rows = "..#\n..."
    places = { gate = [1, 0], yard = { from = [2, 1], to = [0, 0] } }
    spawn = [{ machine = "m", count = 3, state = "s", do = "d", at = [1, 1] }, { machine = "m", at = "yard" }]
    input = [{ at = "1s", to = 0, event = "e", value = 1.5 }]
    expect = [{ name = "n", eventually = "c", within = "2s", whenever = "w", for = "m" }, { name = "o", never = false }]
    [machine.m])toml");
  EXPECT_EQ(rows_of(scenario.map->walls), "..#/...");
  EXPECT_EQ(scenario.map->places.at(0).cells, (CellBox{{1, 0}, {1, 0}}));
  EXPECT_EQ(scenario.map->places.at(1).cells, (CellBox{{0, 0}, {2, 1}}));
  const program::Spawn& spawn = scenario.spawns.at(0);
  EXPECT_EQ(spawn.machine.text + spawn.count.text + spawn.state.text + spawn.action.text, "m3sd");
  EXPECT_EQ(spawn.cell, (Cell{1, 1}));
  EXPECT_EQ(scenario.spawns.at(1).place.text, "yard");
  const program::Input& input = scenario.inputs.at(0);
  EXPECT_EQ(input.at.text + input.to.text + input.event.text + input.value.text, "1s0e1.5");
  const program::Expect& expect = scenario.expects.at(0);
  EXPECT_EQ(expect.kind, program::ExpectKind::Eventually);
  EXPECT_EQ(expect.name + expect.condition.text + expect.within.text + expect.whenever.text + expect.subjects.text,
            "nc2swm");
  EXPECT_EQ(scenario.expects.at(1).kind, program::ExpectKind::Never);
}

TEST(Scenario, KnowsWhereEveryCharacterOfAStringWasWritten) {
  const std::vector<std::string> pieces{"a",       "é",       "🐺",          "\\n", "\\t", "\\\\", "\\\"",
                                        "\\u00e9", "\\u20AC", "\\U0001F43A", "'",   "#",   "\n",   "\\ \n  \n "};
  std::mt19937 random(3);
  for (int round = 0; round < 400; ++round) {
    const bool multi_line = round % 2 == 0;
    const std::string quote = std::string(multi_line ? 3 : 1, round % 8 < 6 ? '"' : '\'');
    std::string text = "# \"\n[machine.\"ü\"]\non.e = { when = 'é\"', do = " + quote;
    for (auto left = random() % 8; left > 0; --left) {
      const std::string& piece = pieces[random() % (pieces.size() - (multi_line ? 0 : 2))];
      if (piece != "'" || quote[0] == '"') text += piece;
    }
    text += "@" + quote + " }";
    const SourceText code = scenario_of(text).machines.at(0).state(fsm::kRoot).transitions.at(0).action;
    ASSERT_EQ(to_string(code.locate(code.text.find('@'))), to_string(locate(code.where.file, text.find('@')))) << text;
  }
}

TEST(Scenario, ReportsAllItsErrorsAtOnce) {
  EXPECT_EQ(scenario_errors(R"toml(tik = "1s"
[machine.m]
initial = "idel"
[machine.m.idle]
thnik = "stop()"
speed = 3
next = "go"
onn.seen = "idle"
color = "red"
[machine.m.run.go]
after = { dealy = "1s", to = "idle" }
[machine.m.exit]
[[spawn]]
machin = "m"
count = nan
)toml"),
            "s.toml:1:1: unknown key 'tik'; did you mean 'tick'?\n"
            "s.toml:3:12: 'm' has no child state 'idel'; did you mean 'idle'?\n"
            "s.toml:5:1: unknown key 'thnik'; did you mean 'think'?\n"
            "s.toml:6:1: 'speed' belongs to the machine itself, not to one of its states\n"
            "s.toml:7:9: the machine 'm' has no state 'go'; did you mean 'run.go'?\n"
            "s.toml:8:1: unknown key 'onn'; did you mean 'on'?\n"
            "s.toml:9:10: 'red' is not a colour; write one such as \"#4c9be8\"\n"
            "s.toml:11:11: unknown key 'dealy'; did you mean 'delay'?\n"
            "s.toml:12:12: 'exit' is a key of states, so it cannot name one\n"
            "s.toml:14:1: unknown key 'machin'; did you mean 'machine'?\n"
            "s.toml:15:9: 'count' must be a number, true, false or an expression in quotes, not nan\n");
}

TEST(Scenario, NamesTheCauseOfEachMistake) {
  const std::map<std::string, std::string> cases{
      {"format = 2\nnews = 1", "s.toml:1:10: this file needs format 2"},
      {"rules = 3", "needs rules 3"},
      {"format = 1.0", "must be a whole number, not 1.0"},
      {"map.size = [0, 5]", "the map is 0 by 5"},
      {"map.size = [true, 5]", "whole number, not true"},
      {"map.size = [16385, 5]", "limit of 16384"},
      {"map = { size = [1, 1], rows = '.' }", "only one of"},
      {"map.rows = '''\n..\n.x'''", "s.toml:3:2: unknown character"},
      {"map = 'none.map'", "s.toml:1:8: 'none.map' is not among"},
      {"places.far = [32, 0]", "outside the map"},
      {"[spawn]", "[[spawn]]"},
      {"[[spawn]]", "'spawn' needs the key 'machine'"},
      {"spawn = [1]", "must be a table"},
      {"[[expect]]\nname = 'n'\nalways = 'a'\nnever = 'b'", "only one of"},
      {"[[expect]]\nname = 'n'\nalways = 'a'\nwithin = '1s'", "only with 'eventually'"},
      {"[[expect]]\nname = 'n'\neventually = 'a'", "s.toml:3:15: 'eventually' needs a deadline"},
      {R"(map = "maps\town.tmx")", "a backslash starts an escape"},
      {"[machine.n]\nnext = { when = 'a',\nto = 'b' }", "s.toml:2:21: a table in { } must stay on one line"},
      {"expect = [{ name = 'n', always = 'a' }, { name = 'n', never = 'a' }]", "defined twice"},
      {"[machine.n]\nidle = { think = 'a' }", "an inline table is never a state"},
      {"[machine.n]\nafter = { to = 'a' }", "needs one of 'delay' and 'every'"},
      {"[machine.n]\nthink = “a”", "s.toml:2:9: TOML allows '“' only inside straight quotes"},
      {"[machine.n]\nthink = 'a", "s.toml:2:11: invalid TOML"},
      {"[machine.n]\nthink = 'a\nb'", "round several lines"},
      {R"toml(a = "go_to(place("well"))")toml", "put 'single ones' round it"},
      {R"toml(a = { when = "sees(place("well"))" })toml", "put 'single ones' round it"},
      {"a = { delay = 2s }", "go in quotes"},
      {"a = 1.5s", "go in quotes"},
      {"a = sleeping", "go in quotes"},
      {"a = idle", "go in quotes"},
      {"a = fleeing", "go in quotes"},
      {"[machine.n]\nnext = 'a'\nnext = 'b'", "several transitions as a list"},
      {"[machine.n]\n[machine.n]", "under its first [header]"},
      {"[machine.n]\ntick = '1s'", "unknown key 'tick'; it belongs above the file's first [header]"},
      {"a" + repeated(".a", 40'000) + " = 1", "limit of 99 dots"},
      {"a = " + repeated("[", 40'000), "limit of 32 nested"},
      {"[machine.n" + repeated(".s", 65) + "]", "nested more than 64 deep"}};
  for (const auto& [text, message] : cases) EXPECT_TRUE(says(scenario_errors(text + "\n[machine.m]"), message));
  EXPECT_TRUE(says(scenario_errors(""), "no machine"));
}

TEST(Include, ReadsEachFileOnceRelativeToItsHolder) {
  const program::Scenario scenario = scenario_of("include = ['lib/a.toml', 'lib\\b.toml']\n[machine.own]",
                                                 {{"lib/a.toml", "include = './b.toml'\nmap = 'm.txt'\n[machine.a]"},
                                                  {"lib/./b.toml", "params.n = 1\n[machine.b]"},
                                                  {"lib/m.txt", ".#"}});
  ASSERT_EQ(scenario.machines.size(), 3U);
  EXPECT_EQ(scenario.machines[0].name() + scenario.machines[1].name() + scenario.machines[2].name(), "baown");
  EXPECT_EQ(spelt(scenario.params), "n=1 ");
  EXPECT_EQ(rows_of(scenario.map->walls), ".#");
}

TEST(Include, RefusesCyclesAndNamesDefinedTwice) {
  EXPECT_EQ(scenario_errors("include = 'a.toml'", {{"a.toml", "include = 'x/../s.toml'"}}),
            "a.toml:1:12: these files include each other in a cycle: s.toml -> a.toml -> s.toml\n");
  EXPECT_EQ(scenario_errors("include = 'a.toml'\n[machine.m]", {{"a.toml", "[machine.m]"}}),
            "s.toml:2:10: 'machine.m' is defined twice; also at a.toml:1:10\n");
}

TEST(Request, ReplacesTheMapAndCarriesSettings) {
  const Request request{"village/", {{"n", "2"}}, "other.map"};
  const program::Scenario scenario =
      load_bundle({request, {{"village/scenario.toml", "map = 'gone.map'\n[machine.m]"}, {"other.map", "#."}}})
          .scenario;
  EXPECT_EQ(scenario.name, "village");
  EXPECT_EQ(rows_of(scenario.map->walls), "#.");
  EXPECT_EQ(spelt(scenario.overrides), "n=2 ");
  const program::Scenario other = with_settings(scenario, {{"k", "3"}});
  EXPECT_EQ(spelt(other.overrides), "k=3 ");
  EXPECT_EQ(other.map, scenario.map);
}

TEST(Request, SaysWhatItLookedForWhenItFails) {
  const Attempt result = try_load({NPCSIM_SOURCE_DIR "/none.toml"});
  EXPECT_EQ(result.disk_paths, std::vector<std::string>{NPCSIM_SOURCE_DIR "/none.toml"});
  EXPECT_EQ(result.errors.size(), 1U);
  EXPECT_FALSE(result.can_compile);
}

}  // namespace
}  // namespace npcsim::load
