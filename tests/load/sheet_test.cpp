// Transition tables from spreadsheets.
#include "support.hpp"

namespace npcsim::load {
namespace {

std::string sheet_rows(const std::string& text) {
  return transitions_of(scenario_of(text, {}, "t.csv").machines.at(0));
}

std::string sheet_errors(const std::string& text) {
  return errors_of([&] { sheet_rows(text); });
}

TEST(Sheet, ReadsAlikeHoweverItWasSaved) {
  for (const char* text : {
           "state,event,next\ncalm,player_seen,mad\nmad,healed,calm\n",
           "calm,player_seen,mad\nmad,healed,calm",
           "Current State;Input;Output State\r\nCALM;PLAYER SEEN;MAD\r\nMad;Healed;Calm\r\n",
           "calm\tplayer seen\tmad\nmad\thealed\tcalm\n",
           "\"calm\" , \"player_seen\",\" mad \"\n\n,,\n mad,healed ,calm,,\n",
           "Moods, by Ann, draft 2\n\nstate;event;next\ncalm;player_seen;mad\nmad;healed;calm\n",
           "Moods,,,\n,calm,player_seen,mad\n,mad,healed,calm\n",
           "sep=;\ncalm;player_seen;mad\n# a note\nmad;healed;calm\ncalm;player_seen;mad\n",
           "#,Next State,Notes,Event,State\n1,mad,\"a, b\nc\",player_seen,calm\n2,calm,,healed,mad\n",
           "state,event,next\ncalm,player_seen,mad\nstate,event,next\nmad,healed,calm\n",
       }) {
    EXPECT_EQ(sheet_rows(text), "calm player_seen mad/mad healed calm") << text;
  }
  EXPECT_EQ(sheet_rows(as_utf16(u"\uFEFFПОКОЙ\tИгрок виден\tГнев\r\n")), "покой игрок_виден гнев");
}

TEST(Sheet, AloneIsOneNpcOnASmallOpenMap) {
  const program::Scenario scenario = scenario_of("b.x,go,a\na,go,b\n", {}, "dir/My Moods.CSV");
  EXPECT_EQ(scenario.name, "My Moods");
  const fsm::Machine& machine = scenario.machines.at(0);
  EXPECT_EQ(machine.name(), "my_moods");
  EXPECT_EQ(machine.path(machine.current()), "b.x");
  ASSERT_EQ(scenario.spawns.size(), 1U);
  EXPECT_EQ(scenario.spawns[0].machine.text, "my_moods");
  EXPECT_EQ(scenario.map->walls, nav::Grid(32, 32));
}

TEST(Sheet, AStarAnswersInEveryState) {
  const fsm::Machine machine = scenario_of("*,shot,dead\ncalm,seen,mad\n", {}, "t.csv").machines.at(0);
  EXPECT_EQ(transitions_of(machine), " shot dead/calm seen mad");
  EXPECT_EQ(machine.path(machine.current()), "calm");
  EXPECT_TRUE(says(sheet_errors("a,go,b\nb,go,*\n"), "t.csv:2:6: '*' stands for every state"));
}

TEST(Sheet, PointsAtTheFault) {
  EXPECT_TRUE(says(sheet_errors("a,go,b\nb,go,a\nA,Go,a\n"), "t.csv:3:6: line 1 and line 3 contradict"));
  EXPECT_TRUE(says(sheet_errors("a,go,b\nb,go\n"), "t.csv:2:3: this row has no next state"));
  EXPECT_TRUE(says(sheet_errors("a,go\na,run,b\n"), "t.csv:1:3: this row has no next state"));
  EXPECT_TRUE(says(sheet_errors("a,go,b\n,run,a\n"), "t.csv:2:1: this row has no state"));
  EXPECT_TRUE(says(sheet_errors("a,go,b\nb,go,home,a\n"), "t.csv:2:11: this row has too many cells"));
  EXPECT_TRUE(says(sheet_errors("a,go,b\nb,\"go,a\n"), "t.csv:2:3: this quote is never closed"));
  EXPECT_TRUE(says(sheet_errors("a,go,b\nstate,event,next\nb,go,c\n"), "t.csv:1:1: this transition lies above"));
  EXPECT_TRUE(says(sheet_errors("a,go,b\nb.,go,a\n"), "t.csv:2:1: 'b.' has a stray dot"));
  EXPECT_TRUE(says(sheet_errors("state,event,next\n"), "no rows"));
  EXPECT_TRUE(says(sheet_errors("Zustand;Ereignis;Folge\na;go;b\n"), "t.csv:1:1: is this row a header"));
}

TEST(Sheet, AMatrixReadsAlikeHoweverItWasSaved) {
  for (const char* text : {
           "State,noise,all_quiet,hit\nidle,alert,,dead\nalert,,idle,dead\n",
           "State,noise,all_quiet,hit\nidle,alert,,dead\nalert,,idle,dead\ndead",
           ",noise,all_quiet,hit\nidle,alert,-,dead\nalert,—,idle,dead\ndead,,,\n",
           "\xEF\xBB\xBFState \\ Event;NOISE;All Quiet;Hit\r\nIDLE;Alert;;Dead\r\nAlert; ;Idle;Dead\r\n;;;\r\n",
           "\tnoise\tall quiet\thit\nidle\talert\t\tdead\nalert\t\tidle\tdead\n",
           "Guards,draft 2,,,\n\n,States,noise,all_quiet,hit\n,idle,alert,,dead\n# a note\n,alert,,\"idle\",dead\n",
           "sep=;\nZustand;noise;all_quiet;hit\nidle;alert;;dead\nalert;;idle;dead\ndead;;;\n",
           "State,noise,Notes,all_quiet,hit,unused\nidle,alert,\"a, b\nc\",,dead\nalert,,rare,idle,dead\n",
           "State,noise,all_quiet,hit\nidle,alert,,dead\nState,noise,all_quiet,hit\nalert,,idle,dead\n",
           "| State | noise | all quiet | hit |\n|---|---|---|---|\n| idle | alert | | dead |\n|alert||idle|dead|\n",
       }) {
    EXPECT_EQ(sheet_rows(text), "idle noise alert/idle hit dead/alert all_quiet idle/alert hit dead") << text;
  }
  EXPECT_EQ(sheet_rows(as_utf16(u"\uFEFFСостояние\tШум\r\nПокой\tГнев\r\nГнев\t\r\n")), "покой шум гнев");
  EXPECT_EQ(sheet_rows("State,go,back\na,b,a\nb,b,a\n"), "a go b/a back a/b go b/b back a");
  EXPECT_EQ(sheet_rows(",go\na,b\nb,a\n"), "a go b/b go a");
}

TEST(Sheet, AMatrixStartsInItsFirstStateAndMayNestAndAnswerEverywhere) {
  const fsm::Machine machine =
      scenario_of("State,go,shot\n*,,dead\nidle,,\nup.a,up.b,\nup.b,up,\ndead\n", {}, "t.csv").machines.at(0);
  EXPECT_EQ(machine.path(machine.current()), "idle");
  EXPECT_EQ(transitions_of(machine), " shot dead/up.a go up.b/up.b go up");
}

TEST(Sheet, AListIsNeverTakenForAMatrix) {
  EXPECT_EQ(sheet_rows("state,on,off\noff,on,state\n"), "state on off/off on state");
  for (const char* text : {"State,Signal,Result\na,go,b\nb,go,a\n", "State,Next,Evnt\na,b,go\nb,a,go\n",
                           "State,Result,Signal,Why\na,b,go,\nb,a,back,tired\n"}) {
    EXPECT_TRUE(says(sheet_errors(text), "an event? No cell below it names a state that has a row")) << text;
  }
}

TEST(Sheet, AMatrixIsNeverTakenForAList) {
  for (const auto& [text, rows] : std::vector<std::pair<std::string, std::string>>{
           {"State,open,shut\nshut,open,shut\nopen,open,shut\n",
            "shut open open/shut shut shut/open open open/open shut shut"},
           {"State/Event,on,next\na,b,a\nb,a,b\n", "a on b/a next a/b on a/b next b"},
           {"State,go,back\na,a,a\n", "a go a/a back a"},
           {"State,go.on,go.back\na,b,a\nb,b,a\n", "a go.on b/a go.back a/b go.on b/b go.back a"},
           {",a,x,y\na,b,a,b\nb,a,a,b\n", "a a b/a x a/a y b/b a a/b x a/b y b"},
           {"State,on,off,next\na,b,a,a\nb,b,a,a\n", "a on b/a off a/a next a/b on b/b off a/b next a"},
           {"State,trigger,target\na,b,\nb,,a\n", "a trigger b/b target a"},
       }) {
    EXPECT_EQ(sheet_rows(text), rows) << text;
  }
  for (const char* text :
       {"Event,a,b\ngo,b,b\nback,a,a\n", ",a,b,c\ngo,b,c,c\nback,a,a,b\n", ",a,b\ngo,b,\nback,,a\n"}) {
    EXPECT_TRUE(says(sheet_errors(text), "t.csv:1:1: this table has a column for each state")) << text;
  }
}

TEST(Sheet, AListThatMayBeAMatrixStaysAListWithAWarning) {
  const auto warnings = [](const char* text) { return scenario_of(text, {}, "t.csv").warnings.size(); };
  for (const char* text : {"Door,open,shut\nshut,open,shut\nopen,open,shut\n", "State,on,next\na,b,a\nb,a,b\n",
                           "State,hit,open\nshut,dead,open\nopen,dead,open\n", "When,a,b\ngo,b,b\nback,a,a\n"}) {
    EXPECT_EQ(warnings(text), 1U) << text;
  }
  for (const char* text : {"state,event,next\noff,on,on\non,off,off\n", "from,on,to\noff,on,on\non,off,off\n",
                           "start,on,on\non,off,off\noff,on,on\n", "source,flow,pipe\npipe,flow,sink\n",
                           "a,go,b\nc,go,b\n", "on,flip,off\noff,flip,off\n"}) {
    EXPECT_EQ(warnings(text), 0U) << text;
  }
}

TEST(Sheet, PointsAtTheFaultInAMatrix) {
  EXPECT_TRUE(says(sheet_errors("State,go,Go\na,b,\nb,,a\n"), "t.csv:1:10: the event 'go' has two columns"));
  EXPECT_TRUE(says(sheet_errors("State,go\na,b,a\nb,a\n"), "t.csv:2:5: this cell's column has no event"));
  EXPECT_TRUE(says(sheet_errors("State,go,x,y\na,b\n,a,a\nb\n"), "t.csv:3:2: this row has no state"));
  EXPECT_TRUE(says(sheet_errors("State,go\na,b\nb,*\n"), "t.csv:3:3: '*' stands for every state"));
  EXPECT_TRUE(says(sheet_errors("State,go\na,b\nb,a\na,a\n"), "t.csv:4:3: line 2 and line 4 contradict"));
  EXPECT_TRUE(says(sheet_errors("a,b\nState,go\nb,c\nc,b\n"), "t.csv:1:1: this row lies above the header"));
  EXPECT_TRUE(says(sheet_errors("State,go\na,a\nb," + std::string(2000, 'x')), "t.csv:3:3: a name is longer"));
}

TEST(Sheet, AnotherToolsChartIsRefusedByItsFormatsName) {
  for (const auto& [text, format] : std::vector<std::pair<std::string, std::string>>{
           {"<?xml version=\"1.0\"?>\n<!-- a, b, c -->\n<scxml initial=\"a\"><state id=\"a\"/></scxml>", "an SCXML"},
           {"\xEF\xBB\xBF<s:scxml xmlns:s=\"http://www.w3.org/2005/07/scxml\"/>", "an SCXML"},
           {"' guards\r\n@startuml guards\r\n[*] --> a\r\n@enduml\r\n", "a PlantUML"},
           {"stateDiagram\n  a --> b : x, y, z\n", "a Mermaid"},
           {"---\ntitle: Guards\n---\n%% draft\n  stateDiagram-v2\n  [*] --> a\n", "a Mermaid"},
           {"# Guards\n```mermaid\nstateDiagram-v2\n```\n", "a Mermaid"},
           {"graph LR;\n  a --> b\n", "a Mermaid"},
       }) {
    const FileSet files{{"chart", text}};
    EXPECT_TRUE(says(errors_of([&] { scenario_of("machine.m.table = 'chart'", files); }),
                     "chart: this is " + format + " file"));
  }
  EXPECT_EQ(sheet_rows("graph of moods\na,go,b\nb,go,a\n"), "a go b/b go a");
}

TEST(Sheet, TomlAddsToItsStatesButCannotAnswerARowAgain) {
  const FileSet files{{"t.csv", "CALM,Seen,Very Mad\nVery Mad,healed,calm\n"}};
  const std::string machine = "[machine.m]\ntable = 't.csv'\n[machine.m.'Very Mad']\nthink = 'stop()'\n";
  const fsm::Machine merged =
      scenario_of(machine + "on.hit = 'dead'\n[machine.m.dead]\non.SEEN = 'CALM'", files).machines.at(0);
  EXPECT_EQ(transitions_of(merged), "calm seen very_mad/very_mad healed calm/very_mad hit dead/dead seen calm");
  EXPECT_EQ(merged.state(merged.find("very_mad").value_or(0)).behaviour.think.text, "stop()");
  EXPECT_TRUE(says(errors_of([&] { scenario_of(machine + "on.healed = 'calm'", files); }),
                   "s.toml:5:4: the table already answers 'healed' in 'very_mad', at t.csv:2:10"));
}

}  // namespace
}  // namespace npcsim::load
