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
